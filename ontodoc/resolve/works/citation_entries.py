"""Whether an entry of a reference list names a given paper.

An entry is never parsed into fields, since styles are too many. Instead, the paper's known title, authors, year and
pages are looked for in it, and whatever it says against them counts too.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.names import name_parts
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Author, Record
from ontodoc.resolve.titles import Likeness, is_recurring, likeness, marks_differ, title_words
from ontodoc.resolve.venues import same_venue, venue_words

_KEY_LETTERS = 24
_BY_DOI, _BY_ARXIV, _BY_PLACE = 100, 50, 20  # a title and all that can support it come to less than 20

_YEAR = re.compile(r"(?<![\d–/-])((?:1[6-9]|20)\d\d)(?!\d|\.\d| ?[–-] ?\d{3})")
_ADDRESS = re.compile(r"(?i)(?:https?:|www\.\w|\bdoi\b|\barxiv:|\babs/|\bis[bs]n\b|\b(?:accessed|visited)\b)[^(]*")
_BROKEN_DOI = re.compile(r"10\. ?\d{4,9} ?/ ?\S+ ?\S*")
_PHRASE = re.compile(r"[^.,:;?!()\[\]“”\"«»—]+")
_UNMARKED_ENDS = {
    re.compile(r"(?<=[A-Z] )((?:19|20)\d\d[a-z]?) (?=[A-Z])"): r"(\1) ",
    re.compile(r" [–-]+ "): "—",
    re.compile(r"(?<!\w)[‘’']|[’'](?![\w ])"): '"',
}
_PART = re.compile(r"(?:part \w+|i{1,3}|iv)\b")
_NOTICE = re.compile(
    r"(?i)\d ?\(E\)|(?:^|[.,:)] [“\"‘]?)(?:an? |author |publisher )?"
    r"(?:(?:errat(?:um|a)|corrigendum|addendum|comments? on|(?:reply|response) to)\b|(?:correc|retrac)tion(?::| to\b))"
)
_PREPRINT = re.compile(r"(?i)arxiv|\bcorr\b|preprint|biorxiv|submitted|in press|to appear|forthcoming")
_RANGE = re.compile(r"(?<![\d.])(\d{1,5}) ?[–-] ?(\d{1,5})(?!\d)")


class _Title(NamedTuple):
    """How like a title a stretch of the entry is."""

    likeness: Likeness
    start: int
    end: int


def keys_of(record: Record) -> set[str]:
    """What a paper is looked up by. An entry that names it has at least one of these among its own."""
    phrases = _phrase_letters(record.title or "")
    keys = _phrase_keys([phrases[0], max(phrases, key=len), "".join(phrases)]) if phrases else set()
    keys |= {f"at {place}" for place in _places_of(record)}
    return keys | {f"id {squeeze(name)}" for name in (record.doi, record.arxiv) if name}


class Entry:
    def __init__(self, text: str) -> None:
        self.text = text
        self._printed = _marked(_ADDRESS.sub("", text))
        self._phrases = [match for match in _PHRASE.finditer(self._printed) if squeeze(match[0])]
        self._letters = [squeeze(match[0]) for match in self._phrases]
        self._years = _years(self._printed)
        self._arxiv = squeeze(find_arxiv(text.replace("abs/", "arxiv:")) or "")

    def lookup_keys(self) -> set[str]:
        phrases = [letters for letters in self._letters if len(letters) > 2 and not letters.isdigit()]
        subtitled = [main + self._letters[at + 1] for at, main in enumerate(self._letters) if self._has_subtitle(at)]
        keys = _phrase_keys(phrases + subtitled)
        keys |= {f"at {place}" for place in self._places}
        return keys | {f"id {name}" for name in (*self._dois, self._arxiv) if name}

    def fit(self, record: Record) -> int:
        """How strongly the entry names this paper rather than one like it; 0 if it does not."""
        if (by_identifier := self._fit_by_identifier(record)) is not None:
            return by_identifier
        if _NOTICE.search(self.text) and not _NOTICE.search(record.title or ""):
            return 0  # an erratum or a reply quotes the title and the pages of the paper that it is about
        title = max(self._titles(record.title or ""), default=_Title(Likeness.UNLIKE, 0, 0))
        has_title = title.likeness >= Likeness.SUBTITLED
        if record.year in self._years and _places_of(record) & self._places:
            named = [_is_named(author, self._byline) for author in record.authors]
            if has_title or any(named[:1]) or 2 * sum(named) >= len(named) > 0:
                return _BY_PLACE + title.likeness + all(named)
        support = self._support(record, title) if has_title else 0
        return support and 2 * title.likeness + support

    def _fit_by_identifier(self, record: Record) -> int | None:
        doi = squeeze(record.doi or "")
        if doi in self._dois:
            return _BY_DOI
        if doi and self._dois and not any(doi.startswith(own) or own.startswith(doi) for own in self._dois):
            return 0
        if self._arxiv and record.arxiv:
            return _BY_ARXIV + _is_preprint(record) if self._arxiv == squeeze(record.arxiv) else 0
        return None

    @cached_property
    def _dois(self) -> set[str]:
        """A line's end may have put a space into the DOI."""
        readings = (self.text, _BROKEN_DOI.sub(lambda match: match[0].replace(" ", ""), self.text))
        return {squeeze(doi) for doi in map(find_doi, readings) if doi and "/arxiv." not in doi}

    @cached_property
    def _byline(self) -> list[str]:
        """The words before any that is plainly no name."""
        return fold(re.split(r" [a-z]{4,}|\d{4}", self._printed)[0]).split()

    @cached_property
    def _places(self) -> set[str]:
        """Each volume and first page that the numbers may stand for. An issue and a year may come between."""
        numbers = _numbers(_RANGE.sub(r"\1", self._printed))[-9:]
        return {f"{volume} {page}" for at, volume in enumerate(numbers) for page in numbers[at + 1 : at + 4]}

    def _titles(self, title: str) -> Iterator[_Title]:
        """The runs of phrases that are nearly the title, or are all of it up to a subtitle."""
        parts = _phrase_letters(title)
        wanted, openings = "".join(parts), set(accumulate(parts))
        for first in range(len(self._phrases)):
            for last, letters in enumerate(accumulate(self._letters[first : first + len(parts) + 2]), first):
                if letters in openings or fuzz.ratio(letters, wanted, score_cutoff=80):
                    yield self._compare(title, first, last)
                if last == first + len(parts) - 1 and letters.startswith(wanted) and len(wanted) >= _KEY_LETTERS:
                    yield from self._running_on(wanted, self._phrases[first].start(), self._phrases[last].end())

    def _compare(self, title: str, first: int, last: int) -> _Title:
        """A run of phrases is the whole title only if no subtitle or part number follows."""
        start, end = self._phrases[first].start(), self._phrases[last].end()
        found = _likeness(self._printed[start:end], title)
        if self._has_subtitle(last):
            found = Likeness.SUBTITLED if found > Likeness.SUBTITLED else Likeness.UNLIKE
            end = self._phrases[last + 1].end()
        return _Title(Likeness.UNLIKE if marks_differ(self._printed[start:end], title) else found, start, end)

    def _has_subtitle(self, index: int) -> bool:
        if index + 1 == len(self._phrases):
            return False
        phrase, after = self._phrases[index : index + 2]
        return self._printed[phrase.end() : after.start()].strip() in (":", "—") or bool(
            _PART.fullmatch(fold(after[0]))
        )

    def _running_on(self, wanted: str, start: int, end: int) -> Iterator[_Title]:
        """Some styles part the title from the journal by italics alone, so a capital follows a lower-case word."""
        for match in re.finditer(r"\b[a-z]+ (?=[A-Z])", self._printed[start:end]):
            if squeeze(self._printed[start : start + match.end()]) == wanted:
                yield _Title(Likeness.SUBTITLED, start, start + match.end())

    def _support(self, record: Record, title: _Title) -> int:
        """What the rest of the entry adds to a title that fits, or 0 if it speaks of another work."""
        before, after = self._printed[: title.start], self._printed[title.end :]
        byline, words = fold(before).split(), title_words(record.title or "")
        named = [_is_named(author, byline) for author in record.authors]
        gap = min((abs(year - record.year) for year in _years(f"{before} {after}") if record.year), default=None)
        cites_preprint = bool(_PREPRINT.search(self.text))
        is_early = cites_preprint or _is_preprint(record)
        venue = None if is_early else _venue_agrees(record.venue, after)
        is_weak = title.likeness == Likeness.SUBTITLED or len(words) < 3
        # A paper may be online a year before its issue, and a preprint earlier still. A column recurs every year.
        allowed_gap = 0 if is_weak else 3 if is_early else int(venue is not False and len(words) > 3)
        objections = (
            is_recurring(words),  # only its pages tell one editorial from the next
            not any(named) and ((record.authors and byline) or len(words) < 5),
            len(words) < 5 and 0 < 2 * len(record.authors) <= _strangers(byline, record.authors),
            is_weak and (gap is None or venue is False),
            gap is not None and gap > allowed_gap,
            _pages_differ(record.pages, after),
        )
        points = 1 + 2 * (gap == 0) + {True: 3, None: 1, False: 0}[venue] + all(named)
        return 0 if any(objections) else points + (cites_preprint == _is_preprint(record))


def _marked(text: str) -> str:
    """The text with a mark wherever a title may start or end without one."""
    for pattern, mark in _UNMARKED_ENDS.items():
        text = pattern.sub(mark, text)
    return text


def _likeness(cited: str, title: str) -> Likeness:
    """A word lost from the middle of a long title weighs as a lost subtitle does. One at its end makes a sequel."""
    letters, wanted = squeeze(cited), squeeze(title)
    found = Likeness.EQUAL if letters == wanted else likeness(cited, title)
    has_same_ends = (letters[:6], letters[-6:]) == (wanted[:6], wanted[-6:])
    is_slip = found == Likeness.EXTENDED and has_same_ends and fuzz.ratio(letters, wanted) >= 90
    return Likeness.SUBTITLED if is_slip else found


def _numbers(text: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text or "")]


def _years(text: str) -> set[int]:
    return set(map(int, _YEAR.findall(text)))


def _phrase_letters(title: str) -> list[str]:
    return list(filter(None, map(squeeze, _PHRASE.findall(_marked(title)))))


def _phrase_keys(phrases: list[str]) -> set[str]:
    """Both ends of each phrase, so that a misprint spoils at most one."""
    return {key for letters in phrases for key in (letters[:_KEY_LETTERS], letters[-_KEY_LETTERS:])}


def _places_of(record: Record) -> set[str]:
    """Its volume and first page. Failing those, a DOI such as 10.1103/PhysRevB.54.11169 may end in them."""
    volumes, pages = _numbers(record.volume), _numbers(record.pages)
    if volumes and pages:
        return {f"{volumes[0]} {pages[0]}"}
    numbers = _numbers((record.doi or "").partition("/")[2])
    return {f"{volume} {numbers[-1]}" for volume in numbers[-3:-1] if volume < 1000}


def _is_preprint(record: Record) -> bool:
    return bool(_PREPRINT.search(record.venue) if record.venue else record.arxiv)


def _is_named(author: Author, words: list[str]) -> bool:
    """A line's end may have parted the surname, and a lost accent may have misspelt it."""
    surname = fold(name_parts(author)[1] or author.name).rpartition(" ")[2]
    if surname in words or surname in map("".join, pairwise(words)):
        return True
    return len(surname) > 4 and any(fuzz.ratio(surname, word, score_cutoff=82) for word in words)


def _strangers(byline: list[str], authors: list[Author]) -> int:
    """How many words of a byline can be no part of these names, even spelt out from an initial."""
    parts = [part for author in authors for part in fold(author.name).split()]
    return sum(len(word) > 2 and word != "and" and not word.startswith(tuple(parts)) for word in byline)


def _pages_differ(pages: str | None, after_title: str) -> bool:
    """Pages counted from 1 say nothing: they are those of an offprint, or of an article with a number."""
    own = _numbers(pages)
    ranges = [int(first) for first, _ in _RANGE.findall(after_title)]
    return len(own) == 2 and bool(ranges) and 1 not in (own[0], *ranges) and set(own).isdisjoint(_numbers(after_title))


def _venue_agrees(venue: str | None, after_title: str) -> bool | None:
    """Compares the words between the title and the first number, and each phrase after the title on its own."""
    if not venue or not venue_words(venue):
        return None
    if any(len(phrase) > 3 and same_venue(phrase, venue) for phrase in re.split(r"[,(]", after_title)):
        return True
    return same_venue(re.split(r"(?<![\w'’])\d+(?!\w)|\b(?:pp|pages|vol)\b", _YEAR.sub("", after_title))[0], venue)
