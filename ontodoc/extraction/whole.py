"""All of a PDF but its header."""

from ontodoc.errors import InputError, OntoDocError
from ontodoc.extraction.body.reading import read_body
from ontodoc.extraction.references.parsing import parse_reference
from ontodoc.pdf import Document
from ontodoc.record import Record


def read_whole(data: bytes, reader: str = "pdfium") -> tuple[Record, list[str]]:
    """A record with only `references`, `sections` and `captions`, and the text of each page."""
    try:
        with Document(data, reader) as document:
            body = read_body(document)
    except (OntoDocError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"the reader failed on it ({type(error).__name__}: {error})") from error
    references = [record for record in map(parse_reference, body.entries) if record.text]
    return Record(references=references, sections=body.sections, captions=body.captions), body.pages
