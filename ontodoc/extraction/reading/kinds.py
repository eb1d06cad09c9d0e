"""The features that tell a document's kind, and a thesis's degree."""

import re

from ontodoc.extraction.front.pages import FrontPage
from ontodoc.extraction.imprint.passages import Passage
from ontodoc.extraction.lexicon import cue_of, cues_in
from ontodoc.extraction.network import steps
from ontodoc.normalize.text import fold
from ontodoc.record import Record

KINDS = (
    *("article-journal", "paper-conference", "chapter", "book", "thesis", "report"),
    *("article", "manuscript", "speech", "document"),
)
DEGREES = ("doctoral", "master", "bachelor")
_BOOK_DOI = re.compile(r"/(?:cbo|b)?97[89]|_\d+$|\.ch\d|/bfb")
_PHRASES = {
    "working",
    "report",
    "thesis",
    "chapter",
    "preprint",
    "draft",
    "submitted",
    "series",
    "book",
    "talk",
    "degree",
}


def document_features(pages: list[FrontPage], page_count: int, article: Record) -> list[str]:
    """What every question knows of the document. An extract may have lost pages, so only many of them count."""
    first = pages[0]
    return [
        *steps("page count", page_count, (35, 60, 100, 200)),
        *steps("first length", first.length, (150, 500, 1500, 3000)),
        f"wide {first.width > first.height} {first.is_sparse}",
        f"poster {max(first.width, first.height) > 1100} {first.body_size > 15}",
        f"abstract {bool(article.abstract)} {bool(article.keywords)}",
    ]


def kind_features(pages: list[FrontPage], passages: list[Passage], record: Record) -> list[str]:
    """`record` has the title, the people, the venue and the identifiers."""
    first, doi = pages[0], record.doi or ""
    features = {
        f"venue {bool(record.venue)}",
        f"named degree {any({'thesis', 'degree', 'submitted'} & page.all_cues for page in pages if page.is_sparse)}",
        f"opens {' '.join(sorted(first.cues(0) & _PHRASES))} {first.lines[0].text.isdigit()}",
        f"doi {bool(doi)} {bool(_BOOK_DOI.search(doi))} {bool(record.venue)}",
        f"doi {doi.partition('/')[0]}",
        f"arxiv {bool(record.arxiv)} {bool(record.venue)}",
        f"people {min(len(record.authors), 2)} {bool(record.advisors)} {bool(record.editors)}",
        f"contents {any(page.is_contents for page in pages)}",
        f"blank pages {pages[-1].layout.page.number > len(pages)}",
        f"headings {'abstract' in first.header.page.headings} {'introduction' in first.header.page.headings}",
        *steps("sparse pages", sum(page.is_sparse for page in pages), (1, 2, 3)),
        *(f"venue has {cue}" for cue in cues_in(record.venue or "")),
        *(f"title has {cue}" for cue in cues_in(record.title or "")),
        *(f"stamp has {cue}" for cue in cues_in(first.layout.page.stamps)),
    }
    for passage in passages:
        page = passage.page
        where = f"{'cover' if page.is_sparse else 'text'} {min(page.rank, 1)}"
        labels = {span.label for span in passage.spans if span.probability > 0.6}
        features.update(f"{where} label {label}" for label in labels)
        features.update(f"label {label} {'venue' in labels}" for label in labels)
        if passage.text.isdigit() and passage.zone != "inside":
            features.add(f"folio {int(passage.text[:6]) > 9}" if passage.text.isdecimal() else "folio")
        for index in passage.indexes:
            cues = page.cues(index)
            features.update(f"{where} has {cue}" for cue in cues)
            features.update(f"has {cue}" for cue in cues)
            features.update(f"both {a} {b}" for a in cues & _PHRASES for b in cues if a != b)
            if len(page.lines[index].text) < 30:
                features.update(f"short line {cue}" for cue in cues)
    return list(features)


def degree_features(pages: list[FrontPage]) -> list[str]:
    """Advisors have degrees too, so it matters on which line a degree is named, and which is named first."""
    features: list[str] = []
    for page in pages:
        for index in page.display:
            cues = page.cues(index)
            for degree in cues.intersection(DEGREES):
                near = cues | page.cues(page.layout.above[index])
                is_named = bool(near & {"thesis", "degree", "submitted"})
                words = [word for word in fold(page.lines[index].text).split() if cue_of(word) == degree]
                features += [] if features else [f"first {degree}"]
                features += [
                    f"{degree} {is_named} {bool(cues & {'honorific', 'advisor'})}",
                    f"{degree} named {words[0][:6]}",
                ]
                features += [f"{degree} on page {min(page.rank, 1)}"]
    printed = {word for page in pages[:3] for index in page.display for word in fold(page.lines[index].text).split()}
    return list({*features, *(f"word {word}" for word in printed if cue_of(word) in ("thesis", "degree"))})
