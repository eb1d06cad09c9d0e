"""JATS, the XML of journals and of PubMed Central: an article's front matter and its references."""

from collections.abc import Iterator

from lxml import etree

from harvest.entry import Entry, Name, Term
from harvest.fields import Synonyms
from harvest.text import plain
from harvest.text_file import TextFile
from harvest.xml import Element, local_name, place_of, stream_xml

_ELEMENTS = Synonyms(
    identifier="article-id.pmc article-id.publisher-id", title="title-group/article-title",
    subtitle="title-group/subtitle", alternative="trans-title-group/trans-title", doi="article-id.doi",
    arxiv="article-id.arxiv", pmid="article-id.pmid", volume="volume", issue="issue",
    venue="journal-title-group/journal-title journal-title conference/conf-name", pages="page-range",
    first_page="fpage elocation-id", last_page="lpage", publisher="publisher/publisher-name", issn="issn", isbn="isbn",
    rights="permissions/copyright-statement",
)  # fmt: skip
_GROUPS = {"title-group", "trans-title-group", "journal-title-group", "publisher", "permissions", "conference"}
_READ_APART = {"contrib-group", "aff", "abstract", "trans-abstract", "kwd-group", "pub-date", "license"}
_BLOCKS = ["{*}" + name for name in ("p", "title", "sec", "list-item", "break", "addr-line", "license-p")]
_DATES = ("ppub", "print", "collection", "epub-ppub", "pub", "", "epub", "electronic")  # the issue's first
_ROLES = {"author": "authors", "editor": "editors", "advisor": "advisors", "supervisor": "advisors"}
_HREF = "{http://www.w3.org/1999/xlink}href"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_jats(file: TextFile) -> Iterator[Entry]:
    for article in stream_xml(file, "article"):
        yield _entry(article)


def _entry(article: Element) -> Entry:
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        return Entry(error=f"{place_of(article)}: the article has no article-meta")
    _keep_one_form_of_formulas(meta)
    people = _people(meta)  # before their cross-references are taken out with the footnote marks
    etree.strip_elements(meta, "{*}xref", "{*}fn", "{*}object-id", with_tail=False)
    fields: dict[str, list[str]] = {}
    for part in article.iterfind("{*}front/*"):
        _add_values(part, "", fields)
    entry = _ELEMENTS.whole_entry(fields)
    entry.place, entry.language = place_of(article), article.get(_LANG, "")
    entry.kind = f"{article.get('article-type', '').replace('-', ' ')}; journal article"
    entry.authors, entry.editors, entry.advisors = (people.get(role, []) for role in ("authors", "editors", "advisors"))
    abstracts = sorted(meta.iterfind("{*}abstract"), key=lambda each: "abstract-type" in each.attrib)  # not a teaser
    entry.abstract = _abstract(abstracts[0]) if abstracts else ""
    entry.terms += [Term("abstract", _abstract(each), each.get(_LANG, "")) for each in meta.iter("{*}trans-abstract")]
    groups = [group for group in meta.iterfind("{*}kwd-group") if "abbr" not in group.get("kwd-group-type", "")]
    entry.keywords = [_text(word) for group in groups for word in group.iter("{*}kwd")]
    entry.date, entry.license = _date(meta), _license(meta)
    entry.references = list(filter(None, map(_reference, article.iterfind("{*}back//{*}ref"))))
    return entry


def _keep_one_form_of_formulas(meta: Element) -> None:
    etree.strip_elements(meta, "{*}annotation", "{*}annotation-xml", with_tail=False)
    for tex in list(meta.iter("{*}tex-math")):
        has_twin = any(tex.itersiblings("{*}math")) or any(tex.itersiblings("{*}math", preceding=True))
        source = (tex.text or "").rpartition("\\begin{document}")[2].partition("\\end{document}")[0]
        tex.text = "" if has_twin else source


def _add_values(element: Element, prefix: str, fields: dict[str, list[str]]) -> None:
    for child in element.iterchildren("{*}*"):
        if (name := local_name(child)) in _GROUPS:
            _add_values(child, f"{name}/", fields)
        elif name not in _READ_APART:
            name += f".{kind}" if (kind := child.get("pub-id-type")) else ""
            fields.setdefault(prefix + name, []).append(_text(child))


def _text(element: Element | None) -> str:
    if element is None or not len(element):
        return "" if element is None else plain(element.text or "")
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return plain("".join(map(str, element.itertext())))


def _abstract(abstract: Element) -> str:
    for heading in abstract.findall("{*}title") + abstract.findall("{*}label"):
        heading.clear(keep_tail=True)  # type: ignore[call-arg]
    return _text(abstract)


def _people(meta: Element) -> dict[str, list[Name]]:
    """An `aff` that nobody points to is that of everyone who points to none."""
    places = {aff: _address(aff) for aff in meta.iter("{*}aff")}
    by_id = {aff.get("id"): place for aff, place in places.items()}
    pointed_to = {key for xref in meta.iter("{*}xref") for key in xref.get("rid", "").split()}
    loose = meta.findall("{*}aff") + meta.findall("{*}contrib-group/{*}aff")
    common = [places[aff] for aff in loose if aff.get("id") not in pointed_to]
    people: dict[str, list[Name]] = {}
    for contrib in meta.iterfind("{*}contrib-group/{*}contrib"):
        if role := _ROLES.get(contrib.get("contrib-type", "author").lower()):
            name = _name(contrib)
            keys = (key for xref in contrib.iterfind("{*}xref") for key in xref.get("rid", "").split())
            own = [by_id[key] for key in keys if key in by_id] + [places[aff] for aff in contrib.iterfind("{*}aff")]
            name.affiliations = own or (common if role == "authors" and len(common) == 1 else [])
            people.setdefault(role, []).append(name)
    if "authors" in people:  # then an editor only handled the submission
        people.pop("editors", None)
    return people


def _name(contrib: Element) -> Name:
    if (group := contrib.find("{*}collab")) is not None:
        etree.strip_elements(group, "{*}contrib-group", "{*}xref", with_tail=False)
        return Name(_text(group), is_organization=True)
    parts = {local_name(part): part for part in reversed(list(contrib.iter("{*}*")))}
    orcids = (each.text or "" for each in contrib.iterfind("{*}contrib-id") if each.get("contrib-id-type") == "orcid")
    return Name(
        "" if "surname" in parts else _text(parts.get("string-name")),
        given=_text(parts.get("given-names")),
        family=_text(parts.get("surname")),
        suffix=_text(parts.get("suffix")),
        email=_text(parts.get("email")),
        orcid=next(orcids, ""),
    )


def _address(aff: Element) -> str:
    etree.strip_elements(aff, "{*}label", "{*}sup", "{*}institution-id", "{*}email", with_tail=False)
    for part in aff.iter("{*}institution", "{*}addr-line", "{*}city", "{*}state", "{*}postal-code"):
        if not (part.tail or "").strip():  # publishers leave the commas between such parts to the typesetter
            part.tail = " " if _text(part).endswith(",") else ", "
    return _text(aff).replace(" ,", ",").strip(" ,;.")


def _date(meta: Element) -> str:
    dates = {}
    for date in meta.iterfind("{*}pub-date"):
        kind = date.get("pub-type") or date.get("date-type", "")
        year, month, day = (_text(date.find(f"{{*}}{part}")) for part in ("year", "month", "day"))
        text = "-".join(filter(None, (year, month, day))) if month.isdecimal() else f"{day} {month} {year}"
        dates[date.get("publication-format", kind) if kind == "pub" else kind] = text if year else ""
    best = next((dates[kind] for kind in _DATES if dates.get(kind)), "")
    return max((text for kind in _DATES if (text := dates.get(kind, "")).startswith(best)), key=len, default=best)


def _license(meta: Element) -> str:
    for terms in meta.iterfind("{*}permissions/{*}license"):
        links = (each.get(_HREF) for each in terms.iter("{*}license", "{*}ext-link", "{*}uri"))
        return _text(terms.find("{*}license_ref")) or next(filter(None, links), "")
    return ""


def _reference(ref: Element) -> str:
    """Names, and all the parts of an `element-citation`, come with nothing between them."""
    citations = (ref.find(f".//{{*}}{name}citation") for name in ("mixed-", "element-", "nlm-", ""))
    if (citation := next((each for each in citations if each is not None), None)) is None:
        return ""
    for part in citation.iterfind(".//{*}*"):
        parent = part.getparent()
        is_field = parent is citation or (parent is not None and local_name(parent) in ("person-group", "name"))
        if is_field and not (part.tail or "").strip() and part.getnext() is not None:
            part.tail = {"surname": " ", "name": ", ", "fpage": "-"}.get(local_name(part), part.tail or ". ")
    return _text(citation)
