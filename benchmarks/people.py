"""The AMiner author names, added to one library as records: mean pairwise F1 per name.

    python -m benchmarks.people

Of the names in alphabetical order, the first, third and so on were used for tuning. The others are held out.
"""

import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
from rapidfuzz import fuzz

from benchmarks.corpus import read_lines, shared_option
from benchmarks.matching import ADDRESS, pairs_of, pairwise, write_lines
from ontodoc import Library
from ontodoc.normalize.text import fold


def position(row: dict) -> int:
    """Where the name in question stands in a byline that may spell it otherwise."""
    name = fold(row["name"])

    def likeness(author: str) -> tuple[bool, bool, float]:
        return author.endswith(name.split()[-1]), author[:1] == name[0], fuzz.ratio(author, name)

    return max(range(len(row["authors"])), key=lambda index: likeness(fold(row["authors"][index])))


def record(number: int, row: dict) -> dict:
    authors = [{"name": name} for name in row["authors"]]
    authors[position(row)]["affiliations"] = [row["affiliation"]] if row["affiliation"] else []
    return {"url": f"{ADDRESS}{number}", "authors": authors, **{key: row[key] for key in ("title", "venue", "year")}}


def people(rows: dict[int, dict]) -> dict[int, str]:
    """The IRI of the person in question, for each row."""
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        library.add(write_lines(Path(folder, "papers.jsonl"), (record(*item) for item in rows.items())))
        found = {}
        for paper in library.papers():
            names = [author.name for author in paper.record.authors]
            for claim in library.claims(paper):
                number = int(claim.record.url.removeprefix(ADDRESS))
                found[number] = paper.creators[position(rows[number] | {"authors": names})].iri
        return found


@click.command(help=__doc__)
@shared_option
@click.option("--half", type=click.Choice(["tuning", "held-out", "both"]), default="both")
@click.option("--seed", type=int, default=0, help="Of the order of adding.")
def main(shared: Path, half: str, seed: int) -> None:
    rows = read_lines(shared / "harvest/matching/author-names.jsonl.xz")
    random.Random(seed).shuffle(rows)
    by_name = defaultdict(dict)
    for number, row in enumerate(rows):
        by_name[row["name"]][number] = row["person"]
    halves = {"tuning": sorted(by_name)[::2], "held-out": sorted(by_name)[1::2]}
    halves = halves if half == "both" else {half: halves[half]}
    found = people({n: row for n, row in enumerate(rows) if any(row["name"] in names for names in halves.values())})
    for label, names in halves.items():
        scores = [
            pairwise(pairs_of({n: found.get(n, n) for n in by_name[name]}), pairs_of(by_name[name])) for name in names
        ]
        means = map(fmean, zip(*scores, strict=True))
        click.echo("{:10}{} names: precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(label, len(names), *means))


if __name__ == "__main__":
    main()
