"""A work as OpenAlex's API gives it."""

from collections.abc import Iterator
from typing import Any

from harvest.bibliography.json.csl import texts_in
from harvest.entry import Entry, Name
from harvest.fields import Synonyms
from harvest.text import plain

# Its CSV has the same paths for headings.
PATHS = {
    "identifier": "id", "title": "title display_name", "doi": "doi", "pmid": "ids.pmid", "date": "publication_date",
    "year": "publication_year", "kind": "type", "language": "language", "abstract": "abstract",
    "venue": "primary_location.source.display_name primary_location.raw_source_name host_venue.display_name",
    "publisher": "primary_location.source.host_organization_name host_venue.publisher",
    "issn": "primary_location.source.issn primary_location.source.issn_l", "volume": "biblio.volume",
    "issue": "biblio.issue", "first_page": "biblio.first_page", "last_page": "biblio.last_page",
    "license": "primary_location.license", "url": "primary_location.landing_page_url",
    "pdf_url": "primary_location.pdf_url best_oa_location.pdf_url",
}  # fmt: skip
_PATHS = Synonyms(**PATHS)


def openalex_entry(work: dict[str, Any]) -> Entry:
    """Its keywords and topics are a model's guesses, so they are not the paper's."""
    authorships, index = work.pop("authorships", None), work.pop("abstract_inverted_index", None)
    fields = dict(_flattened(work, ""))
    entry = _PATHS.whole_entry(fields)
    entry.authors = list(map(_author, authorships or ()))
    words = sorted((position, word) for word, positions in (index or {}).items() for position in positions)
    entry.abstract = entry.abstract or plain(" ".join(word for _, word in words))
    if entry.kind == "article" and (
        fields.get("primary_location.source.type") == ["conference"]
        or work.get("type_crossref") == "proceedings-article"
    ):
        entry.kind = "conference paper"
    return entry


def _flattened(values: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[str]]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, texts_in(value)


def _author(authorship: dict[str, Any]) -> Name:
    author = authorship.get("author") or {}
    institutions = [each.get("display_name") or "" for each in authorship.get("institutions") or ()]
    return Name(
        plain(author.get("display_name") or authorship.get("raw_author_name") or ""),
        affiliations=list(map(plain, authorship.get("raw_affiliation_strings") or institutions)),
        orcid=plain(author.get("orcid") or ""),
    )
