"""The whole abstract. Tags often hold a teaser or another text, and the visible page has no fixed markup."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from harvest.pages.labels import Labels, is_part_of_abstract, split_label
from harvest.pages.lines import HEADINGS, Line, block_of, lines_after, lines_in, marks, text_in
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
_NOTICE = re.compile(
    r"©|\(c\) \d{4}|copyright\b|jel\b|this article is protected|published by|received:? \d|citation:|how to cite", re.I
)
_NO_ABSTRACT = re.compile(
    r"no abstract|abstract (?:is )?(?:not |un)available|does not (?:have|contain) an abstract|in lieu of an abstract"
    r"|\b(?:use|uses|using) cookies|(?:enable|requires?) javascript|your browser|preview of subscription content"
    r"|you (?:do not|don't) (?:currently )?have access",
    re.IGNORECASE,
)
_CUT_OFF = re.compile(r"(?:\.\.\.|…)\W{0,3}(?:(?:read |show |see )?more\W*)?$", re.IGNORECASE)
_ABSTRACT = re.compile("abstr")
_BUTTON = re.compile(r"(?<=[^.][.?!]) ?\W?(?:(?:View|Read|Show) )?(?:[Ff]ull.(?:[Tt]ext|article)|[Ll]ess|Collapse)\W?$")
_NOT_THE_ABSTRACT = re.compile(r"graphical|highlight|teaser|precis|toc\b(?!-section)|summary|tldr|author-s")
_ENGLISH = frozenset(("the", "of", "and", "to", "is", "we", "that", "for", "with", "this", "are", "was", "were", "by"))
_BLURB = 320  # characters; search engines show no more, so a longer description was not written for them
_LONGEST = 12_000  # characters; more than that is the full text


class Tagged(NamedTuple):
    """What a page's tags and scripts hold, from the most to the least trusted."""

    title: str
    abstracts: list[str]
    descriptions: list[str]  # of the paper, though perhaps by an editor
    blurbs: list[str]  # for search engines, and often about the site


def find_abstract(page: Page, labels: Labels, heading: Element | None, tagged: Tagged) -> str:
    abstracts, descriptions, blurbs = (
        [without_label(text) for text in texts if _is_prose(text)] for texts in tagged[1:]
    )
    copies = list(dict.fromkeys([*abstracts, *descriptions, *blurbs]))
    folded = ""
    for shown in filter(None, _shown(page, labels)):
        if not _CUT_OFF.search(shown) and (not folded or _starts_alike(shown, folded)):
            is_other_text = abstracts and len(shown) < 200 and not any(_starts_alike(c, shown) for c in copies)
            return abstracts[0] if is_other_text else shown
        folded = folded or shown
    on_topic = partial(_shares_a_word, tagged.title)
    blurbs = list(filter(on_topic, blurbs))
    return next(
        chain(
            _whole(copy for copy in copies if folded and _starts_alike(copy, folded)),
            _whole(abstracts),
            _whole(_continuation(page, copy) for copy in dict.fromkeys([*abstracts, *descriptions, *blurbs])),
            _whole(descriptions),
            _whole(text for text in [*blurbs, *map(prose_of, labels.values("description"))] if len(text) > _BLURB),
            _whole(filter(on_topic, _lone_paragraph(page, heading))),
        ),
        "",
    )


def _shares_a_word(title: str, text: str) -> bool:
    """What a site says about itself has nothing in common with the paper's title."""
    text = text.lower()
    stems = [word[:5] for word in re.findall(r"\w{4,}", title.lower()) if word not in _ENGLISH]
    return not stems or any(stem in text for stem in stems)


def _whole(texts: Iterable[str]) -> Iterator[str]:
    return (text for text in texts if text and not _CUT_OFF.search(text))


def _starts_alike(text: str, other: str) -> bool:
    return squeeze(text[:150]).startswith(squeeze(other[:120])[:50])


def _is_prose(text: str) -> bool:
    spaces = text.count(" ")
    is_unspaced = len(text) > 40 and spaces < len(text) / 30 and not text.isascii()  # Chinese, Japanese, Thai
    is_long = spaces >= 8 or (spaces >= 3 and text.endswith(".")) or is_unspaced
    return is_long and not (len(text) < 400 and _NO_ABSTRACT.search(text))


def _is_english(text: str) -> bool:
    words = text.lower().split()
    return sum(word in _ENGLISH for word in words) > len(words) / 16


def _shown(page: Page, labels: Labels) -> Iterator[str]:
    """Candidates from the visible page, the surest first. Beside an "Abstract", a "Summary" is for lay readers."""
    for lines in labels.values(*["abstract"] if labels.has("abstract") else ["abstract", "summary"]):
        block = block_of(lines[-1].element)
        is_run_in = len(lines) == 1 and split_label(text_in(block))[0]  # the label starts the first paragraph
        yield prose_of(lines + _next_paragraphs(block)[:5] if is_run_in else lines)
    for element in islice(page.marked(_ABSTRACT), 40) if "bstr" in page.html else ():
        if not _NOT_THE_ABSTRACT.search(marks(element)) and not page.is_elsewhere(element):
            lines = list(islice(lines_in(element), 60))
            if element.find(".//h1") is not None:  # it holds all the front matter, if not the whole page
                lines = [line for line in lines if _is_running_text(line.text)] if len(lines) < 60 else []
                lines = lines if len(lines) == 1 else []
            if lines and lines[0].text.lower() != "significance":
                yield prose_of(lines)
    yield from map(prose_of, labels.values("summary"))


def prose_of(lines: Iterable[Line]) -> str:
    """The prose of a section with its subheadings, without the labels, buttons and notices around it."""
    kept: list[str] = []
    end = 0
    for line in lines:
        field, text = split_label(line.text)
        if _ends_abstract(line.text, field, is_started=end > 0):
            break
        if end and len(text) > 300 and len(kept[end - 1]) > 100 and _is_english(text) != _is_english(" ".join(kept)):
            break
        if _is_prose(text) or (kept and is_part_of_abstract(kept[-1])) or (end and text.endswith(".")):
            kept.append(line.text if end else without_label(text))
            end = len(kept)
        elif end or is_part_of_abstract(text) or text.lower().rstrip(":") == "introduction":
            kept.append(text)
    abstract = _BUTTON.sub("", " ".join(kept[:end]))
    if (again := abstract.find(abstract[:60], 60)) > 0:  # a folded copy beside the whole
        abstract = max(abstract[:again].strip(), abstract[again:], key=len)
    return abstract if len(abstract) < _LONGEST else ""


def _ends_abstract(text: str, field: str, *, is_started: bool) -> bool:
    if is_started:
        return bool(field and field != "summary") or bool(_NOTICE.match(text) or _OTHER_SECTION.fullmatch(text))
    return field == "keywords" or (bool(_OTHER_SECTION.fullmatch(text)) and text.lower().rstrip(":") != "introduction")


def _continuation(page: Page, teaser: str) -> str:
    """The paragraphs that begin as the teaser does."""
    for block in map(block_of, page.showing(teaser)):
        lines = list(islice(lines_in(block), 30))
        if block.tag not in HEADINGS and lines and _starts_alike(lines[0].text, teaser):
            following = _next_paragraphs(block)
            if not page.is_elsewhere(block) and len(following) < 6 and len(text := prose_of(lines + following)) > 200:
                return text
    return ""


def _next_paragraphs(block: Element) -> list[Line]:
    lines: list[Line] = []
    for sibling in block.itersiblings():
        if block.tag != "p" or sibling.tag != "p" or sibling.get("class") != block.get("class"):
            break
        lines += lines_in(sibling)
    return lines


def _lone_paragraph(page: Page, heading: Element | None) -> Iterator[str]:
    """On a page without the full text, the only prose soon after the title."""
    lines = iter(()) if heading is None else lines_after(heading)
    first = next((line for line in islice(lines, 30) if _is_running_text(line.text)), None)
    if first is None or page.is_elsewhere(first.element):
        return
    if len(list(islice((line for line in islice(lines, 40) if _is_running_text(line.text)), 5))) < 5:
        yield prose_of([first, *_next_paragraphs(block_of(first.element))])


def _is_running_text(text: str) -> bool:
    """Lists of authors and of institutions are long too, but their words are capitalized."""
    words = text.split() if len(text) > 300 else []
    return sum(word[0].isupper() for word in words) < len(words) / 3 and not _NO_ABSTRACT.search(text)
