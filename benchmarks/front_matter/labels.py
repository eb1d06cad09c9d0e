"""The training sets' truth in OntoDoc's terms, with what can be inferred about the clean articles."""

import lzma
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ontodoc.extraction.imprint.spans import find_spans
from ontodoc.extraction.lexicon import cues_in
from ontodoc.extraction.training.examples import KnownPaper
from ontodoc.extraction.training.scoring import is_value
from ontodoc.extraction.training.truth import first_pages
from ontodoc.normalize.text import squeeze
from ontodoc.pdf.lines import build_lines
from ontodoc.record import Author, Record, Value

SETS = ("wild/train", "grey/train", "grey/series", "full/train", "train")
_KINDS = {
    "article": "article-journal",
    "conference": "paper-conference",
    "preprint": "article",
    "slides": "speech",
    "poster": "speech",
    "other": "document",
}
_JOURNALS = re.compile(
    r"pmc-|elsevier|wiley|tandf|oup|nature|frontiers|plos|aps|mdpi|sage|bmc|agu|science|rsc|aip|jmlr|jose"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def truth_lines(shared: Path, name: str) -> list[dict]:
    (path,) = (shared / "papers" / name).glob("truth.jsonl*")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        return list(map(msgspec.json.decode, lines))


def known_papers(shared: Path) -> Iterator[KnownPaper]:
    """Each record's `file` is its set and its id."""
    for name in SETS:
        for line in truth_lines(shared, name):
            pages = first_pages(shared / f"papers/{name}/pdf/{line['id']}.pdf")
            paper = KnownPaper(record_of(line, f"{name}/{line['id']}"), line["source"], *pages)
            if name == "train":
                _infer(paper, line)
            yield paper


def record_of(line: dict, file: str) -> Record:
    line = line | {"publisher": ""} if line.get("kind") in ("slides", "poster") and not line["publisher"] else line
    texts = {name: line.get(name) for name in ("title", "venue", "volume", "issue", "publisher", "degree", "number")}
    also = {f"{name} also": [Value(str(text)) for text in line.get(f"{name}_also") or []] for name in ("venue", "year")}
    return Record(
        file=file,
        authors=list(map(Author, line["authors"] or [])),
        advisors=list(map(Author, line.get("advisors") or [])),
        kind=_KINDS.get(line.get("kind"), line.get("kind")),
        year=0 if line["year"] == "" else line["year"],
        pages=line.get("first_page"),
        terms=also,
        **texts,
    )


def _infer(paper: KnownPaper, line: dict) -> None:
    """Model-labelled: a kind where the page bears the record out, and nothing printed where its margins are bare."""
    record, page = paper.record, paper.pages[0]
    lines = build_lines(page)
    text = " ".join(line.text for line in lines)
    margins = " ".join(x.text for x in lines if not 0.2 < x.baseline / page.height < 0.72 or len(x.text) < 30)
    venue, printed = cues_in(record.venue or ""), cues_in(margins)
    is_named = len(squeeze(record.venue or "")) > 3 and squeeze(record.venue or "") in squeeze(margins)
    is_journal = "journal" in venue or (bool(_JOURNALS.match(paper.source)) and "conference" not in venue)
    if "arXiv" in page.stamps or "Rxiv preprint" in text or "Preprint submitted" in text:
        record.kind = "article"
    elif (
        is_journal
        and str(record.year) in margins
        and (is_named or line["doi"])
        and not printed & {"draft", "submitted"}
    ):
        record.kind = "article-journal"
    elif (
        not is_journal
        and ("conference" in venue or paper.source in ("acm", "ieee"))
        and re.search(r"Permission to make|LNCS|978-", text)
        and not re.search("Vol\\.|VOL\\.", margins)
    ) or (
        not is_journal
        and re.search(r"Proceedings of|\d(?:th|st|nd|rd) .*(?:Conference|Workshop|Symposium)", margins)
        and str(record.year) in margins
    ):
        record.kind = "paper-conference"
    elif not (
        _YEAR.search(margins)
        or printed & {"conference", "journal", "doi", "copyright", "preprint", "report", "draft", "chapter"}
    ):
        record.kind, record.year = "manuscript", 0
        record.venue = record.volume = record.issue = record.publisher = ""
    if record.venue and not (is_named or record.kind == "article-journal"):
        record.venue = None  # a home page's name for it, such as "osdi"
    if record.kind in ("article-journal", "paper-conference"):
        _take_imprint(
            record, [line.text for line in lines if not 0.12 < line.baseline / page.height < 0.88 or "©" in line.text]
        )
    if record.kind == "article" and not is_named:
        record.venue = record.volume = record.issue = record.pages = record.publisher = ""


def _take_imprint(record: Record, texts: list[str]) -> None:
    """What the labeller is sure of counts as true, on a line with the record's venue or year, or a copyright."""
    for text in texts:
        sure = {span.label: text[span.start : span.end] for span in find_spans(text) if span.probability > 0.9}
        is_named = record.venue and is_value("venue", record, sure.get("venue", ""))
        if "volume" in sure and (is_named or str(record.year) in sure.get("date", "")):
            record.volume, record.issue, record.pages = sure["volume"], sure.get("issue"), sure.get("pages")
        if "copyright" in cues_in(text) and "publisher" in sure:
            record.publisher = sure["publisher"]
