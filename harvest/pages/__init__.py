"""A paper's page on any site: its tags, its scripts and what it shows, with the best taken of each."""

import re
from collections.abc import Sequence

from harvest.entry import Entry, Name
from harvest.pages import byline, visible
from harvest.pages.abstract import find_abstract
from harvest.pages.labels import Labels
from harvest.pages.lines import text_in
from harvest.pages.listing import result_links
from harvest.pages.page import Page, squeeze
from harvest.pages.refusal import NotAPaperError, refuse_stand_in
from harvest.pages.rules import Rule
from harvest.pages.scripts import embedded_record, linked_data
from harvest.pages.tags import citation_tags, dublin_core_tags
from harvest.xml import Element

_DESCRIPTIONS = ("dc.description", "dcterms.description", "og:description", "description", "twitter:description")
_ABSTRACTS = ("dcterms.abstract", "dc.description.abstract")


def read_page(page: Page, rules: Sequence[Rule] = ()) -> Entry:
    """The paper that a page describes. Raises NotAPaperError for a bot wall, a login page, an error or a listing."""
    cited = citation_tags(page)
    if not cited.title:
        refuse_stand_in(page)
    ruled = [rule.read(page) for rule in rules if rule.applies(page)]
    core = dublin_core_tags(page)
    sources = [*ruled, cited, core, linked_data(page)]
    entry = _merge(sources)
    if not (cited.authors and entry.title):
        sources.append(embedded_record(page, entry.title))
        entry = _merge(sources)
    is_tagged = bool(cited.title or (entry.title and entry.authors))
    heading = _add_what_is_shown(entry, page, sources[len(ruled) :], is_ruled=any(rule.abstract for rule in ruled))
    if not is_tagged:
        _refuse_unless_paper(entry, page, heading)
    entry.terms = [term for term in core.terms if term.name in ("alternative", "abstract", "rights", "coverage")]
    entry.terms = [term for term in entry.terms if squeeze(term.text)[:60] not in squeeze(entry.title + entry.abstract)]
    entry.url = page.own_url or page.url or core.url
    entry.pdf_url = page.absolute(entry.pdf_url)
    return entry


def _merge(sources: list[Entry]) -> Entry:
    """Each field from the first source that has it."""
    for source in sources:
        source.doi = source.doi if visible.DOI.search(source.doi) else ""
        source.pdf_url = "" if "doi.org/" in source.pdf_url else source.pdf_url
    entry = Entry()
    for field in Entry.__struct_fields__:
        setattr(entry, field, next(filter(None, (getattr(source, field) for source in sources)), getattr(entry, field)))
    return entry


def _add_what_is_shown(entry: Entry, page: Page, tagged: list[Entry], *, is_ruled: bool) -> Element | None:
    """Returns the element that shows the title."""
    labels = Labels(page)

    def labelled(field: str) -> str:
        return next((line.text for line in labels.first(field)), "")

    entry.title = entry.title or _labelled_title(labels)
    heading = visible.find_heading(page, entry.title)
    entry.title = entry.title or (visible.window_title(page) if heading is None else text_in(heading))
    entry.authors = _best_authors(entry.authors, page, labels, heading, tagged)
    if not is_ruled:
        cited, core, *scripted = tagged
        stated = [cited.abstract, page.first(*_ABSTRACTS), *(source.abstract for source in scripted[1:])]
        stated += [core.abstract] * (not page.first(*_DESCRIPTIONS[:2]))
        implied = [core.abstract, scripted[0].abstract, *map(page.first, _DESCRIPTIONS)]
        entry.abstract = find_abstract(page, labels, heading, stated, implied)
    entry.doi = entry.doi or visible.find_doi(page, labels, heading)
    entry.keywords = visible.find_keywords(labels) or entry.keywords
    entry.classification = entry.classification or [line.text for line in labels.first("classification")[:5]]
    entry.date = entry.date or labelled("date")
    entry.venue = entry.venue or labelled("venue")[:300]
    entry.pdf_url = entry.pdf_url or visible.find_pdf(page)
    return heading


def _labelled_title(labels: Labels) -> str:
    """Search forms and sort menus say "Title" too, but no long text follows."""
    return next((lines[0].text for lines in labels.values("title") if lines[0].text.count(" ") >= 3), "")


def _best_authors(
    authors: list[Name], page: Page, labels: Labels, heading: Element | None, tagged: list[Entry]
) -> list[Name]:
    """The tagged authors, unless the tags name one of several, or nobody."""
    if len(authors) > 1 or (authors and authors[0].is_list):
        return authors
    contributors = [Name(text) for text in page.meta.get("dc.contributor", [])]
    shown = (
        byline.marked_authors(page, heading)
        or byline.labelled_authors(labels)
        or ([] if heading is None else byline.authors_under(heading))
    )
    if not authors:
        return (
            shown
            or contributors
            or [Name(text, is_list=True) for text in page.meta.get("author", [])[:1] if byline.is_byline(text)]
        )
    return authors


def _refuse_unless_paper(entry: Entry, page: Page, heading: Element | None) -> None:
    if not entry.title or sum(map(bool, (entry.authors, entry.abstract, entry.doi, entry.pdf_url))) < 2:
        raise NotAPaperError(
            "no paper on this page: it has no citation tags, and no title with authors and an abstract"
        )
