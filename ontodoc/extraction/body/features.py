"""What the labeller sees of each line. Looks are measured against the paper's own text, never in points."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ontodoc.extraction.body.rows import Row, Style
from ontodoc.extraction.body.wording import citing_densities, wording_of, zones_of

_SIZES = (0.7, 0.84, 0.92, 0.98, 1.02, 1.12, 1.3)
_DROPS = (0.3, 0.85, 1.08, 1.25, 1.6, 2.2, 3.5)
_SHIFTS = (-6, -0.3, 0.3, 2.6, 6)
_WIDTHS = (0.15, 0.4, 0.7, 0.9, 0.98, 1.04, 1.5)
_SHARES = (0.01, 0.2, 0.5, 0.8)
_FLAG = "01"  # by a truth value, which is slow to format
_NEAR = 5  # rows on either side
_NO_LETTERS = b"0123456789.,;:()[]%<>=+-/ "


class Features:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._styles = [row.style for row in rows]
        self._wordings = [wording_of(row.text) for row in rows]
        self._drops = [_drop(above, row) for above, row in zip([rows[-1], *rows], rows, strict=False)] + [-1.0]
        self._zones = zones_of(rows, self._styles, self._wordings)
        self._densities = citing_densities(self._wordings)
        self._listed = [
            zone == "references" or dense > 3 for zone, dense in zip(self._zones, self._densities, strict=True)
        ]
        self.body = self._body_style()
        leadings = self._usual_drops()
        widths = sorted(row.right - row.left for row in rows if row.style == self.body)
        width = max(1.0, widths[len(widths) * 2 // 3])
        labels = (at for at, wording in enumerate(self._wordings) if wording.start == "caption.")
        self._captioned = {at + ahead for at in labels for ahead in range(3)}
        self._looks = self._describe_styles()
        self._widths = [bisect(_WIDTHS, (row.right - row.left) / width) for row in rows]
        self._gaps = [
            "x" if drop < 0 else str(bisect(_DROPS, drop / leadings.get(size, 1.2 * size + 0.1)))
            for drop, (_, size) in zip(self._drops, [*self._styles, self.body], strict=True)
        ]
        self._count = self._counted()

    def __iter__(self) -> Iterator[list[str]]:
        """Most lines lie inside a table or a paragraph, and need no closer look."""
        rows, styles, wordings, widths = self.rows, self._styles, self._wordings, self._widths
        opener, depth, last_end = "", 0, ""  # how the block of lines opened, its length, and how the text last ended
        for index, row in enumerate(rows):
            back, ahead, wording, gap = (
                rows[index - 1],
                rows[(index + 1) % len(rows)],
                wordings[index],
                self._gaps[index],
            )
            (look, kind), likeness = self._looks[styles[index]], _likeness(styles[index], styles[index - 1])
            is_label, is_close = wording.start in ("caption.", "captionA"), gap in "0123"
            is_after_label = depth == 1 and opener.startswith("caption") and len(back.text) < 20
            if is_label or row.cells > 1 or ((not is_close or likeness == "s") and not is_after_label):
                opener, depth = wording.start if is_label else "cells" * (row.cells > 1), 0
            depth += 1
            if row.cells > 2 and min(back.cells, ahead.cells) > 1 and not self._listed[index]:
                yield ["table"]
                continue
            is_inside = gap in "12" and likeness == "=" and min(widths[index - 1], widths[index]) > 3
            if is_inside and wording.start == "lower" and not (self._listed[index] or wording.has_name):
                yield [f"inside{self._zones[index]}|{kind}", f"inside{opener}", "inside" + look[0]]
            else:
                closed, short = _FLAG[wordings[index - 1].end == "."], _FLAG[back.right < row.right - 2 * row.size]
                yield [
                    *look,
                    *self._of_place(index, kind, likeness),
                    *self._of_words(index, kind, short),
                    f"O{opener}|{_FLAG[likeness == 's']}{_FLAG[is_close]}{closed}{short}",
                    f"o{opener}|{min(depth, 3)}|{kind}",
                    f"e{last_end}|{kind}|{wording.start}",
                ]
            if styles[index] == self.body:
                last_end = wording.end + _FLAG[widths[index] > 3]

    def _of_place(self, index: int, kind: str, likeness: str) -> list[str]:
        """Its gaps, indents and width, and the looks of its neighbours."""
        rows, styles, widths, wordings = self.rows, self._styles, self._widths, self._wordings
        back, ahead, row = index - 1, (index + 1) % len(rows), rows[index]
        above, below, listed = self._gaps[index], self._gaps[index + 1], _FLAG[self._listed[index]]
        shift = "x" if above == "x" else bisect(_SHIFTS, (row.left - rows[back].left) / row.size)
        next_shift = "x" if below == "x" else bisect(_SHIFTS, (rows[ahead].left - row.left) / row.size)
        margin = self._margin(index) if self._listed[index] or wordings[index].is_citing else "--"
        end, next_kind = wordings[index].end, self._looks[styles[ahead]][1]
        return [
            f"g{above}|{likeness}|{listed}",
            f"G{below}|{_likeness(styles[index], styles[ahead])}",
            f"gg{above}{below}|{kind}",
            f"i{shift}|{next_shift}|{listed}",
            f"m{margin}|{listed}",
            f"M{_FLAG[margin[0] > '0']}{_FLAG[margin[1] > '1']}{_FLAG[shift == 1]}{_FLAG[next_shift == 3]}|{listed}",
            f"w{widths[index]}|{end}|{kind}",
            f"W{widths[back]}{wordings[back].end}|{_FLAG[above == 'x']}{listed}",
            f"c{min(rows[back].cells, 2)}{min(row.cells, 4)}{min(rows[ahead].cells, 2)}",
            f"l{_FLAG[rows[back].is_lead]}{_FLAG[row.is_lead]}{end}|{kind}",
            f"a{next_kind}|{wordings[ahead].start}|{_FLAG[widths[ahead] > 3]}",
            f"k{self._looks[styles[back]][1]}|{kind}|{next_kind}",
            f"h{bisect((0.07, 0.12, 0.8, 0.92), row.height)}|{min(row.page, 3)}",
        ]

    def _of_words(self, index: int, kind: str, short: str) -> list[str]:
        """How it and its neighbours read, and in which part of the paper it lies."""
        row, wordings, zone, above = self.rows[index], self._wordings, self._zones[index], self._gaps[index]
        back, own, ahead = wordings[index - 1], wordings[index], wordings[(index + 1) % len(wordings)]
        listed, named, count = _FLAG[self._listed[index]], _FLAG[own.has_name], self._count(index)
        first = row.text.partition(" ")[0]
        return [
            f"z{zone}|{kind}",
            f"Z{zone}|{self._densities[index]}",
            f"p{own.part}|{kind}",
            f"P{back.part}|{ahead.part}",
            f"^{own.start}|{_FLAG[row.is_mixed]}",
            f"^^{own.start}|{_FLAG[above in '0123']}",
            f"s{own.start}|{kind}",
            f"S{own.start}|{above}|{back.end}",
            f"#{count[:2]}{named}",
            f"n{count}|{listed}",
            f"N{named}{back.end}{short}{listed}",
            f"y{_FLAG[back.is_dated]}{_FLAG[own.is_dated]}{_FLAG[ahead.is_dated]}{named}",
            f"t{_texture(row.text)}",
            f"1{first.lower()[:9] if first.isalpha() else ''}",
        ]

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
        captioned = share([at in self._captioned for at in indexes])
        long = share([len(rows[at].text) > 45 and rows[at].cells == 1 for at in indexes])
        pages = min(3, len({rows[at].page for at in indexes}))
        if opens_text > 2 and relative > 1:
            kind = "head" if size != self.body[1] or font.bold or font.italic or long < 3 else "near"
        else:
            kind = "list" if listed > 2 else "large" if relative > 4 else "small" if relative < 4 else "same"
        look = [f"F{face}|{relative}", f"O{opens_text}|{pages}", f"L{listed}|{long}", f"H{named}|{opens_text > 1:d}"]
        return [*look, f"C{captioned}|{long}"], kind

    def _counted(self) -> Callable[[int], str]:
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
        return lambda at: (
            f"{follows[at]:d}{leads[at]:d}{any(chained[max(0, at - 8) : at]):d}{any(chained[at + 1 : at + 9]):d}"
        )

    def _margin(self, index: int) -> str:
        """How many of the lines nearby in the column start further out, and how many further in."""
        row, outer, inner = self.rows[index], 0, 0
        for other in self.rows[max(0, index - _NEAR) : index + _NEAR + 1]:
            shift = (other.left - row.left) / row.size
            if other.page == row.page and -0.3 < other.size - row.size < 0.3:
                outer += -7 < shift < -0.4
                inner += 0.4 < shift < 7
        return f"{bisect((1, 3, 7), outer)}{bisect((1, 3, 7), inner)}"


def _drop(above: Row, row: Row) -> float:
    """From the line above, or -1 at the top of a column."""
    is_below = above.page == row.page and row.baseline > above.baseline - 0.5 * row.size
    return max(0.0, row.baseline - above.baseline) if is_below and row.left < above.right + 12 * row.size else -1


def _likeness(style: Style, other: Style) -> str:
    return "=" if style == other else "f" if abs(style[1] - other[1]) < 0.6 else "s"


def _texture(text: str) -> str:
    """How long it is, and how much of it is letters and capitals."""
    plain = text.encode("ascii", "ignore")
    letters = plain.translate(None, _NO_LETTERS)
    capitals = len(letters) - len(letters.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    shares = bisect((0.3, 0.6, 0.75), len(letters) / len(text)), bisect((0.08, 0.2, 0.7), capitals / (len(letters) + 1))
    return f"{bisect((4, 12, 30, 70), len(text))}{shares[0]}{shares[1]}"
