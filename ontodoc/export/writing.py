"""Writing a library's live papers, as anyone may see them, to a stream, a file or a folder."""

from collections.abc import Callable, Iterable
from os import PathLike, sep
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from ontodoc.errors import InputError
from ontodoc.export import FORMATS
from ontodoc.files import refuse_library_file, replacing
from ontodoc.ledger import Ledger
from ontodoc.record import Paper


def export(
    ledger: Ledger,
    format_: str,
    out: BinaryIO | str | PathLike[str],
    chosen: list[int] | None,
    inferred: bool,
    progress: Callable[[Iterable[Paper], int], Iterable[Paper]] | None,
) -> int:
    """The chosen papers, or all. Returns how many."""
    if format_ not in FORMATS:
        raise InputError(f"'{format_}' is not a format; choose one of {', '.join(FORMATS)}")
    if inferred and FORMATS[format_].writer:
        raise InputError(f"only RDF can hold what is inferred, and {format_} is not RDF")
    with ledger.snapshot():
        states = ledger.papers.states(chosen or ())
        numbers = (
            ledger.papers.numbers() if chosen is None else [n for n in dict.fromkeys(chosen) if states[n] == "live"]
        )
        papers = progress(ledger.records.public(numbers), len(numbers)) if progress else ledger.records.public(numbers)

        def write(stream: BinaryIO) -> None:
            _write(ledger, format_, papers, stream, whole=chosen is None, inferred=inferred)

        if not isinstance(out, str | PathLike):
            write(out)
            return len(numbers)
        refuse_library_file(path := Path(out))
        if str(out).endswith(("/", sep)) or path.is_dir():
            _write_each(format_, papers, path)
        else:
            is_device = path.exists() and not path.is_file()
            with path.open("wb") if is_device else replacing(path) as stream:
                write(stream)
    return len(numbers)


def _write(
    ledger: Ledger, format_: str, papers: Iterable[Paper], out: BinaryIO, *, whole: bool, inferred: bool
) -> None:
    if writer := FORMATS[format_].writer:
        resolve_name(f"ontodoc.export.{writer}")(papers, out)
        return
    from ontodoc.export import rdf

    rdf.write(rdf.contents(ledger, papers, whole=whole, inferred=inferred, ontology=format_ == "rdfxml"), format_, out)


def _write_each(format_: str, papers: Iterable[Paper], folder: Path) -> None:
    from ontodoc.export.dublin_core import DECLARATION, RECORDS

    if format_ not in RECORDS:
        raise InputError(f"{folder} is a folder, and only {' and '.join(RECORDS)} write a file for each paper")
    folder.mkdir(parents=True, exist_ok=True)
    for paper in papers:
        (folder / f"{paper.id}.xml").write_bytes((DECLARATION + RECORDS[format_](paper)).encode())
