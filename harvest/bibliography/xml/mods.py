"""MODS, the Library of Congress's schema for catalogue records."""

from collections.abc import Iterator

from harvest.entry import Entry, Name
from harvest.fields import Synonyms, with_subtitle
from harvest.text import plain
from harvest.text_file import TextFile
from harvest.xml import Element, local_name, place_of, stream_xml, text_of

# An element's path, with the `type` of each step that has one. "host" is the related item that holds this one.
_PATHS = Synonyms(
    identifier="identifier.citekey recordInfo/recordIdentifier",
    title="titleInfo", abstract="abstract abstract.summary",
    alternative="titleInfo.translated titleInfo.alternative", keywords="subject/topic", venue="host/titleInfo",
    date="originInfo/dateIssued part/date host/part/date host/originInfo/dateIssued originInfo/copyrightDate"
    " originInfo/dateCreated",
    publisher="originInfo/publisher originInfo/agent/namePart host/originInfo/publisher extension/degree/grantor",
    volume="part/detail.volume/number host/part/detail.volume/number",
    issue="part/detail.issue/number host/part/detail.issue/number part/detail.number/number"
    " host/part/detail.number/number",
    pages="part/extent/list host/part/extent/list part/detail.page/number host/part/detail.page/number",
    first_page="part/extent/start host/part/extent/start", last_page="part/extent/end host/part/extent/end",
    doi="identifier.doi", arxiv="identifier.arxiv", pmid="identifier.pmid identifier.pubmed",
    isbn="identifier.isbn host/identifier.isbn", issn="identifier.issn host/identifier.issn",
    number="identifier.techrep identifier.report", url="location/url identifier.uri", rights="accessCondition",
    language="language/languageTerm.code language/languageTerm.text language/languageTerm",
    degree="extension/degree/level extension/degree/name note.thesis", license="accessCondition.use_and_reproduction",
)  # fmt: skip
ROLES = {
    "authors": ("aut", "author", "cre", "creator", "dis", "dissertant", "joint author"),
    "editors": ("edt", "editor", "ed", "edc"),
    "advisors": ("ths", "thesis advisor", "advisor", "dgs", "degree supervisor", "supervisor"),
    "publisher": ("dgg", "degree granting institution", "degree grantor"),
}
_IN_HOST = {"conference publication": "conference paper", "book": "chapter", "collection": "chapter"}


def read_mods(file: TextFile) -> Iterator[Entry]:
    for record in stream_xml(file, "mods"):
        fields: dict[str, list[str]] = {}
        _add_values(record, "", fields)
        entry = _PATHS.whole_entry(fields)
        entry.place, entry.kind = place_of(record), _kind(fields, entry)
        entry.keywords = fields.get("subject/topic", [])
        for name in record.iterfind("{*}name"):
            add_person(entry, _name(name), list(map(text_of, name.iter("{*}roleTerm"))))
        for name in record.iterfind("{*}relatedItem[@type='host']/{*}name"):
            if any(text_of(role).lower() in ROLES["editors"] for role in name.iter("{*}roleTerm")):
                entry.editors.append(_name(name))
        yield entry


def add_person(entry: Entry, name: Name, relators: list[str]) -> None:
    """By MARC's relator codes and terms. A name with none is an author."""
    words = [word.lower().rpartition("/")[2].strip(" .,") for word in relators] or ["author"]
    role = next((role for role, known in ROLES.items() if not set(known).isdisjoint(words)), None)
    text = name.text or f"{name.family}, {name.given}"
    if role == "publisher":
        entry.publisher = entry.publisher or text
    elif role:
        getattr(entry, role).append(name)
    else:
        entry.extra[words[0]] = "; ".join(filter(None, (entry.extra.get(words[0]), text)))


def _add_values(element: Element, prefix: str, fields: dict[str, list[str]]) -> None:
    for child in element.iterchildren("{*}*"):
        name, kind = local_name(child), child.get("type", "").lower().replace(" ", "_")
        path = prefix + ("host" if kind == "host" else f"{name}.{kind}" if kind else name)
        if name == "name" and len(child):
            continue
        if len(child) and name not in ("titleInfo", "abstract"):
            _add_values(child, f"{path}/", fields)
        elif child.get("invalid") != "yes":
            fields.setdefault(path, []).append(_title(child) if name == "titleInfo" else text_of(child))


def _title(info: Element) -> str:
    parts = {local_name(part): text_of(part) for part in info.iterchildren("{*}*")}
    article = parts.get("nonSort", "")
    space = "" if article.endswith(("'", "’", "-")) else " "
    title = f"{article}{space}{parts.get('title', '')}".strip(" :/")
    whole = with_subtitle(title, parts.get("subTitle", "").strip(" :/"))
    return ". ".join(filter(None, (whole, parts.get("partNumber"), parts.get("partName"))))


def _name(element: Element) -> Name:
    parts: dict[str, str] = {}
    for part in element.iterfind("{*}namePart"):
        kind = part.get("type", "")
        parts[kind] = plain(f"{parts.get(kind, '')} {text_of(part)}")
    orcids = (
        text_of(each) for each in element.iterfind("{*}nameIdentifier") if each.get("type", "").lower() == "orcid"
    )
    return Name(
        "" if "family" in parts else parts.get("", "").rstrip(",") or text_of(element.find("{*}displayForm")),
        given=parts.get("given", ""),
        family=parts.get("family", ""),
        is_organization=element.get("type") in ("corporate", "conference") and "family" not in parts,
        affiliations=list(map(text_of, element.iterfind("{*}affiliation"))),
        orcid=next(orcids, ""),
    )


def _kind(fields: dict[str, list[str]], entry: Entry) -> str:
    hosts = [genre.lower() for genre in fields.get("host/genre", [])]
    implied = [
        _IN_HOST.get(genre, "journal article") for genre in hosts if genre in (*_IN_HOST, "periodical", "journal")
    ]
    if not entry.venue and fields.get("originInfo/issuance") == ["monographic"]:
        implied.append("book")
    return "; ".join([*fields.get("genre", []), *implied, *["thesis"] * bool(entry.degree)])
