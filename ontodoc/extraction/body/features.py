"""What the labeller sees of each line. Looks are measured against the paper's own text, never in points."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ontodoc.extraction.body.cues import (
    CAPTION,
    CITATION,
    DITTO,
    ENTRY_KEY,
    ENTRY_NUMBER,
    NAME,
    SECTION_NUMBER,
    YEAR,
    part_named,
)
from ontodoc.extraction.body.rows import Row, Style

_SIZES = (0.7, 0.84, 0.92, 0.98, 1.02, 1.12, 1.3)
_DROPS = (0.3, 0.85, 1.08, 1.25, 1.6, 2.2, 3.5)
_SHIFTS = (-6, -0.3, 0.3, 2.6, 6)
_WIDTHS = (0.15, 0.4, 0.7, 0.9, 0.98, 1.04, 1.5)
_SHARES = (0.01, 0.2, 0.5, 0.8)
_NEAR = 5  # rows on either side
_NO_LETTERS = b"0123456789.,;:()[]%<>=+-/ "


class _Wording(NamedTuple):
    part: str
    start: str
    end: str
    is_dated: bool
    has_name: bool
    is_citing: bool
    number: int  # that it would have as an entry


class Features:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._styles = [row.style for row in rows]
        self._wordings = [_wording(row.text) for row in rows]
        self._drops = [_drop(above, row) for above, row in zip([rows[-1], *rows], rows, strict=False)] + [-1.0]
        self._zones = self._find_zones()
        self._densities = self._citing_densities()
        self._listed = [
            zone == "references" or dense > 3 for zone, dense in zip(self._zones, self._densities, strict=True)
        ]
        self.body = self._body_style()
        self._leadings = self._usual_drops()
        widths = sorted(row.right - row.left for row in rows if row.style == self.body)
        self._width = max(1.0, widths[len(widths) * 2 // 3])
        self._looks = self._describe_styles()

    def __iter__(self) -> Iterator[list[str]]:
        rows, styles, wordings, drops = self.rows, self._styles, self._wordings, self._drops
        gaps = [
            "x" if drop < 0 else str(bisect(_DROPS, drop / self._leadings.get(style[1], 1.2 * style[1] + 0.1)))
            for drop, style in zip(drops, [*styles, self.body], strict=True)
        ]
        widths = [bisect(_WIDTHS, (row.right - row.left) / self._width) for row in rows]
        counted, margins = self._counted(), self._margins()
        opener, depth, last_end = "", 0, ""
        for index, row in enumerate(rows):
            back, ahead = index - 1, (index + 1) % len(rows)
            style, wording, zone = styles[index], wordings[index], self._zones[index]
            above, below, start, end = gaps[index], gaps[index + 1], wording.start, wording.end
            look, kind = self._looks[style]
            like_above, like_below = _likeness(style, styles[back]), _likeness(style, styles[ahead])
            shift = "x" if above == "x" else bisect(_SHIFTS, (row.left - rows[back].left) / row.size)
            next_shift = "x" if below == "x" else bisect(_SHIFTS, (rows[ahead].left - row.left) / row.size)
            is_label = start in ("caption.", "captionA")
            is_bare_label = depth == 1 and opener.startswith("caption") and len(rows[back].text) < 20
            if is_label or row.cells > 1 or ((above not in "0123" or like_above == "s") and not is_bare_label):
                opener, depth = start if is_label else "cells" * (row.cells > 1), 0
            depth += 1
            listed = self._listed[index]
            is_short = rows[back].right < row.right - 2 * row.size
            words = row.text.split(" ", 2)
            yield [
                *look,
                f"z{zone}|{kind}",
                f"Z{zone}|{self._densities[index]}",
                f"^{start}|{row.is_mixed:d}",
                f"^^{start}|{above in '0123':d}",
                f"#{counted[index][:2]}{wording.has_name:d}",
                f"O{opener}|{like_above == 's':d}{above in '0123':d}{wordings[back].end == '.':d}{is_short:d}",
                f"M{margins[index][0] > '0':d}{margins[index][1] > '1':d}{shift == 1:d}{next_shift == 3:d}|{listed:d}",
                f"p{wording.part}|{kind}",
                f"P{wordings[back].part}|{wordings[ahead].part}",
                f"g{above}|{like_above}|{listed:d}",
                f"G{below}|{like_below}",
                f"gg{above}{below}|{kind}",
                f"i{shift}|{next_shift}|{listed:d}",
                f"m{margins[index]}|{listed:d}",
                f"w{widths[index]}|{end}|{kind}",
                f"W{widths[back]}{wordings[back].end}|{above == 'x':d}{listed:d}",
                f"s{start}|{kind}",
                f"S{start}|{above}|{wordings[back].end}",
                f"n{counted[index]}|{listed:d}",
                f"N{wording.has_name:d}{wordings[back].end}{is_short:d}{listed:d}",
                f"y{wordings[back].is_dated:d}{wording.is_dated:d}{wordings[ahead].is_dated:d}{wording.has_name:d}",
                f"o{opener}|{min(depth, 3)}|{kind}",
                f"c{min(rows[back].cells, 2)}{min(row.cells, 4)}{min(rows[ahead].cells, 2)}",
                f"l{rows[back].is_lead:d}{row.is_lead:d}{end}|{kind}",
                f"a{self._looks[styles[ahead]][1]}|{wordings[ahead].start}|{widths[ahead] > 3:d}",
                f"k{self._looks[styles[back]][1]}|{kind}|{self._looks[styles[ahead]][1]}",
                f"e{last_end}|{kind}|{start}",
                f"h{bisect((0.07, 0.12, 0.8, 0.92), row.height)}|{min(row.page, 3)}",
                f"t{_texture(row.text)}",
                f"1{words[0].lower()[:9] if words[0].isalpha() else ''}",
            ]
            if style == self.body:
                last_end = f"{end}{widths[index] > 3:d}"

    def _find_zones(self) -> list[str]:
        """For each row, the part that the last telling heading opened. A structured abstract has them too."""
        rows, parts = self.rows, [wording.part for wording in self._wordings]
        openings = [at for at, part in enumerate(parts) if part == "opening" and not rows[at].text.endswith(":")]
        early = [at for at in openings if rows[at].page <= max(3, rows[openings[0]].page) and not rows[at].is_lead]
        first = max(early, key=lambda at: (rows[at].size, at), default=0)
        zones, zone, list_style = [], "front" if first else "unknown", None
        for index, part in enumerate(parts):
            if index == first > 0 or (index > first and part in ("usual", "appendix") and zone != "unknown"):
                zone = "body" if zone != "references" or self._stands_apart(index) else zone
            elif index > first and part == "references" and self._opens_list(index):
                zone, list_style = part, Counter(self._styles[index + 1 : index + 9]).most_common(1)[0][0]
            elif zone != "references" and self._styles[index] == list_style and self._reads_as_list(index):
                zone = "references"  # notes and floats can interrupt a list
            elif index > first and part == "notes" and rows[index].page > 1 and self._stands_apart(index):
                zone = part
            zones.append(zone)
        return zones

    def _citing_densities(self) -> list[int]:
        """How much the rows around each read like references, from 0 to 4: with names, years and page numbers."""
        marks = [w.has_name + w.is_dated + w.is_citing for w in self._wordings]
        sums = [0] * 5 + list(accumulate(marks + [0] * 4))
        return [bisect((3, 7, 10, 13), after - before) for before, after in zip(sums, sums[9:], strict=False)]

    def _stands_apart(self, index: int) -> bool:
        return self._styles[index] != self._styles[index - 1]

    def _opens_list(self, index: int) -> bool:
        """The word may head a table's column, or be a line of the contents."""
        following = zip(self.rows[index + 1 : index + 9], self._wordings[index + 1 : index + 9], strict=True)
        return any(wording.is_dated and row.cells < 3 for row, wording in following)

    def _reads_as_list(self, index: int) -> bool:
        following = self._wordings[index : index + 8]
        return following[0].has_name and sum([w.has_name + w.is_dated + w.is_citing for w in following]) > 7

    def _body_style(self) -> Style:
        lengths: Counter[Style] = Counter()
        for row, style, listed, wording in zip(self.rows, self._styles, self._listed, self._wordings, strict=True):
            is_prose = not listed and row.cells == 1 and len(row.text) > 30 and not wording.has_name
            lengths[style] += len(row.text) * (20 if is_prose else 1)
        return max(lengths, key=lengths.__getitem__)

    def _usual_drops(self) -> dict[float, float]:
        """By font size, the distance between the lines of a paragraph."""
        drops = defaultdict(list)
        for index, (style, drop) in enumerate(zip(self._styles, self._drops, strict=False)):
            if drop > 0.8 * style[1] and self._styles[index - 1] == style and len(self.rows[index - 1].text) > 30:
                drops[style[1]].append(drop)
        return {size: sorted(found)[len(found) // 3] for size, found in drops.items() if len(found) > 4}

    def _describe_styles(self) -> dict[Style, tuple[list[str], str]]:
        """What is set in each style throughout the paper, and that in one word."""
        places = defaultdict(list)
        for index, style in enumerate(self._styles):
            places[style].append(index)
        return {style: self._describe(style, indexes) for style, indexes in places.items()}

    def _describe(self, style: Style, indexes: list[int]) -> tuple[list[str], str]:
        rows, wordings, (font, size), count = self.rows, self._wordings, style, len(indexes)
        relative = bisect(_SIZES, size / (self.body[1] or 1))
        face = f"{font == self.body[0]:d}{font.bold:d}{font.italic:d}"
        if style == self.body:
            return ["body"], "body"

        def share(hits: list[bool]) -> int:
            return bisect(_SHARES, sum(hits) / count)

        opens_text = share([self.body in self._styles[at + 1 : at + 3] for at in indexes])
        listed = share([self._listed[at] for at in indexes])
        named = min(2, sum([wordings[at].part in ("opening", "usual", "references") for at in indexes]))
        captioned = share([any(w.start == "caption." for w in wordings[max(0, at - 2) : at + 1]) for at in indexes])
        long = share([len(rows[at].text) > 45 and rows[at].cells == 1 for at in indexes])
        pages = min(3, len({rows[at].page for at in indexes}))
        if opens_text > 2 and relative > 1:
            kind = "head" if size != self.body[1] or font.bold or font.italic or long < 3 else "near"
        else:
            kind = "list" if listed > 2 else "large" if relative > 4 else "small" if relative < 4 else "same"
        look = [f"F{face}|{relative}", f"O{opens_text}|{pages}", f"L{listed}|{long}", f"H{named}|{opens_text > 1:d}"]
        return [*look, f"C{captioned}|{long}"], kind

    def _counted(self) -> list[str]:
        """Whether a row's number follows that of an earlier row, and whether a later one follows it."""
        follows, leads = [False] * len(self.rows), [False] * len(self.rows)
        seen: dict[tuple[str, int], int] = {}
        for index, wording in enumerate(self._wordings):
            if wording.number:
                before = seen.get((wording.start, wording.number - 1), -1)
                if before >= 0 and (index - before < 14 or self.rows[before].page < self.rows[index].page):
                    follows[index] = leads[before] = True
                seen[wording.start, wording.number] = index
        chained = [a or b for a, b in zip(follows, leads, strict=True)]
        return [
            f"{follows[at]:d}{leads[at]:d}{any(chained[max(0, at - 8) : at]):d}{any(chained[at + 1 : at + 9]):d}"
            for at in range(len(chained))
        ]

    def _margins(self) -> list[str]:
        """Whether the lines nearby in the column start further out or further in, and how those end before them."""
        rows, margins, column = self.rows, [], 0
        columns = [column := column + (drop < 0) for drop in self._drops]
        for index, row in enumerate(rows):
            first, size, left = max(0, index - _NEAR), row.size, row.left
            shifts = [
                other.left - left
                for other, own in zip(rows[first : index + _NEAR + 1], columns[first : index + _NEAR + 1], strict=False)
                if own == columns[index] and -0.3 < other.size - size < 0.3
            ]
            outer = sum([-7 * size < shift < -0.4 * size for shift in shifts])
            inner = sum([0.4 * size < shift < 7 * size for shift in shifts])
            margins.append(f"{bisect((1, 3, 7), outer)}{bisect((1, 3, 7), inner)}")
        return margins


def _drop(above: Row, row: Row) -> float:
    """From the line above, or -1 at the top of a column."""
    is_below = above.page == row.page and row.baseline > above.baseline - 0.5 * row.size
    return max(0.0, row.baseline - above.baseline) if is_below and row.left < above.right + 12 * row.size else -1


def _likeness(style: Style, other: Style) -> str:
    return "=" if style == other else "f" if abs(style[1] - other[1]) < 0.6 else "s"


def _wording(text: str) -> _Wording:
    first, last, number, rest = text[0], text[-1], 0, text
    if first.islower():
        start = "address" if text.startswith(("http", "doi", "www")) else "lower"
    elif label := CAPTION.match(text):
        after = text[label.end() : label.end() + 1]
        start = "caption." if label["mark"] or not after else "captionA" if after.isupper() else "captiona"
    elif (section := SECTION_NUMBER.match(text)) and (section[1] or first.isalpha()):
        start = "1.1" + "Aa"[not text[section.end()].isupper()] if section[1] else "A."
    elif entry := ENTRY_NUMBER.match(text):
        number, rest = int(entry[entry.lastindex or 0]), text[entry.end() :]
        start = f"number{entry.lastindex}"
    elif key := ENTRY_KEY.match(text):
        start, rest = "key", text[key.end() :]
    elif first.isalpha():
        start = "upper" if text[:12].isupper() else "title"
    else:
        start = "digit" if first.isdigit() else "(" if first == "(" else "dash" if DITTO.match(text) else "sign"
    end = last if last in ".,:;-)" else "a" if last.isalpha() else "1" if last.isdigit() else "?"
    has_name = ("," in text or "." in text) and bool(NAME.match(rest[:45]))
    is_citing = has_name or bool(CITATION.search(text))
    return _Wording(part_named(text), start, end, bool(YEAR.search(text)), has_name, is_citing, number)


def _texture(text: str) -> str:
    """How long it is, and how much of it is letters and capitals."""
    plain = text.encode("ascii", "ignore")
    letters = plain.translate(None, _NO_LETTERS)
    capitals = len(letters) - len(letters.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    shares = bisect((0.3, 0.6, 0.75), len(letters) / len(text)), bisect((0.08, 0.2, 0.7), capitals / (len(letters) + 1))
    return f"{bisect((4, 12, 30, 70), len(text))}{shares[0]}{shares[1]}"
