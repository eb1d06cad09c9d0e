"""Training on a library's own subjects."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ontodoc.errors import InputError
from ontodoc.record import Record
from ontodoc.subjects.model.classifier import Classifier, Scorers
from ontodoc.subjects.model.terms import Vocabulary
from ontodoc.subjects.model.tree import Concepts, Tree, lineage
from ontodoc.subjects.schemes import CCS1998
from ontodoc.subjects.settings import Settings
from ontodoc.subjects.skos import Scheme
from ontodoc.subjects.training.fitting import Example, calibration, descriptions, fit_svm, hold_out
from ontodoc.subjects.training.network import fit_network
from ontodoc.subjects.vectors import WordVectors, read_vectors

MIN_PAPERS = 10
MIN_IN_LANGUAGE = 5
MAX_CONCEPTS = 2000  # the commonest; a rarer one's papers count for its nearest ancestor among them


class TrainingSet:
    """The papers that are filed under one scheme, and the part of the scheme that they use."""

    def __init__(self, scheme: Scheme, records: Iterable[Record], settings: Settings) -> None:
        self.scheme, self.settings = scheme, settings
        self.examples: list[Example] = []
        self._languages: Counter[str | None] = Counter()
        for record in records:
            keys = {key for own in scheme.keys(record.subjects) for key in lineage(own, scheme.concepts)}
            if keys and (example := Example.of(record, sorted(keys))).document:
                self.examples.append(example)
                self._languages[record.language] += 1

    @property
    def is_enough(self) -> bool:
        return len(self.examples) >= MIN_PAPERS and len({tuple(example.keys) for example in self.examples}) > 1

    @cached_property
    def tree(self) -> Tree:
        if self.scheme.name == CCS1998:
            return Tree.of(self.scheme.concepts, self.scheme.concepts)
        counts = Counter(key for example in self.examples for key in example.keys)
        common = [key for key, _ in counts.most_common(MAX_CONCEPTS)]
        concepts = _without_lone_top({key: self.scheme.concepts[key] for key in counts})
        return Tree.of(concepts, concepts.keys() & common)

    @cached_property
    def _descriptions(self) -> list[Example]:
        return descriptions(self.scheme.concepts, self.tree)

    @cached_property
    def _vectors(self) -> WordVectors | None:
        wanted = {stem for example in self.examples for stem in example.document}
        return read_vectors(self.settings.vectors, wanted) if self.settings.vectors else None

    def learn(self, examples: Sequence[Example]) -> Scorers:
        described = [*examples, *self._descriptions]
        vocabulary = Vocabulary.learn([example.document for example in described])
        scorers = Scorers(vocabulary, with_shipped=self.scheme.name == CCS1998)
        if self.settings.method != "svm":
            bags = vocabulary.bags([example.document for example in examples])
            targets = self.tree.truth([example.keys for example in examples]).astype(np.float32)
            scorers.nbow = fit_network(vocabulary, bags, targets, self.settings, self._vectors)
        if self.settings.method != "nbow":
            scorers.svm = fit_svm(vocabulary, described, self.tree)
        return scorers

    def classifier(self) -> Classifier:
        languages = [name for name, count in self._languages.items() if name and count >= MIN_IN_LANGUAGE]
        scored = hold_out(self.learn, self.examples)
        calibrated = {method: calibration(scored, self.tree, method) for method in scored[0].scores}
        scorers = self.learn(self.examples)
        return Classifier(
            self.scheme.name, languages or ["eng"], self.tree, scorers, calibrated, title=self.scheme.title
        )


def training_sets(schemes: Sequence[Scheme], records: Sequence[Record], settings: Settings) -> list[TrainingSet]:
    """One for each scheme that enough papers are filed under."""
    found = [TrainingSet(scheme, records, settings) for scheme in schemes]
    if ready := [training_set for training_set in found if training_set.is_enough]:
        return ready
    counts = ", ".join(f"{training_set.scheme.title}: {len(training_set.examples)}" for training_set in found)
    raise InputError(
        f"learning subjects takes {MIN_PAPERS} papers with given or confirmed ones in a scheme, not all alike "
        f"({counts}). Bring in a SKOS vocabulary with 'ontodoc add FILE', and file a paper with "
        "'ontodoc edit PAPER subject=...'"
    )


def _without_lone_top(concepts: Concepts) -> Concepts:
    """A root that every paper lies under says nothing, and would be given to any paper at all."""
    tops = [key for key, concept in concepts.items() if concept.parent is None]
    if len(tops) > 1 or len(concepts) < 3:
        return concepts
    below = {key: concept for key, concept in concepts.items() if concept.parent}
    return _without_lone_top({key: c._replace(parent=None) if c.parent in tops else c for key, c in below.items()})
