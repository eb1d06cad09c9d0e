"""Reviewers: hide papers, turn the conflict rule off, and see where their true authors rank.

    python -m benchmarks.reviewers

The baselines rank people by TF-IDF cosine: with all their papers as one text, or with their closest paper.
Every tenth paper is hidden. An author counts if the library has another paper of theirs.
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.advice import read_truth
from benchmarks.corpus import shared_option
from benchmarks.matching import read_records, write_lines
from ontodoc import Library
from ontodoc.record import Paper

DEPTH = 1000  # an author who is not among so many counts as last of them


def text(paper: Paper) -> str:
    return f"{paper.record.title} {paper.record.abstract or ''}"


def baselines(known: list[Paper], hidden: list[Paper]) -> dict[str, list[list[str]]]:
    written = defaultdict(list)
    for index, paper in enumerate(known):
        for person in paper.creators:
            written[person.iri].append(index)
    people, tfidf = np.array(list(written)), TfidfVectorizer(stop_words="english", sublinear_tf=True)
    by_paper = (tfidf.fit_transform(map(text, known)) @ tfidf.transform(map(text, hidden)).T).toarray()
    profiles = tfidf.fit_transform(" ".join(text(known[index]) for index in own) for own in written.values())
    scores = {
        "TF-IDF, all papers": (profiles @ tfidf.transform(map(text, hidden)).T).toarray(),
        "TF-IDF, closest paper": np.array([by_paper[own].max(axis=0) for own in written.values()]),
    }
    return {name: people[np.argsort(-each.T, kind="stable")[:, :DEPTH]].tolist() for name, each in scores.items()}


def report(name: str, rankings: list[list[str]], truths: list[set[str]]) -> None:
    ranks = [
        [ranking.index(iri) + 1 if iri in ranking else DEPTH for iri in authors]
        for ranking, authors in zip(rankings, truths, strict=True)
        if authors
    ]
    every = [rank for found in ranks for rank in found]
    click.echo(
        f"  {name:24}MRR {fmean(1 / min(found) for found in ranks):.3f}  in top 10 {fmean(r <= 10 for r in every):.3f}"
        f"  median rank {median(every):.0f}  mean rank {fmean(every):.0f}  ({len(ranks)} papers)"
    )


def measure(records: list[dict], fold: int) -> None:
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        library.add(write_lines(Path(folder, "papers.jsonl"), records))
        hidden = list(library.papers())[fold::10]
        with library.ledger.transaction():
            for paper in hidden:
                library.remove(paper)
        library.reindex()
        known = list(library.papers())
        people = {person.iri for paper in known for person in paper.creators}
        truths = [{person.iri for person in paper.creators} & people for paper in hidden]
        ours = [[r.person.iri for r in library.reviewers(paper, limit=DEPTH, conflicts=False)] for paper in hidden]
    for name, rankings in (baselines(known, hidden) | {"OntoDoc": ours}).items():
        report(name, rankings, truths)


@click.command(help=__doc__)
@shared_option
@click.option("--fold", type=click.IntRange(0, 9), default=0, help="Which tenth to hide. 3, 5 and 7 served tuning.")
def main(shared: Path, fold: int) -> None:
    papers = read_truth(shared, "train") + read_truth(shared, "dev")
    click.echo("DBLP, titles only")
    measure(read_records(shared, "dblp"), fold)
    click.echo("The train and dev papers, most with abstracts")
    measure([{key: paper[key] for key in ("title", "authors", "abstract", "year")} for paper in papers], fold)


if __name__ == "__main__":
    main()
