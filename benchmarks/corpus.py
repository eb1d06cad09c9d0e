"""Realistic records in any number: real abstracts, with invented authors who work in groups.

    python -m benchmarks.corpus 100000 records.jsonl

The first 76,000 papers are arXiv's. Later ones recombine their titles and sentences. One line in fifty repeats an
earlier paper as another source would give it, so that duplicate detection has work to do.
"""

import json
import lzma
import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import click

shared_option = click.option(
    "--shared", type=click.Path(exists=True, path_type=Path), default="../shared", help="The folder of real data."
)

PAPERS_PER_GROUP = 25
GROUP_SIZE = 20


def read_lines(path: Path) -> list[dict]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Population:
    """Research groups. Names are as common as in a real bibliography, and a group's first members write most."""

    def __init__(self, shared: Path, generator: random.Random) -> None:
        papers = read_lines(shared / "harvest/matching/author-names.jsonl.xz")
        names = sorted({name for paper in papers for name in paper["authors"] if " " in name})
        self.given = [name.rpartition(" ")[0] for name in names]
        self.family = [name.rpartition(" ")[2] for name in names]
        self.places = sorted({paper["affiliation"] for paper in papers if paper["affiliation"]})
        venues = Counter(paper["venue"] for paper in papers if paper["venue"])
        self.venues = list(venues.elements())
        self.random = generator
        self.groups: list[tuple[list[str], str, list[str]]] = []
        self.rank_weights = list(accumulate(1 / rank for rank in range(1, GROUP_SIZE + 1)))

    def byline(self, papers_so_far: int) -> tuple[list[dict], str]:
        pick = self.random.choice
        if papers_so_far >= len(self.groups) * PAPERS_PER_GROUP:
            members = [f"{pick(self.given)} {pick(self.family)}" for _ in range(GROUP_SIZE)]
            self.groups.append((members, pick(self.places), self.random.choices(self.venues, k=4)))
        home = pick(self.groups[-400:] if self.random.random() < 0.8 else self.groups)
        authors = {}
        for _ in range(pick([1, 2, 2, 3, 3, 3, 4, 4, 5, 7])):
            members, place, _ = home if self.random.random() < 0.85 else pick(self.groups)
            authors[self.random.choices(members, cum_weights=self.rank_weights)[0]] = place
        affiliated = self.random.random() < 0.4
        return [{"name": name, "affiliations": [at] * affiliated} for name, at in authors.items()], pick(home[2])


def records(count: int, shared: Path, seed: int = 0) -> Iterator[dict]:
    generator = random.Random(seed)
    texts = read_lines(shared / "subjects/weak.jsonl.xz") + read_lines(shared / "subjects/train.jsonl.xz")
    generator.shuffle(texts)
    population = Population(shared, generator)
    recent: list[dict] = []
    for number in range(count):
        if number % 50 == 49:
            yield _from_another_source(generator.choice(recent))
            continue
        title, abstract = _text(number, texts, generator)
        authors, venue = population.byline(number)
        long_words = sorted({word for word in title.lower().split() if word.isalpha() and len(word) > 6})
        record = {
            "title": title,
            "authors": authors,
            "abstract": abstract,
            "year": 2026 - int(generator.triangular(0, 35, 0)),
            "venue": venue,
            "doi": f"10.5555/corpus.{seed}.{number}" if generator.random() < 0.6 else None,
            "keywords": long_words[:3] if generator.random() < 0.4 else [],
        }
        recent = [*recent[-200:], record]
        yield record


def _text(number: int, texts: list[dict], generator: random.Random) -> tuple[str, str]:
    if number < len(texts):
        return texts[number]["title"], texts[number]["abstract"]
    parts = generator.sample(texts, 3)
    title = [word for place, part in enumerate(parts) for word in _third(part["title"].split(), place)]
    sentences = [line for place, part in enumerate(parts) for line in _third(part["abstract"].split(". "), place)]
    return " ".join(title), ". ".join(sentences)


def _third(items: list[str], place: int) -> list[str]:
    return items[len(items) * place // 3 : len(items) * (place + 1) // 3] or items[:1]


def _from_another_source(record: dict) -> dict:
    initials = [f"{author['name'][0]}. {author['name'].split()[-1]}" for author in record["authors"]]
    return {"title": record["title"].lower(), "authors": initials, "year": record["year"]}


def write_records(path: Path, count: int, shared: Path, seed: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record) + "\n" for record in records(count, shared, seed))
    return path


@click.command(help=__doc__)
@click.argument("count", type=int)
@click.argument("out", type=click.Path(path_type=Path))
@shared_option
def main(count: int, out: Path, shared: Path) -> None:
    write_records(out, count, shared)


if __name__ == "__main__":
    main()
