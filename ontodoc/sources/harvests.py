"""A harvest as a series of batches, each with the checkpoints that hold once its items are stored."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harvest.crawl import Crawler
from harvest.entry import HarvestError
from harvest.pages.refusal import BotWallError
from harvest.pages.rules import load_rules
from harvest.repository import Repository, is_oai_response, looks_like_endpoint
from harvest.text import without_session
from harvest.web import DisallowedError, Fetcher, GoAwayError, Response, UnavailableError
from ontodoc.record import Claim
from ontodoc.sources.entries import oai_item, page_claim
from ontodoc.sources.items import Failure, Item, PdfFile

CRAWL_DELAY = 1.0
_MOST_FAILURES_IN_A_ROW = 3


@dataclass
class Batch:
    items: list[Item] = field(default_factory=list)
    checkpoints: dict[str, str] = field(default_factory=dict)


@dataclass
class Harvester:
    """One harvest. `is_complete` is set only once the source's end has been seen."""

    url: str
    folder: Path  # the library's
    recall: Callable[[str], str | None]  # gives a checkpoint's value
    say: Callable[[str], None]
    oai: dict[str, str] | None = None  # the protocol's arguments, if the user said that it is an endpoint
    pdfs: bool = False
    limit: int | None = None
    delay: float | None = None
    full: bool = False
    is_complete: bool = False

    def __post_init__(self) -> None:
        self._taken = self._failures_in_a_row = 0

    def batches(self) -> Iterator[Batch]:
        delay = CRAWL_DELAY if self.delay is None else self.delay
        with Fetcher(self.url, say=self.say) as fetcher:
            repository = Repository(fetcher, self.url)
            self._crawler = Crawler(fetcher, self.folder / "pages", load_rules(self.folder / "rules"))
            if self.oai is None and not (looks_like_endpoint(self.url) and repository.answers()):
                fetcher.delay = delay
                if not is_oai_response(first := self._first_page(fetcher)):
                    yield from self._crawl(first)
                    return
            fetcher.delay = delay if self.pdfs else self.delay or 0  # repositories set their own pace, by Retry-After
            yield from self._list_records(repository)

    def _list_records(self, repository: Repository) -> Iterator[Batch]:
        asked = {"metadataPrefix": "oai_dc"} | repository.arguments | (self.oai or {})
        endpoint = without_session(repository.endpoint)
        name = f"harvest {endpoint} {json.dumps(asked, sort_keys=True)}" + " with PDFs" * self.pdfs
        state = {} if self.full else json.loads(self.recall(name) or "{}")
        if (since := state.get("since")) and "until" not in asked:
            since = since if repository.counts_seconds() else since[:10]
            asked["from"] = max(since, asked.get("from", ""))
        resumed, skip, is_empty = state.get("token", ""), state.get("skip", 0), True
        for token, batch in repository.batches(asked, resumed):
            state.setdefault("began", batch.time)
            start, skip = skip if token == resumed else 0, 0
            entries = batch.entries[start:][: self._room()]
            items = [oai_item(entry, endpoint) for entry in entries]
            self._taken += len(items)
            is_empty = is_empty and not batch.entries
            yield Batch(items)
            yield from (self._pdf(claim, repository.endpoint) for claim in self._wanting_pdfs(items))
            if start + len(entries) < len(batch.entries):
                yield Batch([], {name: json.dumps(state | {"token": token, "skip": start + len(entries)})})
                return
            if batch.token:
                yield Batch([], {name: json.dumps(state | {"token": batch.token, "skip": 0})})
                if self._room() == 0:
                    return
        if is_empty and not resumed:
            self.say(f"Nothing has changed since {since}." if since else "No records matched the set and the dates.")
        yield Batch([], {name: json.dumps({"since": state["began"]})})
        self.is_complete = True

    def _first_page(self, fetcher: Fetcher) -> Response:
        """The result page where the last run stopped, if it is still there."""
        if not self.full and (stopped_at := self.recall(self._crawl_name)):
            response = fetcher.get(stopped_at, robots=True)
            if response.status == 200:
                return response
        return fetcher.get(self.url, robots=True)

    @property
    def _crawl_name(self) -> str:
        return f"harvest {without_session(self.url)}" + " with PDFs" * self.pdfs

    def _crawl(self, first: Response) -> Iterator[Batch]:
        is_clean = True  # a later run must come back to a result page with a failure
        for results in self._crawler.results(first):
            if results.elsewhere:
                self.say(f"Left out {results.elsewhere} links to other sites.")
            for link in results.links:
                if self._room() == 0 and (self.pdfs or not self._crawler.has(link)):
                    return
                for batch in self._paper(link, first.url):
                    is_clean = is_clean and not any(isinstance(item, Failure) for item in batch.items)
                    yield batch
            if is_clean or not results.next:
                yield Batch([], {self._crawl_name: results.next})
            if results.next and self._room() == 0:
                return
        self.is_complete = True

    def _paper(self, link: str, site: str) -> Iterator[Batch]:
        url, is_new = without_session(link), not self._crawler.has(link)
        batch = self._attempt(url, lambda: page_claim(self._crawler.paper(link), url))
        yield batch
        wanting = self._wanting_pdfs(batch.items)
        self._taken += bool(any(isinstance(item, Claim) for item in batch.items) and (is_new or wanting))
        yield from (self._pdf(claim, site) for claim in wanting)

    def _wanting_pdfs(self, items: list[Item]) -> list[Claim]:
        claims = (item for item in items if self.pdfs and isinstance(item, Claim))
        return [claim for claim in claims if (url := claim.record.pdf_url) and not self.recall(pdf_checkpoint(url))]

    def _pdf(self, page: Claim, site: str) -> Batch:
        url = page.record.pdf_url or ""
        return self._attempt(url, lambda: PdfFile(str(self._crawler.pdf(url, site)), url, page.key, is_temporary=True))

    def _attempt(self, url: str, fetch: Callable[[], Item]) -> Batch:
        """One address's failure costs only itself, unless the site has had enough of us."""
        try:
            item = fetch()
        except (BotWallError, GoAwayError):
            raise
        except DisallowedError as error:
            self.say(f"{url}: skipped, since {error}")
            return Batch()
        except HarvestError as error:
            self._failures_in_a_row += isinstance(error, UnavailableError)
            if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                raise
            return Batch([Failure(url, str(error))])
        self._failures_in_a_row = 0
        return Batch([item])

    def _room(self) -> int | None:
        return None if self.limit is None else max(self.limit - self._taken, 0)


def pdf_checkpoint(url: str) -> str:
    return f"downloaded {url}"
