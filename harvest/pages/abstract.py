"""The whole abstract. Tags often hold a teaser or another text, and the visible page has no fixed markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from harvest.pages.labels import Labels, is_part_of_abstract, split_label
from harvest.pages.lines import HEADINGS, Line, block_of, lines_after, lines_in, marks
from harvest.pages.page import Page, squeeze
from harvest.text import without_label
from harvest.xml import Element

_OTHER_SECTION = re.compile(
    r"(?:(?:research |article )?highlights|graphical abstract|visual abstract|video abstract|(?:author|lay|editor.?s?"
    r"|plain.language|simple|popular|non-technical)['’s]* (?:summary|abstract)|key (?:points|messages)|tl;?dr|in brief"
    r"|(?:\d\.? ?)?introduction|references|acknowledge?ments?|supplementary \w+|abbreviations|cite this.*|how to cite.*"
    r"|citation|downloads?|metrics|full text|(?:show|read|view) (?:more|less|full).{0,12}|similar .*|related .*)\W*",
    re.IGNORECASE,
)
_NOTICE = re.compile(r"©|\(c\) \d{4}|copyright\b|jel\b|this article is protected|published by|received:? \d", re.I)
_NO_ABSTRACT = re.compile(
    r"no abstract|abstract (?:is )?(?:not |un)available|does not (?:have|contain) an abstract|in lieu of an abstract"
    r"|\b(?:use|uses|using) cookies|(?:enable|requires?) javascript|your browser|preview of subscription content"
    r"|you (?:do not|don't) (?:currently )?have access",
    re.IGNORECASE,
)
_CUT_OFF = re.compile(r"(?:\.\.\.|…)\W{0,3}(?:(?:read |show |see )?more\W*)?$", re.IGNORECASE)
_NOT_THE_ABSTRACT = re.compile(r"graphical|highlight|teaser|precis|short|trunc|toc\b(?!-section)|summary|tldr|author-s")
_LONGEST = 12_000  # characters; more than that is the full text


def find_abstract(page: Page, labels: Labels, title: Element | None, stated: list[str], implied: list[str]) -> str:
    """`stated` are what tags call the abstract, `implied` what they call a description."""
    stated, implied = ([without_label(text) for text in texts if _is_prose(text)] for texts in (stated, implied))
    whole = [text for text in stated if not _CUT_OFF.search(text)]
    if shown := next(filter(None, _shown(page, labels)), ""):
        return _best_copy(shown, whole, implied)
    if whole:
        return whole[0]
    teasers = [*stated, *implied]
    if shown := next(filter(None, (_continuation(page, teaser) for teaser in dict.fromkeys(teasers))), ""):
        return _best_copy(shown, whole, implied)
    described = (_join(lines) for lines in labels.values("description"))
    long = [text for text in [*implied, *described] if len(text) > 320 and not _CUT_OFF.search(text)]
    return next(iter(long), "") or ("" if title is None else _lone_paragraph(page, title))


def _is_prose(text: str) -> bool:
    is_long = text.count(" ") >= 8 or (len(text) > 40 and text.count(" ") < len(text) / 30 and not text.isascii())
    return is_long and not (len(text) < 400 and _NO_ABSTRACT.search(text))


def _shown(page: Page, labels: Labels) -> Iterator[str]:
    """Candidates from the visible page, the surest first."""
    yield from map(_join, labels.values("abstract"))
    for element in islice(page.marked("abstr"), 40):
        if element.tag != "a" and not _NOT_THE_ABSTRACT.search(marks(element)) and not page.is_elsewhere(element):
            lines = list(islice(lines_in(element), 60))
            if element.find(".//h1") is None and not (lines and lines[0].text.lower() == "significance"):
                yield _join(lines)
    yield from map(_join, labels.values("summary"))


def _join(lines: Iterable[Line]) -> str:
    """The prose of a section with its subheadings, without the labels, buttons and notices around it."""
    kept: list[str] = []
    end = 0
    for line in lines:
        field, text = split_label(line.text)
        if _ends_abstract(line.text, field, is_started=end > 0):
            break
        if _is_prose(text) or (kept and is_part_of_abstract(kept[-1])) or (end and text.endswith(".")):
            if len(text) > 30 and text[:30] == "".join(kept)[:30]:  # the folded copy, and now the whole
                kept = []
            kept.append(line.text if end else without_label(text))
            end = len(kept)
        elif end or is_part_of_abstract(text) or text.lower().rstrip(":") == "introduction":
            kept.append(text)
    abstract = " ".join(kept[:end])
    return abstract if len(abstract) < _LONGEST else ""


def _ends_abstract(text: str, field: str, *, is_started: bool) -> bool:
    if is_started:
        return bool(field and field != "summary") or bool(_NOTICE.match(text) or _OTHER_SECTION.fullmatch(text))
    return field == "keywords" or (bool(_OTHER_SECTION.fullmatch(text)) and text.lower().rstrip(":") != "introduction")


def _best_copy(shown: str, stated: list[str], implied: list[str]) -> str:
    """A tag's copy of the shown abstract, where the page folds it or runs on into something else."""
    start = squeeze(shown[:120])[:50]
    copies = [text for text in [*stated, *implied] if squeeze(text[:150]).startswith(start)]
    if _CUT_OFF.search(shown):
        return max([shown, *copies], key=len) if copies else next(iter(stated), shown)
    if not copies and stated and len(shown) < 200:
        return stated[0]
    return shown


def _continuation(page: Page, teaser: str) -> str:
    """The paragraphs that begin as the teaser does."""
    words = teaser.split()[:4]
    start = squeeze(teaser[:100])[:50]
    for node in islice(page.root.xpath("body//text()[contains(., $words)]", words=" ".join(words)[:20]), 10):
        holder = node.getparent().getparent() if node.is_tail else node.getparent()
        block = block_of(holder)
        lines = list(islice(lines_in(block), 30))
        if block.tag not in HEADINGS and lines and squeeze(lines[0].text).startswith(start):
            following = _next_paragraphs(block)
            if not page.is_elsewhere(block) and len(following) < 6 and len(text := _join(lines + following)) > 200:
                return text
    return ""


def _next_paragraphs(block: Element) -> list[Line]:
    lines: list[Line] = []
    for sibling in block.itersiblings():
        if block.tag != "p" or sibling.tag != "p" or sibling.get("class") != block.get("class"):
            break
        lines += lines_in(sibling)
    return lines


def _lone_paragraph(page: Page, title: Element) -> str:
    """On a page without the full text, the only prose soon after the title."""
    lines = list(islice(lines_after(title), 150))
    prose = [index for index, line in enumerate(lines) if len(line.text) > 300 and _is_running_text(line.text)]
    if not prose or prose[0] > 30 or len(prose) > 5 or page.is_elsewhere(lines[prose[0]].element):
        return ""
    block = block_of(lines[prose[0]].element)
    return _join([lines[prose[0]], *_next_paragraphs(block)])


def _is_running_text(text: str) -> bool:
    """Lists of authors and of institutions are long too, but their words are capitalized."""
    words = text.split()
    return sum(word[0].isupper() for word in words) < len(words) / 3 and not _NO_ABSTRACT.search(text)
