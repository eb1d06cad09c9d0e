"""The published set-up of the neural bag of words: 12 classes of 150 papers, split 70/30, and 20 sigmoid units.

    python -m benchmarks.subjects_nbow [--vectors glove.6B.300d.txt]

The classes are the twelve commonest among papers of `train` whose codes share one second-level area.
"""

import random
import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus import read_lines, shared_option
from ontodoc.subjects.model.terms import Stems, Vocabulary
from ontodoc.subjects.settings import Settings
from ontodoc.subjects.training.network import fit_network
from ontodoc.subjects.vectors import WordVectors, read_vectors, shipped_vectors
from ontodoc.subjects.words import stems

CLASSES, PAPERS, TRAINING = 12, 150, 105
SEEDS = 5
EPOCHS = 200


def classes(shared: Path) -> dict[str, list[Stems]]:
    found = defaultdict(list)
    for paper in read_lines(shared / "subjects/train.jsonl.xz"):
        area, *others = {code[:3] for code in paper["ccs1998"]}
        if "." in area and not others:
            found[area].append(stems(f"{paper['title']}. {paper['abstract']}"))
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:CLASSES])


def fold(papers: dict[str, list[Stems]], settings: Settings, vectors: WordVectors | None) -> tuple[float, float]:
    """Accuracy, and seconds of training."""
    samples = [random.Random(settings.seed).sample(documents, PAPERS) for documents in papers.values()]
    training = [document for sample in samples for document in sample[:TRAINING]]
    test = [document for sample in samples for document in sample[TRAINING:]]
    start = time.process_time()
    vocabulary = Vocabulary.learn(training)
    targets = np.eye(CLASSES, dtype=np.float32).repeat(TRAINING, axis=0)
    network = fit_network(vocabulary, vocabulary.bags(training), targets, settings, vectors)
    seconds = time.process_time() - start
    answers = network.scores(vocabulary.bags(test)).argmax(axis=1)
    return np.mean(answers == np.arange(CLASSES).repeat(PAPERS - TRAINING)), seconds


@click.command(help=__doc__)
@shared_option
@click.option("--vectors", "path", type=click.Path(exists=True, path_type=Path), help="Instead of the shipped ones.")
def main(shared: Path, path: Path | None) -> None:
    papers = classes(shared)
    print(*papers)
    wanted = {stem for documents in papers.values() for document in documents for stem in document}
    vectors = read_vectors(path, wanted) if path else shipped_vectors()
    published = {"hidden": 20, "activation": "sigmoid", "epochs": EPOCHS}
    runs = {
        f"{kind} vectors, {weighting}, dropout {dropout}": (
            published | {"weighting": weighting, "word_dropout": dropout},
            used,
        )
        for kind, used, dropout in (("fixed", vectors, 0), ("fixed", vectors, 0.3), ("learned", None, 0.3))
        for weighting in ("importance", "mean")
    } | {"OntoDoc's default network": ({}, None)}
    for name, (options, used) in runs.items():
        results = np.array([fold(papers, Settings(**options, seed=seed), used) for seed in range(SEEDS)])
        accuracy, seconds = results.T
        print(f"{name:44}{100 * accuracy.mean():.1f} ± {100 * accuracy.std():.1f}%  {seconds.mean():.1f} s")


if __name__ == "__main__":
    main()
