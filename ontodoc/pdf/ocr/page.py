"""From the picture of a page to its words."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from PIL.Image import Image

from ontodoc.pdf.ocr import DPI, networks
from ontodoc.pdf.ocr.networks import Pixels, RecognizedLine
from ontodoc.pdf.ocr.strips import Strip, cut_strip
from ontodoc.pdf.words import Page, Word, font_named

_MAX_SIDE = 2400
_MAX_LINES = 250
_POINTS = 72 / DPI  # per pixel
_LEGIBLE = 0.75
_BOLD = 1.22  # times the stroke weight of the page's usual text
_INTRODUCTION = re.compile(r"(?i)(?:[1I]\W*)?(?:introdu\w{4,6}|einleitung)\.?")
_ABSTRACT = re.compile(r"(?i)(?:abstract|summary|resum\w+|résumé)\W?")
_BODY_SAMPLE = 8  # lines
_NOT_A_MARK = re.compile(r"[^ -~†‡§¶’”®™]")  # a star is often read as a Chinese character


@dataclass
class _Line:
    """Its words are measured in pixels within the strip."""

    strip: Strip
    words: list[Word]
    size: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def baseline(self) -> float:
        return self.strip.top + self.strip.baseline

    def weight(self, words: list[Word]) -> float:
        return self.strip.stroke_width(words[0].left, words[-1].right) / self.size

    def span(self) -> tuple[float, float]:
        return self.strip.left + self.words[0].left, self.strip.left + self.words[-1].right


def read_scan(image: Image, number: int) -> Page:
    image = image.convert("L")
    image.thumbnail((_MAX_SIDE, _MAX_SIDE))
    pixels, mask, rotation = _set_upright(np.asarray(image))
    boxes = _boxes(mask)
    strips = [cut_strip(pixels, *box) for box in boxes if not _is_vertical(box)]
    lines = _read_header(list(filter(None, strips)), len(pixels))
    paragraphs = _paragraphs(lines)
    _snap_sizes(paragraphs)
    _set_fonts(paragraphs)
    stamps = [_read_stamp(np.rot90(_crop(pixels, box))) for box in boxes if _is_vertical(box)]
    height, width = pixels.shape
    # By paragraph, as a typesetter draws them: lines side by side in two columns must not follow each other.
    words = [word for paragraph in paragraphs for line in paragraph for word in _in_points(line)]
    return Page(number, width * _POINTS, height * _POINTS, words, " ".join(stamps), rotation)


def _boxes(mask: Pixels) -> list[list[int]]:
    """Left, top, width and height of each line, from the top down."""
    boxes = cv2.connectedComponentsWithStats(mask)[2][1:, :4].tolist()
    return sorted((box for box in boxes if min(box[2:]) > 3), key=lambda box: box[1])[:_MAX_LINES]


def _is_vertical(box: list[int]) -> bool:
    return box[3] > 4 * box[2]


def _crop(pixels: Pixels, box: list[int]) -> Pixels:
    left, top, width, height = box
    margin = int(0.7 * min(width, height))
    return pixels[max(0, top - margin) : top + height + margin, max(0, left - margin) : left + width + margin]


def _read_stamp(pixels: Pixels) -> str:
    best = max(map(networks.read_line, (pixels, np.rot90(pixels, 2))), key=lambda recognized: recognized.confidence)
    return best.text if best.confidence > _LEGIBLE else ""


def _set_upright(pixels: Pixels) -> tuple[Pixels, Pixels, int]:
    """The page turned and straightened, the mask of its lines, and the clockwise right angles that it took."""
    mask, rotation = networks.find_text(pixels), 0
    if sum(width - height for _, _, width, height in _boxes(mask)) < 0:
        pixels, rotation = np.rot90(pixels, -1), 90
        mask = networks.find_text(pixels)
    if abs(skew := _skew(mask)) > 0.05:
        turn = cv2.getRotationMatrix2D((pixels.shape[1] / 2, pixels.shape[0] / 2), skew, 1)
        pixels = cv2.warpAffine(pixels, turn, mask.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        mask = cv2.warpAffine(mask, turn, mask.shape[::-1], flags=cv2.INTER_NEAREST)
    samples = [_crop(pixels, box)[:, :400] for box in sorted(_boxes(mask), key=lambda box: box[2])[-3:]]
    if _legibility([np.rot90(sample, 2) for sample in samples]) > _legibility(samples):
        pixels, rotation = np.rot90(pixels, 2), rotation + 180
        mask = np.ascontiguousarray(np.rot90(mask, 2))
    return pixels, mask, rotation


def _legibility(samples: list[Pixels]) -> float:
    return sum(len(recognized.text) * recognized.confidence**4 for recognized in map(networks.read_line, samples))


def _skew(mask: Pixels) -> float:
    """The usual slope of the long lines, in degrees."""
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    moments = [cv2.moments(outline) for outline in outlines if cv2.boundingRect(outline)[2] > mask.shape[1] / 6]
    slopes = [math.atan2(2 * moment["mu11"], moment["mu20"] - moment["mu02"]) / 2 for moment in moments]
    return math.degrees(median(slopes or [0]))


def _read_header(strips: list[Strip], page_height: int) -> list[_Line]:
    """Recognition is most of the cost. So once the body has begun, only its small print and the footer are read."""
    lines: list[_Line] = []
    body_left, body_sizes = math.inf, list[float]()  # a column to the left of the body may still hold the header
    for strip in strips:
        is_body = strip.left + strip.blots[-1, 2] > body_left and strip.top < 0.85 * page_height
        if is_body and len(body_sizes) < _BODY_SAMPLE:
            body_sizes.append(strip.size)
        elif is_body and strip.size > 0.94 * median(body_sizes):
            continue
        if line := _read(strip):
            # A structured abstract may open with the same heading.
            if _INTRODUCTION.fullmatch(line.text) and not any(_ABSTRACT.fullmatch(x.text) for x in lines[-3:]):
                body_left = line.span()[0]
            lines.append(line)
    return lines


def _read(strip: Strip) -> _Line | None:
    """Superscripts are read on their own, since the network would run them into the names that they follow."""
    plain = strip.pixels[strip.band()].copy()
    markers = []
    for left, right in strip.superscripts():
        plain[:, int(left) : int(right) + 1] = 255
        signs = strip.columns(left, right)[strip.band().start : int(strip.baseline) + 1]
        text = networks.read_line(np.pad(signs, ((1, 1), (8, 8)), constant_values=255)).text.strip().lower()
        markers.append(Word(_NOT_A_MARK.sub("*", text) or "*", left, right, strip.baseline - 0.35 * strip.size, 0.7))
    recognized = networks.read_line(plain)
    if recognized.confidence < _LEGIBLE or not recognized.text.strip():
        return None
    words = sorted(_split_words(recognized, strip, markers) + markers, key=lambda word: word.left)
    for before, word in pairwise(words):
        word.glued = word.size != before.size and word.left - before.right < 0.2 * strip.size
    return _Line(strip, words, strip.size_for(recognized.text))


def _split_words(recognized: RecognizedLine, strip: Strip, markers: list[Word]) -> list[Word]:
    """Part the text at its spaces, at markers, and at gaps so wide that a space was missed. Sizes are relative."""
    blots = strip.blots
    for marker in markers:
        blots = blots[(blots[:, 0] < marker.left) | (blots[:, 2] > marker.right)]
    if not len(blots):
        return []
    ends, starts = np.maximum.accumulate(blots[:, 2]).tolist(), blots[:, 0].tolist()
    gaps = [(end, start) for end, start in zip(ends, starts[1:], strict=False) if start > end]
    signs = [index for index, sign in enumerate(recognized.text) if sign != " "]
    words = [Word(recognized.text[signs[0]], starts[0], ends[-1], strip.baseline, 1)]
    for before, index in pairwise(signs):
        low, high = recognized.places[before], recognized.places[index]
        between = [gap for gap in gaps if low < sum(gap) / 2 <= high]
        end, start = max(between, key=lambda gap: gap[1] - gap[0], default=[(low + high) / 2] * 2)
        has_marker = any(end <= marker.left < start for marker in markers)
        if index > before + 1 or has_marker or start - end > 0.5 * strip.size:
            words[-1].right = end
            words.append(Word("", start, ends[-1], strip.baseline, 1))
        words[-1].text += recognized.text[index]
    return words


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    for line in lines:
        block = next((block for block in reversed(blocks[-12:]) if _continues(block, line)), None)
        if block is None:
            blocks.append(block := [])
        block.append(line)
    return blocks


def _snap_sizes(blocks: list[list[_Line]]) -> None:
    """Give one size to the lines of a paragraph, and then to paragraphs whose sizes nearly agree."""
    sizes: list[float] = []
    for block in sorted(blocks, key=lambda block: -sum(len(line.text) for line in block)):
        measured = median(line.size for line in block)
        size = min(sizes, key=lambda size: abs(size - measured), default=measured)
        sizes.append(size if abs(size - measured) < 0.04 * size else measured)
        for line in block:
            line.size = sizes[-1]


def _continues(block: list[_Line], line: _Line) -> bool:
    last, size = block[-1], median(line.size for line in block)
    (left, right), (last_left, last_right) = line.span(), last.span()
    leading = line.baseline - last.baseline
    is_in_step = len(block) > 1 and abs(leading - (last.baseline - block[-2].baseline)) < 0.1 * size
    is_alike = abs(line.size - size) < (0.15 if is_in_step else 0.07) * size
    return is_alike and left < last_right and last_left < right and (is_in_step or size < leading < 1.6 * size)


def _set_fonts(paragraphs: list[list[_Line]]) -> None:
    """A line has one font, but for a bold first word such as "Abstract."."""
    weights = [[line.weight(line.words) for line in paragraph] for paragraph in paragraphs]
    usual = median([median(own) for own in weights for _ in own] or [0])
    for paragraph, own in zip(paragraphs, weights, strict=True):
        for line, weight in zip(paragraph, own, strict=True):
            steady = median(own) if abs(weight / median(own) - 1) < 0.12 else weight
            slant = "Italic" if line.strip.is_italic() else ""
            for word in line.words:
                word.font = font_named(f"Scan{'Bold' if steady > _BOLD * usual else ''}{slant}")
            if len(line.words[0].text) > 4 and line.weight(line.words[:1]) > _BOLD * weight:
                line.words[0].font = font_named(f"ScanBold{slant}")


def _in_points(line: _Line) -> list[Word]:
    x, y = line.strip.left, line.strip.top
    return [
        Word(
            word.text,
            (x + word.left) * _POINTS,
            (x + word.right) * _POINTS,
            round((y + word.baseline) * _POINTS, 1),
            round(word.size * line.size * _POINTS, 1),
            word.font,
            word.glued,
        )
        for word in line.words
    ]
