"""Which references name the same work, and what they say of it together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from ontodoc.normalize.text import squeeze
from ontodoc.record import Record, gist
from ontodoc.resolve.titles import Likeness, likeness, marks_differ

_FIELDS = ("title", "authors", "year", "venue", "volume", "issue", "pages", "publisher", "doi", "arxiv", "url", "kind")
_KEY_LETTERS = 24
_COMPARED = 50  # groups that share one key; more than that, and the key tells nothing


class Citation(NamedTuple):
    """What a reference is compared by. What it does not print is empty."""

    doi: str
    arxiv: str
    title: str
    surname: str
    year: int
    volume: str
    page: str
    text: str  # only where the fields are too few to tell
    paper: int = 0  # the library's paper that it names

    def keys(self) -> list[str]:
        """References to one work share at least one. The surest come first when sorted."""
        letters, keys = squeeze(self.title), [f"1 {name}" for name in (self.doi, self.arxiv) if name]
        if self.page and self.year:
            keys.append(f"2 {self.year} {self.volume} {self.page}" if self.volume else f"3 {self.surname} {self.page}")
        if letters:
            keys += {f"4 {self.year} {part}" for part in (letters[:_KEY_LETTERS], letters[-_KEY_LETTERS:])}
        return [*keys, f"5 {self.text}"] if self.text else keys

    @property
    def name(self) -> str:
        """What its work's id is made from."""
        if self.doi or self.arxiv or self.text:
            return self.doi or self.arxiv or self.text
        return f"{self.surname} {self.year} {squeeze(self.title) or f'{self.volume} {self.page}'}"


def citation_of(record: Record, paper: int | None = None) -> Citation:
    first = record.authors[0] if record.authors else None
    surname = squeeze(first.family or first.name) if first else ""
    title, page = record.title or "", squeeze((record.pages or "").partition("-")[0])
    is_vague = not (record.doi or record.arxiv or (surname and record.year and (title or page)))
    text = squeeze(record.text or "") or "-" if is_vague else ""
    place = record.year or 0, squeeze(record.volume or ""), page
    return Citation(squeeze(record.doi or ""), record.arxiv or "", title, surname, *place, text, paper or 0)


@dataclass(eq=False)
class _Group:
    members: list[Citation]


def grouped(citations: Iterable[Citation]) -> list[list[Citation]]:
    """The same groups in whatever order the citations come."""
    groups = {citation: _Group([citation]) for citation in sorted(set(citations))}
    by_key = defaultdict(list)
    for citation in groups:
        for key in citation.keys():  # noqa: SIM118 (no dictionary)
            by_key[key].append(citation)
    for key in sorted(by_key):
        leaders: list[Citation] = []
        for citation in by_key[key]:
            own = groups[citation]
            for leader in leaders[-_COMPARED:]:
                if (other := groups[leader]) is own:
                    break
                if _is_same(leader, citation) and not _conflict(other.members, own.members):
                    other.members += own.members
                    groups |= dict.fromkeys(own.members, other)
                    break
            else:
                leaders.append(citation)
    return sorted(sorted(group.members) for group in set(groups.values()))


def _is_same(one: Citation, other: Citation) -> bool:
    """A line's end can cut a DOI short, so that even a DOI needs the rest not to speak against it."""
    if one.text and one.text == other.text:
        return True
    authors = _agree(one.surname, other.surname)
    titles = _same_title(one.title, other.title) if one.title and other.title else None
    if (one.doi and one.doi == other.doi) or (one.arxiv and one.arxiv == other.arxiv):
        return bool(authors or titles or (authors is None and titles is None))
    if one.page and (one.year, one.volume, one.page) == (other.year, other.volume, other.page):
        is_retitled = titles is False and fuzz.partial_ratio(squeeze(one.title), squeeze(other.title)) < 80
        return bool(titles or (authors and not is_retitled))
    return bool(titles) and (authors or (authors is None and len(one.title) > 30))


def _agree(one: str, other: str) -> bool | None:
    """Styles differ on whether a particle or a second surname is part of the surname."""
    if not (one and other):
        return None
    return one.endswith(other) or other.endswith(one) or fuzz.ratio(one, other) > 80


def _same_title(one: str, other: str) -> bool:
    return squeeze(one) == squeeze(other) or (
        likeness(one, other) >= Likeness.MISSPELT and not marks_differ(one, other)
    )


def _conflict(ones: list[Citation], others: list[Citation]) -> bool:
    """Whether two groups name different papers or DOIs, or, with no DOI to join them, different pages."""

    def pairs(field: str) -> list[tuple[Any, Any]]:
        return list(product(*({getattr(each, field) for each in group} - {"", 0} for group in (ones, others))))

    def differ(field: str) -> bool:
        return bool(found := pairs(field)) and all(one != other for one, other in found)

    if dois := pairs("doi"):
        return differ("paper") or not any(one.startswith(other) or other.startswith(one) for one, other in dois)
    is_misprint = not differ("volume") and any(
        len(one) > 2 and OSA.distance(one, other) < 2 for one, other in pairs("page")
    )
    return differ("paper") or differ("arxiv") or (differ("page") and not is_misprint)


def described(records: list[Record]) -> Record:
    """Each field as most references give it, and the fullest spelling where they are level."""
    if len(records) == 1:
        return Record(**{field: getattr(records[0], field) for field in (*_FIELDS, "text")})
    fields = {}
    for field in (*_FIELDS, "text"):
        values = {repr(value): value for record in records if (value := getattr(record, field))}
        votes = Counter(repr(value) for record in records if (value := getattr(record, field)))
        if field in ("authors", "doi"):  # "et al." shortens a byline, and a line's end a DOI
            votes = Counter({shown: 1000 * len(value) + votes[shown] for shown, value in values.items()})
        if votes:
            fields[field] = values[max(votes, key=lambda shown: (votes[shown], len(gist(values[shown])), shown))]
    return Record(**fields)
