"""The parts of an imprint, such as "J. Tides 12 (2019) 33–41", found by the sequence labeller."""

import re
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ontodoc.extraction.labeller import Labeller, runs
from ontodoc.extraction.lexicon import cue_of, use_of
from ontodoc.normalize.text import fold

LABELLER = Labeller(Path(__file__).with_name("imprint.crf"), version=1)
OTHER = "other"  # with the last part's label after it between the parts of a citation, which keeps their order in mind
_TOKEN = re.compile(r"(?:https?:|www\.|dx\.doi|10\.\d{4,5}/)\S*|[\w.]+@\S+|\w+(?:['’‘][^\W\d_]+)?|\S")
_YEAR = re.compile(r"19\d\d|20[0-3]\d")
_REPEATS = re.compile(r"(.)\1+")
_MAX_TOKENS = 90


class Span(NamedTuple):
    label: str
    start: int
    end: int
    probability: float


def tokens_of(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text))[:_MAX_TOKENS]


def find_spans(text: str) -> list[Span]:
    """In lines that are joined by line feeds."""
    tokens = tokens_of(text)
    tagged = LABELLER.tag_with_probabilities(describe(text, tokens))
    return [
        Span(label, tokens[start].start(), tokens[end - 1].end(), min(chance for _, chance in tagged[start:end]))
        for label, start, end in runs(label for label, _ in tagged)
        if not label.startswith(OTHER)
    ]


def describe(text: str, tokens: list[re.Match[str]]) -> list[list[bytes]]:
    """Each token's features, as bytes, which the labeller takes fastest."""
    known = [_EDGE, _EDGE, *[_token(token[0]) for token in tokens], _EDGE, _EDGE]
    kinds = [token.kind for token in known]
    breaks = [b"\n", *[text[token.end() : token.end() + 1].encode() for token in tokens[:-1]], b"\n"]
    breaks = [gap if gap.isspace() else b"_" for gap in breaks]
    items = [
        [
            *known[i + 2].own,
            known[i + 1].as_last,
            known[i + 3].as_next,
            b"<%b %b %b" % (kinds[i], kinds[i + 1], kinds[i + 2]),
            b">%b %b %b" % (kinds[i + 2], kinds[i + 3], kinds[i + 4]),
            b"=%b%b%b%b%b" % (kinds[i + 1], breaks[i], kinds[i + 2], breaks[i + 1], kinds[i + 3]),
            b"|%b%b" % (breaks[i], breaks[i + 1]),
            known[i].as_earlier,
            known[i + 4].as_later,
        ]
        for i in range(len(tokens))
    ]
    # What a number is depends on the others on its line, further off than the neighbours.
    for _, line in groupby(
        (i for i, kind in enumerate(kinds[2:-2]) if b"0" in kind or kind == b"year"),
        lambda i: text.count("\n", 0, tokens[i].start()),
    ):
        numbers = list(line)
        pattern = [kinds[i + 2][:1] for i in numbers]
        for place, i in enumerate(numbers):
            before, after = b"".join(pattern[max(0, place - 2) : place]), b"".join(pattern[place + 1 : place + 4])
            items[i] += [b"#%b %b %b" % (before, pattern[place], after), b"+" + b" ".join(kinds[i + 1 : i + 7])]
    return items


class _Token(NamedTuple):
    kind: bytes
    own: tuple[bytes, ...]
    as_earlier: bytes
    as_last: bytes
    as_next: bytes
    as_later: bytes


@lru_cache(maxsize=20_000)
def _token(text: str) -> _Token:
    word, shape = fold(text), shape_of(text)
    cue = cue_of(word) if text.isalpha() else None
    kind = (cue or ("0" if shape[0] == "0" and text.isdigit() else shape)).encode()
    word_or_shape = (word if text.isalpha() else shape).encode()
    own = b"w" + word_or_shape, b"s" + shape.encode(), b"k" + kind, f"u{use_of(word)}{shape}".encode()
    return _Token(kind, own, b"e" + word_or_shape, b"l" + word_or_shape, b"n" + word_or_shape, b"t" + kind)


def shape_of(text: str) -> str:
    if text.isdigit():
        return "year" if _YEAR.fullmatch(text) else "0" * min(len(text), 6)
    if len(text) == 1:
        return "-" if text in "–—−‐±" else "I" if text.isupper() else "i" if text.isalpha() else text
    if not text.isalnum() and ("/" in text or "." in text):
        return "link"
    return _REPEATS.sub(r"\1", "".join("0" if c.isdigit() else "A" if c.isupper() else "a" for c in text))[:4]


_EDGE = _Token(b"edge", (), b"e", b"l", b"n", b"t")
