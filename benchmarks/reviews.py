"""The database searches of two systematic reviews: duplicates left and papers wrongly merged, beside bib-dedupe.

python -m benchmarks.reviews --peer PYTHON    # a Python that has bib-dedupe
"""

import json
import lzma
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import shared_option
from benchmarks.matching import ADDRESS, write_lines
from ontodoc import Library

PEER = """
import json, sys, time
import pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep

rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
names = {"title": "title", "year": "year", "venue": "journal", "volume": "volume", "issue": "number", "pages": "pages",
         "doi": "doi", "abstract": "abstract"}
table = pandas.DataFrame(
    {"ID": row["url"], "ENTRYTYPE": "article", "author": " and ".join(row.get("authors", []))}
    | {theirs: str(row.get(ours, "")) for ours, theirs in names.items()}
    for row in rows
)
start = time.perf_counter()
groups = [list(group) for group in cluster(match(block(prep(table))))]
alone = set(table["ID"]).difference(*groups)
json.dump([[*groups, *([each] for each in alone)], time.perf_counter() - start], open(sys.argv[2], "w"))
"""


def ours(path: Path) -> tuple[list[list[str]], float]:
    """The time is of the whole `add`, with people, subjects and the search index."""
    with Library(path.with_name("library")) as library:
        start = time.perf_counter()
        library.add(path)
        seconds = time.perf_counter() - start
        return [[claim.record.url or "" for claim in library.claims(paper)] for paper in library.papers()], seconds


def theirs(path: Path, python: Path) -> tuple[list[list[str]], float]:
    result = path.with_name("groups.json")
    subprocess.run([python, "-c", PEER, path, result], check=True, capture_output=True, cwd=path.parent)
    return tuple(json.loads(result.read_text()))


def mistakes(groups: Iterable[list[str]], works: dict[str, str]) -> tuple[int, int]:
    """The duplicates that are left, and the works that vanished into others."""
    places, merged = defaultdict(int), 0
    for group in groups:
        merged += len(held := {works[address] for address in group}) - 1
        for work in held:
            places[work] += 1
    return sum(places.values()) - len(places), merged


@click.command(help=__doc__)
@click.option("--peer", type=click.Path(exists=True, path_type=Path))
@shared_option
def main(shared: Path, peer: Path | None) -> None:
    for source in sorted((shared / "identity").glob("*.jsonl.xz")):
        with lzma.open(source, "rt", encoding="utf-8") as lines, TemporaryDirectory() as folder:
            records = [json.loads(line) | {"url": f"{ADDRESS}{place}"} for place, line in enumerate(lines)]
            works = {record["url"]: record.pop("work") for record in records}
            path = write_lines(Path(folder, "search.jsonl"), records)
            runs = {"OntoDoc": ours(path)} | ({"bib-dedupe": theirs(path, peer)} if peer else {})
        for name, (groups, seconds) in runs.items():
            left, merged = mistakes(groups, works)
            click.echo(f"{source.name:24}{name:12}{left:4} left {merged:3} wrongly merged {seconds:6.1f} s")


if __name__ == "__main__":
    main()
