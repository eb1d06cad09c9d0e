"""The graph inside a library's folder, as generations of an Oxigraph store that never change once they are named.

A new generation is a hard-linked copy of the last with the changes applied, and gets its name by one rename. So any
number of processes read while one writes, and a kill leaves only a folder that the next writer deletes.
"""

import shutil
import time
import weakref
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import portalocker
import pyoxigraph
from portalocker import LockFlags

from ontodoc.errors import LibraryError
from ontodoc.files import locked
from ontodoc.graph.store import Answer, answer_of
from ontodoc.graph.stores.sync import Progress, can_catch_up, catch_up, fill, graph_version
from ontodoc.ledger import Ledger

_BULK = 1 << 21  # characters from which the bulk loader is the quicker one
_HELD = "held"  # a file in each generation, on which its readers keep a shared lock


class EmbeddedStore:
    def __init__(self, store: pyoxigraph.Store) -> None:
        self.store = store

    def query(self, text: str) -> Answer:
        return answer_of(self.store.query(text))

    def add(self, ntriples: str) -> None:
        load = self.store.bulk_load if len(ntriples) > _BULK else self.store.load
        load(ntriples, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)

    def delete(self, triple: str, where: str) -> None:
        self.store.update(f"DELETE {{ {triple} }} WHERE {{ {where} }}")


class Generation(EmbeddedStore):
    """Read-only, and kept on disk for as long as this object lives. It pickles as its path."""

    def __init__(self, path: Path) -> None:
        self.path = path
        held = (path / _HELD).open("rb")
        weakref.finalize(self, held.close)
        portalocker.lock(held, LockFlags.SHARED)
        try:
            super().__init__(pyoxigraph.Store.read_only(str(path)))
        except RuntimeError as error:  # damaged files
            raise OSError(str(error)) from error

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return open_generation, (self.path,)


@lru_cache(maxsize=2)
def open_generation(path: Path) -> Generation:
    """Threads share one store."""
    return Generation(path)


def current(folder: Path, ledger: Ledger, progress: Progress | None = None, *, rebuild: bool = False) -> Generation:
    """A generation that holds every write that had finished when this was called."""
    wanted, version = ledger.sequence, graph_version(ledger)
    with locked(folder / "lock"), ledger.snapshot():
        found = [(_sequence(path), path) for path in folder.glob(f"{version}-*")]
        sequence, path = max((pair for pair in found if ledger.has_passed(pair[0])), default=(0, None))
        newest = None
        if path and not rebuild:
            with suppress(OSError):  # a damaged generation is simply replaced
                newest = open_generation(path)
        if newest and sequence >= wanted:
            return newest
        newest = _next(folder, ledger, newest if newest and can_catch_up(ledger, sequence) else None, progress)
        _sweep(folder, newest.path)
        return newest


def _sequence(generation: Path) -> int:
    return int(generation.name.split("-")[1])


def _next(folder: Path, ledger: Ledger, last: Generation | None, progress: Progress | None) -> Generation:
    for abandoned in folder.glob("draft*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    stamp = time.time_ns()
    draft = folder / f"draft{stamp}"  # a new name, since a store that failed may still be open in this process
    try:
        _write(draft, ledger, last, progress)
    except OSError as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise LibraryError(f"cannot write the graph in {folder}: {error}") from error
    (draft / _HELD).touch()
    return open_generation(draft.rename(folder / f"{graph_version(ledger)}-{ledger.sequence}-{stamp}"))


def _write(draft: Path, ledger: Ledger, last: Generation | None, progress: Progress | None) -> None:
    """Oxigraph has no close(): the store closes when this returns."""
    if last:
        last.store.backup(draft)
    writer = EmbeddedStore(pyoxigraph.Store(draft))
    if last:
        catch_up(writer, ledger, _sequence(last.path))
    else:
        fill(writer, ledger, progress)
        writer.store.flush()
        writer.store.optimize()
    writer.store.flush()


def _sweep(folder: Path, keep: Path) -> None:
    """Delete the generations that nobody is reading. Losing its name first keeps half of one from being opened."""
    shutil.rmtree(folder / "old", ignore_errors=True)
    for path in set(folder.glob("*-*")) - {keep}:
        with suppress(portalocker.LockException, OSError):
            with locked(path / _HELD, wait=False):
                pass
            shutil.rmtree(path.rename(folder / "old"))
