"""Damage real PDFs, pages, feeds, bibliographies and RDF at seeded random places, and add them to a library.

    python -m benchmarks.mutations --count 10000

A fault is an exception, a worker that crashes or hangs, or a library that no longer builds its graph and exports.
"""

import io
import random
import time
import traceback
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import shared_option
from ontodoc import Library
from ontodoc.errors import InputError
from ontodoc.export import FORMATS
from ontodoc.sources.jsonl import json_line

LARGEST = 150_000  # bytes: larger samples only make the run longer
PER_LIBRARY = 500
_TROUBLE = (b"\0", b"\xff\xfe", b"<", b"{", b"}", b'"', b"\\", b"&#0;", b"\n", b"-1", b"9" * 30, b"null", b"[[[[", b"%")
_NOT_THE_FILES_FAULT = ("crashed or ran out", "stopped at the time limit", "the reader failed on it")


def mutate(data: bytes, generator: random.Random) -> bytes:
    for _ in range(generator.choice([1, 1, 2, 5, 30])):
        start = generator.randrange(len(data) + 1)
        end = start + int(2 ** generator.uniform(0, 10))
        elsewhere = generator.randrange(len(data) + 1)
        data = generator.choices(
            [
                data[:start] + generator.randbytes(1) + data[start + 1 :],
                data[:start] + data[end:],
                data[:start] + generator.choice(_TROUBLE) + data[start:],
                data[:start] + data[elsewhere : elsewhere + end - start] + data[start:],
                data[:start] + data[start:end] * 50 + data[end:],
                data[:start],
            ],
            weights=[5, 4, 5, 3, 1, 0.5],
        )[0]
    return data


def samples(shared: Path, scratch: Path) -> dict[str, list[Path]]:
    folders = {"pdf": "papers/train/pdf", "page": "harvest/pages", "feed": "harvest/oai", "export": "harvest/records"}
    kinds = {
        kind: [path for path in sorted((shared / folder).iterdir()) if path.stat().st_size < LARGEST]
        for kind, folder in folders.items()
    }
    with Library(scratch / "source") as library:
        library.add(*kinds["pdf"][:3], *kinds["page"][:3])
        kinds["ours"] = [scratch / f"ours{FORMATS[name].suffix}" for name in ("turtle", "ntriples", "jsonld", "rdfxml")]
        for name, path in zip(("turtle", "ntriples", "jsonld", "rdfxml"), kinds["ours"], strict=True):
            library.export(name, path, papers=list(library.papers()))
        kinds["ours"].append(scratch / "ours.jsonl")
        kinds["ours"][-1].write_bytes(b"".join(json_line(paper.record) for paper in library.papers()))
    return kinds


def attempt(library: Library, path: Path) -> str:
    report = library.add(path)
    failures = [failure.error for failure in report.failures]
    if faults := [error for error in failures if any(sign in error for sign in _NOT_THE_FILES_FAULT)]:
        raise RuntimeError(faults[0])
    return "read in part" if failures and report.papers else "refused" if failures else "read"


def check(library: Library) -> None:
    for name in FORMATS:
        with suppress(InputError) if name == "rdfxml" else nullcontext():  # it cannot spell every property, and says so
            library.export(name, io.BytesIO())
    library.update_graph()


def run(shared: Path, count: int, seed: int = 0, keep: Path | None = None) -> tuple[Counter, list[str], float]:
    """The outcomes by kind of file, the faults, and the longest that one file took."""
    outcomes, faults, longest = Counter(), [], 0.0
    with TemporaryDirectory() as temporary:
        kinds = samples(shared, scratch := Path(temporary))
        for first in range(0, count, PER_LIBRARY):
            with TemporaryDirectory() as folder, Library(folder) as library:
                for number in range(first, min(first + PER_LIBRARY, count)):
                    generator = random.Random(f"{seed} {number}")
                    kind = generator.choices(list(kinds), weights=[3, 3, 2, 2, 1])[0]
                    sample = generator.choice(kinds[kind])
                    path = scratch / f"{number}-{sample.name}"
                    path.write_bytes(mutate(sample.read_bytes(), generator))
                    started = time.perf_counter()
                    try:
                        outcomes[kind, attempt(library, path)] += 1
                    except Exception:
                        faults.append(f"{path.name}\n{traceback.format_exc(limit=-3)}")
                        if keep:
                            (keep / path.name).write_bytes(path.read_bytes())
                    longest = max(longest, time.perf_counter() - started)
                    path.unlink()
                try:
                    check(library)
                except Exception:
                    faults.append(f"the library of files {first} and on\n{traceback.format_exc(limit=-3)}")
    return outcomes, faults, longest


@click.command(help=__doc__)
@shared_option
@click.option("--count", default=10_000)
@click.option("--seed", default=0)
@click.option("--keep", type=click.Path(exists=True, path_type=Path), help="A folder for the files that cause faults.")
def main(shared: Path, count: int, seed: int, keep: Path | None) -> None:
    outcomes, faults, longest = run(shared, count, seed, keep)
    for (kind, outcome), times in sorted(outcomes.items()):
        click.echo(f"{kind:7} {outcome:13} {times}")
    click.echo("\n".join([*faults, f"{len(faults)} faults. The slowest file took {longest:.1f} s."]))
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
