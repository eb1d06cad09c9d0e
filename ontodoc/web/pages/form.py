"""The review form: a record as the texts in its inputs, and the changed texts as a correction."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from starlette.datastructures import FormData

from ontodoc.curation.typed import typed_name
from ontodoc.errors import InputError
from ontodoc.ledger import mint
from ontodoc.normalize.kinds import KINDS
from ontodoc.normalize.languages import languages
from ontodoc.normalize.text import clean, clean_paragraphs
from ontodoc.record import DEGREES, Author, Record, Subject, Value, gist

TEXTS = (
    *("title", "abstract", "date", "venue", "doi", "language", "kind", "volume", "issue", "pages"),
    *("publisher", "license", "arxiv", "url", "pdf_url", "degree", "number"),
)
LISTS = ("keywords", "editors", "advisors", "isbn", "issn")  # each in one input, separated by semicolons
DEGREE_LABELS = {degree: degree.capitalize() for degree in DEGREES}
KIND_LABELS = {name: KINDS[name].label for name in sorted(KINDS, key=lambda name: KINDS[name].label)}

Entries = dict[str, Any]  # by field: a text, or a list of texts or of rows. What is empty is left out.


class AuthorRow(NamedTuple):
    name: str = ""
    affiliations: str = ""  # one to a line
    email: str = ""
    orcid: str = ""
    kind: str = "person"


class TermRow(NamedTuple):
    text: str = ""
    language: str = ""
    iri: str = ""


@dataclass
class Submission:
    """`shown` has a fingerprint of each field as the editor first saw it, so only what they changed is a correction."""

    entries: Entries
    shown: dict[str, str]
    revision: int

    @classmethod
    def of(cls, form: FormData) -> "Submission":
        try:
            shown = msgspec.json.decode(str(form.get("shown")), type=dict[str, str])
            return cls(_typed(form), shown, int(str(form.get("revision"))))
        except (msgspec.DecodeError, ValueError):
            raise InputError("this is not the whole form: load its page again") from None

    def differing(self, entries: Entries) -> set[str]:
        """The fields of these entries that are not as they were shown."""
        now = fingerprints(entries)
        return {field for field in now | self.shown if now.get(field) != self.shown.get(field)}

    def edits(self) -> Entries:
        return {field: self.entries.get(field) for field in self.differing(self.entries)}

    def changes(self, record: Record, suggested: list[Subject]) -> dict[str, Any]:
        """For `Library.edit`."""
        record = replace(record, subjects=suggested + record.subjects)  # so that a ticked one keeps its label
        return {field: typed and _meant(field, typed, record) for field, typed in self.edits().items()}


def fingerprints(entries: Entries) -> dict[str, str]:
    return {field: mint(msgspec.json.encode(value).decode()) for field, value in entries.items()}


def as_text(entry: Any) -> str:
    """An entry in a few words, for a message."""
    if isinstance(entry, list):
        return "; ".join(item if isinstance(item, str) else item[0] or item[2] for item in entry)
    return str(entry or "nothing")


@cache
def language_names() -> dict[str, str]:
    names = {code: language.name.partition(";")[0] for code, language in languages().items()}
    return dict(sorted(names.items(), key=lambda item: item[1]))


def entries_of(record: Record) -> Entries:
    entries: Entries = {field: getattr(record, field) for field in TEXTS}
    entries |= {field: gist(getattr(record, field)) for field in LISTS}
    entries["subjects"] = sorted({subject.key for subject in record.subjects})
    entries["authors"] = list(map(_author_row, record.authors))
    for term, values in record.terms.items():
        entries[f"terms.{term}"] = [TermRow(v.text or "", v.language or "", v.iri or "") for v in values]
    return {field: value for field, value in entries.items() if value}


def _author_row(author: Author) -> AuthorRow:
    kind = "organization" if author.is_organization else "person"
    return AuthorRow(author.name, "\n".join(author.affiliations), author.email or "", author.orcid or "", kind)


def _typed(form: FormData) -> Entries:
    def rows(prefix: str, columns: tuple[str, ...]) -> list[list[str]]:
        cells = zip_longest(*(form.getlist(f"{prefix}.{column}") for column in columns), fillvalue="")
        return [[clean_paragraphs(str(cell)) for cell in row] for row in cells]

    entries: Entries = defaultdict(list, {field: clean(str(form.get(field, ""))) for field in TEXTS + LISTS})
    entries["abstract"] = clean_paragraphs(str(form.get("abstract", "")))
    entries["subjects"] = sorted(set(map(str, form.getlist("subjects"))))
    entries["authors"] = [AuthorRow(*row) for row in rows("author", AuthorRow._fields) if row[0]]
    for term, *row in rows("term", ("name", *TermRow._fields)):
        if row[0] or row[2]:
            entries[f"terms.{term}"].append(TermRow(*row))
    return {field: value for field, value in entries.items() if value}


def _meant(field: str, typed: Any, record: Record) -> Any:
    if field == "authors":
        return [_author(row, record) for row in typed]
    if field == "subjects":
        known = {subject.key: subject for subject in record.subjects}
        return [known.get(key, key) for key in typed]
    if field in ("editors", "advisors"):  # those who stay are not read anew
        people = {person.name: person for person in getattr(record, field)}
        return [people.get(name.strip(), name) for name in typed.split(";")]
    if field in LISTS:
        return typed.split(";")
    return list(map(_value, typed)) if field.startswith("terms.") else typed


def _author(row: AuthorRow, record: Record) -> Author:
    if row.kind == "organization":
        author = Author(row.name, is_organization=True)
    else:
        known = (author for author in record.authors if author.name == row.name and not author.is_organization)
        author = replace(next(known, None) or typed_name(row.name), is_organization=False)
    return replace(author, affiliations=row.affiliations.splitlines(), email=row.email or None, orcid=row.orcid or None)


def _value(row: TermRow) -> Value | str:
    return Value(row.text or None, row.language or None, row.iri or None) if row.language or row.iri else row.text
