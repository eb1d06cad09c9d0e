"""BibTeX that LaTeX accepts, in UTF-8, with the BibLaTeX fields that older styles pass over."""

import re
from collections.abc import Callable, Iterable
from typing import BinaryIO

from ontodoc.export.bibliography import given_subjects, thesis_name
from ontodoc.normalize.kinds import UNKNOWN, kind_of, kind_word
from ontodoc.normalize.languages import language_code, languages
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.normalize.text import fold, word_set
from ontodoc.record import Author, Paper, Record

_SPECIAL = {
    "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$", "`": r"\textasciigrave{}",
} | {sign: "\\" + sign for sign in "&%$#_"}  # fmt: skip
# pdfLaTeX stops at these in a text, unless a package for Greek is loaded.
_MATH = {"−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty", "∼": r"\sim"} | {
    letter: f"\\{name}"
    for letter, name in zip(
        "αβγδζηθικλμνξπρστυχψωΓΔΘΛΞΠΣΦΨΩεφ",
        "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon chi psi omega Gamma"  # noqa: SIM905
        " Delta Theta Lambda Xi Pi Sigma Phi Psi Omega varepsilon varphi".split(),
        strict=True,
    )
}
_SYMBOL = re.compile(rf"[\u0370-\u03ff]{{2,}}|[{''.join(_MATH)}]")  # a Greek word stays
_ESCAPES = str.maketrans(_SPECIAL)
_WOULD_JOIN = re.compile(r"-(?=-)|'(?=')|&(?=\\?#?\w+;)")  # into a dash, a quotation mark or an HTML entity
_INNER_CAPITAL = re.compile(r"(?<![\w\\])\w+[A-Z]\w*")
_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
# The languages whose names biblatex translates. It prints any other as it stands.
_BIBLATEX_LANGUAGES = {
    language_code(name): name
    for name in word_set(
        "basque bulgarian catalan croatian czech danish dutch english estonian finnish french galician german greek"
        " hungarian italian japanese latin latvian lithuanian marathi norwegian polish portuguese romanian russian"
        " serbian slovak slovene spanish swedish turkish ukrainian"
    )
}


def write(papers: Iterable[Paper], out: BinaryIO, *, link_to_pdf: Callable[[Paper], str | None] | None = None) -> None:
    for paper in papers:
        values = _fields(paper.record)
        if link := link_to_pdf and link_to_pdf(paper):  # as JabRef writes it. To biber, `pdf` is this field too
            values |= {"file": ":" + re.sub("[:;]", r"\\\g<0>", link) + ":PDF", "pdf": None, "pdfurl": values["pdf"]}
        fields = ",\n".join(f"  {name} = {{{value}}}" for name, value in values.items() if value)
        out.write(f"@{_entry_type(paper.record)}{{{_key(paper)},\n{fields}\n}}\n\n".encode())


def _entry_type(record: Record) -> str:
    is_below_doctoral = record.kind == "thesis" and record.degree in ("master", "bachelor")
    return "mastersthesis" if is_below_doctoral else kind_of(record.kind).bibtex


def _key(paper: Paper) -> str:
    """The paper's id makes it unique, and the same in every export."""
    surname = name_parts(paper.record.authors[0])[1] if paper.record.authors else ""
    return f"{re.sub('[^a-z]', '', fold(surname))[:20]}{paper.record.year or ''}-{paper.id[:8]}".lstrip("-")


def _fields(record: Record) -> dict[str, str | None]:
    kind = kind_of(record.kind)
    subtype = kind_word(record.kind) if kind.bibtex == UNKNOWN.bibtex else None
    is_report, is_thesis = record.kind == "report", record.kind == "thesis"
    return {
        "title": _INNER_CAPITAL.sub(r"{\g<0>}", _escape(record.title)),  # styles would lower the case of "DNA"
        "author": " and ".join(map(_name, record.authors)),
        "editor": " and ".join(map(_name, record.editors)),
        "advisor": " and ".join(map(_name, record.advisors)),
        "booktitle" if kind.is_in_book else "journal": _escape(record.venue),
        "volume": _escape(record.volume),
        "issue" if is_report else "number": _escape(record.issue),
        "number" if is_report else "reportnumber": _escape(record.number),
        "type": thesis_name(record) if is_thesis and record.degree in (None, "bachelor") else None,
        "degree": None if is_thesis else record.degree,
        "pages": _escape(record.pages).replace("-", "--"),
        kind.bibtex_publisher: _whole(_escape(record.publisher), "(?i) and "),  # to biber, a list
        "year": str(record.year or ""),
        "date": record.date if len(record.date or "") > 4 else None,
        "doi": (record.doi or "").translate(_VERBATIM),
        "isbn": "".join(record.isbn[:1]),  # biber takes only one
        "otherisbn": ", ".join(record.isbn[1:]),
        "issn": ", ".join(record.issn),
        "eprint": record.arxiv,
        "eprinttype": record.arxiv and "arxiv",
        "archiveprefix": record.arxiv and "arXiv",
        "url": (record.url or "").translate(_VERBATIM),
        "pdf": (record.pdf_url or "").translate(_VERBATIM),
        "abstract": _escape(record.abstract),
        "keywords": ", ".join(_whole(_escape(keyword), "[,;]") for keyword in record.keywords),
        "acmclass": "; ".join(given_subjects(record)),
        "language": record.language and _language(record.language),
        "license": _escape(record.license),
        "entrysubtype": subtype and subtype.translate(_VERBATIM),
    }


def _language(code: str) -> str:
    name = _BIBLATEX_LANGUAGES.get(code) or languages()[code].name.partition(";")[0]
    return _whole(_escape(name), " and ") if language_code(name) == code else code


def _escape(text: str | None) -> str:
    latex = _WOULD_JOIN.sub(r"\g<0>{}", (text or "").translate(_ESCAPES))
    return latex if latex.isascii() else _SYMBOL.sub(_as_math, latex)


def _as_math(symbol: re.Match[str]) -> str:
    return rf"{{\ensuremath{{{_MATH[symbol[0]]}}}}}" if symbol[0] in _MATH else symbol[0]


def _whole(latex: str, separator: str) -> str:
    return f"{{{latex}}}" if re.search(separator, latex) else latex


def _name(author: Author) -> str:
    if author.is_organization:
        return f"{{{_escape(author.name)}}}"
    given, family = name_parts(author)
    return ", ".join(_whole(_escape(part), "(?i) and ") for part in (family, name_suffix(author), given) if part)
