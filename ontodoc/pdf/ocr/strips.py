"""Cuts a scan into strips, one per line of text, and measures the type in each from its ink."""

import re
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from ontodoc.pdf.ocr.networks import Pixels

_ASCENDER = 0.69  # of the font size, in most text faces; capitals and digits are about as tall
_X_HEIGHT = 0.46
_TALL = re.compile(r"[A-Z\dbdfhkl]")
_ITALIC_SLANT = 0.22


@dataclass
class Strip:
    """One line, free of its neighbours' ink. Lengths are in pixels; `blots` are left, top, right and bottom."""

    left: int
    top: int
    pixels: Pixels
    blots: Pixels
    baseline: float
    heights: Pixels  # of the letters, tallest first
    size: float

    def size_for(self, text: str) -> float:
        """The font size, once the text is known: a line with few tall letters looked smaller than it is."""
        if tall := len(_TALL.findall(text)):
            return max(self.size, float(np.median(self.heights[:tall])) / _ASCENDER)
        return max(self.size, float(np.median(self.heights)) / _X_HEIGHT)

    def columns(self, left: float, right: float) -> Pixels:
        return self.pixels[:, max(0, int(left)) : max(1, int(right) + 1)]

    def band(self) -> slice:
        """The rows that the recognition network expects: accents to descenders."""
        return slice(max(0, int(self.baseline - 0.98 * self.size)), int(self.baseline + 0.34 * self.size) + 1)

    def superscripts(self) -> list[tuple[float, float]]:
        """Where each run of raised signs starts and ends. Dots, accents and apostrophes are not such signs."""
        left, top, right, bottom = self.blots.T
        is_raised = bottom < self.baseline - 0.14 * self.size
        middles = (left + right)[:, None] / 2
        is_above_letter = ((left < middles) & (middles < right) & ~is_raised).any(axis=1)
        width, height = (right - left) / self.size, (bottom - top) / self.size
        is_sign = (
            is_raised & ((height > 0.36) | (height > 0.24) & (width > 0.2)) & (top < self.baseline - self.size / 2)
        )
        kept = np.flatnonzero(~(is_raised & is_above_letter))
        runs = [list(run) for raised, run in groupby(kept, is_raised.__getitem__) if raised]
        spans = [(float(left[run[0]]), float(right[run].max())) for run in runs if is_sign[run].any()]
        return [span for span in spans if not self._is_inside_word(*span)]

    def _is_inside_word(self, start: float, end: float) -> bool:
        """Faint print breaks letters into pieces, some of them raised. A marker has a space or a comma beside it."""
        left, top, right, bottom = self.blots.T
        is_letter, reach = bottom - top > 0.35 * self.size, 0.18 * self.size
        before, after = (left < start) & (right > start - reach), (right > end) & (left < end + reach)
        return bool((is_letter & before).any() and (is_letter & after).any())

    def stroke_width(self, left: float, right: float) -> float:
        """Twice the ink's area over its outline."""
        ink = 255 - self.columns(left - 1, right + 1).astype(np.float32)
        outline = np.hypot(np.diff(ink, axis=0, prepend=0), np.diff(ink, axis=1, prepend=0)).sum()
        return max(0.1, float(2 * ink.sum() / max(outline, 1)))

    def is_italic(self) -> bool:
        """Whether the stems line up better once the strip is sheared."""
        ink = 255 - self.pixels.astype(np.float32)
        sheared = cv2.warpAffine(ink, np.array([[1, _ITALIC_SLANT, 0], [0, 1, 0]]), ink.shape[::-1])
        return bool(np.square(np.diff(sheared.sum(axis=0))).sum() > np.square(np.diff(ink.sum(axis=0))).sum())


def cut_strip(page: Pixels, left: int, top: int, width: int, height: int) -> Strip | None:
    """The strip around a box that the finding network drew along the middle of a line."""
    margin = height + 8
    x, y = max(0, left - margin), max(0, top - margin)
    pixels = _black_on_white(page[y : top + height + margin, x : left + width + margin])
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((pixels < 165).astype(np.uint8))
    blots = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:4]]).astype(float)
    middle = top - y + height / 2
    is_inside = (blots[:, 2] > left - x - height / 2) & (blots[:, 0] < left - x + width + height / 2)
    is_inside &= (boxes[:, 3] < len(pixels) - 2) & (boxes[:, 4] > 1)
    letters = np.flatnonzero(is_inside & (blots[:, 1] < middle + 0.15 * height) & (blots[:, 3] > middle))
    if not letters.size:
        return None
    baseline, heights = _measure(pixels, blots[letters])
    tall = heights[heights >= 0.88 * np.quantile(heights, 0.95, method="higher")]
    size = max(4.0, float(np.median(tall)) / _ASCENDER)
    centres = (blots[:, 1] + blots[:, 3]) / 2
    is_own = is_inside & (baseline - 0.88 * size < centres) & (centres < baseline + 0.2 * size)
    is_own[letters] = True
    own = cv2.dilate(is_own[labels].astype(np.uint8), np.ones((7, 3), np.uint8)) > 0  # a comma's tail is faint
    own &= (labels == 0) | is_own[labels]
    blots = blots[is_own]
    return Strip(x, y, np.where(own, pixels, 255), blots[blots[:, 0].argsort()], baseline, heights, size)


def _black_on_white(pixels: Pixels) -> Pixels:
    """Grey paper, tinted boxes and white letters on a dark band all become black on white."""
    paper = float(np.median(pixels))
    contrast = np.abs(pixels.astype(np.float32) - paper)
    contrast[(pixels > paper) == (paper > 110)] = 0
    full = max(np.percentile(contrast, 99.5), 40)
    result: Pixels = 255 - ((contrast / full - 0.08) * 277).clip(0, 255).astype(np.uint8)
    return result


def _measure(pixels: Pixels, letters: Pixels) -> tuple[float, Pixels]:
    """The baseline and the letters' heights, to a fraction of a pixel: an edge's greyness tells how much is inked."""
    ink = np.pad(1 - pixels / 255, ((1, 1), (0, 0)))
    edges = []
    for left, top, right, bottom in letters.astype(int):
        rows = ink[top : bottom + 2, left:right].max(axis=1)
        edges.append((top + 1 - rows[:2].sum(), bottom - 1 + rows[-2:].sum()))
    tops, bottoms = np.array(edges).T
    baseline = float(np.quantile(bottoms, 0.4, method="nearest"))
    heights = (baseline - tops).clip(1)
    return baseline, np.sort(heights[bottoms >= baseline - 0.15 * heights])[::-1]
