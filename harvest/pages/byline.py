"""Authors' names from the visible page."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from harvest.entry import Name
from harvest.lexicon import INSTITUTION, LOWER_CASE_NAME_WORDS, SUFFIXES
from harvest.pages.labels import Labels, split_label
from harvest.pages.lines import HEADINGS, Line, block_of, is_unseen, lines_after, marks, pieces_in
from harvest.pages.page import Page
from harvest.xml import Element

_AUTHORS = re.compile(r"author(?!i[tz])|auths|byline|contrib(?:-|utor)|creator")
_BESIDE_NAMES = re.compile(
    r"\baff|[-_]aff|affil|[-_ ]inst|tooltip|popup|popover|dropdown|bio\b|e-?mail|orcid|author-ref"
    r"|role|degree|notes?\b"
    r"|author[-_]?(?:info|meta)|keyword|corresp|avatar|icon|xref|dialog|modal"
)
_NAME = re.compile(r"surname|family-?name|last-?name|(?:author|person|contrib)\w*[-_]*name")
_NOT_NAME_WORDS = """abstract accepted access account affiliations all article articles author authors by citation
    citations cite contact copyright correspondence december details download email export february for from full
    google home in info information issue january less login more november october on open original pages paper pdf
    profile published pubmed received research review revised scholar search september share show sign text the this
    to view vol volume with"""
_NOT_NAME = frozenset(_NOT_NAME_WORDS.split())
_PLACE = re.compile(
    rf"\b(?:{INSTITUTION}|planetarium|journal|press\b|society|library|conference|proceedings|sciences?\b)",
    re.IGNORECASE,
)
# Surnames that are also words of a page or of an imprint, and what stands before them when they are.
_PLAIN_SURNAME = re.compile(
    r"((?:^|(?<=,))\s*([A-Z][^\W\dA-Z]+|[A-Z]\.)(?:[ -][A-Z]\.?|-\w+| [A-Z][a-z]{1,3}(?= To\b))*) "
    r"(?:To|In|On|More|Home|Share|Less|From|Press|School)(?=\s*(?:,|$))"
)
_NOT_GIVEN_WORDS = """add back go jump skip send save link how log read learn see load find appears featured included
    related posted updated available based site academic national pergamon humana guilford free associated polity
    technical science medical graduate business law summer high middle"""
_NOT_GIVEN = frozenset(_NOT_GIVEN_WORDS.split())
_PREFIXED = re.compile(r"[a-z]{1,2}['’-].+")  # d'Alembert, al-Farabi
_SEPARATOR = re.compile(r"[;|·•&]|\b(?:and|und|et)\b|、|，")
_LEADING_SEPARATOR = re.compile(r"[\s\d*†‡]*(?:[,;|·•&]|and\b)")
_MARKERS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\d*†‡§¶#✉]+|\bet al\b\.?|^\s*[Bb]y\b:?")


def shown_authors(page: Page, labels: Labels, title: Element | None) -> list[Name]:
    """A label is surest, though the markup may know where a list that starts alike really ends."""
    labelled, marked = labelled_authors(labels), _marked_authors(page, title)
    if labelled[:1] == marked[:1] and len(marked) > len(labelled):
        return marked
    return labelled or marked or ([] if title is None else authors_under(title))


def labelled_authors(labels: Labels) -> list[Name]:
    for lines in labels.values("authors"):
        if names := _names_in_lines(lines):
            return names
    creators = [line for line in labels.first("contributors") if re.search(r"\((?:creator|author)\)", line.text, re.I)]
    return _names(line.text for line in creators)


def _marked_authors(page: Page, title: Element | None) -> list[Name]:
    """The first list that the markup calls authors: the one after the title, if there is one."""
    for element in islice(page.marked(_AUTHORS, after=title), 12):
        if not page.is_elsewhere(element) and element.find(".//h1") is None and not _is_skipped(element):
            if len(names := names_in(element)) < 2:
                names = _names(chain(*map(_segments, _with_fellows(element))))
            if names:
                return names
    return []


def authors_under(title: Element, within: int = 3) -> list[Name]:
    """A line of names right after the title."""
    for index, line in enumerate(islice(lines_after(title), within)):
        block = block_of(line.element)
        names = _names(_segments_of(line), strict=True)
        if names and block.tag != "body":
            return _names(_segments(block))
        if names or split_label(line.text)[0] == "abstract" or (index and len(line.text) > 200):
            return names
    return []


def names_in(element: Element) -> list[Name]:
    return _names(_segments(element))


def is_byline(text: str) -> bool:
    return bool(_names([text], strict=True))


def _names_in_lines(lines: list[Line]) -> list[Name]:
    """A label's value ends at the first line that holds no name, unless that is an institution."""
    names: list[Name] = []
    for line in lines:
        found = _names(_segments_of(line))
        if not found and not (names and (_is_place(line.text) or len(line.text) < 4)):
            break
        names += [name for name in found if name not in names]
    return names


def _segments_of(line: Line) -> list[str]:
    """A line that is a whole block is read again from its markup, which tells names from markers."""
    block = block_of(line.element)
    is_whole = len(block) and sum(len(text.strip()) for text in block.itertext()) <= len(line.text)
    return list(_segments(block)) if is_whole else [line.text]


def _with_fellows(element: Element) -> list[Element]:
    """If each author has an element, all those of the same class under a near ancestor."""
    names = _kinds(element)
    for depth, ancestor in enumerate(islice(element.iterancestors(), 3)):
        alike = (found for found in ancestor.iterfind("*/" * depth + "*") if found.tag == element.tag)
        fellows = [found for found in alike if names & _kinds(found)]
        if len(fellows) > 1:
            return fellows
    return [element]


def _kinds(element: Element) -> set[str]:
    return {name.rstrip("0123456789") for name in marks(element).split() if _AUTHORS.search(name)}


def _is_beside_names(element: Element) -> bool:
    return element.tag in ("sup", "small") or bool(_BESIDE_NAMES.search(marks(element)))


def _text_before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    return (previous.tail if previous is not None else parent.text if parent is not None else "") or ""


def _is_skipped(element: Element) -> bool:
    if element.tag == "button" or element.tag in HEADINGS:
        return False
    if element.tag in ("em", "i") and _text_before(element).rstrip().endswith(","):
        return len(_text_before(element)) > 8  # "Name, <em>Institution</em>", not "<em>Name</em>, <em>Name</em>"
    if _is_beside_names(element):  # a name is sometimes inside the very thing that opens a pop-up
        opens_pop_up = element.tag == "a" and re.search(r"tooltip|pop|dropdown|name", marks(element))
        return not opens_pop_up and not any(_NAME.search(marks(inner)) for inner in element.iter())
    return is_unseen(element)


def _segments(element: Element) -> Iterator[str]:
    """The text, cut wherever a line, a link or a button ends. What follows a linked name unannounced describes it."""
    text, link, is_after_link = "", None, False
    pieces = pieces_in(element, lambda node: node is not element and _is_skipped(node))
    for piece, holder in chain(pieces, [(None, element)]):
        now = holder if holder.tag in ("a", "button") else next(holder.iterancestors("a", "button"), None)
        if piece is None or now is not link:
            if link is not None or not is_after_link or _LEADING_SEPARATOR.match(text):
                yield text
            is_same_row = piece is not None or holder.tag == "td"
            is_after_link = is_same_row and (is_after_link or (link is not None and " " in text.strip()))
            text, link = "", now
        if piece:
            text += " " + piece if piece[0].isupper() and not text.endswith(("-", "'", "’")) else piece


def _names(segments: Iterable[str], *, strict: bool = False) -> list[Name]:
    """With `strict`, nothing unless each segment starts with a name and holds only names and institutions."""
    found: list[str] = []
    for segment in segments:
        for part in _SEPARATOR.split(" ".join(_MARKERS.sub(" ", split_label(segment)[1]).split())):
            names, is_all_names = _names_at_start(part)
            if strict and not is_all_names:
                return []
            found += names
            if _is_place(part):
                break
    return [Name(text) for text in dict.fromkeys(found)]


def _names_at_start(text: str) -> tuple[list[str], bool]:
    """The names before the first thing that is none, and whether that is only an institution."""
    cells = [cell for part in text.split(",") if (cell := part.strip(" :")).strip(".") and not _is_marker(cell)]
    names: list[str] = []
    while cells:
        cell = cells.pop(0)
        if names and cell in SUFFIXES:
            names[-1] += f" {cell}"
        elif cells and _is_inverted(cell, cells[0], is_alone=not names and len(cells) == 1):
            names.append(f"{cell}, {cells.pop(0)}")
        elif _is_name(cell) and (" " in cell or re.fullmatch(r"[\u3040-\ud7ff]{2,4}", cell)):
            names.append(cell)
        else:
            return names, bool(names and _is_place(cell))
    return names, True


def _is_marker(cell: str) -> bool:
    return (len(cell) == 1 and cell.islower()) or bool(re.fullmatch(r"Ph\.?D\.?|M\.?D\.?|MSc|MPH|RN", cell))


def _is_inverted(family: str, given: str, *, is_alone: bool) -> bool:
    is_one_word = len([word for word in family.split() if not _may_be_lower_case(word)]) == 1
    is_given = " " not in given or given.endswith((".", " de", " da"))
    return _is_name(family) and _is_name(given) and (is_one_word or (is_given and (is_alone or "." in given[:2])))


def _may_be_lower_case(word: str) -> bool:
    return word in LOWER_CASE_NAME_WORDS or bool(_PREFIXED.fullmatch(word))


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        0 < len(words) <= 6
        and all(not word[0].islower() or _may_be_lower_case(word) for word in words)
        and not re.search(r"[^\w .'’‐\u0300-\u036f-]", text)
        and _NOT_NAME.isdisjoint(_without_plain_surnames(text).lower().split())
        and not _is_place(text)
    )


def _is_place(text: str) -> bool:
    return bool(_PLACE.search(text)) and bool(_PLACE.search(_without_plain_surnames(text)))


def _without_plain_surnames(text: str) -> str:
    return _PLAIN_SURNAME.sub(lambda match: match[0] if match[2].lower() in _NOT_GIVEN else match[1], text)
