"""Items from the entries that `harvest` reads in pages, OAI-PMH responses and bibliographies."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from harvest.entry import Entry
from ontodoc.errors import InputError
from ontodoc.record import Claim, Method
from ontodoc.sources.items import Deletion, Failure, Item, PdfFile, SourceFile
from ontodoc.sources.records import record_of

MAX_PAGE_BYTES = 50_000_000
_ET_AL = re.compile(r"(?:\bet\.? al\b\.?|\.\.\.|…)\W*$")


def items_of(entries: Iterable[Entry], file: SourceFile, method: Method) -> Iterator[Item]:
    """A claim for each entry, followed by each PDF that it links to on this computer."""
    position = 0
    for position, entry in enumerate(entries, 1):
        if entry.error:
            yield Failure(file.shown, entry.error)
        else:
            is_row_number = entry.identifier.isdecimal() and len(entry.identifier) < 6
            label = None if is_row_number else entry.identifier or None
            more = entry.has_more_authors or any(_ET_AL.search(name.text) for name in entry.authors[-1:])
            yield (claim := file.entry(position, method, record_of(entry), label=label, has_more_authors=more))
        for pdf in _linked_pdfs(entry, file.path.parent) if file.is_local else ():
            yield PdfFile.at(pdf, None if entry.error else claim.key)
    if not position:
        raise InputError("no entries found in it")


def read_page(file: SourceFile) -> Iterable[Item]:
    from harvest import pages
    from harvest.pages.page import decode_page
    from harvest.pages.rules import load_rules

    if file.path.stat().st_size > MAX_PAGE_BYTES:
        raise InputError(f"larger than the limit of {MAX_PAGE_BYTES // 10**6} MB for a page")
    url = file.source if file.media_type else ""
    entry = pages.read_page(decode_page(file.path.read_bytes()), url, load_rules(file.rules))
    return [page_claim(entry, url)] if url else items_of([entry], file, "page")


def read_oai(file: SourceFile) -> Iterator[Item]:
    from harvest.oai import read_response
    from harvest.xml import parse_xml

    batch = read_response(parse_xml(file.text))
    if not batch.entries:
        raise InputError("no records matched")
    for entry in batch.entries:
        item = oai_item(entry, batch.endpoint or file.source)
        if isinstance(item, Claim):
            item.path = file.address
        yield item._replace(source=file.shown) if isinstance(item, Failure) else item


def page_claim(entry: Entry, url: str) -> Claim:
    return Claim(key=f"page:{url}", method="page", source=url, record=record_of(entry))


def oai_item(entry: Entry, endpoint: str) -> Item:
    if entry.error:
        return Failure(endpoint, entry.error)
    place = endpoint.partition("?")[0].partition("//")[2].rstrip("/")
    key = f"oai:{place}#{entry.identifier or entry.title}"
    return (
        Deletion(key) if entry.deleted else Claim(key=key, method="oai-pmh", source=endpoint, record=record_of(entry))
    )


def _linked_pdfs(entry: Entry, folder: Path) -> Iterator[Path]:
    """An export that was moved with its files still has the old computer's paths, so their endings are tried too."""
    for link in entry.files:
        path = unquote(link.removeprefix("file://")) if link.startswith("file:") else link
        if path.lower().endswith(".pdf") and not path.startswith(("http", "//", "\\\\")):
            parts = re.split(r"[\\/]+", path)
            endings = [folder.joinpath(*parts[start:]) for start in range(len(parts) - 1)]
            if found := next(filter(os.path.isfile, [folder / path, *endings]), None):
                yield found
