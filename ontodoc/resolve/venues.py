"""Whether two ways of naming a journal or a conference mean the same one."""

import re
from functools import lru_cache

from ontodoc.normalize.text import fold, word_set
from ontodoc.resolve.titles import SMALL_WORDS

_JOURNAL = word_set("bull bulletin j journal lett letters mag magazine rec record trans transactions")
_MEETING = word_set("conf conference congress meeting proc proceedings symp symposium workshop workshops")
_FILLER = SMALL_WORDS | {"acm", "annual", "ieee", "int", "international", "intl"}
_ACRONYM = re.compile(r"\b(?!ACM|IEEE)[A-Z]{3,}\b")


@lru_cache(maxsize=4096)
def same_venue(one: str, other: str) -> bool | None:
    """None if the names do not tell: a conference goes by many, and few of them share a word."""
    words, other_words = venue_words(one), venue_words(other)
    if not words or not other_words:
        return None
    if _is_acronym(words, other_words) or _is_acronym(other_words, words):
        return True
    if _JOURNAL.isdisjoint(words) != _JOURNAL.isdisjoint(other_words):
        return False
    if _abbreviates(words, other_words) or _abbreviates(other_words, words):
        return True
    acronyms, other_acronyms = (
        set() if name.isupper() and " " in name else set(_ACRONYM.findall(name)) for name in (one, other)
    )
    if acronyms and other_acronyms:
        return not acronyms.isdisjoint(other_acronyms)
    return None if _JOURNAL.isdisjoint(words) else False


@lru_cache(maxsize=4096)
def venue_words(name: str) -> tuple[str, ...]:
    """The words that stay the same from year to year."""
    return tuple(word for word in fold(name).split() if word not in _FILLER and not word[0].isdigit())


def _is_acronym(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Like "TODS" for Transactions on Database Systems. "VLDB" lacks the J of the VLDB Journal."""
    named = [word for word in short if word not in _MEETING]
    if len(named) != 1 or len(long) < 2 or not 1 < len(named[0]) < 8:
        return False
    letters = named[0].replace("o", "") if "o" not in (word[0] for word in long) else named[0]
    initials = iter(word[0] for word in long)
    return (
        len(letters) > 1
        and all(word[0] in letters for word in long if word in _JOURNAL)
        and all(letter in initials for letter in letters)
    )


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    rest = iter(long)
    named = [word for word in short if word not in _MEETING]
    return bool(named) and all(any(full.startswith(word) for full in rest) for word in named)
