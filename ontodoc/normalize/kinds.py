"""The kinds of work: the item types of CSL 1.0.2, with what other formats call them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ontodoc.errors import InputError


class Kind(NamedTuple):
    """The defaults are how a work of no known kind is written."""

    label: str = ""
    pattern: str = ""  # finds it in what BibTeX, Zotero, Web of Science and repositories call it
    word: str = ""  # stands for it outside CSL, where its CSL name means something else
    ris: str = "GEN"
    bibtex: str = "misc"
    bibtex_publisher: str = "publisher"
    highwire_venue: str = "citation_journal_title"
    is_in_book: bool = False  # its venue is a book, not a periodical
    rdf_classes: tuple[str, ...] = ()


# The first pattern that matches wins, so the journal article and the book, whose words are in many others, come last.
KINDS = {
    "paper-conference": Kind(
        "Conference paper",
        r"conf(?!i|l)|^proceeding$|proceedings.?(?:paper|article)|inproceedings|cpaper|^c$",
        ris="CPAPER",
        bibtex="inproceedings",
        highwire_venue="citation_conference_title",
        is_in_book=True,
        rdf_classes=("fabio:ConferencePaper", "fabio:ProceedingsPaper"),
    ),
    "chapter": Kind(
        "Book chapter",
        r"chap|incollection|inbook|book.?(?:section|part)",
        ris="CHAP",
        bibtex="incollection",
        highwire_venue="citation_inbook_title",
        is_in_book=True,
        rdf_classes=("bibo:Chapter", "bibo:BookSection", "schema:Chapter", "fabio:BookChapter"),
    ),
    "thesis": Kind(
        "Thesis",
        r"^thes$|(?<!hypo)(?<!syn)thesis|dissertation",
        ris="THES",
        bibtex="phdthesis",
        bibtex_publisher="school",
        rdf_classes=("bibo:Thesis", "schema:Thesis", "fabio:Thesis", "fabio:DoctoralThesis"),
    ),
    "report": Kind(
        "Report",
        r"(?<!case.)(?<!brief.)(?<!short.)(?<!meeting.)report|rprt|working ?paper",
        ris="RPRT",
        bibtex="techreport",
        bibtex_publisher="institution",
        rdf_classes=("bibo:Report", "schema:Report", "fabio:Report", "fabio:TechnicalReport"),
    ),
    "dataset": Kind("Data set", r"^data$|data ?set", ris="DATA"),
    "software": Kind("Software", r"software(?!.review)|^comp$|computer ?program", ris="COMP"),
    "article-newspaper": Kind("Newspaper article", r"^newspaper", ris="NEWS"),
    "article-magazine": Kind("Magazine article", r"mgzn|^magazine|article-magazine", ris="MGZN"),
    "post-weblog": Kind("Blog post", r"blog", ris="BLOG"),
    "webpage": Kind("Web page", r"^elec$|^online$|web ?page", ris="ELEC"),
    "patent": Kind("Patent", r"^pat(?:ent)?$", ris="PAT"),
    "manuscript": Kind("Manuscript", r"manuscript|unpublished|unpb", ris="UNPB"),
    "speech": Kind("Talk or poster", r"^speech$|presentation|lecture", ris="SLIDE"),
    "standard": Kind("Standard", r"^stand(?:ard)?$", ris="STAND"),
    "article": Kind("Preprint", r"preprint|posted.content", word="preprint"),
    "bill": Kind("Bill", ris="BILL"),
    "broadcast": Kind("Broadcast", r"^(?:radio|tv)broadcast$|^podcast$"),
    "classic": Kind("Classical work", ris="CLSWK"),
    "collection": Kind("Archival collection", word="archival collection"),
    "document": Kind("Other document", word="other document"),
    "entry": Kind("Database entry"),
    "entry-dictionary": Kind("Dictionary entry", r"^dictionary ?entry$", ris="DICT"),
    "entry-encyclopedia": Kind("Encyclopedia entry", r"^encyclopedia ?(?:article|entry)$", ris="ENCYC"),
    "event": Kind("Event"),
    "figure": Kind("Figure", ris="FIGURE"),
    "graphic": Kind("Artwork", r"^artwork$", ris="ART"),
    "hearing": Kind("Hearing", ris="HEAR"),
    "interview": Kind("Interview"),
    "legal_case": Kind("Legal case", r"^case$", ris="CASE"),
    "legislation": Kind("Legislation", r"^statute$", ris="STAT"),
    "map": Kind("Map", ris="MAP"),
    "motion_picture": Kind("Film or video", r"^film$|^videorecording$", ris="MPCT"),
    "musical_score": Kind("Musical score", ris="MUSIC"),
    "pamphlet": Kind("Pamphlet", ris="PAMP"),
    "performance": Kind("Performance"),
    "periodical": Kind("Periodical", ris="JFULL"),
    "personal_communication": Kind("Personal communication", ris="PCOMM"),
    "post": Kind("Forum post", r"^forumpost$"),
    "regulation": Kind("Regulation"),
    "review": Kind("Review of a work", word="review of a work"),
    "review-book": Kind("Book review", r"^book.?reviews?$"),
    "song": Kind("Audio recording", r"^audiorecording$", ris="SOUND"),
    "treaty": Kind("Treaty"),
    "article-journal": Kind(
        "Journal article",
        r"jour|article|^review$|^j$|ieee magazines|(?:case|brief|short).report",
        ris="JOUR",
        bibtex="article",
        rdf_classes=("fabio:JournalArticle",),
    ),
    "book": Kind(
        "Book",
        r"book|monograph|^proceedings$|^b$",
        ris="BOOK",
        bibtex="book",
        rdf_classes=("bibo:Book", "schema:Book", "fabio:Book"),
    ),
}
UNKNOWN = Kind()
KIND_OF_CLASS = {rdf_class: name for name, kind in KINDS.items() for rdf_class in kind.rdf_classes}

_DEGREES = {
    "bachelor": r"bachelor|undergraduate|honou?rs|\bb\.? ?(?:sc?|a|eng|tech)\b|^bathesis|kandidat|licenciatura",
    "master": r"master|\bm\.? ?(?:sc?|a|eng|phil|tech|ba)\b|^mathesis|magister|mestrado|maestr[ií]a",
    "doctoral": r"do[ck]tor|doutor|\bph\.? ?d|\bd\.? ?(?:phil|sc)\b|\b(?:ed|psy)\.? ?d\b",
}
_NAMED = {text.casefold(): name for name, kind in KINDS.items() for text in (name, kind.label)}
_WRITTEN = {text: name for name, kind in KINDS.items() for text in (kind.word or name, kind.ris) if text != UNKNOWN.ris}


def kind_named(text: str) -> str | None:
    """The CSL name for what a person typed: exactly a name or a label, in any letter case."""
    return _NAMED.get(text.casefold())


def chosen_kind(text: str) -> str:
    """Like `kind_named`, but anything else is refused with the choices."""
    if not (kind := kind_named(text)):
        raise InputError(f"'{text}' is not a kind; choose one of {', '.join(KINDS)}")
    return kind


@lru_cache(maxsize=1024)
def guess_kind(text: str) -> str | None:
    """The CSL name for what a source calls a work. There "article" and "review" mean a journal's."""
    names = unicodedata.normalize("NFKC", text).replace("; ", "\n")  # a source may give several
    matches = (name for name, kind in KINDS.items() if kind.pattern and re.search(kind.pattern, names, re.I | re.M))
    return _WRITTEN.get(text.partition("; ")[0]) or next(matches, None)


@lru_cache(maxsize=256)
def guess_degree(text: str) -> str | None:
    """The level of a thesis, from what a source calls it or its degree. "Dissertation" alone does not tell."""
    return next((name for name, pattern in _DEGREES.items() if re.search(pattern, text, re.IGNORECASE)), None)


def kind_of(name: str | None) -> Kind:
    return KINDS.get(name or "", UNKNOWN)


def kind_word(name: str | None) -> str | None:
    """What to write in a format that has no type for the kind, so that `guess_kind` reads it back."""
    return kind_of(name).word or name
