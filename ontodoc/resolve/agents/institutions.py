"""The institution that an affiliation names, however abbreviated and whatever department and address surround it."""

import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from harvest.lexicon import INSTITUTION_WORDS, UNITS
from ontodoc.normalize.text import fold, word_set

_SPELLINGS = {word: entry.spellings for word, entry in INSTITUTION_WORDS.items()} | {
    "advanced": "adv",
    "and": "und et",
    "engineering": "eng engn",
    "international": "int intl",
    "national": "nat natl",
    "research": "res",
    "science": "sci sciences",
    "technical": "technische tech",
    "technology": "technol",
}
_SHORT_FORMS = {short: full for full, shorts in _SPELLINGS.items() for short in fold(shorts).split()}
_ACRONYMS = {
    "caltech": "California Institute of Technology",
    "cmu": "Carnegie Mellon University",
    "epfl": "École Polytechnique Fédérale de Lausanne",
    "georgia technical": "Georgia Institute of Technology",
    "hkust": "Hong Kong University of Science and Technology",
    "kaist": "Korea Advanced Institute of Science and Technology",
    "mit": "Massachusetts Institute of Technology",
    "mit csail": "Massachusetts Institute of Technology",
    "nyu": "New York University",
    "uc berkeley": "University of California, Berkeley",
    "ucl": "University College London",
    "ucla": "University of California, Los Angeles",
    "ucsd": "University of California, San Diego",
    "uiuc": "University of Illinois at Urbana-Champaign",
}
# Systems whose campuses are institutions of their own, and the words that name a campus.
_CAMPUSES = {
    "university california": "berkeley davis irvine angeles merced riverside diego francisco barbara cruz",
    "university texas": "arlington austin dallas paso antonio",
    "university illinois": "chicago urbana springfield",
    "university wisconsin": "madison milwaukee",
    "university massachusetts": "amherst boston dartmouth lowell",
    "university maryland": "baltimore park",
    "university colorado": "boulder denver springs",
    "university north carolina": "chapel charlotte greensboro wilmington",
    "state university new york": "albany binghamton buffalo stony",
    "indian institute technology": "bombay delhi guwahati hyderabad kanpur kharagpur madras roorkee",
}
_SMALL = word_set("and at co de degli del der di du for fur in inc la llc ltd gmbh corporation of studi the zu")
_RANKS = {word: entry.rank for word, entry in INSTITUTION_WORDS.items()} | {"research": 2}
_RANKS |= dict.fromkeys(("eth", "kth", "ku", "rwth", "tu"), 4)  # as in "TU Delft"
_FIELDS = word_set(
    "applied artificial automation biology biomedical business chemical chemistry civil cognitive communication"
    " communications comp comput computational computer computing data economics electr electrical electron electronic"
    " electronics engineering graduate inf informatica informatics informatik information informatique intelligence"
    " language linguistics management math mathematical mathematics mechanical medicine philosophy physics psychology"
    " science software statistics systems technology telecommunications"
)
_GENERIC = _SMALL | UNITS | _FIELDS | {"center", "college", "institute", "laboratory", "research"}
_SEPARATOR = re.compile(r"^\d+(?=[A-Z][a-z])|[,;|()]| [-–—] |\S+@\S+")
_INITIALISM = re.compile(r"\b(?!USA|PRC|ROC|UAE)[A-Z]{3,}\b")


class Institution(NamedTuple):
    key: str  # equal for all spellings
    name: str
    is_named: bool  # False for a bare "Department of Physics", which could be anywhere


@lru_cache(maxsize=1 << 13)
def institution(affiliation: str) -> Institution:
    parts = [(text, words) for part in _SEPARATOR.split(affiliation) if (words := _words(text := _without_unit(part)))]
    ranks = [_rank(text, words, is_first=not place) for place, (text, words) in enumerate(parts)]
    if not any(ranks):
        return Institution(fold(affiliation) or affiliation, affiliation, False)
    place = ranks.index(max(ranks))
    name, key = parts[place][0], organization_key(parts[place][0])
    if key in _ACRONYMS:
        return institution(_ACRONYMS[key])
    for system, campuses in _CAMPUSES.items():
        for index, (text, words) in enumerate(parts[place:] if key.startswith(system) else ()):
            if campus := next((word for word in words if word in campuses.split()), None):
                return Institution(f"{system} {campus}", f"{name}, {text}" if index else name, True)
    return Institution(key, name, True)


def organization_key(name: str) -> str:
    """The same for "Univ. of Surrey" and "The University of Surrey". Word order counts: Washington has two."""
    return " ".join(word for word in _words(name) if word not in _SMALL) or name


def _words(text: str) -> list[str]:
    return [_SHORT_FORMS.get(word, word) for word in fold(text).split() if not word.isdigit()]


def _without_unit(part: str) -> str:
    """A PDF's lines come joined with no comma, as in "Department of Physics Yale University"."""
    tokens, words = part.split(), _words(part)
    if "university" in words[1:] and words[0] in UNITS | _FIELDS and not UNITS.isdisjoint(words):
        tokens = list(dropwhile(lambda token: _GENERIC.issuperset(_words(token)), tokens))
    return " ".join(tokens)


def _rank(text: str, words: list[str], *, is_first: bool) -> int:
    """How much a part of an affiliation looks like the institution: 0 for one of its units, or for its address."""
    if " ".join(words) in _ACRONYMS:
        return _RANKS["university"]
    rank = max(_RANKS.get(word, 0) for word in words)
    if words[0] in _GENERIC and words[1:2] and words[1] in _SMALL and rank < 5 and len(words) < 5:
        return 0  # every city has an "Institute of Neuroscience"
    if _GENERIC.issuperset(words) or words == ["university"] or (rank < 4 and not UNITS.isdisjoint(words)):
        return 0
    return rank or int(is_first or bool(_INITIALISM.search(text)))
