"""The runs of lines that may be a document's title."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache, partial
from itertools import pairwise

from ontodoc.extraction.front.pages import FrontPage, name_likeness, name_pattern, on_one_row
from ontodoc.extraction.header.titles import title_text
from ontodoc.extraction.lexicon import WORD, cue_of, words_in
from ontodoc.extraction.network import Option, steps
from ontodoc.extraction.page_features import CREATOR, TITLE
from ontodoc.normalize.detect import detect_language
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Record

_Run = tuple[int, ...]
_MAX_LINES = 9
_MARGINS = (-1.2, -0.6, 0, 0.6)
_NO_TITLE = {
    "by",
    "author",
    "thesis",
    "degree",
    "submitted",
    "university",
    "unit",
    "month",
    "chapter",
    "report",
    "title",
}
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_language = lru_cache(maxsize=200)(detect_language)
_LETTERS = re.compile(r"[^\W\d_]")


def title_options(pages: list[FrontPage], article: Record, embedded: str, words: Container[str]) -> list[Option]:
    """`article` is what the SVMs read, taking the document for an article."""
    options, largest = [], max(page.largest_size for page in pages)
    known = {"embedded": squeeze(embedded), "article": squeeze(article.title or "")}
    trust = steps("trust", article.evidence["title"].confidence, (0.3, 0.6, 0.85, 0.95)) if article.title else []
    for page in pages:
        others = [other.squeezed for other in pages if other is not page]
        for parts in _candidates(page):
            run = [index for part in parts for index in part]
            text = _text(page, parts, words)
            if len(key := squeeze(text)) < 2 or not _LETTERS.search(key):
                continue
            features = [
                *page.features,
                *_look(page, run, largest),
                *_wording(text),
                *_neighbour(page, "above", run[0], page.layout.above[run[0]]),
                *_neighbour(page, "below", run[-1], page.layout.below[run[-1]]),
                *_subtitle(page, parts),
                *_echoes(page, run, key, others),
                *(f"{name} {_relation(key, other)}" for name, other in known.items() if other),
                *(trust if key == known["article"] else []),
            ]
            options.append(Option(text, key, features, partial(page.boxes, run)))
    return options


def _text(page: FrontPage, parts: tuple[_Run, ...], words: Container[str]) -> str:
    """Parts that stand apart are a title and its subtitle, unless a phrase runs on."""
    text = ""
    for part in parts:
        more = title_text([page.lines[index] for index in part], words)
        ending = fold(text).rpartition(" ")[2]
        runs_on = not (text[-1:].isalnum() and more[:1].isupper()) or cue_of(ending) == "function"
        text = f"{text}{' ' if runs_on else ': '}{more}".strip()
    return text[1:-1] if text[:1] + text[-1:] in ("«»", "“”") else text


def _candidates(page: FrontPage) -> list[tuple[_Run, ...]]:
    """Each is a part of a block, perhaps with the blocks below it. What the SVMs chose is always one."""
    blocks = _blocks(page)
    starts = {block[0]: block for block in blocks}
    by_size = sorted(blocks, key=lambda block: -page.lines[block[0]].size)
    largest, first = (6, 5) if page.is_sparse else (4, 3) if page.rank < 2 else (2, 1)
    chosen = dict.fromkeys(by_size[:largest] + blocks[:first])
    found: dict[_Run, tuple[_Run, ...]] = {}

    def extend(parts: tuple[_Run, ...]) -> None:
        found.setdefault(sum(parts, ()), parts)
        below = starts.get(page.layout.below[parts[-1][-1]])
        last = page.lines[parts[-1][-1]]
        if below and len(parts) < 3 and page.lines[below[0]].baseline - last.baseline < 5 * last.size:
            for part in _parts(page, below):
                if part[0] == below[0] and sum(map(len, (*parts, part))) <= _MAX_LINES:
                    extend((*parts, part))

    for block in chosen:
        for part in _parts(page, block):
            extend((part,))
    if own := tuple(page.header.title.lines):
        found[own] = (own,)
    return list(found.values())


def _blocks(page: FrontPage) -> list[_Run]:
    """Lines of one size that follow one another closely, down the page."""
    lines, layout = page.lines, page.layout
    large = [index for index, line in enumerate(lines) if line.size > 1.15 * page.body_size][:40]
    blocks: list[list[int]] = []
    for index in sorted(
        {*page.display, *large, *range(min(5, len(lines)))}, key=lambda i: (lines[i].baseline // 4, lines[i].left)
    ):
        line = lines[index]
        for block in blocks[-4:]:
            last = lines[block[-1]]
            is_beside = on_one_row(last, line) and -line.size < line.left - last.right < 3 * line.size
            is_below = layout.above[index] in block[-3:] and line.baseline - last.baseline < 2.7 * line.size
            if abs(last.size - line.size) < (0.15 if is_beside else 0.09) * line.size and (is_beside or is_below):
                block.append(index)
                break
        else:
            if _LETTERS.search(line.text):
                blocks.append([index])
    return [tuple(block[: _MAX_LINES + 2]) for block in blocks]


def _parts(page: FrontPage, block: _Run) -> Iterator[_Run]:
    """The block, cut wherever its lines change in style or in what they say."""

    def manner(index: int) -> tuple[bool, ...]:
        line = page.lines[index]
        return line.font.bold, line.font.italic, line.text.isupper(), name_likeness(line.text) > 0

    cuts = [
        place
        for place, (a, b) in enumerate(pairwise(block), 1)
        if page.layout.paragraph[a] != page.layout.paragraph[b]
        or manner(a) != manner(b)
        or (page.cues(a) | page.cues(b)) & _NO_TITLE
    ][:5]
    return (
        block[start:end] for start in [0, *cuts[:2]] for end in [*cuts, len(block)] if 0 < end - start <= _MAX_LINES
    )


def _look(page: FrontPage, run: list[int], largest: float) -> list[str]:
    lines = [page.lines[index] for index in run]
    first, size = lines[0], max(line.size for line in lines)
    margins = [page.header.margins.item(index, TITLE) for index in run]
    return [
        *steps("size on page", size / page.largest_size, (0.5, 0.7, 0.85, 0.98)),
        *steps("size in document", size / largest, (0.5, 0.75, 0.98)),
        *steps("size to body", size / page.body_size, (0.95, 1.1, 1.3, 1.7)),
        *steps("top", first.baseline / page.height, (0.08, 0.15, 0.3, 0.5, 0.7)),
        *steps("lines", len(run), (2, 3, 4, 6)),
        *steps("lines before", run[0], (1, 3, 8, 20)),
        *steps("margin", sum(margins) / len(run), _MARGINS),
        *steps("least margin", min(margins), _MARGINS),
        *steps("byline margin", max(page.header.margins.item(index, CREATOR) for index in run), _MARGINS),
        f"svm {run == page.header.title.lines} {page.is_sparse}",
        f"centred {abs(first.left + first.right - page.width) < 0.08 * page.width}",
        f"bold {first.font.bold}",
        f"first is name {name_likeness(first.text)} {len(run) > 1}",
        f"last is name {name_likeness(lines[-1].text)} {len(run) > 1}",
        f"any name {max(name_likeness(line.text) for line in lines)}",
        f"cue {page.header.page.cues[run[0]]}",
        f"names a body {bool(page.cues(run[0]) & {'university', 'unit'})} {bool(page.cues(run[-1]) & _NO_TITLE)}",
        *(f"first has {cue}" for cue in page.cues(run[0])),
        *(f"last has {cue}" for cue in page.cues(run[-1])),
    ]


def _wording(text: str) -> list[str]:
    words, pattern = fold(text).split(), name_pattern(text)
    return [
        *steps("words", len(words), (2, 3, 4, 6, 10, 18, 28)),
        *steps("plain words", pattern.count(WORD), (1, 2, 4)),
        *steps("known words", 1 - pattern.count("?") / len(words), (0.3, 0.7)),
        *steps("numbers", pattern.count("0"), (1, 2)),
        f"opens {cue_of(words[0])} {text[0].islower()}",
        f"closes {cue_of(words[-1])}",
        f"ends {'a' if text[-1].isalpha() else '0' if text[-1].isdigit() else text[-1]}",
        f"address {'@' in text or 'http' in text or 'www.' in text}",
        *{f"has {cue}" for word in words if (cue := cue_of(word))},
    ]


def _neighbour(page: FrontPage, side: str, own: int, index: int) -> list[str]:
    """What the run leaves out, which may be the rest of the title."""
    if index < 0:
        return [f"{side} nothing"]
    line, other = page.lines[own], page.lines[index]
    gap, cues, name = abs(other.baseline - line.baseline) / line.size, page.cues(index), name_likeness(other.text)
    is_alike = abs(other.size - line.size) < 0.08 * line.size and other.font.bold == line.font.bold
    is_plain = not (cues or name) and len(other.text) > 5 and page.paragraph_lengths[index] < 4
    return [
        *steps(f"{side} gap", gap, (1.5, 2.2, 3.5, 6)),
        *steps(f"{side} size", other.size / line.size, (0.6, 0.8, 0.95, 1.05)),
        *steps(f"{side} margin", page.header.margins.item(index, TITLE), _MARGINS),
        f"{side} name {name}",
        f"{side} alike {is_alike} {gap < 2.2} {is_plain}",
        f"{side} plain {is_plain} {gap < 3.5} {other.size > 1.05 * page.body_size}",
        f"{side} paragraph {page.layout.paragraph[index] == page.layout.paragraph[own]} {other.text[0].islower()}",
        f"{side} cue {page.header.page.cues[index]}",
        *(f"{side} has {cue}" for cue in cues),
        *(_phrasing("below", page, index, other.text) if side == "below" and gap < 6 else []),
    ]


def _subtitle(page: FrontPage, parts: tuple[_Run, ...]) -> list[str]:
    features = [f"parts {len(parts)}"]
    for upper, lower in pairwise(parts):
        last, first = page.lines[upper[-1]], page.lines[lower[0]]
        texts = [" ".join(page.lines[index].text for index in part) for part in (upper, lower)]
        languages = {_language(text) if text.count(" ") > 2 else None for text in texts}
        features += [
            *steps("subtitle gap", (first.baseline - last.baseline) / last.size, (1.4, 2, 3)),
            *steps("subtitle size", first.size / last.size, (0.55, 0.7, 0.85, 1.05)),
            *steps("subtitle words", texts[1].count(" "), (1, 2, 4, 14)),
            *steps("subtitle lines", len(lower), (2, 3)),
            *_phrasing("subtitle", page, lower[-1], texts[1]),
            f"subtitle name {name_likeness(texts[1])}",
            f"subtitle names {max(name_likeness(page.lines[index].text) for index in lower)}",
            f"subtitle byline {page.header.margins[lower, CREATOR].max() > -0.3}",
            f"subtitle numbers {bool(_YEAR.search(texts[1]))} {texts[0].lower() == texts[1].lower()}",
            f"subtitle language {len(languages - {None})}",
            f"subtitle after {last.text[-1] in ':–—-?'} {first.font.bold == last.font.bold}",
            f"subtitle plain {not any(map(page.cues, lower))} {first.size > 1.05 * page.body_size}",
            *(f"subtitle has {cue}" for index in lower for cue in page.cues(index)),
        ]
    return list(dict.fromkeys(features))


def _phrasing(name: str, page: FrontPage, last: int, text: str) -> list[str]:
    """A subtitle is a phrase of plain words, and the byline follows it."""
    pattern, below = name_pattern(text), page.layout.below[last]
    is_stating = bool(page.cues(last) & _NO_TITLE) or "0" in pattern
    is_phrase = pattern.count(WORD) > 0 and len(pattern) > 1 and not name_likeness(text) and not is_stating
    is_over_byline = below >= 0 and (name_likeness(page.lines[below].text) > 1 or "by" in page.cues(below))
    return [
        f"{name} phrase {is_phrase} {page.is_sparse}",
        f"{name} phrase {is_phrase} over byline {is_over_byline}",
        f"{name} opens {cue_of(words[0]) if (words := words_in(text)) else None} {is_stating}",
        *steps(f"{name} plain words", pattern.count(WORD) * (not is_stating), (1, 2, 4)),
    ]


def _echoes(page: FrontPage, run: list[int], key: str, others: list[str]) -> list[str]:
    """A title is printed again on other pages, and the rest of it with it."""
    below = page.layout.below[run[-1]]
    longer = key + squeeze(page.lines[below].text) if below >= 0 else "\n"
    return [
        *steps("repeated", sum(key in other for other in others), (1, 2)),
        f"repeated longer {any(longer in other for other in others)}",
        f"start repeated {len(key) > 20 and any(key[:20] in other and key not in other for other in others)}",
    ]


def _relation(key: str, other: str) -> str:
    return "same" if key == other else "part" if key in other else "more" if other in key else "other"
