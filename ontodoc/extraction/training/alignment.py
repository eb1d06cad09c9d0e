"""Label a page with no manual work, by aligning what is known of a paper to its text (Smith-Waterman)."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from Bio.Align import PairwiseAligner
from numpy.typing import NDArray
from rapidfuzz.fuzz import partial_ratio_alignment

from ontodoc.normalize.text import fold, squeeze
from ontodoc.pdf.lines import Line

DEFAULT_SIMILARITY = 0.814
_MAX_OCCURRENCES = 6
_ADDRESS = re.compile(r"\{[^{}]*\}@\S*|(?<!\S)\S*@\S*")  # e-mail addresses spell names too
_CHARACTERS = PairwiseAligner(mode="local", match_score=2, mismatch_score=-1, gap_score=-1)
# Long gaps are cheap: a footnote or a page break may interrupt an abstract.
_WORDS = PairwiseAligner(mode="local", match_score=2, mismatch_score=-1, open_gap_score=-2, extend_gap_score=-0.02)


class Match(NamedTuple):
    similarity: float
    lines: list[int]
    coverage: float  # the share of those lines that the value fills


def _matched(aligner: PairwiseAligner, text: list[int], value: list[int]) -> NDArray[np.intp]:
    """The places in `text` that the best local alignment pairs with an equal item of `value`."""
    a, b = np.array(text, dtype=np.int32), np.array(value, dtype=np.int32)
    if not (text and value) or (alignment := next(iter(aligner.align(a, b)), None)) is None:
        return np.array([], dtype=np.intp)
    places = [i + np.flatnonzero(a[i:j] == b[k:m]) for (i, j), (k, m) in zip(*alignment.aligned, strict=True)]
    return np.concatenate(places)


class Aligner:
    """Finds a title, names and an abstract among lines in reading order. Each method returns line indexes."""

    def __init__(self, lines: list[Line], similarity: float = DEFAULT_SIMILARITY) -> None:
        self._lines, self._similarity = lines, similarity
        self._squeezed = [squeeze(_ADDRESS.sub("", line.text)) for line in lines]
        self._text = "".join(self._squeezed)
        self._line_at = np.repeat(np.arange(len(lines)), [len(text) for text in self._squeezed])

    def title(self, title: str) -> list[int]:
        """Of the places that print the title, the one in the largest type: the others are running heads."""
        matches = [match for match in self._occurrences(squeeze(title)) if match.coverage > 0.6]
        best = max(matches, key=lambda m: (self._lines[m.lines[0]].size * m.similarity, m.coverage), default=None)
        return best.lines if best else []

    def authors(self, names: list[str], title: list[int]) -> list[int]:
        """The byline: the type that holds most of the names, nearest to the title. Empty unless all are found."""
        found = [[m for m in self._name(name) if not set(m.lines) <= set(title)] for name in names]
        if not all(found):
            return []
        anchor = self._lines[title[-1]].baseline if title else 0

        def style(match: Match) -> tuple[int, str]:
            line = self._lines[match.lines[0]]
            return round(line.size), line.font.name

        def cost(match: Match) -> float:
            line = self._lines[match.lines[0]]
            drop = line.baseline - anchor
            return max(drop, -2 * drop) + 500 * (1 - match.similarity) - 15 * line.size

        votes = Counter(key for matches in found for key in {style(match) for match in matches})
        chosen = [min(matches, key=lambda m: cost(m) - 400 * votes[style(m)] / len(names)) for matches in found]
        return sorted({index for match in chosen for index in match.lines})

    def abstract(self, abstract: str) -> list[int]:
        """Aligned word by word, which is quicker than by character and as exact at this length."""
        codes: dict[str, int] = {}
        value = [codes.setdefault(word, len(codes)) for word in fold(abstract).split()]
        text, line_of, broken = [], [], ""
        for index, line in enumerate(self._lines):
            words = fold(line.text).split()
            if words and broken + words[0] in codes:
                words[0] = broken + words[0]
            broken = words[-1] if words and line.text.endswith("-") else ""
            text += [codes.get(word, len(codes)) for word in words]
            line_of += [index] * len(words)
        places = _matched(_WORDS, text, value)
        if len(places) < self._similarity * len(value):
            return []
        hits, sizes = Counter(line_of[place] for place in places), Counter(line_of)
        lines = sorted(index for index, count in hits.items() if count >= 0.45 * sizes[index])
        # Short holes are a structured abstract's labels, or formulas.
        return [
            i for a, b in zip(lines, [*lines[1:], 0], strict=False) for i in range(a, b if 0 < b - a < 3 else a + 1)
        ]

    def _name(self, name: str) -> list[Match]:
        """Where the name is printed in full or, failing that, its surname soon after its first initial."""
        *given, family = fold(name).split() or [""]
        first, initials = "".join(given[:1]), "".join(part[0] for part in given)
        spellings = dict.fromkeys(["".join(given) + family, first + family, initials + family, family + "".join(given)])
        matches = [match for spelling in spellings for match in self._occurrences(spelling)]
        if given and len(family) > 2:
            for found in re.finditer(f"{initials[0]}[^{initials[0]}]{{0,30}}?({family})", self._text):
                matches.append(Match(self._similarity, [int(self._line_at[found.start(1)])], 0))
        return matches

    def _occurrences(self, value: str) -> list[Match]:
        text, matches = self._text, []
        similarity = self._similarity if len(value) > 8 else 1.0
        for _ in range(_MAX_OCCURRENCES):
            if not (value and (near := partial_ratio_alignment(value, text, score_cutoff=90 * similarity))):
                break
            start = max(0, near.dest_start - len(value) // 5)
            window = text[start : near.dest_end + len(value) // 5]
            places = start + _matched(_CHARACTERS, list(map(ord, window)), list(map(ord, value)))
            if len(places) and (score := len(places) / max(len(value), int(np.ptp(places)) + 1)) >= similarity:
                hits = Counter(self._line_at[places].tolist())
                lines = [i for i, count in hits.items() if count >= min(3, len(self._squeezed[i]))] or list(hits)
                matches.append(Match(score, lines, len(places) / sum(len(self._squeezed[i]) for i in lines)))
            text = text[: near.dest_start] + " " * (near.dest_end - near.dest_start) + text[near.dest_end :]
        return matches
