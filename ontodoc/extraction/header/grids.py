"""The order in which the lines of a byline are read."""

from ontodoc.pdf.lines import Line

_REACH = 2.2  # in font sizes, from a line of a cell to the next


def in_reading_order(lines: list[Line], names: list[Line], page: list[Line]) -> list[Line]:
    """Row by row, except that `names` which stand over one affiliation are a cell, and stay together."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or not is_beside(line, rows[-1][0]):
            rows.append([])
        rows[-1].append(line)
    ordered = [line for row in rows for line in sorted(row, key=lambda line: line.left)]
    if not 1 < len(rows) < len(lines) or len(names) < 3:
        return ordered
    feet = _feet(names, page)
    tops: dict[int, int] = {}  # by its foot, the place of a cell's first line
    places = {id(x): tops.setdefault(id(feet[id(x)]), n) if id(x) in feet else n for n, x in enumerate(ordered)}
    return sorted(ordered, key=lambda line: places[id(line)])


def is_beside(line: Line, other: Line) -> bool:
    return abs(line.baseline - other.baseline) <= 0.7 * line.size


def _feet(names: list[Line], page: list[Line]) -> dict[int, Line]:
    """By each name line's id, the affiliation under its stack. Empty unless position alone links them all."""
    upwards = sorted(names, key=lambda line: -line.baseline)
    floor = upwards[0].baseline + _REACH * upwards[0].size
    near = sorted((x for x in page if upwards[-1].baseline < x.baseline < floor), key=lambda x: x.baseline)
    feet: dict[int, Line] = {}
    for line in upwards:
        below = next((other for other in near if _is_under(other, line)), None)
        if below is None or below.is_marker(below.words[0]) or below.text[0].isdigit():
            return {}
        feet[id(line)] = feet.get(id(below), below)
    return feet


def _is_under(other: Line, line: Line) -> bool:
    drop = other.baseline - line.baseline
    return 0.7 * line.size < drop < _REACH * line.size and other.left < line.right and other.right > line.left
