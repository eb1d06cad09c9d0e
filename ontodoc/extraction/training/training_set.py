"""A set of known papers, labelled once, and what can be done with it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ontodoc.errors import InputError
from ontodoc.extraction.model import Model, load_model
from ontodoc.extraction.training import evaluation, learning, svmlight
from ontodoc.extraction.training.alignment import DEFAULT_SIMILARITY
from ontodoc.extraction.training.evaluation import LabelledPaper, Score, TrainingResult
from ontodoc.extraction.training.examples import Example, label, plainer
from ontodoc.extraction.training.front import adapt_networks
from ontodoc.extraction.training.truth import TruthEntry, load, read_truth

KERNELS = ("gaussian", "linear")


class TrainingSet:
    """With a `kernel`, the SVMs are trained from scratch. Without, they and the networks are adapted to the papers.

    `on_skip` is told of each paper that cannot be learned from, and why.
    """

    def __init__(
        self,
        entries: Iterable[TruthEntry],
        *,
        kernel: str | None = None,
        similarity: float = DEFAULT_SIMILARITY,
        jobs: int | None = None,
        on_skip: Callable[[str], None] = lambda message: None,
    ) -> None:
        if kernel not in (None, *KERNELS):
            raise InputError(f"unknown kernel '{kernel}': choose {' or '.join(KERNELS)}")
        self._kernel, self._similarity = kernel, similarity
        self.papers = [LabelledPaper(paper, label(paper, similarity)) for paper in load(entries, jobs, on_skip)]
        for paper, examples in self.papers:
            if not examples:
                on_skip(f"{paper.record.file}: its metadata was not found in the text of its first two pages")
        self.examples = [example for paper in self.papers for example in paper.examples]

    @classmethod
    def from_truth(cls, files: Iterable[str | PathLike[str]], **options: Any) -> Self:
        return cls([entry for file in files for entry in read_truth(Path(file))], **options)

    def learn(self, examples: list[Example] | None = None) -> Model:
        """From the examples, or from all. A new model also sees every other paper in a plainer setting."""
        if examples is None:
            evaluation.require_enough(self.papers, evaluation.LEAST_PAPERS)
            examples = self.examples
        papers = list({id(example.paper): example.paper for example in examples}.values())
        if self._kernel is None:
            model = learning.adapt(load_model(), examples)
            return replace(model, networks=adapt_networks(model, papers))
        variants = [example for paper in papers[::2] for example in label(plainer(paper), self._similarity)]
        return learning.train(examples + variants, gaussian=self._kernel == "gaussian")

    def improve(self, path: Path) -> TrainingResult:
        """Save a new model at `path`, unless it reads held-out papers worse than the one there or the shipped one."""
        try:
            current = load_model(path)
        except InputError:
            current = load_model()
        model, result = evaluation.try_learning(self.papers, self.learn, current)
        if result.adopted:
            model.save(path)
        return result

    def cross_validate(self, folds: int = 10, *, by_source: bool = False) -> dict[str, Score]:
        return evaluation.cross_validate(self.papers, self.learn, folds, by_source=by_source)

    def write_svmlight(self, folder: Path) -> None:
        evaluation.require_enough(self.papers, 1)
        svmlight.write_svmlight(self.examples, load_model(), folder)
