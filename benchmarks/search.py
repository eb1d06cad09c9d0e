"""How long searches take, as the median and the slowest of 20 runs each.

    python -m benchmarks.search --papers 100000 --library big-library

The library is filled on the first run, and kept.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import shared_option, write_records
from ontodoc import Library

RUNS = 20


def searches(library: Library) -> dict[str, Callable[[], object]]:
    paper = library.search("neural networks").hits[0].paper
    words = ["the", "model", "viterbi", "deep neural network", '"of the"', "comp*", "wang"]
    return {f"search {text}": partial(library.search, text) for text in words} | {
        "model, with facets": partial(library.search, "model", facets=True),
        "everything, with facets": partial(library.search, facets=True),
        "model, by year, area and author": partial(library.search, "model", year="2015-", area="I", author="Wang"),
        "model, page 100": partial(library.search, "model", offset=990),
        "like a paper": partial(library.search, like=paper),
        "reviewers": partial(library.reviewers, paper),
        "duplicates": library.duplicates,
    }


def timed(call: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


@click.command(help=__doc__)
@shared_option
@click.option("--papers", default=100_000)
@click.option("--library", "folder", type=click.Path(path_type=Path), required=True)
def main(shared: Path, papers: int, folder: Path) -> None:
    with Library(folder) as library, TemporaryDirectory() as scratch:
        if not library.count():
            library.add(write_records(Path(scratch, "records.jsonl"), papers, shared))
        click.echo(f"{library.count():,} papers")
        for name, call in searches(library).items():
            wall, cpu = zip(*(timed(call) for _ in range(RUNS)), strict=True)
            click.echo(f"{name:34}{median(wall):6.1f} ms, at most {max(wall):6.1f} ms; {median(cpu):6.1f} ms of CPU")


if __name__ == "__main__":
    main()
