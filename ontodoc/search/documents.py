"""What the index holds of a paper, and how text becomes terms."""

import re

import tantivy
from msgspec import json

from ontodoc.normalize.text import fold
from ontodoc.record import Paper, Record, Value
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.subjects.schemes import codes_with_ancestors

VERSION = 3  # raise it when documents or terms change, and libraries index themselves again
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")  # Thai, Japanese and Chinese: a term per sign


def _analyzer(*filters: tantivy.Filter) -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (tantivy.Filter.remove_long(60), tantivy.Filter.lowercase(), *filters):
        builder = builder.filter(step)
    return builder.build()


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in ("number", "year"):
        builder.add_integer_field(field, indexed=True, fast=True)
    for field, analyzer in TEXT_FIELDS.items():
        builder.add_text_field(field, tokenizer_name=analyzer)
    for field in ("area", "author", "byline"):
        builder.add_text_field(field, fast=field != "byline", tokenizer_name="raw", index_option="basic")
    return builder.build()


ANALYZERS = {"stems": _analyzer(tantivy.Filter.stemmer("english")), "words": _analyzer()}
TEXT_FIELDS = {"title": "stems", "abstract": "stems", "keywords": "stems", "names": "words", "body": "stems"}
SCHEMA = _schema()


def plain(text: str) -> str:
    """Text without accents, ready for an analyzer."""
    if "++" in text or "#" in text:
        text = re.sub(r"\b([A-Za-z])(\+\+|#)", lambda name: name[1] + ("sharp" if name[2] == "#" else "pp"), text)
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", fold(text))


def terms(text: str, field: str) -> list[str]:
    return ANALYZERS[TEXT_FIELDS[field]].analyze(plain(text))


def area_terms(record: Record) -> set[str]:
    return codes_with_ancestors(record.subjects) | {subject.iri for subject in record.subjects if subject.iri}


def byline_terms(name: str) -> list[str]:
    """From the widest to the narrowest: "smith", "smith j" and "smith john". A bare initial has "smith j." too."""
    parsed = parse(name)
    first = parsed.given[0] if parsed.given else ""
    return [parsed.surname, f"{parsed.surname} {first[:1]}", f"{parsed.surname} {first}{'.' * (len(first) < 2)}"]


def document(number: int, paper: Paper, pdfs: list[list[str]]) -> str:
    record = paper.record
    names = dict.fromkeys([author.name for author in record.authors] + [person.name for person in paper.creators])
    fields = {
        "number": number,
        "year": [record.year] if record.year else [],
        "title": _texts(record.title, record.terms.get("alternative", [])),
        "abstract": _texts(record.abstract, record.terms.get("abstract", [])),
        "keywords": list(map(plain, record.keywords)),
        "names": list(map(plain, names)),
        "area": area_terms(record),
        "author": {person.iri for person in paper.creators},
        "byline": {term for name in names for term in byline_terms(name)},
    }
    if pdfs:
        fields["body"] = [plain(page) for pages in pdfs for page in pages]
    return json.encode(fields).decode()


def _texts(main: str | None, others: list[Value]) -> list[str]:
    return [plain(text) for text in (main, *(value.text for value in others)) if text]
