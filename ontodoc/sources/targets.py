"""What each thing that a user names is, and the reader that turns it into claims."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontodoc.errors import InputError, OntoDocError
from ontodoc.json_lines import is_json_lines
from ontodoc.normalize.text import clean, storable
from ontodoc.record import Claim, Record

Target = str | os.PathLike[str]

RDF_SUFFIXES = frozenset({".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld"})
_OTHER_SUFFIXES = frozenset({
    ".jsonl", ".ndjson", ".html", ".htm", ".xhtml", ".bib", ".bibtex", ".ris", ".json", ".xml", ".csv", ".tsv", ".ciw",
})  # fmt: skip
SUFFIXES = {".pdf", *RDF_SUFFIXES, *_OTHER_SUFFIXES}
_RDF_SIGNS = {".rdf": b"", ".xml": rb"\A[^<]*(<[?!][^>]*>\s*)*<rdf:RDF", ".json": rb'"@(context|graph|id)"'}
_TAGGED = re.compile(rb"VR 1\.0\s+PT |TY  - ")  # Web of Science, RIS
_REMOTE = re.compile(r"\w\w+(://|::)|doi:|arxiv:|10\.\d{4,9}/|(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?$", re.IGNORECASE)
_LOCATION = re.compile(r"(?!https?:)\w\w+(://|::)", re.IGNORECASE)


def expand(targets: Iterable[Target]) -> Iterator[Path | str]:
    """Each file, folders opened; a URL, DOI or arXiv id stays a string."""
    for target in targets:
        path = Path(target)
        if isinstance(target, str) and _REMOTE.match(target) and not os.path.exists(target):  # noqa: PTH110
            yield target
        elif path.is_dir():
            yield from list(_walk(path)) or [path]
        else:
            yield path


def _walk(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        if "ledger.sqlite" in names:  # a library's own copies are not new papers
            folders.clear()
            continue
        # Browsers save a page's frames and images in a folder beside it.
        saved = {f"{Path(name).stem}_files" for name in names} if folders else set()
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in saved)
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES or _is_other_source(path))
    yield from (Path(error.filename) for error in unreadable)


def is_pdf(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return path.suffix.lower() == ".pdf"
    with path.open("rb") as stream:
        return b"%PDF-" in stream.read(1024)


def is_rdf(path: Path) -> bool:
    """Some suffixes are shared with bibliographies, so the file's opening decides."""
    suffix = path.suffix.lower()
    if suffix not in _RDF_SIGNS:
        return suffix in RDF_SUFFIXES
    opening = _opening(path)
    return b"zotero.org/namespaces/export#" not in opening and bool(re.search(_RDF_SIGNS[suffix], opening))


def _is_other_source(path: Path) -> bool:
    """Packed JSON lines, or a bibliography saved as plain text."""
    return is_json_lines(path) or (path.suffix.lower() == ".txt" and bool(_TAGGED.search(_opening(path))))


def _opening(path: Path) -> bytes:
    """Without the zeros of UTF-16. A file that cannot be read is left for its reader to report."""
    if not (os.access(path, os.R_OK) and path.is_file()):
        return b""
    with path.open("rb") as stream:
        return stream.read(8192).replace(b"\0", b"")


def is_location(target: str) -> bool:
    """Whether fsspec reads this, rather than the disk or the harvester."""
    return bool(_LOCATION.match(target))


def absolute(path: str) -> str:
    return path if is_location(path) else str(Path(path).absolute())


def unread_pdf(path: Path | str, *, companion: str | None = None) -> Claim:
    """A claim that `sources.reading.complete` fills in from the PDF."""
    name = clean(Path(str(path).partition("::")[0]).name)
    return Claim(key="", method="extraction", source=name, path=str(path), record=Record(), companion=companion)


def is_unread(claim: Claim) -> bool:
    return claim.method == "extraction" and bool(claim.path) and not (claim.pdf or claim.record.error)


def failure(target: Path | str, error: Exception) -> Claim:
    cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    cause = cause.removeprefix(f"{target}: ").removeprefix(f"{Path(target).name}: ")
    return Claim(key="", method="lookup", source=storable(str(target)), record=Record(error=cause))


def claims_of(target: Path | str, *, rules: Path | None = None, links: bool = True) -> Iterator[Claim]:
    """What a file or an address holds, with the PDFs that its entries link to unless `links` is off.

    Whatever goes wrong ends it with a claim whose record has the error.
    """
    try:
        yield from _read(target, rules, links)
    except (OntoDocError, OSError, UnicodeError) as error:
        yield failure(target, error)


def _read(target: Path | str, rules: Path | None, links: bool) -> Iterable[Claim]:
    if isinstance(target, str) and is_location(target):
        from ontodoc.sources import locations

        return locations.read_claims(target, rules)
    if isinstance(target, str):
        from ontodoc.sources.remote import fetch_claims

        return fetch_claims(target, rules=rules)
    if not target.is_file():
        target.stat()  # says why, if it cannot be reached
        raise InputError("no PDFs, pages or bibliographies in this folder" if target.is_dir() else "not a regular file")
    if is_pdf(target):
        return [unread_pdf(target)]
    if is_json_lines(target):
        from ontodoc.sources import jsonl

        return jsonl.read_claims(target)
    if is_rdf(target):
        from ontodoc.sources.rdf import claims as rdf

        return rdf.read_claims(target)
    from ontodoc.sources import entries

    return entries.read_claims(target, rules=rules, links=links)
