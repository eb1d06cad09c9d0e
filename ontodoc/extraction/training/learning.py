"""Training a model from papers whose metadata is known, and adapting one to a site's own papers."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontodoc.extraction.features import Floats
from ontodoc.extraction.header.fields import Header, read_header
from ontodoc.extraction.model import Model, shortlist
from ontodoc.extraction.network import shipped_networks
from ontodoc.extraction.page_features import CREATOR, FIELDS, LABELS, REJECTED, PageFeatures
from ontodoc.extraction.reading.questions import Reading
from ontodoc.extraction.record_builder import CORE, RecordBuilder
from ontodoc.extraction.stems import Vocabulary
from ontodoc.extraction.svm import Scorer
from ontodoc.extraction.training import fitting
from ontodoc.extraction.training.examples import Example, KnownPaper
from ontodoc.extraction.training.scoring import is_right
from ontodoc.normalize.names import name_key
from ontodoc.normalize.text import fold
from ontodoc.pdf.layout import lay_out
from ontodoc.record import Record

Mask = NDArray[np.bool_]
_INNER_FOLDS = 3


def train(examples: list[Example], *, gaussian: bool = True) -> Model:
    """Each round learns from what the one before says of sources that it has not seen, as it will in use."""
    vocabulary = Vocabulary.learn((example.paper.source, example.layout.lines) for example in examples)
    pages = [PageFeatures(example.layout, vocabulary) for example in examples]
    labels = np.vstack([example.labels for example in examples])
    lengths = [len(page.lines) for page in pages]
    folds = np.repeat(fold_numbers([example.paper.source for example in examples], _INNER_FOLDS), lengths)
    cuts = np.cumsum(lengths)[:-1]

    tfidf, fields = tfidf_matrix(pages, vocabulary), labels[:, : len(FIELDS)]
    wording = fitting.fit_sparse(tfidf, fields)
    unseen = _held_out(folds, lambda seen, rest: tfidf[rest] @ fitting.fit_sparse(tfidf[seen], fields[seen]))
    rows = np.vstack([page.with_wording(part) for page, part in zip(pages, np.split(unseen, cuts), strict=True)])

    first = fitting.fit_linear(rows, fields)
    unseen = _held_out(folds, lambda seen, rest: fitting.fit_linear(rows[seen], fields[seen]).margins(rows[rest]))
    scored = list(zip(pages, np.split(rows, cuts), np.split(unseen, cuts), strict=True))
    listed = np.concatenate([shortlist(page.near, margins) for page, _, margins in scored])
    rows = np.vstack([page.with_context(part, margins) for page, part, margins in scored])[listed]

    trainer = fitting.Trainer(rows, labels[listed], gaussian=gaussian)
    margins = np.full((len(labels), len(LABELS)), REJECTED, dtype=np.float32)
    margins[listed] = _held_out(folds[listed], lambda seen, rest: trainer.fit(seen).margins(rows[rest]))
    model = Model(
        vocabulary, wording, first, trainer.fit(), Scorer({}), dict.fromkeys(CORE, Scorer({})), shipped_networks()
    )
    return _with_scorers(model, examples, pages, np.split(margins, cuts))


def adapt(model: Model, examples: list[Example]) -> Model:
    """Add corrections that act near the new lines only, so that other layouts read as before."""
    pages = [PageFeatures(example.layout, model.vocabulary) for example in examples]
    labels = np.vstack([example.labels for example in examples])
    general = model.second.vectors[:, :-1] / model.second.scale + model.second.mean  # typical lines of other layouts
    rows = np.vstack([page.with_wording(page.bags.dot(model.wording)) for page in pages])
    model = replace(
        model, first=fitting.correct(model.first, rows, labels[:, : len(FIELDS)], general[:, : rows.shape[1]])
    )
    rows, listed = (np.concatenate(parts) for parts in zip(*map(model.rows, pages), strict=True))
    model = replace(model, second=fitting.correct(model.second, rows[listed], labels[listed], general))
    names = [row for x, page in zip(examples, pages, strict=True) for row in _name_rows(x, Header(page, model))]
    return replace(model, names=fitting.correct_words(model.names, names))


def _with_scorers(model: Model, examples: list[Example], pages: list[PageFeatures], margins: list[Floats]) -> Model:
    """Fit the SVM that tells names, and then the confidences, to the held-out margins."""
    scored = list(zip(examples, pages, margins, strict=True))
    names = [row for example, page, part in scored for row in _name_rows(example, Header(page, model, margins=part))]
    model = replace(model, names=fitting.fit_scorer(names))
    outcomes: dict[str, list[fitting.Row]] = {field: [] for field in CORE}
    for example, page, part in scored:
        if example.layout.page is example.paper.pages[0]:
            built = _read(example.paper, Header(page, model, margins=part), model)
            for field, features in built.features.items():
                if (right := is_right(field, example.paper.record, built.record)) is not None:
                    outcomes[field].append(fitting.Row(features, right, example.paper.source))
    return replace(model, confidence={field: fitting.fit_logistic(rows) for field, rows in outcomes.items()})


def _name_rows(example: Example, header: Header) -> list[fitting.Row]:
    """A span is a name if it is on the byline and has an author's surname and initial. Near misses are left out."""
    known = [name_key(author.name) for author in example.paper.record.authors]
    byline = {id(line) for line, sign in zip(header.page.lines, example.labels[:, CREATOR], strict=True) if sign > 0}
    rows = []
    for span, features in header.candidates if byline else ():
        initial, family = name_key(" ".join(reversed(span.text.split(","))))
        is_name = (initial, family) in known
        is_near = any(len(surname) > 2 and surname in fold(span.text).split() for _, surname in known)
        if is_name == is_near or (is_name and id(span.line) in byline):
            rows.append(fitting.Row(features, is_name and id(span.line) in byline, example.paper.source))
    return rows


def _read(paper: KnownPaper, first: Header, model: Model) -> RecordBuilder:
    return RecordBuilder(first, lambda: read_header(lay_out(paper.pages[1]), model) if paper.pages[1:] else None, model)


def predict(paper: KnownPaper, model: Model) -> Record:
    reading = Reading.of(paper.layout, paper.page_count, paper.embedded, model)
    return reading.finish() if reading else Record()


def tfidf_matrix(pages: list[PageFeatures], vocabulary: Vocabulary) -> sparse.csr_matrix:
    width = len(vocabulary.stems)
    parts = [
        sparse.csr_matrix(
            (bags.weights, bags.stems, np.append(bags.starts, len(bags.stems))), (len(bags.starts), width)
        )
        for bags in (page.bags for page in pages)
    ]
    matrix = sparse.vstack(parts, format="csr")
    matrix.sum_duplicates()
    return matrix


def fold_numbers(groups: list[str], folds: int) -> list[int]:
    """Folds of about equal size that keep each group whole, or split by item if the groups are too few."""
    names, group_of, counts = np.unique(groups, return_inverse=True, return_counts=True)
    if len(names) < folds:
        return [index % folds for index in range(len(groups))]
    sizes, fold_of = np.zeros(folds), np.zeros(len(names), dtype=int)
    for group in np.argsort(-counts, kind="stable"):
        fold_of[group] = sizes.argmin()
        sizes[fold_of[group]] += counts[group]
    return list(fold_of[group_of])


def _held_out(folds: NDArray[np.intp], margins_of: Callable[[Mask, Mask], Floats]) -> Floats:
    """Each row's margins from a model fitted to the other folds."""
    stacked = np.vstack([margins_of(folds != fold, folds == fold) for fold in np.unique(folds)], dtype=np.float32)
    return stacked[np.argsort(np.argsort(folds, kind="stable"))]
