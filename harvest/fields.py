"""Flat records, whose tags or columns differ by source, read through a table of synonyms."""

from collections.abc import Mapping
from typing import Any

from harvest.entry import Entry, Term, catalogued
from harvest.text import plain, split_keywords

Fields = Mapping[str, list[str]]
_TEXTS = ("identifier", "title", "abstract", "doi", "arxiv", "venue", "volume", "issue", "publisher", "kind")
_LINKS = ("language", "license", "url", "pdf_url")


class Synonyms:
    """For each part of an entry, the tags that can hold it: the best first, separated by spaces."""

    def __init__(self, **tags: str) -> None:
        self._tags = {part: spelled.split() for part, spelled in tags.items()}

    def tags(self) -> set[str]:
        return {tag for tags in self._tags.values() for tag in tags}

    def every(self, fields: Fields, part: str) -> list[str]:
        """The values of the best tag that has any."""
        for tag in self._tags.get(part, ()):
            if tag in fields and (values := [value for value in fields[tag] if value.strip()]):
                return values
        return []

    def first(self, fields: Fields, part: str) -> str:
        return plain(values[0]) if (values := self.every(fields, part)) else ""

    def entry(self, fields: Fields) -> Entry:
        entry = Entry(
            authors=[catalogued(plain(name)) for name in self.every(fields, "authors")],
            keywords=keywords_in(self.every(fields, "keywords")),
            classification=self.every(fields, "classification"),
            date=self._date(fields),
            pages=self.first(fields, "pages") or self._page_range(fields),
            files=self.every(fields, "files"),
            terms=[Term("contributor", plain(name)) for name in self.every(fields, "editors")],
        )
        for part in _TEXTS + _LINKS:
            setattr(entry, part, self.first(fields, part))
        return entry

    def _date(self, fields: Fields) -> str:
        """The full date, unless the year field contradicts it."""
        date, year = self.first(fields, "date"), self.first(fields, "year")
        if date and year[:4] in date:
            return date
        return f"{self.first(fields, 'month')} {year}".strip() if year.isdigit() else year

    def _page_range(self, fields: Fields) -> str:
        first, last = self.first(fields, "first_page"), self.first(fields, "last_page")
        return f"{first}-{last}" if first and last and last != first else first


def keywords_in(values: list[str]) -> list[str]:
    """A source that repeats the tag gives one phrase in each, and a phrase may hold a comma."""
    texts = [plain(value) for value in values]
    return [word for text in texts for word in (split_keywords(text) if len(texts) == 1 or ";" in text else [text])]


def listed(value: Any) -> list[Any]:
    """JSON writers give a lone value with or without a list around it."""
    return value if isinstance(value, list) else [value]
