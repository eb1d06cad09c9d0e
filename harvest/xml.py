"""XML as servers and exports really write it."""

import re

from lxml import etree

from harvest.entry import HarvestError

Element = etree._Element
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
        return _parse(text)
    except etree.XMLSyntaxError:
        try:
            return _parse(_mend(text))
        except etree.XMLSyntaxError as error:
            raise HarvestError(f"the XML is cut off or ill-formed: {error.msg}") from error


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()


def _parse(text: str) -> Element:
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)  # reads no external entity
    return etree.fromstring(text.encode(), parser)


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
