"""DBLP-ACM, added to one library as records: pairwise precision, recall and F1, over all pairs of records.

python -m benchmarks.matching
"""

import csv
import html
import json
import random
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import shared_option
from ontodoc import Library

ADDRESS = "https://example.org/"


def read_records(shared: Path, source: str) -> list[dict]:
    with (shared / f"harvest/matching/{source}.csv").open(encoding="utf-8") as file:
        rows = [{key: html.unescape(value).strip() for key, value in row.items()} for row in csv.DictReader(file)]
    return [
        {
            "url": ADDRESS + row["id"],
            "title": row["title"],
            "authors": [name for name in row["authors"].replace(", Jr.", " Jr.").split(", ") if name],
            "venue": row["venue"],
            "year": int(row["year"]),
        }
        for row in rows
    ]


def write_lines(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def pairs_of(labels: dict[Hashable, Hashable]) -> set[frozenset]:
    groups = defaultdict(list)
    for item, label in labels.items():
        groups[label].append(item)
    return {frozenset(pair) for group in groups.values() for pair in combinations(group, 2)}


def pairwise(found: set[frozenset], true: set[frozenset]) -> tuple[float, float, float]:
    precision, recall = (len(found & true) / len(pairs) if pairs else 1.0 for pairs in (found, true))
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def resolved(files: dict[str, list[dict]]) -> set[frozenset]:
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        for name, records in files.items():
            library.add(write_lines(Path(folder, f"{name}.jsonl"), records))
        return pairs_of({claim.record.url: paper.id for paper in library.papers() for claim in library.claims(paper)})


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    dblp, acm = read_records(shared, "dblp"), read_records(shared, "acm")
    with (shared / "harvest/matching/dblp-acm.csv").open(encoding="utf-8") as file:
        true = {frozenset(ADDRESS + id_ for id_ in row.values()) for row in csv.DictReader(file)}
    shuffled = [random.Random(0).sample(records, len(records)) for records in (acm, dblp)]
    runs = {
        "exact title and year": pairs_of({r["url"]: (r["title"].lower(), r["year"]) for r in dblp + acm}),
        "DBLP, then ACM": resolved({"dblp": dblp, "acm": acm}),
        "ACM, then DBLP, both shuffled": resolved(dict(zip(("acm", "dblp"), shuffled, strict=True))),
        "both in one file": resolved({"both": dblp + acm}),
    }
    for name, found in runs.items():
        click.echo("{:32}precision {:.4f}  recall {:.4f}  F1 {:.4f}".format(name, *pairwise(found, true)))
    click.echo(f"pairs that depend on the order: {len(runs['DBLP, then ACM'] ^ runs['ACM, then DBLP, both shuffled'])}")


if __name__ == "__main__":
    main()
