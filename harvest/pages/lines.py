"""The text of HTML elements, in lines as a browser would show it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from harvest.xml import Element

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
BLOCKS = HEADINGS | frozenset(
    """address article aside blockquote body br caption center dd details div dl dt fieldset figure footer form header
    hr legend li main nav ol p pre section summary table tbody td th tr ul abstracttext""".split()  # noqa: SIM905
)
_UNSEEN = re.compile(
    r"sr-only|visually-?hidden|screen-reader-text|off-?screen|element-invisible|mathjax_preview|mjx_assistive|katex-html"
)


class Line(NamedTuple):
    text: str
    element: Element  # the one that holds its first word


def marks(element: Element) -> str:
    """What the page's author called an element."""
    return f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}".lower()


def is_unseen(element: Element) -> bool:
    return element.tag == "button" or _hides(element.get("class", ""))


@lru_cache(maxsize=4096)
def _hides(classes: str) -> bool:
    return bool(_UNSEEN.search(classes.lower()))


def block_of(element: Element) -> Element:
    return next((found for found in (element, *element.iterancestors()) if found.tag in BLOCKS), element)


def link_around(element: Element) -> Element | None:
    return element if element.tag == "a" else next(element.iterancestors("a"), None)


def text_nodes(element: Element, xpath: str, **variables: Any) -> list[Line]:
    """The pieces of text that an XPath finds, each with the element that it is in."""
    nodes: Any = element.xpath(xpath, **variables)
    return [Line(node, node.getparent().getparent() if node.is_tail else node.getparent()) for node in nodes]


def text_in(element: Element) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    return " ".join(line.text for line in lines_in(element))


def lines_in(element: Element) -> Iterator[Line]:
    return _lines(pieces_in(element))


def lines_after(element: Element, *, within: Element | None = None) -> Iterator[Line]:
    """What follows an element, to the end of one of its ancestors or of the page."""
    return _lines(pieces_after(element, within))


Piece = tuple[str | None, Element]  # None is the end of a line


def pieces_in(element: Element, skip: Callable[[Element], bool] = is_unseen) -> Iterator[Piece]:
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag in BLOCKS:
            yield None, node
        if event == "end":
            if node.tail and node is not element:
                yield node.tail, node.getparent()
            elif node.tag == "a" and (following := node.getnext()) is not None and following.tag == "a":
                yield " ", node  # links in a row are set apart by style
        elif skip(node):
            walk.skip_subtree()
        elif node.text:
            yield node.text, node


def pieces_after(element: Element, within: Element | None) -> Iterator[Piece]:
    while element is not within and (parent := element.getparent()) is not None:
        if element.tag in BLOCKS:
            yield None, element
        yield element.tail or "", parent
        for sibling in element.itersiblings():
            yield from pieces_in(sibling)
            yield sibling.tail or "", parent
        element = parent


def _lines(pieces: Iterable[Piece]) -> Iterator[Line]:
    line, first = "", None
    for text, element in pieces:
        if text is None:
            if first is not None:
                yield Line(" ".join(line.split()), first)
                line, first = "", None
        elif first is not None:
            line += text
        elif text.strip():
            line, first = text, element
    if first is not None:
        yield Line(" ".join(line.split()), first)
