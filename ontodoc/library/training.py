"""Teaching the extractor the layouts of a library's own papers."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontodoc.library.core import LibraryCore
from ontodoc.record import Record

if TYPE_CHECKING:
    from ontodoc.extraction.training.evaluation import Score, TrainingResult
    from ontodoc.extraction.training.training_set import TrainingSet
    from ontodoc.extraction.training.truth import TruthEntry

Paths = Sequence[str | PathLike[str]]


class Training(LibraryCore):
    """Papers come from truth files if any are given, and else from the library. See `training_set`."""

    def train(self, truth: Paths = (), **options: Any) -> "TrainingResult":
        """Train the extractor, and adopt the new model if it reads held-out papers no worse."""
        return self.training_set(truth, **options).improve(self.extractor_path)

    def evaluate(
        self, truth: Paths = (), *, folds: int = 10, by_source: bool = False, **options: Any
    ) -> "dict[str, Score]":
        """Cross-validate the training, by field. Nothing is changed."""
        return self.training_set(truth, **options).cross_validate(folds, by_source=by_source)

    @property
    def extractor_path(self) -> Path:
        """Where the library's own model lies, once it has one."""
        return self.models / "extractor.npz"

    def training_set(self, truth: Paths = (), **options: Any) -> "TrainingSet":
        """The labelled papers. Takes `kernel`, `similarity`, `jobs` and `on_skip`."""
        from ontodoc.extraction.training.training_set import TrainingSet
        from ontodoc.extraction.training.truth import read_truth

        wanted = [paper for path in truth for paper in read_truth(Path(path))] if truth else self._trusted_papers()
        return TrainingSet(wanted, **options)

    def _trusted_papers(self) -> "Iterator[TruthEntry]":
        """Live papers with a PDF, and those of their fields that did not come from the extractor itself."""
        from ontodoc.extraction.training.truth import TruthEntry

        for paper in self.ledger.papers(self.ledger.numbers()):
            trusted = {name for source in paper.sources if source.method != "extraction" for name in source.fields}
            fields = {name: getattr(paper.record, name) for name in trusted & {"title", "authors", "abstract"}}
            if fields and (pdf := self.pdf_path(paper)):
                name = next(source.name for source in paper.sources if source.pdf)
                yield TruthEntry(Record(file=name, **fields), paper.record.venue or paper.id, pdf)
