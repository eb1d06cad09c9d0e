"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from harvest.bibliography.latex import latex_to_text, split_outside_braces
from harvest.entry import Entry, HarvestError, Name, Term

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its failures are reported as entries

_TEXTS = {
    "title": "title", "abstract": "abstract", "venue": "journal journaltitle booktitle eventtitle", "volume": "volume",
    "issue": "number issue", "pages": "pages", "publisher": "publisher school institution",
    "language": "language langid", "license": "license",
}  # fmt: skip
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_BLOCK_START = re.compile(r"(?<=\n)@\w+\{")
_PART = 1 << 20  # characters
_MOST_EXPANDED = 20_000  # characters; macros that double each other would otherwise fill the memory


def read_bibtex(text: str) -> Iterator[Entry]:
    macros: dict[str, str] = {}
    items: list[dict[str, str] | Entry] = []
    for lines_above, block in _blocks(text):
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:  # a repeated key or field
            block = block.ignore_error_block
        if isinstance(block, model.String):
            macros[block.key.lower()] = _expand(block.value, macros)
        elif isinstance(block, model.Entry):
            fields = {_field_name(field.key): _expand(field.value, macros) for field in reversed(block.fields)}
            items.append(fields | {"@type": block.entry_type, "@key": block.key})
        elif isinstance(block, model.ParsingFailedBlock):
            start = (block.raw or "").split("\n")[0][:60].rstrip(", ")
            line = lines_above + (block.start_line or 0) + 1
            items.append(Entry(error=f"line {line}: {start} is broken; check its braces, quotes and commas"))
    return _entries(items)


def _blocks(text: str) -> Iterator[tuple[int, model.Block]]:
    """The parser's blocks take five times their text, so it gets the file in parts, cut where it would cut too."""
    start = lines_above = 0
    while start < len(text):
        end = cut.start() if (cut := _BLOCK_START.search(text, start + _PART)) else len(text)
        yield from ((lines_above, block) for block in parse_string(text[start:end], parse_stack=[]).blocks)
        start, lines_above = end, lines_above + text.count("\n", start, end)


def _entries(items: list[dict[str, str] | Entry]) -> Iterator[Entry]:
    """Apart from the parsing, so that the file's text is freed while the entries are stored."""
    by_key = {item["@key"].lower(): item for item in items if isinstance(item, dict)}
    for item in items:
        if isinstance(item, Entry):
            yield item
        elif item["@type"] not in ("xdata", "set", "control"):
            yield _entry(_inherited(by_key.get(item.get("crossref", "").lower(), {})) | item)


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
    shared = ("booktitle", "year", "month", "date", "publisher", "editor", "volume")
    return {"booktitle": parent.get("title", "")} | {name: parent[name] for name in shared if name in parent}


def _entry(fields: dict[str, str]) -> Entry:
    is_arxiv = "arxiv" in (fields.get("archiveprefix") or fields.get("eprinttype", "arxiv")).lower()
    pdf = _verbatim(fields.get("pdf", ""))
    entry = Entry(
        identifier=fields["@key"],
        kind=fields.get("entrysubtype") or fields["@type"],
        authors=_names(fields.get("author", "")),
        has_more_authors=fields.get("author", "").split()[-2:] == ["and", "others"],
        keywords=_keywords(fields.get("keywords") or fields.get("author_keywords") or fields.get("keyword", "")),
        classification=[fields["acmclass"]] if "acmclass" in fields else [],
        date=_date(fields),
        doi=_verbatim(fields.get("doi", "")),
        arxiv=fields.get("eprint", "") if is_arxiv else "",
        url=_verbatim(fields.get("url", "")),
        pdf_url=pdf if pdf.startswith("http") else "",
        files=_files(fields.get("file") or pdf),
        terms=[Term("contributor", name.text) for name in _names(fields.get("editor", ""))],
    )
    for part, names in _TEXTS.items():
        setattr(entry, part, latex_to_text(next(filter(None, map(fields.get, names.split())), "")))
    if subtitle := fields.get("subtitle"):
        entry.title += ": " + latex_to_text(subtitle)
    return entry


def _names(latex: str) -> list[Name]:
    return [
        Name(latex_to_text(name), is_organization=_is_one_group(name))
        for name in split_outside_braces(latex, r"\s(?i:and)\s")
        if name != "others"
    ]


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
