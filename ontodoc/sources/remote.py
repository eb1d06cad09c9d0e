"""Claims from a URL, a DOI or an arXiv id."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from urllib.parse import urlsplit

from harvest.entry import Entry
from harvest.files import read_bytes
from harvest.lookup import look_up_arxiv, look_up_doi
from harvest.web import Fetcher, Response
from ontodoc.errors import InputError
from ontodoc.normalize.identifiers import doi_url, find_arxiv, find_doi
from ontodoc.record import Claim
from ontodoc.sources.entries import claims_in, explained
from ontodoc.sources.records import record_of
from ontodoc.sources.targets import unread_pdf

_ADDRESS = re.compile(r"https?://(?!(?:dx\.)?doi\.org/|(?:www\.)?arxiv\.org/abs/)", re.IGNORECASE)


def fetch_claims(target: str, *, rules: Path | None = None) -> Iterator[Claim]:
    with explained():
        if _ADDRESS.match(target):
            yield from _download(target, rules)
        elif doi := find_doi(target):
            yield _looked_up(look_up_doi(doi), doi_url(doi))
        elif arxiv := find_arxiv(target):
            yield _looked_up(look_up_arxiv(arxiv), f"https://arxiv.org/abs/{arxiv}")
        else:
            raise InputError("not a web address, a DOI or an arXiv id")


def page_claim(entry: Entry, url: str) -> Claim:
    return Claim(key=f"page:{url}", method="page", source=url, record=record_of(entry))


def _looked_up(entry: Entry, source: str) -> Claim:
    return Claim(key=f"lookup:{source}", method="lookup", source=source, record=record_of(entry))


def _download(url: str, rules: Path | None) -> list[Claim]:
    with Fetcher(url, delay=0.2) as fetcher:
        response = fetcher.get(url).checked()
    if response.is_pdf:
        return [_pdf_claim(response)]
    is_page = "html" in response.headers.get("content-type", "")
    suffix = ".html" if is_page else PurePosixPath(urlsplit(response.url).path).suffix.lower()
    contents = read_bytes(
        response.text.encode() if is_page else response.body, suffix=suffix, url=response.url, rules=rules
    )
    if contents.kind == "page":
        return [page_claim(entry, response.url) for entry in contents.entries]
    return [claim for _, claim in claims_in(contents, response.url)]


def _pdf_claim(response: Response) -> Claim:
    path = Path(mkdtemp(dir=_downloads().name), "download.pdf")
    path.write_bytes(response.body)
    claim = unread_pdf(path)
    claim.source = response.url
    return claim


@cache
def _downloads() -> TemporaryDirectory[str]:
    """A PDF is read later and by another process, so it stays until this one ends."""
    return TemporaryDirectory(prefix="ontodoc-")
