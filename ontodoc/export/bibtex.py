"""BibTeX that LaTeX accepts, in UTF-8, with the BibLaTeX fields that older styles pass over."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from ontodoc.export.citation import given_subjects
from ontodoc.normalize.kinds import UNKNOWN, kind_of, kind_word
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.normalize.text import fold
from ontodoc.record import Author, Paper, Record

_SPECIAL = {
    "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}",
} | {sign: "\\" + sign for sign in "&%$#_"}  # fmt: skip
_ESCAPES = str.maketrans(_SPECIAL)
_WOULD_JOIN = re.compile(r"-(?=-)|'(?=')|&(?=\\?#?\w+;)")  # into a dash, a quotation mark or an HTML entity
_INNER_CAPITAL = re.compile(r"(?<![\w\\])\w+[A-Z]\w*")
_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})


def write(papers: Iterable[Paper], out: BinaryIO) -> None:
    for paper in papers:
        fields = ",\n".join(f"  {name} = {{{value}}}" for name, value in _fields(paper.record).items() if value)
        out.write(f"@{kind_of(paper.record.kind).bibtex}{{{_key(paper)},\n{fields}\n}}\n\n".encode())


def _key(paper: Paper) -> str:
    """The paper's id makes it unique, and the same in every export."""
    surname = name_parts(paper.record.authors[0])[1] if paper.record.authors else ""
    return f"{re.sub('[^a-z]', '', fold(surname))[:20]}{paper.record.year or ''}-{paper.id[:8]}".lstrip("-")


def _fields(record: Record) -> dict[str, str | None]:
    kind = kind_of(record.kind)
    subtype = kind_word(record.kind) if kind.bibtex == UNKNOWN.bibtex else None
    return {
        "title": _INNER_CAPITAL.sub(r"{\g<0>}", _escape(record.title)),  # styles would lower the case of "DNA"
        "author": " and ".join(map(_name, record.authors)),
        "booktitle" if kind.is_in_book else "journal": _escape(record.venue),
        "volume": _escape(record.volume),
        "number": _escape(record.issue),
        "pages": _escape(record.pages).replace("-", "--"),
        kind.bibtex_publisher: _escape(record.publisher),
        "year": str(record.year or ""),
        "date": record.date if len(record.date or "") > 4 else None,
        "doi": (record.doi or "").translate(_VERBATIM),
        "eprint": record.arxiv,
        "archiveprefix": record.arxiv and "arXiv",
        "url": (record.url or "").translate(_VERBATIM),
        "pdf": (record.pdf_url or "").translate(_VERBATIM),
        "abstract": _escape(record.abstract),
        "keywords": ", ".join(_whole(_escape(keyword), "[,;]") for keyword in record.keywords),
        "acmclass": "; ".join(given_subjects(record)),
        "language": record.language,
        "license": _escape(record.license),
        "entrysubtype": subtype and subtype.translate(_VERBATIM),
    }


def _escape(text: str | None) -> str:
    return _WOULD_JOIN.sub(r"\g<0>{}", (text or "").translate(_ESCAPES))


def _whole(latex: str, separator: str) -> str:
    return f"{{{latex}}}" if re.search(separator, latex) else latex


def _name(author: Author) -> str:
    if author.is_organization:
        return f"{{{_escape(author.name)}}}"
    given, family = name_parts(author)
    return ", ".join(_whole(_escape(part), "(?i) and ") for part in (family, name_suffix(author), given) if part)
