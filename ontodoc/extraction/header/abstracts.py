"""An abstract's text, its translations, and its rest on the next page."""

import re
from collections.abc import Container
from itertools import groupby, takewhile

from ontodoc.extraction.cues import INLINE_KEYWORDS, OPENING, ends_sentence
from ontodoc.extraction.page_features import PageFeatures
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines

_COPYRIGHT = re.compile(
    r" (?<=[.)] )(?:Crown )?(?:Copyright ?)?(?:©|Ó|\(c\)|c?○c?|c?⃝c?|Copyright|[qr#] ) ?(?:(?:19|20)\d\d|The Author)"
)
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")  # says as much as three letters
_MAX_REST = 40  # lines


def abstract_text(lines: list[Line], words: Container[str]) -> str:
    """Without the heading before it, or the keywords and copyright after it."""
    texts = [line.text for line in lines if not line.text.startswith(("(Continued ", "Continued on"))]
    if texts and (cue := OPENING.match(texts[0])) and cue.lastgroup == "abstract":
        rest = texts[0][cue.end() :]
        if not rest.lstrip()[:1].islower():  # "Abstract interpretation is ..." has no heading
            texts[0] = rest.lstrip(" :：.—–-‐|•]")
    text = join_lines(filter(None, texts), words)
    if keywords := INLINE_KEYWORDS.search(text, max(0, len(text) - 400)):
        text = text[: keywords.start()]
    if notice := _COPYRIGHT.search(text, max(0, len(text) - 350)):
        text = text[: notice.start()]
    return text.strip()


def completed(page: PageFeatures, abstract: list[int]) -> list[int]:
    """With the rest of a sentence that stops short, from the same paragraph or the top of the next column."""
    lines = list(abstract)
    while (index := _continuation(page, lines)) is not None:
        lines += takewhile(lambda i: not page.headings[i], range(index, page.near.last[index] + 1))
    return lines


def _continuation(page: PageFeatures, abstract: list[int]) -> int | None:
    *_, last = ending = [page.lines[index] for index in abstract[-3:]]
    if ends_sentence(last.text) or any("©" in line.text for line in ending):
        return None
    is_full = last.right > max(line.right for line in ending) - 8 * last.size
    for index in range(abstract[-1] + 1, len(page.lines)):
        line = page.lines[index]
        runs_on = line.text[0].islower()
        is_next = index == abstract[-1] + 1 and (runs_on or page.near.first[index] != index)
        opens_column = line.left > last.right - line.size and line.baseline < last.baseline and len(line.text) > 20
        is_alike = abs(line.size - last.size) < 0.2 or (is_next and runs_on and "©" in line.text)
        if (is_next or opens_column) and (is_full or runs_on) and is_alike:
            return None if page.headings[index] else index
    return None


def by_language(page: PageFeatures, abstract: list[int]) -> list[list[int]]:
    """The passage, cut where a paragraph in another language starts."""
    paragraphs = [list(lines) for _, lines in groupby(abstract, page.layout.paragraph.__getitem__)]
    if len(paragraphs) < 2:
        return paragraphs
    parts: list[list[int]] = []
    current = None
    for lines in paragraphs:
        language = detect_language(" ".join(page.lines[index].text for index in lines[:4])) if len(lines) > 2 else None
        if not parts or (language and current and language != current):
            parts.append([])
        parts[-1] += lines
        current = language or current
    return parts


def under_heading(page: PageFeatures, heading: int) -> list[int]:
    """The lines of an abstract that only its heading announces."""
    lines = [heading] if len(page.lines[heading].text) > 30 else []
    for index in takewhile(
        lambda i: not page.headings[i], range(heading + 1, min(len(page.lines), heading + _MAX_REST))
    ):
        if lines and page.near.first[index] == index:
            last, line = page.lines[lines[-1]], page.lines[index]
            if ends_sentence(last.text):
                break
            if len(lines) < 3 and last.font != line.font and heading not in lines:
                lines.clear()  # a title in the abstract's language
            elif abs(last.size - line.size) > 0.5:
                break
        lines.append(index)
    texts = [page.lines[index].text for index in lines]
    length = sum(len(text) + 2 * len(_IDEOGRAPH.findall(text)) for text in texts)
    return lines if length > 120 and (ends_sentence(texts[-1]) or length > max(200, 45 * len(texts))) else []


def ends_page(page: PageFeatures, abstract: list[int]) -> bool:
    """Whether the header may go on overleaf: it lacks something, and no body text follows the abstract."""
    last = page.lines[abstract[-1]]
    if "keywords" in page.headings and ends_sentence(last.text) and "part" not in page.cues:
        return False
    after = range(abstract[-1] + 1, len(page.lines))
    if any(page.cues[index] == "introduction" for index in after):
        return False
    prose = [x for x in (page.lines[index] for index in after) if x.size > 0.87 * last.size and len(x.text) > 35]
    return len(prose) < 6


def rest_overleaf(abstract: list[Line], overleaf: PageFeatures) -> list[Line]:
    """The lines that carry on an abstract at the top of the next page, in the type that it had."""
    rest, is_closed = _set_alike(max(abstract[-3:], key=lambda line: len(line.text)), overleaf)
    if is_closed:
        return [overleaf.lines[index] for index in rest]
    # With no heading to end it, take only the rest of its paragraph and the labelled parts after that.
    kept = [abstract[-1]]
    for index in rest:
        if overleaf.near.first[index] == index and overleaf.cues[index] != "part" and ends_sentence(kept[-1].text):
            break
        kept.append(overleaf.lines[index])
    return kept[1:] if len(kept) <= _MAX_REST else []


def _set_alike(model: Line, page: PageFeatures) -> tuple[list[int], bool]:
    """The page's first lines in the model's type, less the running head, and whether a heading ends them."""
    lines: list[int] = []
    for index, line in enumerate(page.lines):
        if page.headings[index] and (lines or page.headings[index] != "abstract"):
            return lines, True
        is_alone = page.near.first[index] == page.near.last[index] and not line.text[0].islower()
        if is_alone and line.top < 0.09 * page.layout.page.height:
            continue
        is_label = page.cues[index] == "part" and len(line.text) < 30
        if (
            not (lines or is_label or line.text[0].islower())
            and len(line.text) < 0.4 * len(model.text)
            and not ends_sentence(line.text)
        ):
            continue  # a sidebar
        if is_label or (abs(line.size - model.size) < 0.2 and any(word.font == model.font for word in line.words)):
            lines.append(index)
        elif len(lines) > 1:
            break
        if len(lines) > _MAX_REST:
            break
    return lines, False
