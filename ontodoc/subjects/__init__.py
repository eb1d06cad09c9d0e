"""Subject classification. Importing this, `schemes` or `settings` loads neither NumPy nor a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontodoc.record import Record, Subject


def suggest(records: Sequence["Record"], *, models: Path | None = None) -> list[list["Subject"]]:
    """The subjects to store for each paper. `models` is a library's folder of its own classifiers."""
    from ontodoc.subjects.classifiers import SubjectClassifiers

    return SubjectClassifiers.of(models).suggest(records)
