"""Rebuild the shipped CCS 1998 classifier, in under three minutes.

    python -m benchmarks.subjects_model

The SVMs learn from the papers that have ACM codes. The network also learns from 60,000 that have only arXiv
categories: SVMs that see a paper's categories beside its text supply their likely codes.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_matrix, hstack
from scipy.special import rel_entr
from sklearn.preprocessing import normalize

from benchmarks.corpus import read_lines, shared_option
from benchmarks.subjects_gate import fit_gate, sorted_papers
from ontodoc.record import Record
from ontodoc.subjects.model.calibration import Fusion
from ontodoc.subjects.model.classifier import SHIPPED, Classifier, Scorers
from ontodoc.subjects.model.scorers import Network, sigmoid
from ontodoc.subjects.model.storage import save
from ontodoc.subjects.model.terms import Vocabulary
from ontodoc.subjects.model.tree import Tree
from ontodoc.subjects.schemes import areas
from ontodoc.subjects.settings import Settings
from ontodoc.subjects.training.fitting import Example, calibration, descriptions, fit_svm, hold_out
from ontodoc.subjects.training.network import fit_network
from ontodoc.subjects.training.svm import fit_svms

MIN_CATEGORY = 40
SECONDARY = 0.6  # the weight of a cross-listing
CATEGORY_WEIGHT = 0.3
SHARPNESS, OFFSET = 4.5, -0.3  # from a margin to log-odds
BLEND, BLEND_BIAS = [2.4, 0.5], -0.7  # SVM and network; these rank held-out papers better than the fitted weights
TITLE_STEP = 3  # every third paper is also shown by its title alone


def example_of(paper: dict) -> Example:
    return Example.of(Record(title=paper["title"], abstract=paper["abstract"]), paper["ccs1998"])


def information(tfidf: csr_matrix, categories: np.ndarray) -> np.ndarray:
    """How much each term says about a paper's categories, less what chance would give a rare one."""
    shares = normalize(categories, "l1")
    observed = tfidf.sign().T @ shares
    expected = observed.sum(axis=1, keepdims=True) * shares.mean(axis=0)
    return rel_entr(observed, expected).sum(axis=1) - (observed > 0).sum(axis=1)


class Lessons:
    """What is learned from, whichever coded papers are held out."""

    def __init__(self, papers: list[dict]) -> None:
        examples = list(map(example_of, papers))
        self.tree = Tree.of(areas(), areas())
        self.coded = [example for example in examples if example.keys]
        self.weak = [example for example in examples if not example.keys]
        self.listings = {id(example): paper["categories"] for example, paper in zip(examples, papers, strict=True)}
        counts = Counter(category for paper in papers for category in paper["categories"])
        self.columns = {name: n for n, name in enumerate(name for name in counts if counts[name] >= MIN_CATEGORY)}

    def learn(self, coded: Sequence[Example]) -> Scorers:
        described = [*coded, *descriptions(areas(), self.tree)]
        vocabulary = Vocabulary.learn([example.document for example in described])
        return Scorers(vocabulary, fit_svm(vocabulary, described, self.tree), self._network(vocabulary, coded))

    def computing(self) -> list[Example]:
        return [example for example in self.coded if self.listings[id(example)][0].startswith("cs.")]

    def _network(self, vocabulary: Vocabulary, coded: Sequence[Example]) -> Network:
        examples = [*coded, *self.weak, *coded]  # the authors' own codes count double
        texts = [example.document for example in examples] + [example.title for example in examples[::TITLE_STEP]]
        bags, categories = vocabulary.bags(texts), self._categories(examples)
        tfidf = bags.matrix(bags.tfidf, len(vocabulary))[: len(examples)]
        informed = hstack([tfidf, CATEGORY_WEIGHT * categories], format="csr")
        truth = self.tree.truth([example.keys for example in coded])
        weights, bias = fit_svms(informed[: len(coded)], truth, self.tree)
        guesses = sigmoid(SHARPNESS * (informed[len(coded) : -len(coded)] @ weights.toarray() + bias) + OFFSET)
        # Predicting the categories too makes for better word vectors; those outputs are then dropped.
        targets = np.hstack([np.vstack([truth, guesses, truth]), categories > 0], dtype=np.float32)
        targets = np.vstack([targets, targets[::TITLE_STEP]])
        network = fit_network(vocabulary, bags, targets, Settings(), worth=information(tfidf, categories))
        nodes = slice(len(self.tree))
        return replace(network, output=network.output[:, nodes].copy(), output_bias=network.output_bias[nodes])

    def _categories(self, examples: Sequence[Example]) -> np.ndarray:
        categories = np.zeros((len(examples), len(self.columns)), np.float32)
        for row, example in zip(categories, examples, strict=True):
            for place, name in enumerate(self.listings[id(example)]):
                if name in self.columns:
                    row[self.columns[name]] = SECONDARY if place else 1
        return categories


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    lessons = Lessons(read_lines(shared / "subjects/train.jsonl.xz") + read_lines(shared / "subjects/weak.jsonl.xz"))
    gate = fit_gate(lessons.computing()[::2], sorted_papers(shared))
    scored = hold_out(lessons.learn, lessons.coded)
    fusions = {"svm": None, "nbow": None, "both": Fusion(lessons.tree, BLEND, BLEND_BIAS)}
    calibrated = {method: calibration(scored, lessons.tree, method, fusion) for method, fusion in fusions.items()}
    save(Classifier("ccs1998", ["eng"], lessons.tree, lessons.learn(lessons.coded), calibrated, gate), SHIPPED)


if __name__ == "__main__":
    main()
