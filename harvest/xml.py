"""XML as servers and exports really write it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from harvest.entry import HarvestError
from harvest.text_file import TextFile

Element = etree._Element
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
    try:
        return etree.fromstring(text.encode(), etree.XMLParser(**_OPTIONS))
    except etree.XMLSyntaxError:
        return etree.fromstring(_mended(text).encode(), etree.XMLParser(**_OPTIONS))


def stream_xml(file: TextFile, name: str = "") -> Iterator[Element]:
    """The elements of this name, or else the root's children. Each is gone once the next is asked for."""
    for element in all_elements(file, f"{{*}}{name}" if name else None):
        if name or ((parent := element.getparent()) is not None and parent.getparent() is None):
            yield element
            release(element)


def all_elements(file: TextFile, tag: str | None = None) -> Iterator[Element]:
    """Each element as it ends, to `release` when done with. A file is mended as by `parse_xml`, or gives none."""
    try:
        _check(file.chunks())
    except etree.XMLSyntaxError:
        return _ended(_slices(_mended(file.text())), tag)
    return _ended(file.chunks(), tag)


def release(element: Element) -> None:
    """Free an element and those before it."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]  # the parser may still be writing the tail
    if (parent := element.getparent()) is not None:
        while (previous := element.getprevious()) is not None and not len(previous) and previous.tag == element.tag:
            parent.remove(previous)


def place_of(element: Element) -> str:
    return f"line {element.sourceline}"


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()


def _ended(chunks: Iterable[str], tag: str | None) -> Iterator[Element]:
    parser: Any = etree.XMLPullParser(tag=tag, **_OPTIONS)
    for chunk in chunks:
        parser.feed(chunk.encode())
        yield from (element for _, element in parser.read_events())
    parser.close()
    yield from (element for _, element in parser.read_events())


def _check(chunks: Iterable[str]) -> None:
    for element in _ended(chunks, None):
        element.clear(keep_tail=True)  # type: ignore[call-arg]


def _slices(text: str) -> Iterator[str]:
    return (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))


def _mended(text: str) -> str:
    try:
        _check(_slices(text := _mend(text)))
    except etree.XMLSyntaxError as error:
        raise HarvestError(f"the XML is cut off or ill-formed: {error.msg}") from error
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
