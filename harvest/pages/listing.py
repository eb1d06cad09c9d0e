"""Result pages and tables of contents: their links to papers, and the link to their next page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from harvest.pages.byline import is_byline
from harvest.pages.lines import HEADINGS, link_around, marks, text_in, text_nodes
from harvest.pages.page import Page
from harvest.pages.rules import Rule, select
from harvest.xml import Element

_FURNITURE = re.compile(r"\b(?:facets?|filters?|sidebar|menu|navbar|breadcrumbs?|footer|pagination|pager|cookie\w*)\b")
_LAYOUT_FLAG = re.compile(r"(?:with|has|no|one)-\S+")  # "has-sidebar" is no sidebar
_NO_PAPER = re.compile(
    r"\.(?:pdf|ps|zip|bib|ris|xml|rss|jpe?g|png|docx?|pptx?|mp4)(?:$|\?)|log-?in|sign-?in|[/?&](?:authors?|profile)\b"
    r"|/pid/|(?:search|results)(?:\.\w+)?/?\?|/(?:proceedings|toc|journal)/10\.|/toc/",
    re.IGNORECASE,
)
_PAPER_PATH = re.compile(
    r"/(?:doi|articles?|abs|handle|records?|content|papers?|publications?|document|citation|view|items?)\b", re.I
)
_DETAILS = re.compile(r"\W*(?:abs|(?:view |show )?(?:abstract|details?|record|article|paper))\W*|arxiv:\S+", re.I)
_NEXT = re.compile(
    r"\W*(?:(?:go to )?next(?: \d+)?(?: page| results?)?|older(?: \w+)?|weiter|nächste(?: seite)?|(?:page )?suivante?"
    r"|siguiente|próxim[oa]|seguinte|successiv[oa]|volgende|далее|следующая|下一页|次へ)\W*|[>›→]",
    re.IGNORECASE,
)


class Listing(NamedTuple):
    links: list[str]
    next: str


def read_listing(page: Page, rules: Sequence[Rule] = ()) -> Listing:
    own = [rule for rule in rules if rule.applies(page)]
    links = [link for rule in own if rule.links for link in select(page, rule.links)] or result_links(page)
    onward = [link for rule in own if rule.next for link in select(page, rule.next)] or _next_links(page)
    return Listing(_addresses(page, links), next(iter(_addresses(page, onward)), ""))


def _addresses(page: Page, links: Iterable[Element]) -> list[str]:
    addresses = dict.fromkeys(page.absolute(link.get("href", "")) for link in links)
    return [address for address in addresses if address and address != page.url]


def result_links(page: Page) -> list[Element]:
    """The papers' linked titles, or where titles are not links, their "abstract" links or DOIs."""
    links = [(link, text_in(link)) for link in page.root.iter("a") if _may_lead_to_paper(link.get("href", ""))]
    titles = _title_links([(link, text) for link, text in links if not _is_furniture(link)])
    details = [link for link, text in links if _DETAILS.fullmatch(text) and not _is_furniture(link)]
    dois = [link for link, _ in links if re.match(r"https?://(?:dx\.)?doi\.org/10\.", link.get("href", ""))]
    sizes = [len({link.get("href") for link in group}) for group in (titles, details, dois)]
    return next(group for group, size in zip((titles, details, dois), sizes, strict=True) if size * 2 >= max(sizes))


def _may_lead_to_paper(href: str) -> bool:
    is_same_search = href.startswith("?") and href.count("&") > 1
    return bool(href) and not (
        href.startswith(("#", "javascript:", "mailto:")) or is_same_search or _NO_PAPER.search(href)
    )


def _is_furniture(link: Element) -> bool:
    for ancestor in link.iterancestors():
        if ancestor.tag in ("main", "article", "body") or "result" in (names := marks(ancestor)):
            return False
        if ancestor.tag in ("nav", "footer", "aside") or _FURNITURE.search(_LAYOUT_FLAG.sub("", names)):
            return True
    return False


def _title_links(links: list[tuple[Element, str]]) -> list[Element]:
    """Results are marked up alike. Of the groups of such links, the one that reads most like titles."""
    groups: defaultdict[tuple[tuple[str, ...], str], dict[Element, str]] = defaultdict(dict)
    for link, text in links:
        if text and not text.startswith(("http://", "https://", "10.")):
            groups[_markup(link), _shape(link.get("href", ""))][link] = text
    scores = {key: _score(group) for key, group in groups.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or not scores[best]:
        return []
    is_distinctive = _is_marked_as_title(next(iter(groups[best])))

    def is_kin(markup: tuple[str, ...], shape: str) -> bool:
        """A list may mix kinds of address, and a table's rows may differ in class."""
        if markup == best[0]:
            return is_distinctive or (bool(scores[markup, shape]) and shape.count("/") == best[1].count("/"))
        return shape == best[1] and markup[:2] == best[0][:2] and bool(scores[markup, shape])

    kin = [key for key in groups if is_kin(*key)]
    chosen = {link for key in kin for link in groups[key]}
    return [link for link, _ in links if link in chosen]


def _markup(link: Element) -> tuple[str, ...]:
    chain = (link, *islice(link.iterancestors(), 2))
    return (*(element.tag for element in chain), *(re.sub(r"\d+", "", e.get("class", "")) for e in chain[:2]))


def _shape(href: str) -> str:
    """An address without what differs from paper to paper."""
    try:
        parts = urlsplit(href)
    except ValueError:
        return ""
    *folders, last = parts.path.rstrip("/").split("/")
    fixed = ["*" if re.search(r"\d", folder) else folder for folder in folders]
    return "/".join([parts.netloc, *fixed, last if parts.query and not re.search(r"\d|-", last) else "*"])


def _is_marked_as_title(link: Element) -> bool:
    return any(e.tag in HEADINGS or "title" in marks(e) for e in (link, *islice(link.iterancestors(), 2), *link))


def _score(group: dict[Element, str]) -> float:
    first = next(iter(group))
    is_marked, is_paper_path = _is_marked_as_title(first), bool(_PAPER_PATH.search(first.get("href", "")))
    texts = set(group.values())
    if len(texts) * 2 < len(group) or (sum(map(_is_name, texts)) * 2 > len(texts) and not (is_marked or is_paper_path)):
        return 0
    shortest = 2 if is_marked or is_paper_path else 20
    is_heading = next(first.iterancestors(*HEADINGS), None) is not None
    weight = 1 + 2 * (is_marked + is_paper_path + is_heading)
    return sum(min(len(text), 80) for text in texts if len(text) >= shortest) * weight


def _is_name(text: str) -> bool:
    return (text.count(" ") < 3 or "." in text or "," in text) and is_byline(text)


def _next_links(page: Page) -> list[Element]:
    links = [link for link in page.root.iter("a", "link") if not link.get("href", "#").startswith("#")]
    return (
        [link for link in links if "next" in link.get("rel", "").split()]
        or [link for link in links if any(map(_NEXT.fullmatch, _names_of(link)))]
        or [link for link in links if _is_marked_as_next(link)]
        or [link for link in links if text_in(link) in ("»", ">>")]
        or _following_number(links)
    )


def _names_of(link: Element) -> list[str]:
    pictures = [picture.get("alt", "") for picture in link.iter("img")]
    return [text_in(link), link.get("title", ""), link.get("aria-label", ""), *pictures]


def _is_marked_as_next(link: Element) -> bool:
    names = _near_marks(link)
    is_other = re.search(r"issue|volume|disabled", names + text_in(link).lower())
    return bool(re.search(r"(?<![a-z])next", names)) and not is_other


def _following_number(links: list[Element]) -> list[Element]:
    """In a row of page numbers, the link after the one that is current: marked so, or not a link at all."""
    for link in links:
        if (number := text_in(link)).isdecimal() and len(number) < 5:
            for text, holder in text_nodes(link, "preceding::text()[translate(normalize-space(), '|,·[] ', '')][1]"):
                is_current = link_around(holder) is None or re.search(r"active|current|selected", _near_marks(holder))
                if is_current and text.strip("|,·[] \n\t\r\xa0").rpartition(" ")[2] == str(int(number) - 1):
                    return [link]
    return []


def _near_marks(element: Element) -> str:
    return " ".join(map(marks, (element, *islice(element.iterancestors(), 1))))
