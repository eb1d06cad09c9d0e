"""Pages that are served in place of a paper."""

import re
from collections import deque
from itertools import islice

from harvest.entry import Entry, HarvestError
from harvest.pages.lines import Line, lines_after, link_around, text_in
from harvest.pages.listing import result_links
from harvest.pages.page import Page
from harvest.xml import Element


class NotAPaperError(HarvestError):
    """The page was read, and describes no paper."""


class BotWallError(NotAPaperError):
    """The site does not want programs to read it."""

    def __init__(self) -> None:
        super().__init__("a bot wall, not a paper: the site does not let programs in; save the page from your browser")


_WALL = re.compile(
    r"just a moment|attention required|checking your browser|(?:re|h)?captcha(?: page| challenge)?"
    r"|are you a (?:robot|human)|(?:human|bot) verification"
    r"|(?:verify(?:ing)?|making sure) (?:that )?you.{1,4} (?:a )?(?:human|not a .*bot)"
    r"|pardon our interruption|client challenge|ddos-guard|security check(?:point)?|radware .*|request rejected"
    r"|access to this page has been denied|unusual traffic.*|one more step",
    re.IGNORECASE,
)
_LOGIN = re.compile(
    r"(?:please |user |institutional |shibboleth )?(?:log|sign)[ -]?[io]n(?: (?:or|to|required|page|via|with)\b.*)?"
    r"|authentication required|cookies? (?:absent|required|(?:are )?(?:disabled|turned off))",
    re.IGNORECASE,
)
_ERROR = re.compile(
    r"(?:error|oops|sorry)(?:[:!,].*| \d+.*| page)?|(?:http )?[45]\d\d(?:\W*(?:error|not found|forbidden|page"
    r"|bad|internal|service|too many|gateway|unauthori).*)?|(?:\w+ )?(?:not found|unavailable)"
    r"|forbidden|access denied|bad gateway"
    r"|(?:internal )?server error|too many requests|(?:site )?(?:under |down for )?maintenance",
    re.IGNORECASE,
)
_RESULTS = re.compile(
    r"(?:.{0,30} )?search results?\b.*|results (?:for|\(page).*|(?:.* : )?search|table of contents", re.I
)
_PARTS = re.compile(r" [|»—–-] | :: ")


def is_bot_wall(page: Page) -> bool:
    return any(map(_WALL.fullmatch, _names(page)))


def refuse_fault(page: Page) -> None:
    if is_bot_wall(page):
        raise BotWallError
    _refuse(page, _LOGIN, "a login page")
    _refuse(page, _ERROR, "an error page")


def refuse_stand_in(page: Page) -> None:
    """Raise if the window's title or the main heading says that this is no paper's page."""
    refuse_fault(page)
    _refuse(page, _RESULTS, "a list of results")


def refuse_unless_paper(entry: Entry, page: Page, heading: Element | None, *, is_labelled: bool) -> None:
    """Without tags that say so, a page must show a title with its authors, or two other signs of a paper."""
    signs = bool(entry.authors) + bool(entry.abstract) + bool(entry.doi or entry.pdf_url)
    is_under_title, titles_between = _front(entry, heading)
    if titles_between or not is_under_title:
        results = result_links(page)
        if len(results) > 1 and (titles_between.intersection(results) or not (is_under_title or is_labelled)):
            raise NotAPaperError("a list of papers, not a paper: 'ontodoc harvest' walks such pages")
    if not entry.title or (signs < 2 and not (entry.authors and (is_under_title or is_labelled))):
        raise NotAPaperError("no paper on this page: it has no citation tags, and shows no title with its authors")


def _front(entry: Entry, heading: Element | None) -> tuple[bool, set[Element]]:
    """Whether the authors or the abstract come soon after the heading, and the linked titles just before them."""
    found = [
        text[:30] for text in (entry.abstract, *(name.text.partition(",")[0] for name in entry.authors[:1])) if text
    ]
    last: deque[Line] = deque(maxlen=4)
    for line in () if heading is None else islice(lines_after(heading), 40):
        last.append(line)
        if any(text in line.text for text in found):
            links = {link: text_in(link) for near in last if (link := link_around(near.element)) is not None}
            return True, {link for link, text in links.items() if len(text) > 12 and not any(f in text for f in found)}
    return False, set()


def _refuse(page: Page, pattern: re.Pattern[str], what: str) -> None:
    if name := next(filter(pattern.fullmatch, _names(page)), None):
        raise NotAPaperError(f'{what}, not a paper ("{name[:80]}")')


def _names(page: Page) -> list[str]:
    headings = list(page.root.iter("h1"))
    names = _PARTS.split(page.window_title) + [text_in(heading) for heading in headings if len(headings) == 1]
    return [name.strip(" .…!?") for name in names]
