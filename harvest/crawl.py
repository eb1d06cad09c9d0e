"""Walking a site's result pages to its papers."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harvest.addresses import is_on_site, web_address
from harvest.entry import Entry, HarvestError
from harvest.pages import read_page
from harvest.pages.listing import Listing, read_listing
from harvest.pages.page import Page
from harvest.pages.refusal import refuse_fault
from harvest.pages.rules import Rule
from harvest.text import without_session
from harvest.web import DisallowedError, Fetcher, Response


class Results(NamedTuple):
    """One result page."""

    links: list[str]
    next: str
    elsewhere: int  # links to other sites, which are left out


def page_file(folder: Path, url: str) -> Path:
    return folder / f"{hashlib.sha256(without_session(url).encode()).hexdigest()[:32]}.html"


class Crawler:
    """Keeps each paper's page in a folder, and reads it from there when it meets it again."""

    def __init__(self, fetcher: Fetcher, folder: Path, rules: Sequence[Rule]) -> None:
        self._fetcher, self._folder, self._rules = fetcher, folder, rules
        self._site = ""

    def results(self, first: Response) -> Iterator[Results]:
        """The first result page and those after it. A paper's own page counts as a list of one."""
        self._site, response = first.checked().url, first
        seen: set[str] = set()
        fruitless = 0
        while True:
            listing = self._listing(response, is_first=response is first)
            seen.add(response.url)
            links = [link for link in listing.links if without_session(link) not in seen or link == first.url]
            seen.update(map(without_session, links))
            fruitless = 0 if links else fruitless + 1  # some sites offer a next page for ever
            onward = "" if fruitless > 1 or without_session(listing.next) in seen else listing.next
            here = list(filter(self._is_on_site, links))
            yield Results(here, onward if self._is_on_site(onward) else "", len(links) - len(here))
            if not onward:
                return
            response = self._fetcher.get(onward, robots=True, site=self._site).checked()

    def has(self, url: str) -> bool:
        return self._file(url).exists()

    def paper(self, url: str) -> Entry:
        if self.has(url):
            return read_page(self._file(url).read_text(encoding="utf-8"), rules=self._rules)
        return self._read_and_save(url, self._fetcher.get(url, robots=True, site=self._site).checked())

    def pdf(self, url: str, site: str) -> Path:
        """A file for the caller to remove. The link must be on the site, which may pass it on to a file server."""
        if not is_on_site(web_address(url), web_address(site)):
            raise DisallowedError("it is on another site")
        if (path := self._file(url).with_suffix(".pdf")).exists():
            return path
        response = self._fetcher.get(url, robots=True).checked()
        if not response.is_pdf:
            refuse_fault(Page(response.text))
            raise HarvestError("the link to the PDF gave something else")
        return self._save(path, response.body)

    def _listing(self, response: Response, *, is_first: bool) -> Listing:
        page = Page(response.text, response.url)
        if is_first and page.first("citation_title") and page.first("citation_author", "citation_authors"):
            self._read_and_save(response.url, response)
            return Listing([response.url], "")
        refuse_fault(page)
        listing = read_listing(page, self._rules)
        if is_first and not listing.links:
            try:
                self._read_and_save(response.url, response)
            except HarvestError:
                raise HarvestError("no links to papers on this page; a script may load them later") from None
            return Listing([response.url], "")
        return listing

    def _read_and_save(self, url: str, response: Response) -> Entry:
        if response.is_pdf:
            raise HarvestError("a PDF, not a paper's page: 'ontodoc add' takes its address")
        html = response.text
        entry = read_page(html, response.url, self._rules)
        self._save(self._file(url), f"<!-- saved from url=(0000){response.url} -->\n{html}".encode())
        return entry

    def _is_on_site(self, url: str) -> bool:
        try:
            return is_on_site(web_address(url), web_address(self._site))
        except HarvestError:
            return False

    def _file(self, url: str) -> Path:
        return page_file(self._folder, url)

    def _save(self, path: Path, data: bytes) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(data)
        return partial.replace(path)
