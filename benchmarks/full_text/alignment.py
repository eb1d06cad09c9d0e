"""Labels for a PDF's lines, from its publisher's JATS. None marks a line of which the JATS says nothing."""

from collections import Counter

from rapidfuzz import fuzz

from ontodoc.extraction.body.cues import CAPTION, ENTRY_KEY, ENTRY_NUMBER, SECTION_NUMBER, part_named
from ontodoc.extraction.body.rows import Row
from ontodoc.normalize.text import squeeze

PIECE = 8  # letters


def label_rows(rows: list[Row], truth: dict) -> list[str | None]:
    texts = [squeeze(row.text) for row in rows]
    labels: list[str | None] = ["other"] * len(rows)
    _label_entries(rows, texts, labels, truth["references"])
    _label_captions(rows, texts, labels, truth["captions"])
    _label_text(rows, texts, labels, truth["paragraphs"])
    _label_headings(rows, texts, labels, truth["headings"])
    _label_ends(rows, labels)
    return labels


def _held(text: str, whole: str) -> float:
    """The share of a line's pieces that a longer text has."""
    pieces = [text[at : at + 2 * PIECE] for at in range(0, max(1, len(text) - 2 * PIECE + 1), PIECE // 2)]
    return sum(piece in whole for piece in pieces) / len(pieces)


def _is_below(above: Row, row: Row, lines: float = 1.7) -> bool:
    is_near = -1 < row.baseline - above.baseline < lines * row.size and row.left < above.right + 3 * row.size
    return above.page == row.page and is_near


def _label_text(rows: list[Row], texts: list[str], labels: list, paragraphs: list[str]) -> None:
    parts = list(map(squeeze, paragraphs))
    whole, starts = "".join(parts), {part[:length] for part in parts for length in range(4, 21)}
    found = [len(text) > 19 and _held(text, whole) > 0.55 for text in texts]
    styles = Counter(row.style for row, is_found in zip(rows, found, strict=True) if is_found)
    size = styles.most_common(1)[0][0][1]
    for index, (row, text) in enumerate(zip(rows, texts, strict=True)):
        near = sum(found[max(0, index - 3) : index + 4])
        if labels[index] == "other" and found[index] and (abs(row.size - size) < 0.4 or near > 5):
            labels[index] = "text" if text[:20] in starts and not row.text[0].islower() else "text+"
    for index in range(1, len(rows) - 1):  # short lines, and those with formulas
        row, text = rows[index], texts[index]
        if labels[index] == "other" and abs(row.size - size) < 0.6:
            after_text = labels[index - 1] in ("text", "text+")
            before_more = labels[index + 1] == "text+" and _is_below(row, rows[index + 1], 2.4)
            if text and before_more and (text + texts[index + 1])[:20] in starts:
                labels[index] = "text"
            elif after_text and (
                (text and texts[index - 1][-6:] + text[:10] in whole)
                or (before_more and _is_below(rows[index - 1], row, 2.4))
            ):
                labels[index] = "text+"


def _label_captions(rows: list[Row], texts: list[str], labels: list, captions: list[str]) -> None:
    bare = [squeeze(row.text[found.end() :]) if (found := CAPTION.match(row.text)) else None for row in rows]
    for caption in filter(None, map(squeeze, captions)):
        scores = []
        for index, text in enumerate(texts):
            opening = ((text if bare[index] is None else bare[index]) + "".join(texts[index + 1 : index + 4]))[:80]
            if labels[index] == "other" and (text or bare[index] is not None):
                score = fuzz.ratio(opening[: len(caption)], caption[:80])
                scores.append((score + 12 * (bare[index] is not None), -index))
        score, start = max(scores)
        if score < (100 if len(caption) < 30 else 92):
            continue
        index, length = -start, 0
        while index < len(rows) and length < len(caption) - 2 and labels[index] == "other":
            text = texts[index] if index > -start or bare[index] is None else bare[index]
            if length and _held(text, caption) < 0.4 and not _is_below(rows[index - 1], rows[index], 1.45):
                break
            labels[index] = "caption+" if index > -start else "caption"
            index, length = index + 1, length + len(text)


def _label_headings(rows: list[Row], texts: list[str], labels: list, headings: list[str]) -> None:
    """Of the lines that spell a heading, the one that text follows soonest."""

    def bare(text: str) -> str:
        return squeeze(text[found.end() :] if (found := SECTION_NUMBER.match(text)) else text)

    firsts, last = [bare(row.text) for row in rows], 0
    for heading in filter(None, map(bare, headings)):
        found = []
        for index, text in enumerate(firsts):
            end = index + 1
            while text and len(text) < len(heading) - 1 and heading.startswith(text[:8]) and end < len(rows):
                text, end = text + texts[end], end + 1
            is_free = labels[index] in ("other", "text", "text+") and not rows[index].text[0].islower()
            if is_free and end - index < 5 and fuzz.ratio(text, heading) > 93:
                distance = [*labels[end : end + 6], "text"].index("text")
                found.append((distance > 3, labels[index] != "other", index < last, distance, index, end))
        if found:
            *_, last, end = min(found)
            labels[last:end] = ["heading"] + ["heading+"] * (end - last - 1)


def _label_entries(rows: list[Row], texts: list[str], labels: list, references: list[dict]) -> None:
    """Entries start where their first authors do. Where the JATS has none, the other starts' looks decide."""
    bare = [
        squeeze(row.text[found.end() :])
        if (found := ENTRY_NUMBER.match(row.text) or ENTRY_KEY.match(row.text))
        else text
        for row, text in zip(rows, texts, strict=True)
    ]
    ahead = [bare[index] + "".join(texts[index + 1 : index + 9]) for index in range(len(rows))]
    starts: set[int] = set()
    for reference in references:
        names = [squeeze(name) for name in reference["surnames"] or []]
        rest = squeeze(reference["title"] or "")[:30] or squeeze(reference["first_page"] or "")
        found = [
            (min(ahead[index].find(rest), 400) // 400, ahead[index].find(names[0]), ahead[index].find(rest), index)
            for index in range(len(rows))
            if names and rest and names[0] in bare[index][: len(names[0]) + 16] and index not in starts
            if rest in ahead[index] and all(name in ahead[index][:120] for name in names[:2])
        ]
        found = [(far, place > 4, distance, index) for far, place, distance, index in found]
        if found:
            starts.add(min(found, key=lambda each: (each[:2], _is_inside(rows, each[3]), each[2]))[3])
    if len(starts) < 0.6 * len(references):  # the list cannot be found, so no line is known to be outside it
        start = next((at for at, row in enumerate(rows) if part_named(row.text) == "references"), len(rows))
        labels[start + 1 :] = [None] * len(labels[start + 1 :])
        return
    ordered = sorted(starts)
    size = Counter(round(rows[index].size, 1) for index in ordered).most_common(1)[0][0]
    middle = ordered[len(ordered) // 2]
    ordered = [at for at in ordered if abs(rows[at].size - size) < 0.8 and abs(at - middle) < 9 * len(references) + 150]
    is_numbered = sum(bool(ENTRY_NUMBER.match(rows[index].text)) for index in ordered) > 0.8 * len(ordered)
    lefts = Counter((rows[index].page, round(rows[index].left)) for index in ordered)
    inner = Counter((rows[at + 1].page, round(rows[at + 1].left)) for at in ordered[:-1] if at + 1 not in starts)
    headings = [at for at in range(max(0, ordered[0] - 30), ordered[0]) if part_named(rows[at].text) == "references"]
    number, last = 0, None
    for index in range(headings[-1] + 1 if headings else ordered[0], len(rows)):
        row, place = rows[index], (rows[index].page, round(rows[index].left))
        if abs(row.size - size) > 0.8 or row.cells > 2:
            continue
        is_next = last is not None and _is_below(rows[last], row, 1.6 if index > ordered[-1] else 2.1)
        if is_numbered:
            found = ENTRY_NUMBER.match(row.text)
            own = int(found[found.lastindex]) if found else -1
            is_start = own == number + 1 or (index in ordered and own > 0)
            number = own if is_start else number
        else:
            is_outer = lefts[place] > 2 * inner[place] and not rows[index - 1].is_lead
            is_start = (index in ordered and inner[place] <= 2 * lefts[place] + 1) or (is_outer and index < ordered[-1])
        if is_start:
            labels[index], last = "entry", index
        elif is_next or (last is not None and index < ordered[-1] and _leads_to_start(rows, index, starts)):
            labels[index], last = "entry+", index
        elif index > ordered[-1] + 12:
            break


def _is_inside(rows: list[Row], index: int) -> bool:
    return rows[index - 1].text.endswith((",", "&", " and"))


def _leads_to_start(rows: list[Row], index: int, starts: set[int]) -> bool:
    """Whether a line at the top of a column runs down into the next entry."""
    for at in range(index + 1, min(index + 7, len(rows))):
        if not _is_below(rows[at - 1], rows[at], 2.6):
            return False
        if at in starts:
            return True
    return False


def _label_ends(rows: list[Row], labels: list) -> None:
    """JATS keeps acknowledgements and appendices outside the body, though they look like the rest of it."""
    inside = [index for index, label in enumerate(labels) if label in ("text", "text+", "heading")]
    usual = Counter(rows[index].style for index in inside).most_common(1)[0][0]
    first = next(at for at in inside if labels[at] == "heading" or labels[at + 1 : at + 4] == ["text+"] * 3)
    last = max(at for at in inside if labels[at] != "heading" and rows[at].style == usual)
    headings = {rows[index].style for index in inside if labels[index] == "heading"}
    for index, row in enumerate(rows):
        if index < first and labels[index] not in ("caption", "caption+", None):
            labels[index] = "front"
        elif (
            labels[index] == "other"
            and row.style in headings
            and part_named(row.text) in ("references", "notes", "notices")
        ):
            labels[index] = "heading"
        elif labels[index] == "other" and (label := CAPTION.match(row.text)) and label["mark"]:
            end = next((at for at in range(index + 1, len(rows)) if not _is_below(rows[at - 1], rows[at])), len(rows))
            labels[index:end] = [None if label == "other" else label for label in labels[index:end]]
        elif labels[index] == "other" and index > last and row.style in (usual, *headings):
            labels[index] = None
