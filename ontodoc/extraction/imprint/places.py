"""A stretch of a passage that may be a field's value, and the features of what surrounds it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ontodoc.extraction.imprint.passages import Passage
from ontodoc.extraction.imprint.spans import shape_of
from ontodoc.extraction.lexicon import cue_of, cues_in
from ontodoc.extraction.network import steps
from ontodoc.normalize.text import fold
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Record

_NEAR = re.compile(r"\w+|[^\w\s]")
_CHANCES = (0.3, 0.6, 0.8, 0.95)


class Place(NamedTuple):
    passage: Passage
    start: int
    end: int
    chance: float  # the labeller's: 0 where it found nothing, and negated for a part of what it found

    @property
    def text(self) -> str:
        return join_lines(self.passage.text[self.start : self.end].split("\n"))


def labelled(passages: list[Passage], label: str) -> Iterator[Place]:
    return (
        Place(p, span.start, span.end, span.probability) for p in passages for span in p.spans if span.label == label
    )


def place_features(place: Place, record: Record) -> list[str]:
    passage, start, end, chance = place
    text = passage.text
    before = [_word(token) for token in _NEAR.findall(text[max(0, start - 40) : start])[-4:]]
    after = [_word(token) for token in _NEAR.findall(text[end : end + 25])[:2]]
    following = next((span.label for span in passage.spans if span.start >= end), None)
    preceding = next((span.label for span in reversed(passage.spans) if span.end <= start), None)
    cues = [
        cue
        for word in fold(text[max(0, start - 60) : start]).split()
        if (cue := cue_of(word)) and cue not in ("function", "month")
    ]
    line = text[text.rfind("\n", 0, start) + 1 : (text + "\n").find("\n", end)]
    features = [
        *passage.features,
        *(f"line has {cue}" for cue in cues_in(line) - {"function"}),
        *steps("chance", chance, _CHANCES),
        f"labelled {chance > 0} {chance < 0} {passage.zone}",
        f"after {before[-1] if before else ''}",
        f"before {after[0] if after else ''}",
        f"between {preceding} {following}",
        f"last cue {cues[-1] if cues else None}",
        f"fills line {text[start - 1 : start] in ('', chr(10))} {text[end : end + 1] in ('', chr(10))}",
        *{f"near {word}" for word in before[:-1] + after[1:]},
    ]
    if record.venue:
        features += [f"cited with the venue {passage.has_volume}"] * (record.venue[:15].lower() in text.lower())
        features.append(f"with the venue {record.venue[:15] in text} {record.venue[-8:] in line}")
    if "title" in record.evidence and (boxes := record.evidence["title"].boxes):
        is_above = passage.page.lines[passage.indexes[0]].baseline < boxes[0].top * passage.page.height
        features.append(
            f"title's page {is_above}" if boxes[0].page == passage.page.layout.page.number else "other page"
        )
    return features


@lru_cache(maxsize=10_000)
def _word(token: str) -> str:
    return (cue_of(word := fold(token)) or word) if token.isalpha() and len(token) > 1 else shape_of(token)


def code_shape(value: str) -> str:
    return "".join(map(shape_of, _NEAR.findall(value)[:3]))
