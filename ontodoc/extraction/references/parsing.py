"""From a printed reference to its record."""

import re
from collections.abc import Iterator
from pathlib import Path

from ontodoc.extraction.labeller import Labeller, runs
from ontodoc.extraction.references.bylines import parse_byline
from ontodoc.extraction.references.features import TOKEN, YEAR, features
from ontodoc.normalize.emails import without_emails
from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.text import clean
from ontodoc.record import Record

MODEL = Labeller(Path(__file__).with_name("references.crf"), version=2)
LONGEST = 5000  # characters; a longer text is no reference, and stays unparsed

# Web of Science gives its references in one form: "Chen H, 2018, J HAZARD MATER, V343, P140, DOI 10.1016/...".
_WEB_OF_SCIENCE = re.compile(
    r"(?:(?P<author>[^,]+), )?(?P<year>\d{4}), (?P<venue>(?:[^,]|, (?![VP]\w*\d|DOI ))+)(?:, V(?P<volume>[\w -]+))?"
    r"(?:, [Pp](?P<page>\w+))?(?:, (?:DOI|ARTN|UNSP) .*)?"
)
_LIST_LABEL = re.compile(r"^\s*(?:\[\w{1,10}\]|\(\d{1,3}\)|\d{1,3}[.)](?!\d)|[•*-] )\s*")
_DASH = re.compile(r"\s*[-‐‑–—−]+\s*")
_THESIS = re.compile(r"(?i)\b(?:thesis|dissertation|thèse|tese|tesis)\b")
_MEETING = re.compile(r"(?i)\b(?:proc|conf|sympos|workshop|congress|meeting|anais|actes)")
_CLOSERS = {")": "(", "]": "[", "”": "“"}


def parse_reference(text: str) -> Record:
    """The fields that an entry prints, and the entry itself as `text`."""
    text = without_emails(clean(text))
    if len(text) > LONGEST:
        return Record(text=text[:LONGEST])
    tokens = list(TOKEN.finditer(text))
    match = _WEB_OF_SCIENCE.fullmatch(text)
    is_indexed = match and (match["volume"] or match["page"] or ", DOI " in text or match["venue"].isupper())
    record = _from_index(match) if match and is_indexed else _from_labels(text, tokens)
    addresses = [token[0].replace(" ", "") for token in tokens if not token[0].isalnum()]
    record.doi = next(filter(None, map(find_doi, addresses)), None)
    record.url = next((url for url in addresses if url.startswith("http") and "doi.org/" not in url), None)
    record.arxiv = find_arxiv(text.replace("abs/", "arxiv:")) if "rxiv" in text.lower() or "abs/" in text else None
    record.text = text
    return record


def parse_list(text: str) -> Iterator[Record]:
    """A record for each line of a pasted list, an empty one too. A line's number or bullet is left out."""
    for line in text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else ():
        yield parse_reference(_LIST_LABEL.sub("", line))


def _from_index(match: re.Match[str]) -> Record:
    """What stands for the journal is a book's title where no volume follows."""
    author = "" if match["author"] in (None, "[Anonymous]") else match["author"].lstrip("*")
    record = Record(authors=parse_byline(author), year=int(match["year"]), venue=match["venue"])
    record.volume, record.pages = match["volume"], match["page"]
    record.kind = "article-journal" if record.volume else None
    return record


def _from_labels(text: str, tokens: list[re.Match[str]]) -> Record:
    """A label has a "+" where a field of words goes on, so that the model can learn which marks start one."""
    fields: dict[str, str] = {}
    year = None
    for label, start, end in runs(label.rstrip("+") for label in MODEL.tag(features(text, tokens))):
        if label not in fields:
            fields[label] = _stretch(text, tokens[start].start(), tokens[end - 1].end())
        if label == "date" and not year:
            year = next((int(found[0]) for token in tokens[start:end] if (found := YEAR.match(token[0]))), None)
    pages = fields.get("pages", "")
    return Record(
        title=fields.get("title"),
        authors=parse_byline(fields.get("author", "")),
        editors=parse_byline(fields.get("editor", "")),
        year=year,
        venue=fields.get("journal") or fields.get("container"),
        volume=fields.get("volume"),
        issue=fields.get("issue"),
        pages=_DASH.sub("-", pages) or None,
        publisher=fields.get("publisher"),
        kind=_kind(fields, text),
    )


def _stretch(text: str, start: int, end: int) -> str:
    """With the marks that belong to its last word: a closing bracket, a question mark, an initial's dot."""
    if text[start - 1 : start] == "(" and ")" in text[start:end].partition("(")[0]:
        start -= 1
    while end < len(text) and (
        text[end] in "?!+"
        or (text[end] in _CLOSERS and text.count(_CLOSERS[text[end]], start, end) > text.count(text[end], start, end))
    ):
        end += 1
    is_abbreviated = text[end : end + 1] == "." and text[end - 1].isupper() and not text[end - 2].isalpha()
    return text[start : end + is_abbreviated]


def _kind(fields: dict[str, str], text: str) -> str | None:
    if "journal" in fields:
        return "article-journal"
    if "container" in fields:
        return "paper-conference" if _MEETING.search(fields["container"]) else "chapter"
    if _THESIS.search(text):
        return "thesis"
    return "book" if "publisher" in fields and "title" in fields else None
