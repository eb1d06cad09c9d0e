"""A trained classifier for one scheme: what it stores for a paper, how it ranks the leaves, and why."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import itemgetter

import numpy as np
from msgspec import Struct

from ontodoc.errors import InputError
from ontodoc.normalize.detect import detect_language
from ontodoc.record import Record, Subject
from ontodoc.subjects.model.calibration import Calibration, are_short
from ontodoc.subjects.model.gate import CORE_AREAS, Gate
from ontodoc.subjects.model.scorers import Network, Svm
from ontodoc.subjects.model.storage import Floats, load
from ontodoc.subjects.model.terms import Stems, Vocabulary
from ontodoc.subjects.model.tree import Tree
from ontodoc.subjects.schemes import DATA
from ontodoc.subjects.settings import Method
from ontodoc.subjects.words import stem, stems, words

SHIPPED = DATA / "ccs1998.model"
PLAUSIBLE = 0.475  # the best top area's chance, below which a paper gets no subject
RISK = 0.2  # that area's best sub-area is stored instead if its chance is at most this much lower
SURE, SURE_IN_DETAIL = 0.82, 0.92  # the chance at which any other node is stored: in the first two levels, and below


def text_of(record: Record) -> str:
    """The title counts twice."""
    return f"{record.title or ''}. " * 2 + (record.abstract or "")


class Scorers(Struct):
    """The models of a classifier. A library's own CCS 1998 classifier also listens to the shipped one."""

    vocabulary: Vocabulary
    svm: Svm | None = None
    nbow: Network | None = None
    with_shipped: bool = False

    def of(self, method: Method) -> list[Svm | Network]:
        models: dict[str, Svm | Network | None] = {"svm": self.svm, "nbow": self.nbow}
        return [model for name, model in models.items() if model is not None and method in (name, "both")]

    def scores(self, documents: Sequence[Stems], method: Method) -> list[Floats]:
        bags = self.vocabulary.bags(documents)
        scores = [model.scores(bags) for model in self.of(method)]
        if self.with_shipped:
            chances = shipped().chances(documents, method).clip(1e-7, 1 - 1e-6)
            scores.append(np.log(chances / (1 - chances)))
        return scores


class Classifier(Struct):
    scheme: str
    languages: list[str]
    tree: Tree
    scorers: Scorers
    calibrations: dict[Method, Calibration]
    gate: Gate | None = None
    title: str = "ACM CCS 1998"

    def chances(self, documents: Sequence[Stems], method: Method = "both") -> Floats:
        """Calibrated scores, documents by nodes."""
        return self._calibration(method).chances(self.scorers.scores(documents, method), are_short(documents))

    def suggest(self, records: Sequence[Record], method: Method = "both") -> list[list[Subject]]:
        """The subjects that are worth storing: none for a paper that the model has no business judging."""
        documents = [stems(text_of(record)) for record in records]
        return [
            [] if self._is_filed(record) else choose(self.tree, chances, self._reach(record, document, chances))
            for record, document, chances in zip(records, documents, self.chances(documents, method), strict=True)
        ]

    def rank(self, records: Sequence[Record], top: int, method: Method = "both") -> list[list[Subject]]:
        """The best leaves, best first, however unlikely."""
        chances = self.chances([stems(text_of(record)) for record in records], method)[:, self.tree.leaves]
        best = np.argsort(-chances, axis=1)[:, :top]
        nodes, scores = self.tree.leaves[best].tolist(), np.take_along_axis(chances, best, axis=1).tolist()
        return [list(map(self.tree.subject, *row)) for row in zip(nodes, scores, strict=True)]

    def explain(self, record: Record, node: int, method: Method = "both", count: int = 6) -> list[str]:
        """The words and pairs of the paper that did most for a subject, as the paper first spells them."""
        spelling = {stem(word): word for word in reversed(words(text_of(record)))}
        shares = self._shares(stems(text_of(record)), node, method)
        pairs = {pair for text in (record.title, record.abstract) for pair in pairwise(stems(text or ""))}
        written = (term for term in shares if len(term) == 1 or term in pairs)  # not those that span two texts
        best = sorted(written, key=shares.__getitem__, reverse=True)[:count]
        return [" ".join(spelling[part] for part in term) for term in best if shares[term] > 0]

    def _shares(self, document: Stems, node: int, method: Method) -> dict[tuple[str, ...], float]:
        vocabulary, weights = self.scorers.vocabulary, self._calibration(method).fusion.weights
        bag = vocabulary.bags([document])
        parts = np.array([model.contributions(bag, node) for model in self.scorers.of(method)])
        terms = (tuple(vocabulary.stems_of(term)) for term in bag.terms)
        shares = dict(zip(terms, weights[: len(parts)] @ parts, strict=True))
        if self.scorers.with_shipped:
            for term, share in shipped()._shares(document, node, method).items():
                shares[term] = shares.get(term, 0) + weights[-1] * share
        return shares

    def _calibration(self, method: Method) -> Calibration:
        if method not in self.calibrations:
            raise InputError(f"the classifier for {self.scheme} was trained without the method '{method}'")
        return self.calibrations[method]

    def _is_filed(self, record: Record) -> bool:
        """Whether a source or a person has named a concept of this vocabulary. The ledger sees to ACM's codes."""
        return any(s.origin in ("given", "confirmed") and s.iri in self.tree.numbers for s in record.subjects)

    def _reach(self, record: Record, document: Stems, chances: Floats) -> float:
        """The chance that the paper is of a kind that this classifier can judge."""
        language = record.language
        if language not in self.languages:  # a source may state the paper's language and give an English abstract
            language = detect_language(record.abstract or record.title or "")
        if self.scorers.with_shipped and language in (None, "eng"):
            return shipped()._reach(record, document, chances)
        if language not in (None, *self.languages) or self.scorers.vocabulary.numbers.keys().isdisjoint(document):
            return 0
        if self.gate is None:
            return 1
        return self.gate.chance(document, max(chances.item(self.tree.numbers[code]) for code in CORE_AREAS))


def choose(tree: Tree, chances: Floats, reach: float = 1) -> list[Subject]:
    """The deepest nodes that are sure enough for one paper, best first."""
    nodes = (chances >= PLAUSIBLE - RISK).nonzero()[0]
    chance = dict(sorted(zip(nodes.tolist(), chances[nodes].tolist(), strict=True), key=itemgetter(1), reverse=True))
    top = next((node for node in chance if len(tree.paths[node]) == 1), None)
    if top is None or chance[top] * reach < PLAUSIBLE:
        return []
    likely = [node for node in chance if tree.paths[node] == [top, node] and chance[node] >= chance[top] - RISK]
    sure = [node for node in chance if chance[node] >= (SURE if len(tree.paths[node]) <= 2 else SURE_IN_DETAIL)]
    chosen = {top, *likely[:1], *sure}
    chosen -= {ancestor for node in chosen for ancestor in tree.paths[node][:-1]}
    return [tree.subject(node, chance[node]) for node in chance if node in chosen]


@cache
def shipped() -> Classifier:
    return load(Classifier, SHIPPED)
