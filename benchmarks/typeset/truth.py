"""Reads a typeset PDF back, so that its line of truth holds just what the pages print."""

from typing import Any

import pypdfium2

from benchmarks.typeset.latex import TypesettingError
from benchmarks.typeset.manuscript import Affiliation, Manuscript
from ontodoc.normalize.text import fold


class Printed:
    """The text of a PDF, without the spaces, accents and line numbers that typesetting adds."""

    def __init__(self, pdf: bytes) -> None:
        with pypdfium2.PdfDocument(pdf) as document:
            text = " ".join(page.get_textpage().get_text_bounded() for page in document)
        self.signs, self.letters = _signs(text), _letters(text)

    def exactly(self, text: str) -> str:
        return text if _signs(text) in self.signs else ""

    def words(self, text: str) -> str:
        return text if _letters(text) in self.letters else ""

    def passage(self, text: str) -> str:
        """A long text, which a footer or a column's end may interrupt. To print only a part of it is a fault."""
        letters = _letters(text)
        pieces = [letters[start : start + 25] in self.letters for start in range(0, len(letters), 25)]
        if sum(pieces) <= len(pieces) / 2 and not all(pieces[:3]):
            return ""
        if pieces.count(False) > 2:
            raise TypesettingError(f"only a part is printed of: {text[:60]}")
        return text

    def affiliation(self, affiliation: Affiliation) -> str:
        parts = [affiliation.unit, affiliation.organization, affiliation.city, affiliation.country]
        spans = [parts[start:end] for start in (0, 1) for end in (4, 3, 2)]
        return next(filter(None, (self.words(", ".join(filter(None, span))) for span in spans)), "")


def truth_of(paper: Manuscript, pdf: bytes) -> dict[str, Any]:
    """The paper's fields. Unlike in the real papers' truth, an empty field is known not to be printed."""
    printed = Printed(pdf)
    for text in [paper.title, *(author.name for author in paper.authors)]:
        if not printed.words(text):
            raise TypesettingError(f"not printed: {text}")
    affiliations = [printed.affiliation(affiliation) for affiliation in paper.affiliations]
    return {
        "title": paper.title,
        "authors": [author.name for author in paper.authors],
        "abstract": printed.passage(paper.abstract),
        "keywords": paper.keywords if printed.words(" ".join(paper.keywords)) else [],
        "doi": printed.exactly(paper.doi),
        "arxiv": printed.exactly(paper.arxiv),
        "year": paper.year if printed.exactly(str(paper.year)) else None,
        "venue": printed.words(paper.venue),
        "language": paper.language,
        "affiliations": list(filter(None, affiliations)),
        "author_affiliations": [[affiliations[m - 1] for m in a.marks if affiliations[m - 1]] for a in paper.authors],
        "emails": [printed.exactly(author.email) for author in paper.authors],
        "orcids": [printed.exactly(author.orcid) for author in paper.authors],
        "license": printed.words(paper.license),
        "categories": [code for code, parent, _ in paper.categories if printed.exactly(code + parent)],
        "other_title": printed.words(paper.second.title) if paper.second else "",
        "other_abstract": printed.passage(paper.second.abstract) if paper.second else "",
    }


def _signs(text: str) -> str:
    return "".join(sign for sign in fold(text) if sign.isascii() and sign.isalnum())


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, _signs(text)))
