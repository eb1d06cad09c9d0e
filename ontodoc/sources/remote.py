"""Items from a URL, a DOI or an arXiv id."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from urllib.parse import urlsplit

from harvest.entry import Entry
from harvest.lookup import look_up_arxiv, look_up_doi
from harvest.web import Fetcher
from ontodoc.errors import InputError
from ontodoc.normalize.identifiers import doi_url, find_arxiv, find_doi
from ontodoc.record import Claim
from ontodoc.sources.formats import SUFFIXES, read_file
from ontodoc.sources.items import Item, ReadOptions
from ontodoc.sources.records import record_of

_ADDRESS = re.compile(r"https?://(?!(?:dx\.)?doi\.org/|(?:www\.)?arxiv\.org/abs/)", re.IGNORECASE)


def fetch(target: str, options: ReadOptions) -> Iterator[Item]:
    if _ADDRESS.match(target):
        yield from _download(target, options)
    elif doi := find_doi(target):
        yield _looked_up(look_up_doi(doi), doi_url(doi))
    elif arxiv := find_arxiv(target):
        yield _looked_up(look_up_arxiv(arxiv), f"https://arxiv.org/abs/{arxiv}")
    else:
        raise InputError("not a web address, a DOI or an arXiv id")


def _looked_up(entry: Entry, source: str) -> Claim:
    return Claim(key=f"lookup:{source}", method="lookup", source=source, record=record_of(entry))


def _download(url: str, options: ReadOptions) -> Iterator[Item]:
    with Fetcher(url, delay=0.2) as fetcher:
        response = fetcher.get(url).checked()
    media_type = response.headers.get("content-type") or "application/octet-stream"
    is_page = "html" in media_type and not response.is_pdf
    suffix = ".pdf" if response.is_pdf else ".html" if is_page else PurePosixPath(urlsplit(response.url).path).suffix
    path = Path(mkdtemp(dir=_downloads().name), "download" + suffix * (suffix.lower() in SUFFIXES))
    path.write_bytes(response.text.encode() if is_page else response.body)
    yield from read_file(options.file(path, response.url, response.url, media_type))
    if path.suffix.lower() != ".pdf":
        path.unlink()


@cache
def _downloads() -> TemporaryDirectory[str]:
    """A PDF is read later and by another process, so it stays until this one ends."""
    return TemporaryDirectory(prefix="ontodoc-")
