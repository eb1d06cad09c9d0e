"""The labeller sees a few lines at a time. A paper sets all its captions and headings alike, which mends its slips."""

import re
from collections import Counter

from ontodoc.extraction.body.cues import CAPTION, SECTION_NUMBER, part_named
from ontodoc.extraction.body.rows import Row, Style

_AFTER_CAPTION = re.compile(r"(?i:doi:|https?:|click here)|\(?[A-Z]{3,4}\)$")
_PLAIN_WORD = re.compile(r" [a-z]{2,}\b")
_WORD = re.compile(r"[^\W\d_]{3}")
_LEADING = 1.5  # font sizes


def mend_captions(rows: list[Row], labels: list[str]) -> None:
    """A caption starts at a label that opens a block of lines, and ends with that block."""
    opened, usual = False, _text_style(rows, labels)
    for index, row in enumerate(rows):
        above, found = rows[index - 1], CAPTION.match(row.text)
        is_close = index > 0 and _is_close(above, row)
        ends_sentence = is_close and labels[index - 1].startswith("text") and above.text[-1].isalpha()
        if found and ends_sentence and row.size == above.size:
            labels[index], opened = "text+", False
        elif found and (labels[index] == "caption" or _opens_caption(row, found, above if is_close else None, usual)):
            labels[index], opened = "caption", True
        elif opened and is_close and not _AFTER_CAPTION.match(row.text) and _goes_on(above, row, labels[index]):
            labels[index] = "caption+"
        elif opened and labels[index] == "caption+" and _is_beside_or_below(above, row):
            pass
        else:
            opened = False
            if labels[index].startswith("caption"):
                labels[index] = "text+" if row.style == usual else "other"


def _is_close(above: Row, row: Row, leading: float = _LEADING) -> bool:
    is_under = above.page == row.page and row.left < above.right and row.right > above.left
    return is_under and -1 < row.baseline - above.baseline < leading * row.size


def _opens_caption(row: Row, label: re.Match[str], above: Row | None, usual: Style | None) -> bool:
    """A sentence may start with "Table 2 shows", or end in "Figure 2." at the start of a line."""
    rest, stands_out = row.text[label.end() :], row.style != usual
    is_smaller = usual is not None and row.size < usual[1] - 0.4
    reads_as_title = not rest or not (rest[0].islower() or rest[0] in ",);") or (row.is_mixed and is_smaller)
    is_set_off = above is None or abs(above.size - row.size) > 0.4 or (above.text.endswith(".") and row.is_mixed)
    return reads_as_title and is_set_off and row.cells < 3 and (row.is_mixed or stands_out or not rest)


def _text_style(rows: list[Row], labels: list[str]) -> Style | None:
    styles = Counter(row.style for row, label in zip(rows[::4], labels[::4], strict=True) if label == "text+")
    return max(styles, key=styles.__getitem__, default=None)


def _goes_on(above: Row, row: Row, label: str) -> bool:
    """A table's head can follow as closely as a caption's next line, but not after a line that is left open."""
    is_open = not above.text.endswith(".") and row.text[0].islower()
    is_full = above.right > row.right - 6 * row.size and len(above.text) > 45 and len(row.text) > 35
    is_like = -0.3 < above.size - row.size < (1.2 if is_full else 0.3)
    is_due = above.is_lead or bool(CAPTION.fullmatch(above.text))
    return label == "caption+" or (row.cells == 1 and (is_due or (is_like and (is_open or is_full))))


def _is_beside_or_below(above: Row, row: Row) -> bool:
    """A wide caption may have two columns, a manuscript's is double-spaced, and a figure may follow its label."""
    is_beside = above.page == row.page and row.left > above.right and 0 <= above.baseline - row.baseline < 12 * row.size
    is_after_label = above.page == row.page and bool(CAPTION.fullmatch(above.text))
    return (is_beside or is_after_label or _is_close(above, row, 2.4)) and not _AFTER_CAPTION.match(row.text)


def mend_text(rows: list[Row], labels: list[str]) -> None:
    """Prose in the text's own style is text, though formulas or a table interrupt it."""
    usual = _text_style(rows, labels)
    texts = [index for index, label in enumerate(labels) if label.startswith("text")]
    for index in range(texts[0], texts[-1]) if texts else ():
        row = rows[index]
        if labels[index] == "other" and row.style == usual and row.cells == 1:
            follows = labels[index - 1].startswith(("text", "heading")) and _is_close(rows[index - 1], row, 2.2)
            if (follows and len(row.text) > 35) or len(_PLAIN_WORD.findall(row.text)) > 5:
                labels[index] = "text+"


def mend_headings(rows: list[Row], labels: list[str]) -> None:
    """What is set like the paper's other headings is one too, and a heading keeps its look from line to line."""
    first = next((index for index, label in enumerate(labels) if label in ("heading", "text")), len(rows))
    last = max((index for index, label in enumerate(labels) if label.startswith("text")), default=0)
    inside = [index for index in range(first, last) if not labels[index].startswith(("caption", "entry"))]
    leading = [index for index in inside if {"text", "text+", "heading"} & {*labels[index + 1 : index + 3]}]
    looks = Counter((rows[index].style, rows[index].is_lead) for index in inside)
    headed = Counter((rows[at].style, rows[at].is_lead) for at in inside if labels[at].startswith("heading"))
    for index in leading:
        row = rows[index]
        look = row.style, row.is_lead
        is_numbered = row.is_lead and (number := SECTION_NUMBER.match(row.text)) and number[1]
        is_alike = headed[look] >= max(1, 0.4 * looks[look]) and row.cells == 1 and not row.text[0].islower()
        is_cut_short = (
            labels[index - 1] == "text+" and _is_close(rows[index - 1], row) and rows[index - 1].text[-1].isalpha()
        )
        if (
            (is_alike or is_numbered)
            and not is_cut_short
            and row.text[0].isalnum()
            and not labels[index].startswith("heading")
        ):
            labels[index] = "heading"
    for index in range(1, len(rows)):
        above, row = rows[index - 1], rows[index]
        if labels[index].startswith("heading") and labels[index - 1].startswith("heading"):
            is_new = SECTION_NUMBER.match(row.text) and not row.text[:20].isalpha()
            is_like = above.style == row.style and (above.text.isupper() == row.text.isupper() or len(row.text) < 9)
            if is_like and not is_new and _is_close(above, row, 1.3):
                labels[index] = "heading+"
            elif not row.text[0].islower() and (is_new or (not is_like and not (row.is_mixed or above.is_mixed))):
                labels[index] = "heading"
    _drop_empty_headings(rows, labels)


def _drop_empty_headings(rows: list[Row], labels: list[str]) -> None:
    """A heading has text under it, or else a subheading straight after it. That of the references ends a section."""
    has_text = False
    for index in reversed(range(len(rows))):
        if labels[index] == "heading":
            end = next((at for at in range(index + 1, len(rows)) if labels[at] != "heading+"), len(rows))
            is_needed = labels[end : end + 1] == ["heading"] or part_named(rows[index].text) == "references"
            text = " ".join(row.text for row in rows[index:end])
            if not (has_text or is_needed) or text.startswith(("www.", "http")) or not _WORD.search(text):
                labels[index:end] = ["other"] * (end - index)
            else:
                has_text = False
        has_text |= labels[index].startswith("text")
