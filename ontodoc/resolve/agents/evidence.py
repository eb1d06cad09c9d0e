"""The clues that tell people with like names apart, and what each is worth.

Weights are log odds, tuned on half the names of the AMiner set (benchmarks/people.py). Above zero, two are one.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from ontodoc.normalize.text import word_set
from ontodoc.record import Author, Record
from ontodoc.resolve.agents.institutions import institution
from ontodoc.resolve.agents.personal_names import Name, parse
from ontodoc.resolve.titles import title_words
from ontodoc.resolve.venues import venue_words


class Worth(NamedTuple):
    kind: str
    weight: float
    is_shared_out: bool = False  # among the people who have the clue


Clues = dict[int, Worth]  # by a key that has a hash of the name in its high bits

PRIORS = (4.0, 2.5, -0.5, -1.5, -2.5, -3.0, -3.0)  # of like names alone, by their commonness
NAME, ORCID, EMAIL = Worth("name", 0.0), Worth("ORCID", 50.0), Worth("e-mail", 20.0)
INSTITUTION, VENUE, WORD = Worth("institution", 4.0), Worth("venue", 2.0, True), Worth("subject", 0.7, True)
COAUTHOR = [Worth("co-author", weight) for weight in (5.0, 5.0, 3.2, 1.5)]  # surname and initial, by its level
COAUTHOR_IN_FULL = Worth("co-author", 2.0)  # on top, for a common surname
MOST_FOR_WORDS = 2.8
ELSEWHERE = -1.5  # both have affiliations, and share none
MERGING = 0.5  # the odds at which an author also joins two people whom they fit

_COAUTHORS, _COAUTHORS_OF_RARE, _WORDS = 9, 4, 6
_VAGUE = word_set(
    "algorithm algorithms analysis application applications approach based data design efficient framework information"
    " method model models novel paper performance problem problems research study system systems"
)


def _hash(text: str) -> int:
    return crc32(text.encode())


@lru_cache(maxsize=1 << 13)
def _institution_hash(affiliation: str) -> int | None:
    """Word order does not count here: indexes write "Illinois Univ." for the University of Illinois."""
    place = institution(affiliation)
    return _hash(" ".join(sorted(place.key.split()))) if place.is_named else None


@lru_cache(maxsize=1 << 12)
def _venue_hash(venue: str) -> int:
    return _hash("in " + " ".join(venue_words(venue)[:4]))


class Byline:
    """The clues that one paper gives to each of its authors."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.names = names = [parse(author.name) for author in record.authors]
        self._coauthors = [name for name in names[-1:] + names[:-1][: _COAUTHORS - 1] if name.given]  # the last leads

    def clues(self, index: int) -> Clues:
        """A rare name needs few, since it is evidence itself."""
        author, name = self.record.authors[index], self.names[index]
        wide, is_rare = name.block << 31, name.commonness < 2
        narrow = wide ^ name.called if name.surname_level > 1 else wide  # too many "W. Wang"s share any venue or word
        clues = {wide ^ name.called: NAME}
        if name.surname_level < 3:  # every "W. Wang" need not be listed as a doubtful twin of some Wei Wang
            clues[wide] = NAME
        for other in self._coauthors[:_COAUTHORS_OF_RARE] if is_rare else self._coauthors:
            if other.block != name.block:
                clues[wide ^ other.block] = COAUTHOR[other.surname_level]
                if other.surname_level > 1 and not is_rare and len(other.given[0]) > 1:
                    clues[wide ^ other.called] = COAUTHOR_IN_FULL
        if self.record.venue and not (is_rare and narrow != wide):
            clues[narrow ^ _venue_hash(self.record.venue)] = VENUE
        if not is_rare:
            for word in self._words:
                clues[narrow ^ word] = WORD
        _add_personal(clues, author, wide, narrow)
        return clues

    @cached_property
    def _words(self) -> list[int]:
        words = [word for word in title_words(self.record.title or "") if len(word) > 3 and word not in _VAGUE]
        return [_hash(word[:6]) for word in words[:_WORDS]]


def _add_personal(clues: Clues, author: Author, wide: int, narrow: int) -> None:
    if author.orcid:
        clues[_hash(author.orcid) << 31 ^ _hash(author.orcid[::-1])] = ORCID
    if author.email:
        clues[wide ^ _hash(author.email.lower())] = EMAIL
    for affiliation in author.affiliations:
        if place := _institution_hash(affiliation):
            clues[wide ^ place] = clues[narrow ^ place] = INSTITUTION


def odds(name: Name, other: Name, shared: dict[str, float], are_affiliated: bool) -> float:
    """Of an author and a person being one, from the summed weights of the kinds of clue that they share."""
    total = PRIORS[max(name.commonness, other.commonness)]
    for kind, weight in shared.items():
        total += (
            min(weight, MOST_FOR_WORDS)
            if kind == "subject"
            else INSTITUTION.weight
            if kind == "institution"
            else weight
        )
    return total + ELSEWHERE * (are_affiliated and "institution" not in shared)
