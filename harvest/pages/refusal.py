"""Pages that are served in place of a paper."""

import re

from harvest.entry import HarvestError
from harvest.pages.lines import text_in
from harvest.pages.page import Page


class NotAPaperError(HarvestError):
    """The page was read, and describes no paper."""


class BotWallError(NotAPaperError):
    """The site does not want programs to read it."""

    def __init__(self) -> None:
        super().__init__("a bot wall, not a paper: the site does not let programs in; save the page from your browser")


_WALL = re.compile(
    r"just a moment|attention required|checking your browser|(?:re|h)?captcha(?: page| challenge)?|are you a (?:robot|human)"
    r"|(?:verify(?:ing)?|making sure) (?:that )?you.{1,4} (?:a )?(?:human|not a .*bot)|(?:human|bot) verification"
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
    r"(?:error|oops|sorry)(?:[:!,].*| \d+.*| page)?|(?:http )?[45]\d\d(?:\W*(?:error|not found|forbidden|page|bad|internal"
    r"|service|too many|gateway|unauthori).*)?|(?:\w+ )?(?:not found|unavailable)|forbidden|access denied|bad gateway"
    r"|(?:internal )?server error|too many requests|(?:site )?(?:under |down for )?maintenance",
    re.IGNORECASE,
)
_RESULTS = re.compile(r"(?:.{0,30} )?search results?\b.*|results (?:for|\(page).*|search|table of contents", re.I)
_PARTS = re.compile(r" [|»—–-] | :: ")


def is_bot_wall(page: Page) -> bool:
    return any(map(_WALL.fullmatch, _names(page)))


def refuse_wall_or_login(page: Page) -> None:
    if is_bot_wall(page):
        raise BotWallError
    _refuse(page, _LOGIN, "a login page")


def refuse_stand_in(page: Page) -> None:
    """Raise if the window's title or the main heading says that this is no paper's page."""
    refuse_wall_or_login(page)
    _refuse(page, _ERROR, "an error page")
    _refuse(page, _RESULTS, "a list of results")


def _refuse(page: Page, pattern: re.Pattern[str], what: str) -> None:
    if name := next(filter(pattern.fullmatch, _names(page)), None):
        raise NotAPaperError(f'{what}, not a paper ("{name[:80]}")')


def _names(page: Page) -> list[str]:
    headings = list(page.root.iter("h1"))
    names = _PARTS.split(page.window_title) + [text_in(heading) for heading in headings if len(headings) == 1]
    return [name.strip(" .…!?") for name in names]
