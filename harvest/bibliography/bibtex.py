"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from harvest.bibliography.indexes import scopus_references, wos_orcids
from harvest.bibliography.latex import latex_to_text, split_outside_braces
from harvest.entry import Entry, HarvestError, Name
from harvest.fields import with_subtitle
from harvest.text_file import TextFile

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its failures are reported as entries

_TEXTS = {
    "title": "title", "abstract": "abstract", "venue": "journal journaltitle booktitle eventtitle", "volume": "volume",
    "issue": "number issue", "pages": "pages", "publisher": "publisher school institution",
    "language": "language langid", "license": "license", "number": "reportnumber", "degree": "degree",
}  # fmt: skip
_READ = {
    "@type", "@key", "@place", "author", "editor", "advisor", "supervisor", "keywords", "acmclass", "year", "month",
    "day", "date", "doi", "url", "pdf", "isbn", "otherisbn", "issn", "eissn", "subtitle", "references",
    "cited-references",
}  # fmt: skip
_CROSSREF = re.compile(r"""crossref\s*=\s*[{"]?([^{}",]+)""", re.IGNORECASE)
_NAME_PART = re.compile(r"(family|given|prefix|suffix)\s*=\s*(.*)", re.DOTALL)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_BLOCK_START = re.compile(r"@\w+\{")
_PART = 2_000  # lines
_MOST_EXPANDED = 20_000  # characters; macros that double each other would otherwise fill the memory


def read_bibtex(file: TextFile) -> Iterator[Entry]:
    """An entry may refer to one further down, so a file with cross-references is parsed twice."""
    wanted = {key.strip().lower() for _, part in _parts(file) for key in _CROSSREF.findall(part)}
    items = (item for item in _items(file) if isinstance(item, dict)) if wanted else ()
    parents = {key: _inherited(item) for item in items if (key := item["@key"].lower()) in wanted}
    for item in _items(file):
        if isinstance(item, Entry):
            yield item
        elif item["@type"] not in ("xdata", "set", "control"):
            yield _entry(parents.get(item.get("crossref", "").lower(), {}) | item)


def _items(file: TextFile) -> Iterator[dict[str, str] | Entry]:
    """Each entry's fields, or an Entry with the error."""
    macros: dict[str, str] = {}
    for lines_above, part in _parts(file):
        for block in parse_string(part, parse_stack=[]).blocks:
            place = f"line {lines_above + (block.start_line or 0) + 1}"
            while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:  # a repeated key or field
                block = block.ignore_error_block
            if isinstance(block, model.String):
                macros[block.key.lower()] = _expand(block.value, macros)
            elif isinstance(block, model.Entry):
                fields = {_field_name(field.key): _expand(field.value, macros) for field in reversed(block.fields)}
                yield fields | {"@type": block.entry_type, "@key": block.key, "@place": place}
            elif isinstance(block, model.ParsingFailedBlock):
                start = (block.raw or "").split("\n")[0][:60].rstrip(", ")
                yield Entry(error=f"{place}: {start} is broken; check its braces, quotes and commas")


def _parts(file: TextFile) -> Iterator[tuple[int, str]]:
    """The file in parts, cut where the parser would cut too, each with the number of lines above it."""
    lines: list[str] = []
    lines_above = 0
    for line in file.lines():
        if len(lines) > _PART and _BLOCK_START.match(line):
            yield lines_above, "\n".join(lines)
            lines, lines_above = [], lines_above + len(lines)
        lines.append(line)
    yield lines_above, "\n".join(lines)


def _field_name(key: str) -> str:
    """The splitter leaves a comment line between two fields in front of the second one's name."""
    return key.rpartition("\n")[2].strip().lower()


def _expand(value: str, macros: dict[str, str]) -> str:
    """The pieces of `"a" # macro # {b}`, joined and without their delimiters."""
    if value.startswith("{") and "#" not in value:
        return value[1:-1]
    pieces = [
        piece[1:-1] if piece[0] in '{"' else macros.get(piece.lower(), piece)
        for piece in split_outside_braces(value, r'(?<=["}\w])\s*#\s*(?=["{]|[\w:.-]+\s*(?:#|$))')
    ]
    if sum(map(len, pieces)) > len(value) + _MOST_EXPANDED:
        raise HarvestError(f"its @string macros add more than the limit of {_MOST_EXPANDED:,} characters to one field")
    return "".join(pieces)


def _inherited(parent: dict[str, str]) -> dict[str, str]:
    shared = ("booktitle", "year", "month", "date", "publisher", "editor", "volume", "isbn")
    return {"booktitle": parent.get("title", "")} | {name: parent[name] for name in shared if name in parent}


def _entry(fields: dict[str, str]) -> Entry:
    is_arxiv = "arxiv" in (fields.get("archiveprefix") or fields.get("eprinttype", "arxiv")).lower()
    pdf = _verbatim(fields.get("pdf") or fields.get("pdfurl", ""))
    entry = Entry(
        identifier=fields["@key"],
        kind="; ".join(filter(None, (fields.get("entrysubtype"), fields["@type"]))),
        place=fields["@place"],
        authors=_names(fields.get("author", "")),
        editors=_names(fields.get("editor", "")),
        advisors=_names(fields.get("advisor") or fields.get("supervisor", "")),
        author_details=wos_orcids(fields.get("orcid-numbers", "")),
        isbn=[fields[name] for name in ("isbn", "otherisbn") if name in fields],
        issn=[fields[name] for name in ("issn", "eissn") if name in fields],
        references=_references(fields),
        has_more_authors=fields.get("author", "").split()[-2:] == ["and", "others"],
        keywords=_keywords(fields.get("keywords") or fields.get("author_keywords") or fields.get("keyword", "")),
        classification=[fields["acmclass"]] if "acmclass" in fields else [],
        date=_date(fields),
        doi=_verbatim(fields.get("doi", "")),
        arxiv=fields.get("eprint", "") if is_arxiv else "",
        url=_verbatim(fields.get("url", "")),
        pdf_url=pdf if pdf.startswith("http") else "",
        files=_files(fields.get("file") or pdf),
        extra={name: value for name, value in fields.items() if name not in _READ and value},
    )
    if fields["@type"] in ("techreport", "report") and "number" in entry.extra:
        entry.extra["reportnumber"] = entry.extra.pop("number")
    for part, names in _TEXTS.items():
        if name := next((name for name in names.split() if name in entry.extra), None):
            setattr(entry, part, latex_to_text(entry.extra.pop(name)))
    entry.title = with_subtitle(entry.title, latex_to_text(fields.get("subtitle", "")))
    if fields["@type"].endswith("thesis"):  # `type` is what is printed in place of "PhD thesis"
        printed = fields.get("type", "").strip("{}")
        entry.kind = fields["@type"] if re.fullmatch("dissertation|", printed, re.IGNORECASE) else "thesis"
        entry.degree = entry.degree or printed
    return entry


def _references(fields: dict[str, str]) -> list[str]:
    """Web of Science gives one on each line."""
    lines = fields.get("cited-references", "").splitlines()
    return list(map(latex_to_text, lines or scopus_references(fields.get("references", ""))))


def _names(latex: str) -> list[Name]:
    return [_name(name) for name in split_outside_braces(latex, r"\s(?i:and)\s") if name != "others"] if latex else []


def _name(latex: str) -> Name:
    """biblatex also takes "family=Halder, given=Wouter, prefix=van"."""
    matches = map(_NAME_PART.fullmatch, split_outside_braces(latex, ",")) if "=" in latex else ()
    if "family" in (parts := {match[1]: latex_to_text(match[2]) for match in matches if match}):
        family = f"{parts.get('prefix', '')} {parts['family']}".strip()
        return Name(given=parts.get("given", ""), family=family, suffix=parts.get("suffix", ""))
    return Name(latex_to_text(latex), is_organization=_is_one_group(latex))


def _is_one_group(latex: str) -> bool:
    return latex.startswith("{") and latex.endswith("}") and len(split_outside_braces(latex, r"[\s,]")) == 1


def _keywords(latex: str) -> list[str]:
    phrases = split_outside_braces(latex, ";")
    return list(map(latex_to_text, phrases if len(phrases) > 1 else split_outside_braces(latex, ",")))


def _date(fields: dict[str, str]) -> str:
    if "date" in fields and fields.get("year", "") in fields["date"]:
        return fields["date"]
    month = fields.get("month", "")
    if month.isdigit() and 1 <= int(month) <= 12:
        month = _MONTHS[int(month) - 1]
    return latex_to_text(f"{fields.get('day', '')} {month} {fields['year']}") if "year" in fields else ""


def _verbatim(latex: str) -> str:
    """A link, which some exports escape and others do not."""
    return re.sub(r"\\url|\\textunderscore ?|[{}]|\\(?=[_%&#~$])", lambda m: "_" * ("under" in m[0]), latex).strip()


def _files(field: str) -> list[str]:
    """Paths from "description:path:type;..." as JabRef, Zotero and Mendeley write it, or from bare paths."""
    paths = []
    for link in re.split(r"(?<!\\);", field.replace("$\\backslash$", "\\").replace("{\\_}", "_")):
        parts = re.split(r"(?<!\\):(?!\\\\|//)", link)
        path = ":".join(parts[1:-1]) if len(parts) > 2 else link
        paths.append(re.sub(r"\\([:;\\_])", r"\1", path).strip())
    return [path for path in paths if path]
