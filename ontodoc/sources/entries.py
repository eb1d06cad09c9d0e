"""Claims from saved pages, saved OAI-PMH responses and bibliographies."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from harvest.entry import Entry, HarvestError
from harvest.files import Contents, read_file
from ontodoc.errors import InputError
from ontodoc.normalize.names import name_parts
from ontodoc.normalize.text import fold
from ontodoc.record import Claim, Record
from ontodoc.sources.records import record_of
from ontodoc.sources.targets import unread_pdf


def read_claims(path: Path, *, rules: Path | None = None, links: bool = True) -> Iterator[Claim]:
    """One claim per entry, each followed by one per PDF that it links to on this computer, unless `links` is off."""
    with explained():
        for entry, claim in claims_in(read_file(path, rules), path.name):
            claim.path = str(path)
            yield claim
            for pdf in _linked_pdfs(entry, path.parent) if links else ():
                yield unread_pdf(pdf, companion=claim.key)


@contextmanager
def explained() -> Iterator[None]:
    """The harvest package knows nothing of OntoDoc's errors."""
    try:
        yield
    except HarvestError as error:
        raise InputError(str(error)) from error


def claims_in(contents: Contents, source: str) -> Iterator[tuple[Entry, Claim]]:
    keys: Counter[str] = Counter()
    is_empty = True
    for entry in contents.entries:
        is_empty = False
        if contents.kind == "oai-pmh":
            yield entry, oai_claim(entry, contents.endpoint or source)
            continue
        record = Record(error=entry.error) if entry.error else record_of(entry)
        key = f"{contents.kind}:{source}#{_identity(entry, record)}"
        keys[key] += 1
        key += f"#{keys[key]}" if keys[key] > 1 else ""
        yield entry, Claim(key=key, method=contents.kind, source=source, record=record)
    if is_empty:
        raise InputError("no records matched" if contents.kind == "oai-pmh" else "no entries found in it")


def oai_claim(entry: Entry, endpoint: str) -> Claim:
    record = Record(error=entry.error) if entry.error else record_of(entry)
    place = endpoint.partition("?")[0].partition("//")[2].rstrip("/")
    return Claim(
        key=f"oai:{place}#{entry.identifier or record.title}",
        method="oai-pmh",
        source=endpoint,
        record=record,
        withdrawn=entry.deleted,
    )


def _identity(entry: Entry, record: Record) -> str:
    """What survives an edit of the entry, yet differs between two files that share a name and a citation key."""
    surnames = fold(" ".join(name_parts(author)[1] for author in record.authors[:5]))
    label = "" if entry.identifier.isdecimal() and len(entry.identifier) < 6 else entry.identifier
    return record.doi or f"{(surnames and (label or record.url)) or fold(record.title or '')}/{surnames}"


def _linked_pdfs(entry: Entry, folder: Path) -> Iterator[Path]:
    """An export that was moved with its files still has the old computer's paths, so their endings are tried too."""
    for link in entry.files:
        path = unquote(link.removeprefix("file://")) if link.startswith("file:") else link
        if path.lower().endswith(".pdf") and not path.startswith(("http", "//", "\\\\")):
            parts = re.split(r"[\\/]+", path)
            endings = [folder.joinpath(*parts[start:]) for start in range(len(parts) - 1)]
            if found := next(filter(os.path.isfile, [folder / path, *endings]), None):
                yield found
