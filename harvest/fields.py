"""Flat records, whose tags or columns differ by source, read through a table of synonyms."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from harvest.entry import Entry, Name, Term, catalogued
from harvest.text import plain, split_keywords

Fields = Mapping[str, list[str]]
ROLES = ("authors", "editors", "advisors")
_TEXTS = frozenset((
    "identifier", "title", "abstract", "doi", "arxiv", "venue", "volume", "issue", "pages", "publisher", "kind",
    "degree", "number", "language", "license", "url", "pdf_url",
))  # fmt: skip
_LISTS = frozenset(("classification", "files", "references"))
_UNITED = frozenset(("isbn", "issn"))  # all their tags count, and not only the best
_TERMS = frozenset(("alternative", "rights", "contributor"))


class Synonyms:
    """For each part of an entry, the tags that can hold it: the best first, separated by spaces.

    A part that Entry does not have is for the reader to look at.
    """

    def __init__(self, **tags: str) -> None:
        self.parts = {part: spelled.split() for part, spelled in tags.items()}
        self._ranks: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for part, synonyms in self.parts.items():
            for rank, tag in enumerate(synonyms):
                self._ranks[tag].append((part, rank))

    def tags(self) -> set[str]:
        return set(self._ranks)

    def every(self, fields: Fields, part: str) -> list[str]:
        """The values of the best tag that has any."""
        for tag in self.parts.get(part, ()):
            if tag in fields and (values := [value for value in fields[tag] if value.strip()]):
                return values
        return []

    def first(self, fields: Fields, part: str) -> str:
        return plain(values[0]) if (values := self.every(fields, part)) else ""

    def entry(self, fields: Fields) -> Entry:
        return self._entry(fields, self._best_tags(fields))

    def whole_entry(self, fields: Fields) -> Entry:
        """The tags that are no part of it, or that a better one outranks, are its `extra`."""
        entry = self._entry(fields, best := self._best_tags(fields))
        used = {*best.values(), *self.parts.get("isbn", ()), *self.parts.get("issn", ())}
        entry.extra = {tag: text for tag in fields if tag not in used and (text := "; ".join(fields[tag]).strip())}
        return entry

    def _best_tags(self, fields: Fields) -> dict[str, str]:
        best: dict[str, str] = {}
        ranks: dict[str, int] = {}
        for tag, values in fields.items():
            if tag in self._ranks and any(map(str.strip, values)):
                for part, rank in self._ranks[tag]:
                    if rank <= ranks.get(part, rank):
                        best[part], ranks[part] = tag, rank
        return best

    def _entry(self, fields: Fields, best: dict[str, str]) -> Entry:
        entry, others = Entry(), defaultdict[str, str](str)
        for part, tag in best.items():
            values = [value for value in fields[tag] if value.strip()]
            if part in _TEXTS:
                setattr(entry, part, plain(values[0]))
            elif part in ROLES:
                setattr(entry, part, [name_in(plain(value)) for value in values])
            elif part in _LISTS:
                setattr(entry, part, values)
            elif part in _UNITED:
                setattr(entry, part, [text for tag in self.parts[part] for text in fields.get(tag, ()) if text])
            elif part == "keywords":
                entry.keywords = keywords_in(values)
            elif part in _TERMS:
                entry.terms += [Term(part, plain(value)) for value in values]
            else:
                others[part] = plain(values[0])
        entry.title = with_subtitle(entry.title, others["subtitle"])
        entry.date = _date(others["date"], others["year"], others["month"])
        entry.pages = entry.pages or _page_range(others["first_page"], others["last_page"])
        if (pmid := others["pmid"].rstrip("/").rpartition("/")[2]).isdecimal():
            entry.terms.append(Term("identifier", f"pmid:{pmid}"))
        return entry


def name_in(text: str) -> Name:
    """Where one name belongs, some sources put the whole byline."""
    return Name(text, is_list=True) if ";" in text or "；" in text else catalogued(text)


def with_subtitle(title: str, subtitle: str) -> str:
    """Some sources give the subtitle in the title too."""
    if not subtitle or title.casefold().endswith(tuple(f"{mark} {subtitle.casefold()}" for mark in ":.?!-–—")):
        return title
    return f"{title}{'' if title.endswith((':', '?', '!')) else ':'} {subtitle}" if title else subtitle


def keywords_in(values: list[str]) -> list[str]:
    """A source that repeats the tag gives one phrase in each, and a phrase may hold a comma."""
    texts = [plain(value) for value in values]
    if len(texts) == 1 and texts[0].find(";") == len(texts[0]) - 1:  # a list of one
        return [texts[0][:-1]] if texts[0][:-1] else []
    return [word for text in texts for word in (split_keywords(text) if len(texts) == 1 or ";" in text else [text])]


def listed(value: Any) -> list[Any]:
    """JSON writers give a lone value with or without a list around it."""
    return value if isinstance(value, list) else [value]


def _date(date: str, year: str, month: str) -> str:
    """The full date, unless the year field contradicts it."""
    if date and year[:4] in date:
        return date
    if not year.isdecimal():
        return year
    return f"{year}-{month}" if month.isdecimal() else f"{month} {year}".strip()


def _page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last and last != first and not first.endswith(f"-{last}") else first
