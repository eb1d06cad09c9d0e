"""Text as the stems of its words."""

from functools import lru_cache

import Stemmer

from ontodoc.normalize.text import fold

MAX_CHARACTERS = 20_000  # ten long abstracts; the rest of a text is not read

_STOP_WORDS = """
a about after all also am among an and any are as at be because been being between both but by can could did do does
due during each either for from further had has have he her here his how however if in into is it its itself may might
more moreover most much must nor of often on only or other our out over same several shall she should since so some
such than that the their them then there thereby therefore these they this those though through thus to under upon us
very via was we well were what when where whereas whether which while who whom whose will with within would yet you
your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_ASCII_FOLD = bytes(ord(letter.lower() if letter.isalnum() else " ") for letter in map(chr, range(128))).ljust(256)


def words(text: str) -> list[str]:
    """The words of `fold(text)`, found five times as fast where the text is ASCII."""
    text = text[:MAX_CHARACTERS]
    return (text.encode().translate(_ASCII_FOLD).decode() if text.isascii() else fold(text)).split()


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """A lower-case word's English stem; empty for a stop word, a single letter or a number."""
    if word in STOP_WORDS or len(word) < 2 or word.isdigit():
        return ""
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # a stemmer cannot be shared between threads


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, words(text))))
