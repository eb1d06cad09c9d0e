"""The clues that tell people with like names apart, and what each is worth.

Weights are log odds, tuned on half the names of the AMiner set (benchmarks/people.py). Above zero, two are one.
"""

from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from ontodoc.record import Author, Record
from ontodoc.resolve.institutions import institution
from ontodoc.resolve.personal_names import Name, personal_name
from ontodoc.resolve.titles import title_words, word_set
from ontodoc.resolve.venues import venue_words

Clue = tuple[int, str, float]  # a key, what kind of clue it is, and its weight

PRIORS = (4.0, 2.5, -0.5, -1.5, -2.5, -3.0, -3.0)  # of like names alone, by their commonness
ORCID, EMAIL, INSTITUTION, VENUE, WORD = 50.0, 20.0, 4.0, 2.0, 0.7
COAUTHOR = (5.0, 5.0, 3.2, 1.5)  # with the same surname and initial, by the surname's level
COAUTHOR_IN_FULL = 2.0  # on top, for a common surname
MOST_FOR_WORDS = 2.8
ELSEWHERE = -1.5  # both have affiliations, and share none
MERGING = 0.5  # the odds at which a mention also joins two people whom it fits

_COAUTHORS, _WORDS = 8, 8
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


class Byline:
    """The clues that one paper gives to each of its authors."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.names = [personal_name(author) for author in record.authors]
        self._hashes = [(_hash(name.block), _hash(name.called)) for name in self.names]
        positions = [
            len(self.names) - 1,
            *range(min(len(self.names) - 1, _COAUTHORS)),
        ]  # the last often leads the group
        self._coauthors = [position for position in positions if self.names and self.names[position].given]
        self._venue = _hash("in " + " ".join(venue_words(record.venue)[:4])) if record.venue else None
        self._words: set[int] | None = None

    def clues(self, position: int) -> list[Clue]:
        """For the author at a position from 0. A key is a hash of the name in its high bits, and one of the clue."""
        author, name, (block, called) = self.record.authors[position], self.names[position], self._hashes[position]
        wide = block << 31
        narrow = wide ^ called if name.surname_level > 1 else wide  # too many "W. Wang"s share any venue or word
        clues = [(wide, "name", 0.0), (wide ^ called ^ 1, "name", 0.0)]
        for other in self._coauthors if name.commonness > 1 else self._coauthors[:4]:
            if other != position and self._hashes[other][0] != block:
                level = self.names[other].surname_level
                clues.append((wide ^ self._hashes[other][0], "co-author", COAUTHOR[level]))
                if level > 1 and name.commonness > 1 and len(self.names[other].given[0]) > 1:
                    clues.append((wide ^ self._hashes[other][1], "co-author", COAUTHOR_IN_FULL))
        if author.affiliations or author.email or author.orcid:
            clues += self._personal(author, wide, narrow)
        if self._venue is not None:
            clues.append((narrow ^ self._venue, "venue", VENUE))
        if name.commonness > 1:
            clues += [(narrow ^ word, "subject", WORD) for word in self._title_words()]
        return clues

    def _personal(self, author: Author, wide: int, narrow: int) -> Iterator[Clue]:
        if author.orcid:
            yield _hash(author.orcid) << 31 ^ _hash(author.orcid[::-1]), "ORCID", ORCID
        if author.email:
            yield wide ^ _hash(author.email.lower()), "e-mail", EMAIL
        for place in set(map(_institution_hash, author.affiliations)):
            if place is not None:
                yield from ((scope ^ place, "institution", INSTITUTION) for scope in {wide, narrow})

    def _title_words(self) -> set[int]:
        if self._words is None:
            words = [word[:6] for word in title_words(self.record.title or "") if len(word) > 3 and word not in _VAGUE]
            self._words = set(map(_hash, words[:_WORDS]))
        return self._words


def odds(name: Name, other: Name, shared: dict[str, float], *, are_affiliated: bool) -> float:
    """Of a mention and a person being one, from the summed weights of the kinds of clue that they share."""
    total = PRIORS[max(name.commonness, other.commonness)] + sum(shared.values())
    total -= max(0.0, shared.get("subject", 0.0) - MOST_FOR_WORDS) + max(
        0.0, shared.get("institution", 0.0) - INSTITUTION
    )
    return total + ELSEWHERE * (are_affiliated and "institution" not in shared)
