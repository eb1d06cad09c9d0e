"""Writing a library's live papers, as anyone may see them, to a stream, a file or a folder."""

import re
from collections.abc import Callable, Iterable
from os import PathLike, sep
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, BinaryIO, NamedTuple

from ontodoc.errors import InputError
from ontodoc.export import FORMATS
from ontodoc.files import refuse_library_file, replacing
from ontodoc.ledger import Ledger
from ontodoc.record import Paper

_COLLECTION = re.compile(r"[\w.]+/[\w.-]+|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


class Options(NamedTuple):
    """Each is for some formats only."""

    inferred: bool = False
    collection: str = ""
    pdfs: bool | None = None  # unless told, only saf has them


def export(
    ledger: Ledger,
    format_: str,
    out: BinaryIO | str | PathLike[str],
    chosen: list[int] | None,
    options: Options,
    progress: Callable[[Iterable[Paper], int], Iterable[Paper]] | None,
) -> int:
    """The chosen papers, or all. Returns how many."""
    _check(format_, options, is_stream=not isinstance(out, str | PathLike))
    with ledger.snapshot():
        states = ledger.papers.states(chosen or ())
        numbers = (
            ledger.papers.numbers() if chosen is None else [n for n in dict.fromkeys(chosen) if states[n] == "live"]
        )
        papers = progress(ledger.records.public(numbers), len(numbers)) if progress else ledger.records.public(numbers)

        def write(stream: BinaryIO, path: Path | None) -> None:
            if writer := FORMATS[format_].writer:
                resolve_name(f"ontodoc.export.{writer}")(papers, stream, **_settings(ledger, format_, options, path))
                return
            from ontodoc.export import rdf

            is_whole, is_owl = chosen is None, format_ == "rdfxml"
            texts = rdf.contents(ledger, papers, whole=is_whole, inferred=options.inferred, ontology=is_owl)
            rdf.write(texts, format_, stream)

        if not isinstance(out, str | PathLike):
            write(out, None)
            return len(numbers)
        refuse_library_file(path := Path(out))
        if (
            str(out).endswith(("/", sep))
            or path.is_dir()
            or (format_ == "saf" and not path.suffix and not path.exists())
        ):
            from ontodoc.export.folders import write_folder

            write_folder(ledger, format_, papers, path, _settings(ledger, format_, options, None))
        else:
            is_device = path.exists() and not path.is_file()
            with path.open("wb") if is_device else replacing(path.resolve()) as stream:
                write(stream, path)
    return len(numbers)


def _check(format_: str, options: Options, *, is_stream: bool) -> None:
    if format_ not in FORMATS:
        raise InputError(f"'{format_}' is not a format; choose one of {', '.join(FORMATS)}")
    if options.inferred and FORMATS[format_].writer:
        raise InputError(f"only RDF can hold what is inferred, and {format_} is not RDF")
    if options.collection and format_ not in ("dc-csv", "saf"):
        raise InputError(f"only DSpace's formats, dc-csv and saf, name a collection, and {format_} does not")
    if options.collection and not _COLLECTION.fullmatch(options.collection):
        raise InputError(f"'{options.collection}' is neither a collection's handle, such as 123456789/2, nor its UUID")
    if options.pdfs and format_ != "saf" and (is_stream or format_ not in ("bibtex", "ris")):
        raise InputError("PDFs go along only with saf, and with bibtex or ris when that is written to a file")


def _settings(ledger: Ledger, format_: str, options: Options, path: Path | None) -> dict[str, Any]:
    """For the format's writer."""
    settings: dict[str, Any] = {"collection": options.collection} if options.collection else {}
    if format_ == "saf" and options.pdfs is not False:
        settings["pdf_of"] = ledger.pdf_of
    elif options.pdfs and path:
        from ontodoc.export.folders import pdf_copier

        settings["link_to_pdf"] = pdf_copier(ledger, path)
    return settings
