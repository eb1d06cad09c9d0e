"""Time every feature through the command line, Python and HTTP, at growing sizes of one library, with peak memory.

    python -m benchmarks.scale
    python -m benchmarks.scale --size 1000000 --core --work FOLDER

The library grows from one size to the next, so "add records" times the records between them. Commands are timed from a
cold start; Python and HTTP calls by the median of five, after one that warms them.
"""

import io
import itertools
import json
import shutil
import statistics
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import httpx

from benchmarks.corpus import records, shared_option
from benchmarks.running import Cost, command, measure, serving
from ontodoc import Library
from ontodoc.export import FORMATS

Row = tuple[str, str, float, float | None]  # feature, interface, seconds, peak megabytes

WORDS = "neural network training"
# As a command, a Library's method and, where the server offers it, a request.
WHOLE_LIBRARY = {
    "export turtle": ("export", "export('turtle', os.devnull)", "GET export?format=turtle"),
    "export oai_dc": ("export --format oai_dc", "export('oai_dc', os.devnull)", "GET export?format=oai_dc"),
    "export bibtex": ("export --format bibtex", "export('bibtex', os.devnull)", "GET export?format=bibtex"),
    "classify": ("classify", "classify()", None),
    "link": ("link", "link()", None),
    "validate": ("validate", "validate()", None),
    "topics": ("topics -k 20", "find_topics(k=20)", "POST topics?k=20"),
}
READ_BACK = ("turtle",)  # benchmarks.formats has the others


def median_seconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(6):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def peak_megabytes(pid: int | str) -> float:
    """Of a process or the largest of its workers."""
    own = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    workers = [child for listed in Path(f"/proc/{pid}/task").glob("*/children") for child in listed.read_text().split()]
    return max([own, *map(peak_megabytes, workers)])


def questions(library: Library, client: httpx.Client) -> dict[str, tuple[list[object], Callable, Callable]]:
    """Each quick feature, as a command, a Python call and a request."""
    paper = library.search(WORDS).hits[0].paper
    id_, person, venues = paper.id, paper.creators[0].iri, (f"Venue {n}" for n in itertools.count())

    def get(path: str, **params: object) -> Callable:
        return lambda: client.get(f"/api/{path}", params=params).raise_for_status()

    def stored(name: str, **params: str) -> tuple[list[object], Callable, Callable]:
        options = [part for key, value in params.items() for part in ("--param", f"{key}={value}")]
        return ["query", name, *options], lambda: library.query(name, params), get(f"queries/{name}", **params)

    return {
        "show": (["show", id_], lambda: library.show(id_), get(f"papers/{id_}")),
        "search": (["search", WORDS], lambda: library.search(WORDS), get("papers", q=WORDS)),
        "similar papers": (["search", "--like", id_], lambda: library.search(like=id_), get("papers", like=id_)),
        "reviewers": (["reviewers", id_], lambda: library.reviewers(id_), get(f"papers/{id_}/reviewers")),
        "duplicates": (["duplicates"], library.duplicates, get("duplicates")),
        "query co-authors": stored("co-authors", author=person),
        "query top-authors": stored("top-authors"),
        "export one paper": (
            ["export", id_, "--format", "bibtex"],
            lambda: library.export("bibtex", io.BytesIO(), papers=[id_]),
            get("export", format="bibtex", id=id_),
        ),
        "edit": (
            ["edit", id_, "venue=Typed"],
            lambda: library.edit(id_, venue=next(venues)),
            lambda: client.patch(f"/api/papers/{id_}", json={"changes": {"venue": next(venues)}}).raise_for_status(),
        ),
    }


def quick_features(folder: Path, pdfs: Iterator[Path]) -> Iterator[Row]:
    with Library(folder) as library, serving(folder) as (client, server):

        def upload() -> None:
            client.post("/api/uploads", files={"files": ("a.pdf", next(pdfs).read_bytes())}).raise_for_status()

        features = questions(library, client)
        features["add one PDF"] = (["add", next(pdfs)], lambda: library.add(next(pdfs)), upload)
        for feature, (arguments, call, request) in features.items():
            yield feature, "CLI", *measure(command(folder, *arguments))
            yield feature, "Python", median_seconds(call), None
            yield feature, "HTTP", median_seconds(request), peak_megabytes(server.pid)
    yield "query after those changes", "CLI", *measure(command(folder, "query", "languages"))


def grow(folder: Path, lines: Iterator[dict], count: int) -> Iterator[Row]:
    path = folder.with_name("records.jsonl")
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record) + "\n" for record in itertools.islice(lines, count))
    cost = measure(command(folder, "add", path))
    yield f"add {count:,} records ({count / cost.seconds:,.0f} a second)", "CLI", *cost
    yield "first query, which builds the graph", "CLI", *measure(command(folder, "query", "ASK {}"))


def in_python(folder: Path, call: str) -> Cost:
    return measure([sys.executable, "-P", "-c", f"import os, ontodoc; ontodoc.Library({str(folder)!r}).{call}"])


def over_http(folder: Path, request: str) -> Cost:
    method, path = request.split()
    with serving(folder) as (client, server):
        started = time.perf_counter()
        with client.stream(method, f"/api/{path}") as answer:
            deque(answer.raise_for_status().iter_raw(), 0)
        return Cost(time.perf_counter() - started, peak_megabytes(server.pid))


def whole_library(folder: Path) -> Iterator[Row]:
    for feature, (arguments, call, request) in WHOLE_LIBRARY.items():
        if request:  # first, since a server that starts after a change builds the graph again
            yield feature, "HTTP", *over_http(folder, request)
        yield feature, "CLI", *measure(command(folder, *arguments.split()))
        yield feature, "Python", *in_python(folder, call)
    measure(command(folder, "topics", "--clear"))
    yield "backup", "CLI", *measure(command(folder, "backup", folder.with_name("backup")))
    shutil.rmtree(folder.with_name("backup"))


def read_back(folder: Path) -> Iterator[Row]:
    """Each kind of file that holds many papers, added to a new library."""
    for name in READ_BACK:
        with TemporaryDirectory(dir=folder.parent) as scratch:
            path = Path(scratch, f"export{FORMATS[name].suffix}")
            measure(command(folder, "export", "--format", name, "-o", path))
            cost = measure(command(Path(scratch, "library"), "add", path))
            yield f"add it from {name} ({path.stat().st_size / 1e6:,.0f} MB)", "CLI", *cost


def core_features(folder: Path) -> Iterator[Row]:
    yield "export turtle", "CLI", *measure(command(folder, "export"))


def pdf_folder(work: Path, pdfs: Path) -> Iterator[Row]:
    """The median of five rounds, since their ratios are what matters."""
    steps = {
        f"extract {len(list(pdfs.iterdir())):,} PDFs": command(None, "extract", pdfs, "--format", "jsonl"),
        "add them": command(work / "pdfs", "add", pdfs),
        "add them again": command(work / "pdfs", "add", pdfs),
    }
    rounds = []
    for _ in range(5):
        rounds.append(list(map(measure, steps.values())))
        shutil.rmtree(work / "pdfs")
    for feature, costs in zip(steps, zip(*rounds, strict=True), strict=True):
        yield feature, "CLI", *statistics.median_low(costs)


def report(heading: str, rows: Iterator[Row]) -> None:
    click.echo(f"\n{heading}")
    for feature, interface, seconds, megabytes in rows:
        click.echo(f"  {feature:44}{interface:7}{seconds:10.3f} s" + (f"{megabytes:7.0f} MB" if megabytes else ""))


@click.command(help=__doc__)
@shared_option
@click.option("--size", "sizes", type=int, multiple=True, default=[1000, 10_000, 100_000])
@click.option("--core", is_flag=True, help="Of the features that read the whole library, time only the Turtle export.")
@click.option("--work", type=click.Path(exists=True, path_type=Path), help="An empty folder to keep the library in.")
def main(shared: Path, sizes: list[int], core: bool, work: Path | None) -> None:
    lines, pdfs = records(max(sizes), shared), iter(sorted((shared / "papers/dev/pdf").iterdir()))
    with nullcontext(work) if work else TemporaryDirectory() as scratch:
        report("PDFs", pdf_folder(Path(scratch), shared / "papers/dev/pdf"))
        folder = Path(scratch, "library")
        for before, size in itertools.pairwise([0, *sorted(sizes)]):
            steps = [grow(folder, lines, size - before), quick_features(folder, pdfs)]
            steps += [core_features(folder)] if core else [whole_library(folder), read_back(folder)]
            report(f"{size:,} records", itertools.chain(*steps))
            files = {file.st_ino: file.st_size for file in map(Path.stat, folder.rglob("*"))}  # some are hard links
            click.echo(f"  on disk: {sum(files.values()) / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
