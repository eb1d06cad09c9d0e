"""Papers with known metadata, read for training, and training sets written for other SVM tools."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ontodoc import workers
from ontodoc.errors import InputError, OntoDocError
from ontodoc.extraction.examples import Example, Known
from ontodoc.extraction.model import FIELDS, Model, Sheet
from ontodoc.files import replacing
from ontodoc.json_lines import lines_of, object_on
from ontodoc.normalize.names import parse_name, split_names
from ontodoc.pdf import first_pages
from ontodoc.record import Author, Record


class Wanted(NamedTuple):
    """A paper to learn from. Its record's `file` names it in messages."""

    record: Record
    source: str
    pdf: Path


class _TruthLine(msgspec.Struct):
    id: str | int | None = None
    file: str | None = None
    source: str | None = None
    title: str | None = None
    authors: list[str | Author] | str | None = None
    abstract: str | None = None


def read_truth(path: Path) -> list[Wanted]:
    """JSON lines, each naming a PDF by its `file` or by an `id` that is the stem of a PDF under the same folder."""
    beside = {pdf.stem: pdf for pdf in path.parent.rglob("*") if pdf.suffix.lower() == ".pdf"}
    wanted = []
    for number, text in lines_of(path):
        try:
            line = msgspec.convert(object_on(text), _TruthLine)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{path}, line {number}: not a JSON object of a paper's metadata ({error})") from None
        if line.id is None and not line.file:
            raise InputError(f"{path}, line {number}: neither 'file' nor 'id' names the paper's PDF")
        named = path.parent / (line.file or f"{line.id}.pdf")
        pdf = named if named.exists() else beside.get(named.stem, named)
        names = split_names(line.authors) if isinstance(line.authors, str) else line.authors or []
        authors = [_author(name) for name in names]
        title = (line.title or None) if authors else line.title  # with authors, an empty title is only unknown
        record = Record(file=pdf.name, title=title, authors=authors, abstract=line.abstract)
        wanted.append(Wanted(record, line.source or pdf.stem, pdf.absolute()))
    return wanted


def _author(name: str | Author) -> Author:
    return name if isinstance(name, Author) else parse_name(name) if "," in name else Author(name)


def load(wanted: Iterable[Wanted], jobs: int | None, on_skip: Callable[[str], None]) -> Iterator[Known]:
    """The papers with their first pages, read in workers. One that cannot be read costs only itself."""

    def read(paper: Wanted) -> Known | str:
        try:
            return Known(paper.record, paper.source, workers.run(first_pages, paper.pdf))
        except (OntoDocError, OSError) as error:
            return f"{paper.record.file}: {getattr(error, 'strerror', None) or error}"

    for result in workers.in_order(read, wanted, jobs):
        if isinstance(result, str):
            on_skip(result)
        else:
            yield result


def write_svmlight(examples: list[Example], model: Model, folder: Path) -> None:
    """A file per field with a row per line: layout features, then the TF-IDF of the stems that stems.txt lists."""
    from scipy import sparse
    from sklearn.datasets import dump_svmlight_file

    from ontodoc.extraction.training import tfidf_matrix

    sheets = [Sheet(example.layout, model.vocabulary) for example in examples]
    layout = np.vstack([sheet.features for sheet in sheets])
    rows = sparse.hstack([layout, tfidf_matrix(sheets, model.vocabulary)], format="csr").astype(np.float64)
    rows.data = rows.data.round(4)
    for field, signs in zip(FIELDS, np.vstack([example.labels for example in examples]).T, strict=False):
        with replacing(folder / f"{field}.dat") as stream:
            if signs.any():
                dump_svmlight_file(rows[signs != 0], signs[signs != 0].astype(int), stream, zero_based=False)
    stems = enumerate(model.vocabulary.stems, layout.shape[1] + 1)
    with replacing(folder / "stems.txt") as stream:
        stream.write(b"".join(b"%d\t%s\n" % (number, stem.strip(b"\0")) for number, stem in stems))
