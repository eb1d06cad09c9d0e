"""Words to lines. Text on one baseline is one line until a wide gap parts it, as between columns."""

from itertools import pairwise
from operator import attrgetter
from unicodedata import is_normalized

from msgspec import Struct

from ontodoc.normalize.text import clean
from ontodoc.pdf.words import Font, Page, Word

_LOOK_BACK = 12  # pieces of one row
_WIDE_GAP = 1.4  # in font sizes


class Line(Struct, gc=False):
    """`size`, `font` and `baseline` are those of most of its text."""

    text: str
    words: list[Word]
    left: float
    right: float
    baseline: float
    size: float
    font: Font

    @property
    def top(self) -> float:
        return self.baseline - 0.8 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.25 * self.size

    def is_marker(self, word: Word) -> bool:
        """Whether the word is a superscript."""
        return self.baseline - word.baseline > 0.15 * self.size and word.size < 1.05 * self.size


def build_lines(page: Page) -> list[Line]:
    """The page's lines from top to bottom, without a manuscript's line numbers."""
    words = _drop_line_numbers([word for word in page.words if word.baseline >= 0 and word.left < page.width])
    lines: list[Line] = []
    for piece in sorted(map(make_line, _runs(words)), key=attrgetter("baseline")):
        index, floor = len(lines) - 1, len(lines) - _LOOK_BACK
        while index >= 0 and index > floor:
            line = lines[index]
            if piece.baseline - line.baseline > 0.55 * (line.size if line.size > piece.size else piece.size):
                break
            if line.left - piece.right < line.size > piece.left - line.right and _touch(line, piece):
                piece = _merge(lines.pop(index), piece)
            index -= 1
        lines.append(piece)
    return [line for line in lines if line.text and line.left < line.right]


def make_line(words: list[Word]) -> Line:
    main = words[0]
    if len(words) == 1:
        return Line(_clean(main.text), words, main.left, main.right, main.baseline, main.size, main.font)
    text = text_of(words)
    lengths: dict[tuple[float, str], int] = {}
    most = 0
    for word in words:
        style = word.size, word.font.name
        lengths[style] = length = lengths.get(style, 0) + len(word.text)
        if length > most and (word.size >= main.size or word.baseline > main.baseline - 1 or length > 8 + 2 * most):
            main, most = word, length
    size = main.size
    if text.isupper():  # small capitals count at the size of their initials
        size = max(word.size for word in words if abs(word.baseline - main.baseline) < 0.5)
    return Line(_clean(text), words, words[0].left, max(words[-1].right, main.right), main.baseline, size, main.font)


def text_of(words: list[Word]) -> str:
    return "".join([word.text if word.glued else " " + word.text for word in words])


def _clean(text: str) -> str:
    """Most lines need nothing, which is quicker to see than to do."""
    return text.strip() if text.isprintable() and "  " not in text and is_normalized("NFKC", text) else clean(text)


def _runs(words: list[Word]) -> list[list[Word]]:
    """Words that were drawn one after another along a line."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _follows(runs, word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _follows(runs: list[list[Word]], word: Word) -> bool:
    last = runs[-1][-1]
    if word.size == last.size and word.baseline == last.baseline and 0 <= word.left - last.right < word.size:
        return True
    small, size = (word.size, last.size) if last.size > word.size else (last.size, word.size)
    rise, gap = abs(word.baseline - last.baseline), word.left - last.right
    if rise > size or gap < -size:
        return False
    if size > 2.2 * small:  # a marker follows a title, but a paragraph does not follow its drop capital
        return word.size == small and rise < 0.7 * size and gap < 0.4 * size and len(word.text) < 4
    if rise > 0.6 * size:  # a formula's parts
        return gap < 0.5 * size and min(len(word.text), len(last.text)) < 4
    return gap < _WIDE_GAP * size or (rise < 0.1 and len(runs) > 1 and _is_stretched(runs[-2], runs[-1], word))


def _is_stretched(above: list[Word], run: list[Word], word: Word) -> bool:
    """Whether a wide gap is a space in a justified line: the line above covers it, and the sentence runs on."""
    return (
        0 < word.baseline - above[0].baseline < 1.6 * word.size
        and abs(above[0].left - run[0].left) < 1.6 * word.size
        and word.right < above[-1].right + 0.3 * word.size
        and above[0].size == word.size
        and (word.text[0].islower() or run[-1].text[0].islower())
        and "@" not in word.text + run[-1].text
    )


def _touch(a: Line, b: Line) -> bool:
    """Whether two runs are parts of one line that was drawn out of order."""
    small, large = (a, b) if a.size < b.size else (b, a)
    if max(a.left, b.left) - min(a.right, b.right) > 0.6 * small.size:
        return False
    if len(small.text) < 8 and small.size < 0.9 * large.size:
        return small.size > 0.3 * large.size and small.baseline <= large.baseline + 0.3 * large.size
    return abs(a.baseline - b.baseline) < 0.25 * small.size and large.size < 1.5 * small.size


def _merge(a: Line, b: Line) -> Line:
    words: list[Word] = []
    for word in sorted(a.words + b.words, key=attrgetter("left")):
        if words:
            last = words[-1]
            if word.text == last.text and word.left - last.left < 0.15 * word.size:
                continue  # printed twice, for a bold look
            word.glued = abs(word.left - last.right) < 0.1 * word.size
        words.append(word)
    return make_line(words)


def _drop_line_numbers(words: list[Word]) -> list[Word]:
    """Line numbers are a column of evenly rising numbers with no text on their outer side."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 5 and not word.glued]
    if len(numbers) < 5:
        return words
    columns: list[list[Word]] = []
    for word in sorted(numbers, key=attrgetter("left")):
        if not columns or word.left > columns[-1][0].left + 1.5 * word.size:
            columns.append([])
        columns[-1].append(word)
    dropped = {id(word) for column in columns if _counts_lines(column, words) for word in column}
    return [word for word in words if id(word) not in dropped] if dropped else words


def _counts_lines(column: list[Word], words: list[Word]) -> bool:
    if len(column) < 5:
        return False
    values = [int(word.text) for word in sorted(column, key=attrgetter("baseline"))]
    steps = [b - a for a, b in pairwise(values)]
    if max(steps.count(1), steps.count(5)) < 0.75 * len(steps):
        return False
    left, right = column[0].left, max(word.right for word in column) + 0.5 * column[0].size
    text = [word for word in words if not word.text.isdecimal()]
    outside = min(sum(word.left < right for word in text), sum(word.right > left for word in text))
    return outside <= 0.03 * len(text) and not (steps.count(1) > steps.count(5) and _counts_entries(column, text))


def _counts_entries(column: list[Word], text: list[Word]) -> bool:
    """A list's numbers are unevenly spaced, with several lines of text to each."""
    levels = sorted(word.baseline for word in column)
    gaps = [round(b - a) for a, b in pairwise(levels)]
    left, size = column[0].left, column[0].size
    lines = {
        round(w.baseline) for w in text if left < w.left < left + 4 * size and levels[0] <= w.baseline <= levels[-1]
    }
    return max(map(gaps.count, gaps)) < 0.9 * len(gaps) and len(lines) > 1.5 * len(levels)
