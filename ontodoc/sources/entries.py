"""Items from the entries that `harvest` reads in pages, OAI-PMH responses and bibliographies."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from harvest.entry import Entry
from ontodoc.errors import InputError
from ontodoc.record import Claim, Method
from ontodoc.sources.items import Deletion, Failure, Item, PdfFile, SourceFile
from ontodoc.sources.records import record_of, unread_values

MAX_PAGE_BYTES = 50_000_000
_ET_AL = re.compile(r"(?:\bet\.? al\b\.?|\.\.\.|…)\W*$")


def items_of(entries: Iterable[Entry], file: SourceFile, method: Method) -> Iterator[Item]:
    """A claim for each entry, followed by each PDF that it links to on this computer."""
    position, unread, missing = 0, list[str](), list[str]()
    for position, entry in enumerate(entries, 1):
        links = [link for link in map(_pdf_path, entry.files) if link] if file.is_local else []
        pdfs = {link: _found(link, file.path) for link in links}
        item = item_of(entry, file, position, method)
        if isinstance(item, Claim) and (left_out := unread_values(entry, item.record)):
            item.extra |= left_out
            unread += [f"{entry.place or 'the entry'}: the {part} '{text[:40]}'" for part, text in left_out.items()]
        yield item
        yield from (PdfFile.at(pdf, item.key if isinstance(item, Claim) else None) for pdf in pdfs.values() if pdf)
        missing += [link for link, pdf in pdfs.items() if not pdf]
    if not position:
        raise InputError("no entries found in it")
    if unread:
        file.notify(
            f"values that are not valid, and are kept only in the papers' history: {len(unread):,} ({unread[0]})"
        )
    if missing:
        file.notify(f"linked PDFs that were not found: {len(missing):,} ({missing[0]})")


def item_of(entry: Entry, file: SourceFile, position: int, method: Method) -> Claim | Failure:
    if entry.error:
        return Failure(file.shown, entry.error)
    record = record_of(entry)
    is_row_number = entry.identifier.isdecimal() and len(entry.identifier) < 6
    label = None if is_row_number else entry.identifier or None
    if not (record.title or record.doi):
        named = ", ".join(filter(None, (entry.place, label and label[:60]))) or f"entry {position}"
        return Failure(file.shown, f"{named}: the record has no title")
    more = entry.has_more_authors or any(_ET_AL.search(name.text) for name in entry.authors[-1:])
    extra = entry.extra if method != "page" else {}
    if entry.kind and not record.kind:
        extra["kind"] = entry.kind
    return file.entry(position, method, record, label=label, has_more_authors=more, extra=extra)


def read_dublin_core(file: SourceFile) -> Iterable[Item]:
    """Any XML that no other reader claims comes here."""
    from harvest import dublin_core
    from harvest.xml import ROOT

    entries = dublin_core.read_dublin_core(file)
    if (first := next(entries, None)) is None:
        root = match[2] if (match := ROOT.search(re.sub(r"(?s)<!--.*?-->", "", file.head[:10_000]))) else "?"
        raise InputError(f"no entries found in it: XML with the root <{root}> is no format that OntoDoc reads")
    return items_of(chain([first], entries), file, "bibliography")


def read_dspace_item(file: SourceFile) -> Iterable[Item]:
    from harvest import dublin_core

    return items_of([dublin_core.read_dspace_item(file, is_local=file.is_local)], file, "bibliography")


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

    batch = read_response(parse_xml(file.text()))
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
    if entry.deleted:
        return Deletion(key)
    if not (entry.title or entry.doi):
        return Failure(endpoint, f"{entry.identifier}: the record has no title")
    return Claim(key=key, method="oai-pmh", source=endpoint, record=record_of(entry), extra=entry.extra)


def _pdf_path(link: str) -> str | None:
    path = unquote(re.sub("^(?:file|internal-pdf)://", "", link)) if link.startswith(("file:", "internal-")) else link
    return path if path.lower().endswith(".pdf") and not path.startswith(("http", "//", "\\\\")) else None


def _found(path: str, bibliography: Path) -> Path | None:
    """An export that was moved with its files still has the old computer's paths, so their endings are tried too."""
    folder, parts = bibliography.parent, re.split(r"[\\/]+", path)
    endings = [folder.joinpath(*parts[start:]) for start in range(len(parts) - 1)]
    of_endnote = [folder / f"{bibliography.stem}.Data/PDF" / path, folder / "PDF" / path]
    return next(filter(os.path.isfile, [folder / path, *endings, *of_endnote]), None)
