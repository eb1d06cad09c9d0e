"""XML as servers and exports really write it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from lxml import etree

from harvest.entry import HarvestError

Element = etree._Element
_Parsed = TypeVar("_Parsed")
_OPTIONS: dict[str, Any] = {"encoding": "utf-8", "remove_comments": True, "remove_pis": True}  # no external entity
_SLICE = 1 << 16
ROOT = re.compile(r"<(?:([\w.-]+):)?([\w.-]+)[\s>/]")
_ILLEGAL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*(?:1?[0-8bcef]|1[9ad]|fff[ef])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)
_STRAY_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|(&)(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_WANTED_ROOT = re.compile(r"<\?xml[^>]*\?>|(?=<(?:\w+:)?(?:OAI-PMH|RDF)[\s>])")


def parse_xml(text: str) -> Element:
    """The root element. Noise around it, control characters and bare ampersands are mended; nothing else is."""
    return _mending(lambda text: etree.fromstring(text.encode(), etree.XMLParser(**_OPTIONS)), text)


def stream_xml(text: str) -> Iterator[Element]:
    """Like `parse_xml`, but each element as it ends. A tree is four times its text, so `release` the used ones."""
    return _ended(_mending(_checked, text))


def _mending(parse: Callable[[str], _Parsed], text: str) -> _Parsed:
    try:
        return parse(text)
    except etree.XMLSyntaxError:
        try:
            return parse(_mend(text))
        except etree.XMLSyntaxError as error:
            raise HarvestError(f"the XML is cut off or ill-formed: {error.msg}") from error


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()


def _ended(text: str) -> Iterator[Element]:
    parser: Any = etree.XMLPullParser(**_OPTIONS)
    for start in range(0, len(text), _SLICE):
        parser.feed(text[start : start + _SLICE].encode())
        yield from (element for _, element in parser.read_events())
    parser.close()
    yield from (element for _, element in parser.read_events())


def release(element: Element) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]  # the parser may still be writing the tail


def _checked(text: str) -> str:
    for element in _ended(text):
        release(element)
    return text


def _mend(text: str) -> str:
    if start := _WANTED_ROOT.search(text):
        text = text[start.end() :]
    if root := ROOT.search(
        re.sub(r"<!--.*?(?:-->|\Z)", lambda comment: " " * len(comment[0]), text[:10_000], flags=re.S)
    ):
        if "<!ENTITY" in text[: root.start()]:
            return text  # without its declaration, an entity's name would pass for text
        end_tag = f"</{root[0][1:-1]}>"
        text = text[root.start() : text.rfind(end_tag) + len(end_tag) if end_tag in text else None]
    return _STRAY_AMPERSAND.sub(lambda match: "&amp;" if match[1] else match[0], _ILLEGAL.sub(" ", text))
