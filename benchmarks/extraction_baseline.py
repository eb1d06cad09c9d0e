"""The plain method: a linear SVM per field over paragraphs, from stems, line number, font size and upper case."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_score, recall_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from ontodoc.extraction.page_features import FIELDS
from ontodoc.extraction.stems import stems_of
from ontodoc.extraction.training.training_set import TrainingSet
from ontodoc.extraction.training.truth import read_truth
from ontodoc.normalize.names import split_names
from ontodoc.pdf import Document
from ontodoc.pdf.layout import Layout, lay_out
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Record


class Paragraph(NamedTuple):
    text: str
    lines: list[int]
    layout: tuple[float, float, float]


def paragraphs(layout: Layout) -> Iterator[Paragraph]:
    for _, group in groupby(range(len(layout.lines)), layout.paragraph.__getitem__):
        lines = list(group)
        text = join_lines(layout.lines[index].text for index in lines)
        upper = sum(map(str.isupper, text)) / len(text)
        yield Paragraph(text, lines, (np.log1p(lines[0]), np.log(layout.lines[lines[0]].size), upper))


def labelled(truth: Path) -> tuple[list[Paragraph], np.ndarray]:
    """Paragraphs, and a column per field: 1 if most of the lines are in it, -1 if not, and 0 if that is unknown."""
    pairs = [
        (paragraph, x.labels) for x in TrainingSet(read_truth(truth)).examples for paragraph in paragraphs(x.layout)
    ]
    shares = np.array([labels[paragraph.lines, : len(FIELDS)].mean(axis=0) for paragraph, labels in pairs])
    return [paragraph for paragraph, _ in pairs], np.sign(shares)


class Baseline:
    def __init__(self, truth: Path) -> None:
        seen, labels = labelled(truth)
        self.words = TfidfVectorizer(analyzer=stems_of, min_df=3).fit([paragraph.text for paragraph in seen])
        self.scaler = StandardScaler().fit([paragraph.layout for paragraph in seen])
        rows = self.rows(seen)
        self.svms = [LinearSVC(random_state=0).fit(rows[signs != 0], signs[signs != 0]) for signs in labels.T]

    def rows(self, found: list[Paragraph]) -> sparse.csr_matrix:
        words, layout = self.words.transform([p.text for p in found]), self.scaler.transform([p.layout for p in found])
        return sparse.hstack([words, layout], format="csr")

    def extract(self, pdf: Path) -> Record:
        """Each field is its likeliest paragraph, and any others that its SVM accepts."""
        with Document(pdf.read_bytes()) as document:
            found = list(paragraphs(lay_out(document.page(1))))
        if not found:
            return Record()
        rows = self.rows(found)
        title, creators, abstract = (
            [p.text for p, margin in zip(found, margins, strict=True) if margin > 0 or margin == margins.max()]
            for margins in (svm.decision_function(rows) for svm in self.svms)
        )
        authors = [author for text in creators for author in split_names(text)]
        return Record(title=" ".join(title), authors=authors, abstract=" ".join(abstract))

    def paragraph_scores(self, truth: Path) -> str:
        found, labels = labelled(truth)
        rows, scores = self.rows(found), []
        for field, svm, signs in zip(FIELDS, self.svms, labels.T, strict=True):
            pair = signs[signs != 0], svm.predict(rows[signs != 0])
            scores.append(f"{field} {precision_score(*pair):.1%}/{recall_score(*pair):.1%}")
        return "precision/recall per paragraph: " + ", ".join(scores)
