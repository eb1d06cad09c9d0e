"""Settling doubtful readings of a PDF with the names, organizations and titles that the library trusts.

It only cuts, joins or respells what the page shows. A field that the extractor is sure of is left alone.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product

from msgspec.structs import replace
from rapidfuzz import fuzz

from ontodoc.ledger import Ledger
from ontodoc.normalize.text import fold
from ontodoc.record import Author, Record, Source
from ontodoc.resolve.agents.institutions import organization_key
from ontodoc.resolve.agents.organizations import organization_id
from ontodoc.resolve.agents.personal_names import compatible, parse
from ontodoc.resolve.titles import Likeness, likeness, marks_differ

SURE_OF_NAMES = 0.98  # a byline is mostly the right lines even when a name in it is garbled, so the bar is high
SURE_OF_TITLE = 0.9
GUESSED = 0.6  # below this, the page is searched for authors that were missed
_LONGEST_NAME = 5  # words
_PAPERS = 100  # of a person's latest, looked through
_BETWEEN_NAMES = re.compile(r"[,;&·•*†‡\d]|\band\b")


class HeaderCorrector:
    """What is trusted is what a live paper has from a page, a bibliography or a person, and not from a PDF."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def correct(self, record: Record, read_region: Callable[[Record], list[str]]) -> None:
        """Mend a record in place. `read_region` reads the lines where a byline could be, and is seldom called."""
        sure = {field: evidence.confidence for field, evidence in record.evidence.items()}
        if sure.get("authors", 0) < SURE_OF_NAMES:
            record.authors = [mended for author in record.authors for mended in self._mended(author)]
        if record.title and sure.get("title", 1) < SURE_OF_TITLE:
            self._cut_names_off_title(record)
            record.title = self._trusted_title(record) or record.title
        if record.title and sure.get("authors", 0) < GUESSED and self.ledger.agents.has_clues():
            self._find_missed_authors(record, read_region(record))

    def _mended(self, author: Author) -> list[Author]:
        words = author.name.split()
        if author.is_organization or len(words) > 2 * _LONGEST_NAME or self._is_person(author.name):
            return [author]
        if name := next(filter(self._is_person, _respellings(words)), None):
            return [replace(author, name=name, family=None)]
        for cut in range(2, len(words) - 1):  # two names with nothing between them
            names = " ".join(words[:cut]), " ".join(words[cut:])
            if all(map(self._is_person, names)):
                return [Author(name, author.affiliations) for name in names]
        return [] if self._is_organization(author.name) else [author]

    def _cut_names_off_title(self, record: Record) -> None:
        """A byline in the title's type gets glued to it. But "In Memory of ..." ends in a name too."""
        words = (record.title or "").split()
        for length in range(2, min(_LONGEST_NAME, len(words) - 2)):
            name, last = " ".join(words[-length:]), words[-length - 1]
            if not record.authors and not last.islower() and last[-1] != ":" and self._is_person(name):
                record.title, record.authors = " ".join(words[:-length]), [Author(name)]

    def _trusted_title(self, record: Record) -> str | None:
        """The title of a paper by one of these authors that was read with a masthead, or with slips."""
        read = record.title or ""
        for author in record.authors[:3]:
            for known in self._trusted_records(author.name, "title"):
                title = known.title or ""
                is_within = (
                    len(title) > 25 and len(title) <= len(read) and fuzz.partial_ratio(fold(title), fold(read)) > 95
                )
                is_same_year = not (known.year and record.year) or abs(known.year - record.year) < 2
                is_slip = likeness(title, read) is Likeness.MISSPELT
                if (is_slip or is_within) and is_same_year and not marks_differ(title, read):
                    return title if len(known.authors) == len(record.authors) else None
        return None

    def _find_missed_authors(self, record: Record, lines: list[str]) -> None:
        """The byline becomes the names read and the trusted names around them, in the page's order."""
        read = {fold(author.name): author for author in record.authors}
        found = {}
        for piece in (" ".join(piece.split()) for line in lines for piece in _BETWEEN_NAMES.split(line)):
            if author := read.get(fold(piece)):
                found[fold(piece)] = author
            elif 1 < len(piece.split()) <= _LONGEST_NAME and self._is_person(piece):
                is_read = any(compatible(parse(piece), parse(author.name)) for author in read.values())
                found |= {} if is_read else {fold(piece): Author(piece.title() if piece.isupper() else piece)}
        if found.keys() - read.keys():
            record.authors = list((found | read).values())

    def _is_person(self, name: str) -> bool:
        return next(self._trusted_records(name, "authors"), None) is not None

    def _trusted_records(self, name: str, field: str) -> Iterator[Record]:
        """The records that have this name among their authors, and this field from a trusted source."""
        parsed = parse(name)
        found = self.ledger.mentions.with_clue(parsed.block << 31 ^ parsed.called, _PAPERS) if parsed.given else ()
        for printed, record, sources in found:
            if compatible(parsed, parse(printed)) and _is_trusted(sources, field):
                yield record

    def _is_organization(self, name: str) -> bool:
        known = self.ledger.agents.by_ids([organization_id(organization_key(name))]).values()
        naming = (sources for agent in known for sources in self.ledger.mentions.sources_naming(agent, _PAPERS))
        return any(_is_trusted(sources, "authors") for sources in naming)


def _is_trusted(sources: list[Source], field: str) -> bool:
    return any(field in source.fields and source.method != "extraction" for source in sources)


def _respellings(words: list[str]) -> Iterator[str]:
    """A name with gaps closed that accents tore open, and without a footnote letter at its end."""
    if not 1 < len(words) <= _LONGEST_NAME:
        return
    gaps = [("", " ") if word[0].islower() else (" ",) for word in words[1:]]
    for joints in product(*gaps):
        name = words[0]
        for joint, word in zip(joints, words[1:], strict=True):
            name = name + joint + word if joint else name.removesuffix("-") + word
        yield name
        if len(words[-1]) > 4 and len(words[0].rstrip(".")) > 1:  # with a bare initial, Ivanova would become Ivanov
            yield name[:-1]
