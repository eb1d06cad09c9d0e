"""A paper's page on any site: its tags, its scripts and what it shows, with the best taken of each."""

from collections.abc import Sequence
from contextlib import suppress

from harvest.entry import Entry, Name
from harvest.pages import byline, visible
from harvest.pages.abstract import Tagged, find_abstract
from harvest.pages.front import front_of
from harvest.pages.labels import Labels
from harvest.pages.page import Page, squeeze
from harvest.pages.refusal import NotAPaperError, refuse_stand_in, refuse_unless_paper
from harvest.pages.rules import Rule
from harvest.pages.scripts import embedded_record, linked_data
from harvest.pages.tags import citation_tags, dublin_core_tags, microdata
from harvest.text import without_session
from harvest.xml import Element

_KEPT_TERMS = ("alternative", "abstract", "rights")  # a page's other Dublin Core tags are about the page


def read_page(html: str, url: str = "", rules: Sequence[Rule] = ()) -> Entry:
    """The paper that a page describes. Raises NotAPaperError for a bot wall, a login page, an error or a listing."""
    page = Page(front_of(html), url)
    rules = [rule for rule in rules if rule.applies(page)]
    if page.html is html:
        return _read(page, rules)
    with suppress(NotAPaperError):
        if not rules and (entry := _read(page, rules)).abstract and entry.authors:
            return entry
    return _read(Page(html, url), rules)


def _read(page: Page, rules: Sequence[Rule]) -> Entry:
    cited = citation_tags(page)
    if not cited.title:
        refuse_stand_in(page)
    ruled = _merge(*(rule.read(page) for rule in rules))
    core = dublin_core_tags(page)
    linked = linked_data(page, cited.title or core.title)
    embedded = Entry() if cited.authors else embedded_record(page, cited.title or core.title or linked.title)
    linked = linked if linked.title or cited.title else microdata(page)
    entry = _merge(ruled, cited, core, linked, embedded)
    is_tagged = bool(cited.title or (entry.title and entry.authors))

    labels = Labels(page)
    heading = _add_title(entry, page, labels)
    entry.authors = ruled.authors or _best_authors(entry.authors, page, labels, heading)
    tagged = Tagged(
        title=entry.title,
        abstracts=[cited.abstract, page.first("dcterms.abstract", "dc.description.abstract"), embedded.abstract],
        descriptions=[core.abstract, linked.abstract],
        blurbs=[page.first(name) for name in ("og:description", "description", "twitter:description")],
    )
    entry.abstract = ruled.abstract or find_abstract(page, labels, heading, tagged)
    entry.keywords = ruled.keywords or _best_keywords(entry.keywords, visible.find_keywords(labels))
    _add_details(entry, page, labels, heading)
    if not is_tagged:
        refuse_unless_paper(entry, page, heading, is_labelled=entry.title == visible.labelled_title(page, labels))

    known = squeeze(entry.title + entry.abstract) if core.terms else ""
    entry.terms = [term for term in core.terms if term.name in _KEPT_TERMS and squeeze(term.text[:80]) not in known]
    entry.url = without_session(page.own_url or page.url or core.url)
    return entry


def _merge(*sources: Entry) -> Entry:
    """Each field from the first source that has it."""
    entry = Entry()
    for source in reversed(sources):
        source.doi = source.doi if visible.DOI.search(source.doi) else ""
        source.pdf_url = "" if "doi.org/" in source.pdf_url else source.pdf_url
        for field in Entry.__struct_fields__:
            if value := getattr(source, field):
                setattr(entry, field, value)
    return entry


def _add_title(entry: Entry, page: Page, labels: Labels) -> Element | None:
    """Returns the element that shows the title."""
    entry.title = entry.title or visible.labelled_title(page, labels)
    heading = visible.find_heading(page, entry.title)
    if heading is None and " | " in entry.title:  # the site's name may have been added
        heading = visible.find_heading(page, short := entry.title.rpartition(" | ")[0])
        entry.title = entry.title if heading is None else short
    entry.title = entry.title or visible.shown_title(page, heading)
    return next(iter(page.showing(entry.title)), None) if heading is None and page.first("citation_title") else heading


def _best_authors(tagged: list[Name], page: Page, labels: Labels, heading: Element | None) -> list[Name]:
    """The tagged authors, unless the tags name nobody, or only the last of the byline."""
    if len(tagged) > 1 or (tagged and tagged[0].is_list):
        return tagged
    if tagged:
        under = [] if heading is None else byline.authors_under(heading)
        is_last = len(under) > 1 and _words(under[-1]) == _words(tagged[0])
        return under if is_last else tagged
    shown = byline.shown_authors(page, labels, heading)
    contributors = [Name(text) for text in page.meta.get("dc.contributor", [])]
    named = [Name(text, is_list=True) for text in page.meta.get("author", []) if byline.is_byline(text)]
    return contributors if len(contributors) > len(shown) > 1 else shown or contributors or named


def _best_keywords(tagged: list[str], shown: list[str]) -> list[str]:
    """Tags often hold the site's subjects instead. If they hold the shown ones, they divide them better."""
    is_undivided = len(shown) == 1 and squeeze(shown[0]) in squeeze("".join(tagged))
    return tagged if is_undivided or not shown else shown


def _words(name: Name) -> set[str]:
    return set(map(squeeze, name.text.split()))


def _add_details(entry: Entry, page: Page, labels: Labels, heading: Element | None) -> None:
    def labelled(field: str) -> str:
        return next((line.text for line in labels.first(field) if len(line.text) < 300), "")

    entry.doi = entry.doi or visible.find_doi(page, labels, heading)
    entry.classification = entry.classification or [line.text for line in labels.first("classification")[:5]]
    entry.date = entry.date or labelled("date")
    entry.venue = entry.venue or labelled("venue")
    entry.pdf_url = without_session(page.absolute(entry.pdf_url or visible.find_pdf(page)))
