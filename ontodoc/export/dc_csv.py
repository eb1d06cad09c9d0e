"""DSpace's CSV for batch metadata import."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from ontodoc.export.citation import catalogue_name, given_subjects
from ontodoc.graph.vocabulary import TERMS
from ontodoc.normalize.kinds import kind_word
from ontodoc.normalize.languages import language_tag
from ontodoc.record import Paper, Record, Value

_FORMULA = re.compile(r"^(?='*[=+\-@])")


def write(papers: Iterable[Paper], out: BinaryIO) -> None:
    """The id "+" asks DSpace for a new item. The collection is for the repository's manager to fill in."""
    rows = csv.writer(codecs.getwriter("utf-8")(out))
    rows.writerow(["id", "collection", *_columns(Record())])
    for paper in papers:
        cells = ("||".join(_one_value(text) for text in texts if text) for texts in _columns(paper.record).values())
        rows.writerow(["+", "", *(_FORMULA.sub("'", cell) for cell in cells)])


def _one_value(text: str) -> str:
    """DSpace cannot escape its separator. The zero-width space between the bars is dropped when OntoDoc reads it."""
    return re.sub(r"\|(?=\||$)|^(?=\|)", "\\g<0>\u200b", text)


def _columns(record: Record) -> dict[str, Sequence[str | None]]:
    first_page, _, last_page = (record.pages or "").partition("-")
    fields: dict[str, Sequence[str | None]] = {
        "dc.title": [record.title],
        "dc.contributor.author": list(map(catalogue_name, record.authors)),
        "dc.description.abstract": [record.abstract],
        "dc.subject": list(record.keywords),
        "dc.subject.classification": list(given_subjects(record)),
        "dc.date.issued": [record.date],
        "dc.publisher": [record.publisher],
        "dc.type": [kind_word(record.kind)],
        "dc.language.iso": [record.language and language_tag(record.language)],
        "dc.rights.uri": [record.license],
        "dc.identifier.doi": [record.doi],
        "dc.identifier.uri": [record.url],
        "dc.identifier.other": [record.arxiv and f"arXiv:{record.arxiv}"],
        "dc.relation.ispartof": [record.venue],
        "oaire.citation.volume": [record.volume],
        "oaire.citation.issue": [record.issue],
        "oaire.citation.startPage": [first_page],
        "oaire.citation.endPage": [last_page],
    }
    pdf = {"hasFormat": [Value(iri=record.pdf_url), *record.terms.get("hasFormat", [])]}
    return fields | {
        f"dcterms.{term}": [value.text or value.iri for value in (record.terms | pdf).get(term, [])] for term in TERMS
    }
