"""Whether an entry of a reference list names a given paper.

An entry is never parsed into fields, since styles are too many. Instead, the paper's known title, authors, year and
pages are looked for in it, and whatever it says against them counts too.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from rapidfuzz import fuzz

from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.names import name_parts
from ontodoc.normalize.text import fold
from ontodoc.record import Author, Record
from ontodoc.resolve.titles import SMALL_WORDS, Likeness, is_recurring, likeness, marks_differ, title_words, word_set
from ontodoc.resolve.venues import same_venue, venue_words

_KEY_LETTERS = 24
_YEAR = re.compile(r"(?<![\d–/-])((?:1[6-9]|20)\d\d)(?!\d|\.\d| ?[–-] ?\d{3})")
_ADDRESS = re.compile(r"(?i)(?:https?:|www\.|\bdoi\b|\barxiv:|\babs/|\bis[bs]n\b|\b(?:accessed|retrieved|visited)\b).*")
_PHRASE = re.compile(r"[^.,:;?!()\[\]“”\"«»—]+")
_BREAK = re.compile(r"(?<=[^\W\d] )((?:19|20)\d\d[a-z]?) (?=[A-Z])|\s[–-]+\s|(?<!\w)[‘’']|[’'](?![\w ])")
_SUBTITLE_MARK = re.compile(r"\s*[:?—]")
_PART = re.compile(r"(?:part \w+|i{1,3}|iv)\b")
_PREPRINT = re.compile(r"(?i)arxiv|\bcorr\b|preprint|biorxiv|submitted|in press|to appear|forthcoming|manuscript")
_RANGE = re.compile(r"(?<!\d)\d{1,5} ?[–-] ?\d{1,5}(?!\d)")
_FILLER = SMALL_WORDS | word_set("al et ibid jr no p page pages pp proc proceedings vol volume")


def keys_of(record: Record) -> set[str]:
    """What a paper is looked up by. An entry that names it has at least one of these among its own."""
    phrases = [letters for phrase in _PHRASE.findall(_marked(record.title or "")) if (letters := _letters(phrase))]
    keys = _phrase_keys([phrases[0], max(phrases, key=len)]) if phrases else set()
    if place := _place(record):
        keys.add(f"at {place}")
    elif record.authors and record.year:
        keys.add(f"by {_surname(record.authors[0])} {record.year}")
    return keys | {f"id {_letters(name)}" for name in (record.doi, record.arxiv) if name}


class Entry:
    def __init__(self, text: str) -> None:
        self.text = text
        self._printed = _marked(_ADDRESS.sub("", text))
        self._phrases = [match for match in _PHRASE.finditer(self._printed) if _letters(match[0])]
        self._letters = [_letters(match[0]) for match in self._phrases]
        self._words = fold(self._printed).split()
        self._years = set(map(int, _YEAR.findall(self._printed)))
        self._arxiv = _letters(find_arxiv(text.replace("abs/", "arxiv:")) or "")

    def lookup_keys(self) -> set[str]:
        keys = _phrase_keys([letters for letters in self._letters if len(letters) > 2 and not letters.isdigit()])
        names = [word for word in self._words if len(word) > 1 and word.isalpha()][:3]
        keys |= {f"by {name} {year}" for name in names for year in self._years}
        keys |= {f"at {place}" for place in self._places}
        return keys | {f"id {name}" for name in (*self._dois, self._arxiv) if name}

    def fit(self, record: Record) -> int:
        """How strongly the entry names this paper rather than one like it; 0 if it does not."""
        doi = _letters(record.doi or "")
        if doi in self._dois:
            return 100
        if doi and self._dois and not any(doi.startswith(own) or own.startswith(doi) for own in self._dois):
            return 0
        if self._arxiv and record.arxiv:
            return 50 + (not record.venue) if self._arxiv == _letters(record.arxiv) else 0
        title, start, end = max(self._titles(record.title or ""), default=(Likeness.UNLIKE, 0, 0))
        is_placed = _place(record) in self._places and record.year in self._years and self._starts_with(record.authors)
        if title < Likeness.SUBTITLED:
            return 20 if is_placed and not self._is_notice(record) else int(self._fits_without_title(record))
        support = self._support(record, title, self._printed[:start], self._printed[end:])
        return 0 if support is None and not is_placed else 2 * title + (support or 0) + 20 * is_placed

    @cached_property
    def _dois(self) -> set[str]:
        """A line's end may have put a space into the DOI."""
        readings = (self.text, re.sub(r"(10\. ?\d{4,9} ?/ ?\S+) ?(\S*)", lambda m: m[0].replace(" ", ""), self.text))
        return {_letters(doi) for doi in map(find_doi, readings) if doi and "/arxiv." not in doi}

    @cached_property
    def _places(self) -> set[str]:
        """Each volume and first page that the numbers may stand for. An issue and a year may come between."""
        numbers = [str(int(number)) for number in re.findall(r"\d{1,9}", self._printed)][-9:]
        return {f"{volume} {page}" for at, volume in enumerate(numbers) for page in numbers[at + 1 : at + 4]}

    def _titles(self, title: str) -> Iterator[tuple[Likeness, int, int]]:
        """How like the title each promising run of phrases is, with where the run starts and ends."""
        parts = [letters for phrase in _PHRASE.findall(_marked(title)) if (letters := _letters(phrase))]
        wanted, openings = "".join(parts), set(accumulate(parts))
        for first, opening in enumerate(self._phrases):
            for last, letters in enumerate(accumulate(self._letters[first : first + len(parts) + 2]), first):
                if letters in openings or fuzz.ratio(letters, wanted, score_cutoff=80):
                    start, end = opening.start(), self._phrases[last].end()
                    yield self._likeness(title, first, last), start, end
                elif last == first + len(parts) - 1 and letters.startswith(wanted) and len(wanted) >= _KEY_LETTERS:
                    yield from self._title_running_on(title, opening.start(), self._phrases[last].end())

    def _likeness(self, title: str, first: int, last: int) -> Likeness:
        """A run of phrases is the whole title only if no subtitle or part number follows, and no notice precedes."""
        start, end = self._phrases[first].start(), self._phrases[last].end()
        found = likeness(self._printed[start:end], title)
        for following in self._phrases[last + 1 : last + 2]:
            mark = self._printed[end : following.start()]
            if (_SUBTITLE_MARK.fullmatch(mark) and "?" not in mark) or _PART.fullmatch(fold(following[0])):
                found, end = min(found, Likeness.SUBTITLED), following.end()
        if first and len(self._letters[first - 1]) > 4:
            start = self._phrases[first - 1].start()
        return Likeness.UNLIKE if marks_differ(self._printed[start:end], title) else found

    def _title_running_on(self, title: str, start: int, end: int) -> Iterator[tuple[Likeness, int, int]]:
        """Some styles part the title from the journal by italics alone, so a capital must follow a lower-case title."""
        words = self._printed[start:end].split()
        for count in range(1, len(words)):
            own = " ".join(words[:count])
            if _letters(own) == _letters(title) and words[count][0].isupper() and words[count - 1].islower():
                yield Likeness.SUBTITLED, start, start + len(own) + 1

    def _support(self, record: Record, title: Likeness, before: str, after: str) -> int | None:
        """What the rest of the entry adds to a title that fits, or None if it speaks of another work."""
        byline = fold(before).split()
        named = [_is_named(author, byline) for author in record.authors]
        years = set(map(int, _YEAR.findall(f"{before} {after}")))
        gap = min((abs(year - record.year) for year in years if record.year), default=None) if record.year else None
        is_preprint = bool(_PREPRINT.search(self.text))
        is_early = is_preprint or bool(record.arxiv and not record.venue)
        venue = None if is_early else _venue_agrees(record.venue, after)
        words = title_words(record.title or "")
        is_weak = title == Likeness.SUBTITLED or len(words) < 3 or is_recurring(words)
        if not any(named) and (record.authors or len(words) < 5) and (byline or not (venue and gap == 0)):
            return None
        if is_weak and (gap != 0 or venue is False or not all(named[:1])):
            return None
        if gap and gap > (3 if is_early else 0 if venue is False else 1):
            return None
        pages = _numbers(record.pages)
        if pages and _RANGE.search(after) and pages[0] not in _numbers(after) and (is_weak or not venue or gap):
            return None
        is_same_version = is_preprint == bool(record.arxiv and not record.venue)
        return 1 + 2 * (gap == 0) + {True: 3, None: 1, False: 0}[venue] + all(named) + is_same_version

    def _fits_without_title(self, record: Record) -> bool:
        """With no title and no pages to go by, every author, the venue and the year must agree, and nothing be left."""
        if _place(record) or not record.venue or record.year not in self._years:
            return False
        if not self._starts_with(record.authors) or not all(
            _is_named(author, self._words) for author in record.authors
        ):
            return False
        known = {word for author in record.authors for word in fold(author.name).split()} | _FILLER
        rest = [
            word
            for word in re.findall(r"\b[^\W\d]{2,}\b", self._printed)
            if fold(word) not in known
            and not (word.isupper() and len(word) < 4 and fold(word)[0] in self._initials(record))
        ]
        volumes = _numbers(record.volume)
        return bool(same_venue(" ".join(rest), record.venue)) and set(volumes) <= set(_numbers(self._printed))

    @staticmethod
    def _initials(record: Record) -> set[str]:
        return {fold(author.name)[:1] for author in record.authors}

    def _starts_with(self, authors: list[Author]) -> bool:
        return bool(authors) and _is_named(authors[0], self._words[:6])

    def _is_notice(self, record: Record) -> bool:
        """An erratum quotes the place of the paper that it corrects."""
        return any(marks_differ(f"x {match[0]}", "x") for match in self._phrases if match[0].strip().istitle()) and (
            not marks_differ(f"x {record.title}", "x")
        )


def _marked(text: str) -> str:
    """The text with a mark wherever a title may start or end without one."""
    return _BREAK.sub(lambda match: f"({match[1]}) " if match[1] else "—" if match[0][0] == " " else '"', text)


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")


def _numbers(text: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text or "")]


def _phrase_keys(phrases: list[str]) -> set[str]:
    """Both ends of a phrase, so that a misprint spoils at most one."""
    return {key for letters in phrases for key in (letters[:_KEY_LETTERS], letters[-_KEY_LETTERS:])}


def _place(record: Record) -> str | None:
    volumes, pages = _numbers(record.volume), _numbers(record.pages)
    return f"{volumes[0]} {pages[0]}" if volumes and pages else None


def _surname(author: Author) -> str:
    return fold(name_parts(author)[1] or author.name).rpartition(" ")[2]


def _is_named(author: Author, words: list[str]) -> bool:
    """A line's end may have parted the surname, and a lost accent may have misspelt it."""
    surname = _surname(author)
    if surname in words or surname in map("".join, pairwise(words)):
        return True
    return len(surname) > 4 and any(fuzz.ratio(surname, word, score_cutoff=82) for word in words)


def _venue_agrees(venue: str | None, after_title: str) -> bool | None:
    """Compares the words that follow the title, up to the first number, and each phrase there on its own."""
    if not venue or not venue_words(venue):
        return None
    named = re.split(r"(?<![\w'’])\d+(?!\w)|\bpp\b|\bpages\b|\bvol\b", _YEAR.sub("", after_title))[0]
    whole = same_venue(named, venue)
    if whole or any(len(phrase) > 3 and same_venue(phrase, venue) for phrase in re.split(r"[,(]", after_title)):
        return True
    return whole
