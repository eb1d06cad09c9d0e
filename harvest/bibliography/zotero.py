"""Zotero RDF. Zotero always lays it out the same way, so it is read as XML, which keeps the items in order."""

from collections.abc import Iterator

from harvest.entry import Entry, Name, Term
from harvest.text import plain
from harvest.xml import Element, parse_xml, text_of

NAMESPACE = "http://www.zotero.org/namespaces/export#"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"


def read_zotero(text: str) -> Iterator[Entry]:
    root = parse_xml(text)
    nodes = {about: node for node in root.iter() if (about := node.get(f"{_RDF}about"))}
    for item in root:
        if _text(item, "itemType") not in ("", "attachment", "note", "annotation"):
            yield _entry(item, nodes)


def _text(node: Element, name: str) -> str:
    return plain(text_of(node.find(f"{{*}}{name}")))


def _linked(node: Element, name: str, nodes: dict[str, Element]) -> list[Element]:
    """The objects of a property, whether nested in it or named by it."""
    objects = (next(iter(link), nodes.get(link.get(f"{_RDF}resource", ""))) for link in node.iterfind(f"{{*}}{name}"))
    return [found for found in objects if found is not None]


def _entry(item: Element, nodes: dict[str, Element]) -> Entry:
    containers = [node for node in _linked(item, "isPartOf", nodes) if not node.tag.endswith("}Series")]
    both = [item, *containers]

    def anywhere(name: str) -> str:
        return next(filter(None, (_text(node, name) for node in both)), "")

    identifiers = [text_of(found) for node in both for found in node.iterfind("{*}identifier")]
    editors = [Term("contributor", f"{name.family}, {name.given}") for name in _names(item, "editors")]
    return Entry(
        identifier=_text(item, "citationKey"),
        kind=_text(item, "itemType"),
        title=_text(item, "title"),
        authors=_names(item, "authors") or _names(item, "presenters") or _names(item, "programmers"),
        abstract=_text(item, "abstract"),
        keywords=[plain(text_of(subject)) for subject in item.iterfind("{*}subject")],
        doi=next((text for text in [*identifiers, _text(item, "description")] if text.startswith("DOI")), ""),
        url=next((text for text in identifiers if text.startswith("http")), ""),
        date=_text(item, "date"),
        venue=_text(containers[0], "title") if containers else "",
        volume=anywhere("volume"),
        issue=anywhere("number"),
        pages=_text(item, "pages"),
        publisher=plain(text_of(item.find("{*}publisher//{*}name"))),
        language=_text(item, "language"),
        files=[path for attachment in _linked(item, "link", nodes) for path in _paths(attachment)],
        terms=editors + [Term("rights", text_of(rights)) for rights in item.iterfind("{*}rights")],
    )


def _names(item: Element, role: str) -> list[Name]:
    names = []
    for person in item.iterfind(f"{{*}}{role}//{{*}}Person"):
        given, family = _text(person, "givenName") or _text(person, "givenname"), _text(person, "surname")
        names.append(Name(given=given, family=family) if given else Name(family))
    return names


def _paths(attachment: Element) -> list[str]:
    links = attachment.iterchildren(f"{_RDF}resource", f"{{{NAMESPACE}}}path")
    return [link.get(f"{_RDF}resource", "") for link in links]
