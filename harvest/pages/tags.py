"""Meta tags: Highwire, bepress, EPrints, PRISM and Dublin Core."""

import re
from collections import defaultdict

from harvest.dublin_core import Statement, entry_from
from harvest.entry import Entry, Name
from harvest.fields import Synonyms
from harvest.pages.lines import text_in
from harvest.pages.page import Page
from harvest.text import plain

_PREFIX = re.compile(r"^(?:bepress_|wkhealth_)(?:citation_)?")
_TAGS = Synonyms(
    title="citation_title eprints.title citation_article_title",
    abstract="citation_abstract eprints.abstract",
    keywords="citation_keywords citation_keyword eprints.keywords prism.keyword",
    doi="citation_doi prism.doi doi eprints.id_number eprints.doi",
    arxiv="citation_arxiv_id",
    date="citation_publication_date citation_cover_date citation_date eprints.date prism.coverdate"
    " prism.publicationdate citation_year citation_online_date",
    venue="citation_conference_title citation_journal_title citation_inbook_title citation_book_title"
    " citation_conference eprints.publication eprints.event_title eprints.book_title prism.publicationname",
    volume="citation_volume prism.volume eprints.volume",
    issue="citation_issue prism.number eprints.number",
    pages="eprints.pagerange prism.pagerange",
    first_page="citation_firstpage prism.startingpage",
    last_page="citation_lastpage prism.endingpage",
    publisher="citation_publisher eprints.publisher citation_dissertation_institution"
    " citation_technical_report_institution",
    language="citation_language",
    pdf_url="citation_pdf_url eprints.document_url",
    kind="eprints.type",
    editors="citation_editor eprints.editors_name",
    degree="citation_dissertation_name eprints.thesis_type",
    number="citation_technical_report_number",
    isbn="citation_isbn prism.isbn eprints.isbn",
    issn="citation_issn citation_eissn prism.issn prism.eissn eprints.issn",
)
_MICRODATA = Synonyms(title="headline name", authors="author", abstract="abstract description", date="datePublished")
_KINDS = {
    "citation_conference_title": "conference paper",
    "citation_dissertation_institution": "thesis",
    "citation_technical_report_institution": "report",
    "citation_inbook_title": "chapter",
    "citation_journal_title": "journal article",
}
_DUBLIN_CORE = re.compile(r"(?:dc|dcterms)[.:](\w+)(?:\.(\w+))?")


def citation_tags(page: Page) -> Entry:
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for name, values in page.meta.items():
        fields[_PREFIX.sub("citation_", name)] += values
    entry = _TAGS.entry(fields)
    entry.kind = entry.kind or next((kind for tag, kind in _KINDS.items() if tag in fields), "")
    lists = [Name(plain(text), is_list=True) for text in fields["citation_authors"][:1]]
    entry.authors = _authors(page) or lists or [Name(plain(text)) for text in fields["eprints.creators_name"]]
    return entry


def _authors(page: Page) -> list[Name]:
    """An author's institutions follow the name, and some sites repeat the name for each."""
    authors: list[Name] = []
    for name, content, _ in page.tags:
        if "author" not in name:
            continue
        name, text = _PREFIX.sub("citation_", name), plain(content)
        if name == "citation_author" and not (authors and authors[-1].text == text):
            authors.append(Name(text))
        elif authors and name in ("citation_author_institution", "citation_author_affiliation"):
            authors[-1].affiliations.append(text)
        elif authors and name in ("citation_author_email", "citation_author_orcid"):
            setattr(authors[-1], name.rpartition("_")[2], text)
    return once(authors)


def once(authors: list[Name]) -> list[Name]:
    """A list that the page holds twice, once. A lone tag may hold the whole byline."""
    texts = [author.text for author in authors]
    size = next(
        (n for n in range(1, len(texts)) if texts[n] == texts[0] and texts[:n] * (len(texts) // n) == texts), len(texts)
    )
    for author in authors[:size]:
        author.is_list = ";" in author.text or (
            size == 1 and bool(re.search(r",.*\w.*,.*\w| and |\w \w+, \w+ \w+$", author.text))
        )
    return authors[:size]


def dublin_core_tags(page: Page) -> Entry:
    """From meta tags, or else from a table of them such as DSpace's full item record."""
    statements = [
        Statement(match[1], match[2] or "", content, language)
        for name, content, language in page.tags
        if name.startswith("dc") and (match := _DUBLIN_CORE.match(name))
    ] or [
        Statement(match[1], match[2] or "", text_in(value))
        for cell in (page.root.iter("td", "th") if "dc.title" in page.html else ())
        if (match := _DUBLIN_CORE.fullmatch((cell.text or "").strip().lower()))
        and (value := cell.getnext()) is not None
    ]
    entry = entry_from(dict.fromkeys(statements), trust_relations=False)  # a journal relates other articles
    entry.authors = once([Name(name.text) for name in entry.authors])  # here a last comma is only the byline's
    if (subtitle := page.first("dc.title.subtitle")) and subtitle not in entry.title:
        entry.title += f": {subtitle}"
    return entry


def microdata(page: Page) -> Entry:
    """The page's one schema.org article."""
    works = page.root.findall(".//*[@itemtype]") if "ScholarlyArticle" in page.html else []
    works = [work for work in works if work.get("itemtype", "").endswith("ScholarlyArticle")]
    fields = defaultdict(list)
    for part in works[0].iterfind(".//*[@itemprop]") if len(works) == 1 else ():
        if (
            next(owner for owner in part.iterancestors() if owner.get("itemtype") or "itemscope" in owner.attrib)
            is works[0]
        ):
            name = part.find(".//*[@itemprop='name']")
            shown = part if name is None else name
            fields[part.get("itemprop", "")].append(shown.get("content") or text_in(shown))
    return _MICRODATA.entry(fields)
