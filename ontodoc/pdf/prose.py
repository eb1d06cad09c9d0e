"""Lines back to running text."""

import re
from collections.abc import Container, Iterable

_WORD = re.compile(r"\w+")
_LAST_SPACED, _UNSPACED = "\u3000", re.compile("[\u3001-\u9fff]")  # Chinese and Japanese have no spaces
_HYPHENS = "-‐‑"
# Words that nearly always keep their hyphen, before it and after it.
_HEADS = "self non well high low long short real large small open cross state semi end fine"
_TAILS = (
    "based driven aware specific level scale time free like related dependent oriented wide term world source "
    "dimensional order art making grained known defined purpose trivial linear off up of to the and"
)
_KEEPS_AFTER, _KEEPS_BEFORE = set(_HEADS.split()), set(_TAILS.split())


def join_lines(texts: Iterable[str], words: Container[str] = ()) -> str:
    """Join lines, mending words that were broken at the margin. `words` are known words, in lower case."""
    joined = ""
    for text in texts:
        if joined[-1:] > _LAST_SPACED and _UNSPACED.match(joined[-1]) and _UNSPACED.match(text):
            joined += text
        elif len(joined) < 2 or joined[-2] == " " or joined[-1] not in _HYPHENS + "–—/":
            joined = f"{joined} {text}" if joined else text
        elif joined[-1] in _HYPHENS and _is_broken_word(joined[-40:-1], text, words):
            joined = joined[:-1] + text
        else:
            joined += text
    return joined


def _is_broken_word(before: str, after: str, words: Container[str]) -> bool:
    last, first = _WORD.match(before[::-1]), _WORD.match(after)
    if not (last and first):
        return False
    head, tail = last[0][::-1], first[0]
    if not (head.isalpha() and tail.isalpha()) or len(head) < 2 or head[-1].isupper() != tail[0].isupper():
        return False
    head, tail = head.lower(), tail.lower()
    if head + tail in words:
        return True
    if head in _KEEPS_AFTER or tail in _KEEPS_BEFORE:
        return False
    return not (len(head) > 3 and len(tail) > 3 and head in words and tail in words)
