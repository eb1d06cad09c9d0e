"""The title, DOI and PDF link of a page, as a reader would find them."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from harvest.pages.byline import authors_under, labelled_authors
from harvest.pages.labels import Labels, split_label
from harvest.pages.lines import HEADINGS, Line, block_of, lines_after, text_in
from harvest.pages.page import Page, squeeze
from harvest.text import split_keywords
from harvest.xml import Element

DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:/|%2[fF])[!#-~\u200b]+")
_DOI_IN_ADDRESS = re.compile(
    r"/(?:doi|article|chapter)/(?:\w+/)?(10\.\d{4,9}/[^?#]+?)(?:/(?:abstract|full|summary|pdf))?(?:$|[?#;])"
)
_DOI_PREFIX = re.compile(r"10\.\d{4,9}/")
_TITLE = re.compile("title|heading|headline")
_SITE_SEPARATOR = re.compile(r" (?:[|»—–-]|::) |\| ?")
_CATALOGUED = re.compile(r" / (?:by|von|par|por|di) .*| \((?:19|20)\d\d\)$")
_END_OF_FRONT = re.compile(r"(?:\d\.? ?)?(?:references?|bibliography|introduction|literature cited|cited by)\W*", re.I)
_PDF_LINK = re.compile(r"\.pdf(?:$|[?;])|/pdf/|[?&]type=pdf", re.IGNORECASE)
_NOT_THE_PAPER = re.compile(r"suppl|appendix|slides|poster|guide|licen[sc]e|policy|flyer|front-?matter", re.IGNORECASE)


def labelled_title(page: Page, labels: Labels) -> str:
    """Search forms and sort menus say "Title" too, so the window's title or labelled authors must bear it out."""
    for lines in labels.values("title"):
        title = _CATALOGUED.sub("", lines[0].text)
        if " " in title and (squeeze(title)[:20] in squeeze(page.window_title) or labelled_authors(labels)):
            return title
    return ""


def find_heading(page: Page, title: str) -> Element | None:
    """The element that shows a known title, or else the one that the window's title repeats."""
    wanted = squeeze(title)[:60]
    names = [squeeze(name) for name in (page.first("og:title", "twitter:title"), page.window_title) if name]
    best, best_score = None, 0.0
    for element in _possible_titles(page, thorough=not title):
        if best is not None and best.tag == "h1" and element.tag != "h1" and best_score > 60:
            break  # a main heading that the window's title repeats, with authors under it or many words long
        text = squeeze(text_in(element))
        if wanted and wanted in text[: len(wanted) + 20]:
            return element
        if not wanted and 3 < len(text) < 400:
            shared = max((len(text) if text in name else _shared_start(text, name) for name in names), default=0)
            shared *= shared * 6 > min(map(len, names), default=0)  # a few words of a long query are no title
            score = shared * shared / len(text) * {"h1": 1.5, "h2": 1.2, "h3": 1.1}.get(element.tag, 1)
            score *= 2 if shared > 15 and authors_under(element, within=1) else 1
            if score > best_score and (shared > 15 or element.tag == "h1") and not _is_site_name(page, text, element):
                best, best_score = element, score
    return best if best is not None or wanted else _first_heading(page)


def _possible_titles(page: Page, *, thorough: bool) -> Iterator[Element]:
    yield from sorted(islice(page.root.iter(*HEADINGS), 40), key=lambda heading: heading.tag)
    if thorough:
        others = chain(islice(page.marked(_TITLE, ("*",)), 20), islice(page.root.iter("b", "strong"), 20))
        yield from (element for element in others if len(element) < 12)


def _shared_start(text: str, name: str) -> int:
    """Window titles are often cut short."""
    return next((size for size in (80, 60, 45, 30) if len(text) >= size and text[:size] in name), 0)


def _is_site_name(page: Page, text: str, element: Element) -> bool:
    link = element.find(".//a[@href]")
    is_home_link = link is not None and re.fullmatch(r"(?:https?://[^/]+)?/?(?:index\.\w+)?", link.get("href", ""))
    return bool(is_home_link) or text == squeeze(page.first("og:site_name", "citation_journal_title"))


def _first_heading(page: Page) -> Element | None:
    """Where the window's title is only the site's: the heading that is called a title, or the highest long one."""
    headings = [h for h in _possible_titles(page, thorough=False) if h.tag <= "h3" and not page.is_elsewhere(h)]
    long = [h for h in headings if text_in(h).count(" ") >= 2 and not _is_site_name(page, squeeze(text_in(h)), h)]
    return next(iter(long), None)


def shown_title(page: Page, heading: Element | None) -> str:
    """The heading, or else the longest part of the window's "Title | Site"."""
    if heading is not None:
        return _CATALOGUED.sub("", split_label(text_in(heading))[1])
    return max(_SITE_SEPARATOR.split(page.first("og:title") or page.window_title), key=len).strip()


def find_doi(page: Page, labels: Labels, heading: Element | None) -> str:
    """The paper's own: in the page's address, under a label, or around the title. Never from the references."""
    if match := _DOI_IN_ADDRESS.search(page.own_url) or _DOI_IN_ADDRESS.search(page.url):
        return match[1]
    if not _DOI_PREFIX.search(page.html):
        return ""
    labelled = {match[0] for lines in labels.values("doi") if (match := _labelled_doi(lines[0]))}
    if len(labelled) == 1 or heading is None:
        return labelled.pop() if len(labelled) == 1 else ""
    near = list(islice(_dois_around(page, heading), 2))
    is_of_volume = len(near) == 2 and near[1].startswith(near[0])  # a chapter's DOI extends its book's
    return near[is_of_volume] if near else ""


def _dois_around(page: Page, heading: Element) -> Iterator[str]:
    yield from DOI.findall(" ".join(islice(_texts_before(heading), 12)))[:1]
    for line in islice(lines_after(heading), 70):
        if _END_OF_FRONT.fullmatch(line.text) and not line.element.xpath("ancestor-or-self::a|ancestor-or-self::li"):
            return
        if len(line.text) < 300 and (match := DOI.search(line.text)) and not page.is_elsewhere(line.element):
            yield match[0]


def _texts_before(element: Element) -> Iterator[str]:
    """The nearest first."""
    for ancestor in (element, *element.iterancestors()):
        for sibling in ancestor.itersiblings(preceding=True):
            yield from filter(str.strip, reversed([*map(str, sibling.itertext()), sibling.tail or ""]))


def _labelled_doi(line: Line) -> re.Match[str] | None:
    """A reference has "doi:" too, but after its authors and title."""
    is_citation = len(text_in(block_of(line.element))) > 120 and block_of(line.element).tag in ("p", "li")
    return None if is_citation else DOI.search(line.text)


def find_keywords(labels: Labels) -> list[str]:
    lines = labels.first("keywords")
    if not lines:
        return []
    holder = lines[0].element
    parent = holder.getparent()
    if len(lines) > 1 and len(split_keywords(lines[0].text)) == 1:  # one to a line, all marked up alike
        return [line.text.strip(",;") for line in lines if line.element.tag == holder.tag and len(line.text) < 80]
    words = split_keywords(lines[0].text.rstrip("."))
    if len(words) == 1 and parent is not None and holder.tag in ("a", "span"):  # set apart only by their style
        alike = [
            text_in(other) for other in parent.iterchildren(holder.tag) if other.get("class") == holder.get("class")
        ]
        words = [word for word in alike if word in lines[0].text]
    return [word for word in words if 0 < len(word) < 120]


def find_pdf(page: Page) -> str:
    for link in islice(page.root.iter("a"), 300):
        href = link.get("href", "")
        if _PDF_LINK.search(href) or (link.text or "").strip() in ("PDF", "Download PDF"):
            is_in_prose = len(text_in(block := block_of(link))) > 200 and block.tag in ("p", "li")
            if not (is_in_prose or _NOT_THE_PAPER.search(href + text_in(link)) or page.is_elsewhere(link)):
                return href
    return ""
