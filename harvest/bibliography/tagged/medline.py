"""PubMed's own format, which it saves as .nbib or .txt."""

import re
from collections.abc import Iterator

from harvest.bibliography.tagged import Syntax, Tagged, fields_of, records_in
from harvest.entry import Entry, Name
from harvest.fields import Synonyms
from harvest.text_file import TextFile

_SYNTAX = Syntax(re.compile(r"\ufeff?(?=.{4}[-–]|[A-Z]+ ?-(?: |$))([A-Za-z][A-Za-z\d]{1,3})\s*[-–](.*)"), "pmid")
_TAGS = Synonyms(
    identifier="pmid", pmid="pmid", title="ti bti", alternative="tt", editors="fed ed", abstract="ab",
    keywords="ot mh", date="dp", venue="jt ta", volume="vi", issue="ip", pages="pg", publisher="pb", language="la",
    issn="is", isbn="isbn", rights="ci",
)  # fmt: skip
_BYLINE = ("fau", "au", "cn", "ad", "auid")
_SHORT_RANGE = re.compile(r"(\d+)-(\d+)")


def read_medline(file: TextFile) -> Iterator[Entry]:
    for place, record in records_in(file, _SYNTAX):
        fields = fields_of([(tag, lines) for tag, lines in record if tag not in _BYLINE])
        entry = _TAGS.whole_entry(fields)
        entry.place, entry.authors = place, _authors(record)
        entry.title = re.sub(r"(?<!\.[A-Za-z])(?<!\.)\.$", "", entry.title)  # PubMed ends every title with a stop
        entry.doi = next((text for text in fields.get("lid", []) + fields.get("aid", []) if "[doi]" in text), "")
        entry.pages = _whole_range(entry.pages)
        if "ot" not in fields:  # MeSH headings, without their qualifiers
            entry.keywords = [heading.partition("/")[0].strip("*") for heading in fields.get("mh", [])]
        if "bti" in fields:
            entry.kind, entry.venue = ("chapter", fields["bti"][0]) if "ti" in fields else ("book", "")
        else:
            entry.kind = "preprint" if "Preprint" in fields.get("pt", ()) else "journal article"
        yield entry


def _authors(record: Tagged) -> list[Name]:
    """An address or an ORCID belongs to the name above it, who may be an editor or an investigator."""
    authors: list[Name] = []
    last, previous = Name(), ""
    for tag, lines in record:
        if tag in ("fau", "cn") or (tag == "au" and previous != "fau"):
            authors.append(last := Name(" ".join(lines), is_organization=tag == "cn"))
        elif tag in ("fed", "fir"):
            last = Name()
        elif tag == "ad":
            last.affiliations.append(re.sub(r"\s*Electronic address:", "", " ".join(lines)).rstrip("."))
        elif tag == "auid" and lines[0].upper().startswith("ORCID"):
            last.orcid = "".join(lines)
        previous = tag
    return authors


def _whole_range(pages: str) -> str:
    """211-9 is 211-219."""
    match = _SHORT_RANGE.fullmatch(pages)
    return f"{match[1]}-{match[1][: -len(match[2])]}{match[2]}" if match else pages
