"""Zotero RDF. Zotero always lays it out the same way, so it is read as XML, which keeps the items in order."""

from collections.abc import Iterator

from harvest.entry import Entry, Name
from harvest.fields import Synonyms
from harvest.text import plain
from harvest.text_file import TextFile
from harvest.xml import Element, local_name, place_of, stream_xml, text_of

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_PROPERTIES = Synonyms(
    identifier="citationKey", kind="itemType", title="title", abstract="abstract", date="date", pages="pages",
    venue="container.title", volume="volume container.volume", issue="number container.number", language="language",
    publisher="publisher", rights="rights",
)  # fmt: skip
_ROLES = ("authors", "presenters", "programmers", "editors", "contributors")
Properties = dict[str, list[str]]


def read_zotero(file: TextFile) -> Iterator[Entry]:
    """An item may name a journal or an attachment that stands anywhere in the file, so those are read first."""
    linked = {
        about: _properties(node, ("title", "volume", "number", "identifier", "resource", "path"))
        for top in stream_xml(file)
        for node in (top, *top.iterfind("{*}isPartOf/*"))
        if (about := node.get(f"{_RDF}about")) and (node is not top or not _is_item(top)) and not _is_series(node)
    }
    return (_entry(item, linked) for item in stream_xml(file) if _is_item(item))


def _is_item(node: Element) -> bool:
    return text_of(node.find("{*}itemType")) not in ("", "attachment", "note", "annotation")


def _is_series(node: Element) -> bool:
    return node.tag.endswith("}Series")


def _properties(node: Element, names: tuple[str, ...] = ()) -> Properties:
    found: Properties = {}
    for child in node.iterchildren("{*}*"):
        if (name := local_name(child)) in names or not names:
            found.setdefault(name, []).append(child.get(f"{_RDF}resource") or " ".join(text_of(child).split()))
    return found


def _objects(item: Element, name: str, linked: dict[str, Properties]) -> Iterator[Properties]:
    """Whether nested in the property or named by it."""
    for link in item.iterfind(f"{{*}}{name}"):
        if len(link) and not _is_series(link[0]):
            yield _properties(link[0])
        elif found := linked.get(link.get(f"{_RDF}resource", "")):
            yield found


def _entry(item: Element, linked: dict[str, Properties]) -> Entry:
    fields, container = _properties(item), next(_objects(item, "isPartOf", linked), {})
    identifiers = fields.pop("identifier", []) + container.get("identifier", [])
    keywords = fields.pop("subject", [])
    fields = {name: values for name, values in fields.items() if name not in (*_ROLES, "link")}
    fields |= {f"container.{name}": container[name] for name in ("title", "volume", "number") if name in container}
    fields["publisher"] = [text_of(item.find("{*}publisher//{*}name"))]
    entry = _PROPERTIES.whole_entry(fields)
    entry.place, entry.keywords = place_of(item), list(map(plain, keywords))
    entry.authors = _names(item, "authors") or _names(item, "presenters") or _names(item, "programmers")
    entry.editors = _names(item, "editors")
    entry.doi = next((text for text in identifiers + fields.get("description", []) if text.startswith("DOI")), "")
    entry.url = next((text for text in identifiers if text.startswith("http")), "")
    entry.isbn, entry.issn = ([text for text in identifiers if text.startswith(label)] for label in ("ISBN", "ISSN"))
    attachments = _objects(item, "link", linked)
    entry.files = [path for each in attachments for path in each.get("resource", []) + each.get("path", [])]
    if contributors := _names(item, "contributors"):
        entry.extra["contributors"] = "; ".join(name.text or f"{name.family}, {name.given}" for name in contributors)
    if entry.kind == "thesis":
        entry.degree = "".join(fields.get("type", ()))
    elif entry.kind == "report":
        entry.number, entry.issue = entry.issue, ""
    return entry


def _names(item: Element, role: str) -> list[Name]:
    names = []
    for person in item.iterfind(f"{{*}}{role}//{{*}}Person"):
        parts = {local_name(part).lower(): plain(text_of(part)) for part in person.iterchildren("{*}*")}
        given, family = parts.get("givenname", ""), parts.get("surname", "")
        names.append(Name(given=given, family=family) if given else Name(family))
    return names
