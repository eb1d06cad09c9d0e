"""An abstract's text, its translations, and its rest on the next page."""

import re
from collections.abc import Container
from itertools import groupby, takewhile

from ontodoc.extraction.cues import INLINE_KEYWORDS, OPENING, SENTENCE_END
from ontodoc.extraction.model import Sheet
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines

_COPYRIGHT = re.compile(r"(?<=[.)]) (?:Crown )?(?:Copyright ?)?(?:©|Ó|\(c\)|c?○c?|c?⃝c?|Copyright|[qr#] ) ?(?:(?:19|20)\d\d|The Author).{0,200}$")
_CONTINUED = re.compile(r"\(?continued (?:on|from) ", re.IGNORECASE)
_MAX_REST = 40  # lines


def abstract_text(lines: list[Line], words: Container[str]) -> str:
    """Without the heading before it, or the keywords and copyright after it."""
    texts = [line.text for line in lines if not _CONTINUED.match(line.text)]
    if texts and (cue := OPENING.match(texts[0])) and cue.lastgroup == "abstract":
        rest = texts[0][cue.end() :]
        if not rest.lstrip()[:1].islower():  # "Abstract interpretation is ..." has no heading
            texts[0] = rest.lstrip(" :.—–-‐|•]")
    text = join_lines(filter(None, texts), words)
    if keywords := INLINE_KEYWORDS.search(text, max(0, len(text) - 400)):
        text = text[: keywords.start()]
    if notice := _COPYRIGHT.search(text, max(0, len(text) - 250)):
        text = text[: notice.start()]
    return text.strip()


def completed(sheet: Sheet, abstract: list[int]) -> list[int]:
    """With the rest of a sentence that stops short, from the same paragraph or the top of the next column."""
    lines = list(abstract)
    while not SENTENCE_END.search((last := sheet.lines[lines[-1]]).text) and len(last.text) > 20:
        for index in range(lines[-1] + 1, len(sheet.lines)):
            line = sheet.lines[index]
            is_next = index == lines[-1] + 1 and (line.text[0].islower() or sheet.near.first[index] != index)
            opens_column = line.left > last.right - line.size and line.baseline < last.baseline and len(line.text) > 20
            if (is_next or opens_column) and abs(line.size - last.size) < 0.2 and not sheet.headings[index]:
                end = int(sheet.near.last[index]) + 1
                lines += takewhile(lambda i: not sheet.headings[i], range(index, end))
                break
        else:
            break
    return lines


def by_language(sheet: Sheet, abstract: list[int]) -> list[list[int]]:
    """The passage, cut where a paragraph in another language starts."""
    paragraphs = [list(lines) for _, lines in groupby(abstract, sheet.layout.paragraph.__getitem__)]
    if len(paragraphs) < 2:
        return paragraphs
    parts: list[list[int]] = []
    current = None
    for lines in paragraphs:
        language = detect_language(" ".join(sheet.lines[index].text for index in lines[:4])) if len(lines) > 2 else None
        if not parts or (language and current and language != current):
            parts.append([])
        parts[-1] += lines
        current = language or current
    return parts


def under_heading(sheet: Sheet, heading: int) -> list[int]:
    """The lines of an abstract that only its heading announces."""
    lines = [heading] if len(sheet.lines[heading].text) > 30 else []
    for index in range(heading + 1, min(len(sheet.lines), heading + _MAX_REST)):
        line = sheet.lines[index]
        if sheet.headings[index]:
            break
        if lines and sheet.near.first[index] == index:
            last = sheet.lines[lines[-1]]
            if not SENTENCE_END.search(last.text) and len(lines) < 3 and last.font != line.font and heading not in lines:
                lines.clear()  # a title in the abstract's language
            elif SENTENCE_END.search(last.text) or abs(last.size - line.size) > 0.5:
                break
        lines.append(index)
    return lines if sum(len(sheet.lines[index].text) for index in lines) > 120 and SENTENCE_END.search(sheet.lines[lines[-1]].text) or len(lines) > 3 and len(sheet.lines[lines[1]].text) > 50 else []


def ends_page(sheet: Sheet, abstract: list[int]) -> bool:
    """Whether no body text follows the abstract, so that the header may go on overleaf."""
    last = sheet.lines[abstract[-1]]
    after = range(abstract[-1] + 1, len(sheet.lines))
    if any(sheet.cues[index] == "introduction" for index in after):
        return False
    prose = [x for x in (sheet.lines[index] for index in after) if x.size > 0.87 * last.size and len(x.text) > 35]
    return len(prose) < 6


def rest_overleaf(abstract: list[Line], overleaf: Sheet) -> list[Line]:
    """The lines that carry on an abstract at the top of the next page, in the type that it had."""
    model = max(abstract[-3:], key=lambda line: len(line.text))
    is_cut = not SENTENCE_END.search(abstract[-1].text)
    rest: list[int] = []
    for index, (line, cue) in enumerate(zip(overleaf.lines, overleaf.cues, strict=True)):
        is_alike = abs(line.size - model.size) < 0.2 and any(word.font == model.font for word in line.words)
        is_running_head = overleaf.near.length[overleaf.near.paragraph[index]] == 1 and line.top < 0.09 * overleaf.layout.page.height
        if overleaf.headings[index] and not (cue == "abstract" and not rest):
            return [overleaf.lines[i] for i in rest]
        if is_alike and not (is_running_head and not line.text[0].islower()) or (cue == "part" and len(line.text) < 30):
            rest.append(index)
        elif rest and len(rest) > 1 or len(rest) > _MAX_REST:
            break
    # With no heading to end it, take only what finishes the sentence's paragraph and the labelled parts after it.
    kept: list[Line] = []
    for index in rest:
        if overleaf.near.first[index] == index and overleaf.cues[index] != "part" and not (is_cut and not kept):
            if not kept or SENTENCE_END.search(kept[-1].text):
                break
        kept.append(overleaf.lines[index])
    return kept if len(kept) < _MAX_REST else []
