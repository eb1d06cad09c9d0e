"""Training the line classifier from labelled pages."""

import zlib
from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontodoc.extraction.examples import Example
from ontodoc.extraction.features import Floats
from ontodoc.extraction.fitting import fit_gaussian, fit_linear, fit_sparse
from ontodoc.extraction.model import FIELDS, Model, Sheet, shortlist
from ontodoc.extraction.stems import Vocabulary

Kernel = Literal["gaussian", "linear"]
_INNER_FOLDS = 3


def train(examples: list[Example], kernel: Kernel = "gaussian") -> Model:
    """Each round learns from what the one before says of pages that it has not seen, as it will in use."""
    vocabulary = Vocabulary.learn((example.source, example.layout.lines) for example in examples)
    sheets = [Sheet(example.layout, vocabulary) for example in examples]
    labels = np.vstack([example.labels for example in examples])
    lengths = [len(sheet.lines) for sheet in sheets]
    folds = np.repeat(fold_numbers([example.source for example in examples], _INNER_FOLDS), lengths)
    cuts = np.cumsum(lengths)[:-1]

    tfidf, fields = tfidf_matrix(sheets, vocabulary), labels[:, : len(FIELDS)]
    wording = fit_sparse(tfidf, fields)
    unseen = _held_out(folds, lambda seen, rest: tfidf[rest] @ fit_sparse(tfidf[seen], fields[seen]))
    rows = np.vstack([sheet.with_wording(part) for sheet, part in zip(sheets, np.split(unseen, cuts), strict=True)])

    first = fit_linear(rows, fields)
    unseen = _held_out(folds, lambda seen, rest: fit_linear(rows[seen], fields[seen]).margins(rows[rest]))
    pages = list(zip(sheets, np.split(rows, cuts), np.split(unseen, cuts), strict=True))
    listed = np.concatenate([shortlist(margins) for _, _, margins in pages])
    rows = np.vstack([sheet.with_context(part, margins) for sheet, part, margins in pages])

    second = (fit_gaussian if kernel == "gaussian" else fit_linear)(rows[listed], labels[listed])
    return Model(vocabulary, wording, first, second, np.zeros((len(FIELDS), 1), dtype=np.float32))


def tfidf_matrix(sheets: list[Sheet], vocabulary: Vocabulary) -> sparse.csr_matrix:
    width = len(vocabulary.stems)
    parts = [
        sparse.csr_matrix((bags.weights, bags.stems, np.append(bags.starts, len(bags.stems))), (len(bags.starts), width))
        for bags in (sheet.bags for sheet in sheets)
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


def _held_out(folds: NDArray[np.intp], predict: Callable[[NDArray[np.bool_], NDArray[np.bool_]], Floats]) -> Floats:
    margins = np.zeros((len(folds), len(FIELDS)), dtype=np.float32)
    for fold in np.unique(folds):
        margins[folds == fold] = predict(folds != fold, folds == fold)
    return margins
