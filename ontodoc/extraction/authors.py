"""Which stretches of the byline are authors, as decided by a linear SVM over their tokens and type."""

import re
from typing import NamedTuple

import numpy as np

from ontodoc.extraction.byline import PARTICLES, ROLE, SUFFIX, Stretch, read_stretches
from ontodoc.extraction.cues import INSTITUTION
from ontodoc.extraction.features import Floats
from ontodoc.extraction.model import ABSTRACT, CREATOR, Sheet
from ontodoc.extraction.stems import Vocabulary
from ontodoc.extraction.svm import Signs
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import fold
from ontodoc.pdf.lines import Line
from ontodoc.record import Author

_GROUP = re.compile(r"\b(?:collaborat\w+|consortium|investigators|(?:study|working|writing) group|team)\b", re.IGNORECASE)
_GROUP_LEAD = re.compile(r"^(?:(?:on behalf of|for) )?(?:the )?", re.IGNORECASE)
_TRAILING_INITIALS = re.compile(r"[a-z] (?:[A-Z]\.? ?){1,3}$")
_DEGREE = re.compile(r"(?<=\w\w) (?:M\.?D|B\.?[AS]|M\.?[AS]|RN)\.?$")
_NAME_SHAPE = re.compile(r",[WI]+|[WAI][WAIp]{0,3}[WA]")
_LIKELY, _POSSIBLE = -0.75, -1.1  # of a line's margin
_MAX_LINES = 120


class Candidate(NamedTuple):
    stretch: Stretch
    signs: Signs


def candidates(sheet: Sheet, margins: Floats, title: list[int], words: Vocabulary) -> list[Candidate]:
    """The stretches of the likely lines, and of the lines near them that start in the same type."""
    scores = np.where(margins[:, ABSTRACT] > 0.5, -9, margins[:, CREATOR])
    scores[title] = -9
    best = sheet.lines[scores.argmax()]
    if (top := float(scores.max())) < _POSSIBLE:
        return []
    style = best.words[0].font, best.words[0].size
    chosen = [
        index
        for index, (line, score) in enumerate(zip(sheet.lines, scores.tolist(), strict=True))
        if score > min(_LIKELY, top - 0.1)
        or (score > -9 and (line.words[0].font, line.words[0].size) == style and _may_hold_names(line, best))
    ][:_MAX_LINES]
    place = {id(sheet.lines[index]): index for index in chosen}
    stretches = read_stretches([sheet.lines[index] for index in chosen])
    page = _Surroundings(sheet, scores.clip(-1.5, 1.5).tolist(), place, stretches, words)
    return [Candidate(stretch, page.signs(number)) for number, stretch in enumerate(stretches)]


def _may_hold_names(line: Line, best: Line) -> bool:
    return abs(line.baseline - best.baseline) < 12 * best.size and (len(line.words) > 1 or len(line.text) < 25)


class _Surroundings:
    """What a stretch is compared with."""

    def __init__(self, sheet: Sheet, scores: list[float], place: dict[int, int], stretches: list[Stretch], words: Vocabulary) -> None:
        self._sheet, self._stretches, self._words = sheet, stretches, words
        self._indexes = [place[id(stretch.line)] for stretch in stretches]
        self._scores = [scores[index] for index in self._indexes]
        self._is_body = [bool(INSTITUTION.search(stretch.text)) for stretch in stretches]
        likeliest = max(range(len(stretches)), key=lambda n: (self._scores[n] - self._is_body[n], -n), default=0)
        self._model = stretches[likeliest] if stretches else None
        self._by_type: dict[tuple[str, int], float] = {}  # the best margin of a line that has a stretch in each type
        for stretch, score in zip(stretches, self._scores, strict=True):
            self._by_type[stretch.style] = max(score, self._by_type.get(stretch.style, -9))
        self._top = max(self._scores, default=0)
        self._emails = " ".join(line.text for line in sheet.lines if "@" in line.text).lower()
        self._opens = {index: number for number, index in reversed(list(enumerate(self._indexes)))}

    def signs(self, number: int) -> Signs:
        stretch, model, score = self._stretches[number], self._model, self._scores[number]
        assert model
        index = self._indexes[number]
        opener = self._opens[index]
        tokens = fold(stretch.text).split()
        common = sum(token in self._words for token in tokens if len(token) > 2)
        alike = (stretch.style == model.style) + (stretch.text.isupper() == model.text.isupper()) == 2
        in_email = any(token in self._emails for token in tokens if len(token) > 3)
        shape = "".join(map(_shape, stretch.words[:6]))
        above, below = self._sheet.layout.above[index], self._sheet.layout.below[index]
        is_name_shaped = bool(_NAME_SHAPE.fullmatch(shape)) and not self._is_body[number]
        names = [
            f"name {is_name_shaped} {min(common, 2)} {alike} {self._top > 0.3}",
            "bias",
            f"shape {shape}",
            f"words {min(len(stretch.words), 7)}",
            f"alike {alike} {number == opener}",
            f"alike {alike} {round(score)}",
            f"after {stretch.after} {number > opener and any(self._is_body[opener:number])}",
            f"common {min(common, 3)} {common == len(tokens)}",
            f"email {bool(self._emails)} {in_email}",
            f"marked {bool(stretch.markers)} {bool(model.markers)}",
            f"body {self._is_body[number]} {bool(INSTITUTION.search(stretch.line.text))} {number == opener}",
            f"opens marked {stretch.line.is_marker(stretch.line.words[0]) or stretch.line.text[0].isdigit()}",
            f"long number {any(len(marker) > 2 for marker in stretch.markers)}",
            f"cue {self._sheet.cues[index]}",
            f"under {above in self._opens and self._stretches[self._opens[above]].after in ('line', 'gap')} {stretch.after}",
            f"over body {below >= 0 and bool(INSTITUTION.search(text := self._sheet.lines[below].text) or '@' in text)}",
            f"row {abs(stretch.line.baseline - model.line.baseline) < 2} {alike}",
            f"repeated {any(other.words == stretch.words for other in self._stretches[max(0, number - 30) : number])}",
            *(f"word {token}" for token in tokens),
            *(f"ending {token[-3:]}" for token in tokens if len(token) > 4),
        ]
        return dict.fromkeys(names, 1.0) | {"line": 2 * score, "lag": score - self._top, "type": 2 * self._by_type[stretch.style] * is_name_shaped}


def _shape(word: str) -> str:
    if word[-1] == ",":
        return ","
    if len(word) == 1 or word[-1] == ".":
        return "I" if word[0].isupper() else "a"
    return "A" if word.isupper() else "W" if not word.islower() else "p" if PARTICLES.fullmatch(word) else "w"


def to_authors(stretches: list[Stretch], is_name: list[bool]) -> list[tuple[Author, Stretch]]:
    """What stands beside a name and is none, such as its affiliation, becomes an aside of that name."""
    names: list[Stretch] = []
    for stretch, accepted in zip(stretches, is_name, strict=True):
        beside = names[-1] if names and names[-1].line is stretch.line else None
        is_person = accepted and not (ROLE.search(stretch.text) or INSTITUTION.search(stretch.text) or stretch.text.islower() and " " not in stretch.text)
        if is_person or (is_group(stretch) and (beside or accepted)):
            names.append(stretch)
        elif beside and (len(stretch.text) < 6 or ROLE.search(stretch.text)) and not beside.asides:
            beside.markers += stretch.markers  # they follow a degree
        elif beside:
            beside.asides.append(stretch.text)
    initials_last = 2 * sum(bool(_TRAILING_INITIALS.search(name.text)) for name in names) > len(names)
    authors = {(name.text, *name.markers): (_author(name, initials_last), name) for name in names}
    return [(author, name) for author, name in authors.values() if author.name]


def is_group(stretch: Stretch) -> bool:
    return len(stretch.words) > 1 and bool(_GROUP.search(stretch.text)) and not INSTITUTION.search(stretch.text)


def _author(name: Stretch, initials_last: bool) -> Author:
    if is_group(name):
        return Author(_GROUP_LEAD.sub("", name.text), is_organization=True)
    text = re.sub(r"(?<=\.)(?=[^\W\d_]{2})", " ", name.text)
    if text.isupper():
        text = " ".join(word if SUFFIX.fullmatch(word) else word.title() for word in text.split())
    elif len(name.words) > 2:
        text = _DEGREE.sub("", text)
    text = re.sub(r"(?<=\w{3})\.$", "", text)
    if _TRAILING_INITIALS.search(text) and not initials_last and "," not in text:
        return Author(text)  # among names that are written given name first, this one is too
    return parse_name(text)
