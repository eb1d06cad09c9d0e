"""The abstract of a document that is no article, which may stand on any of its first pages."""

from collections.abc import Iterator
from itertools import dropwhile, groupby, takewhile

from ontodoc.extraction.cues import ends_sentence
from ontodoc.extraction.front.pages import FrontPage, HeaderOn
from ontodoc.extraction.header.abstracts import abstract_text, rest_overleaf
from ontodoc.extraction.header.keywords import listings, split_keywords
from ontodoc.extraction.page_features import PageFeatures
from ontodoc.extraction.stems import Vocabulary
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf.lines import Line
from ontodoc.record import Evidence, Record, Value

# How far to look for an abstract's heading, by kind. What these kinds print without one is no abstract.
_LAST_PAGE = {"thesis": 12, "report": 6, "book": 2, "speech": 1, "document": 0}
_FIELDS = ("abstract", "keywords")
_WHOLE, _CUT = 0.95, 0.6  # confidences, by whether the text ends a sentence


def complete_abstract(record: Record, header_on: HeaderOn, words: Vocabulary) -> None:
    """Replace what the SVMs took for an article's abstract. Of several, the main one is in the title's language."""
    language = detect_language(record.title or "")
    record.language = record.language if record.abstract else language or record.language
    if record.kind not in _LAST_PAGE or (record.kind == "report" and record.abstract):
        return
    found = list(_abstracts(header_on, _LAST_PAGE[record.kind], language, words))
    main = next((other for other in found if other.language == language), found[0] if found else Record())
    record.abstract, record.keywords = main.abstract, main.keywords
    record.language = main.language or language or record.language
    record.evidence = {field: where for field, where in record.evidence.items() if field not in _FIELDS} | main.evidence
    record.terms.pop("abstract", None)
    if others := [Value(other.abstract, other.language) for other in found if other.language != main.language]:
        record.terms["abstract"] = others


def _abstracts(header_on: HeaderOn, last: int, language: str | None, words: Vocabulary) -> Iterator[Record]:
    """Up to the first page with one in the language. A translation follows within a page or two."""
    for number in range(1, last + 1):
        header = header_on(number) if number <= last else None
        if not header or "abstract" not in header.page.headings or FrontPage(header, number).is_contents:
            continue
        page = header.page
        for heading in (index for index, cue in enumerate(page.headings) if cue == "abstract"):
            if lines := _under(page, heading):
                is_cut = not ends_sentence(lines[-1].text) and not any(page.headings[heading + 1 :])
                overleaf = header_on(number + 1) if is_cut else None
                yield (found := _record(page, heading, lines, overleaf.page if overleaf else None, words))
                last = min(last, number + 2 * (language not in (None, found.language)))


def _under(page: PageFeatures, heading: int) -> list[Line]:
    """The running text after a heading, behind any title and name that are set between them."""
    after = takewhile(lambda index: index == heading or not page.headings[index], range(heading, len(page.lines)))
    paragraphs = [[page.lines[i] for i in group] for _, group in groupby(after, page.layout.paragraph.__getitem__)]
    prose = list(dropwhile(lambda lines: not _is_prose(lines), paragraphs))
    kept = list(takewhile(lambda lines: abs(lines[0].size - prose[0][0].size) < 0.6, prose))
    while len(kept) > 1 and len(kept[-1][0].text) < 45 and not ends_sentence(kept[-1][-1].text):
        kept.pop()  # a page number or a signature
    lines = [line for paragraph in kept for line in paragraph]
    return lines if sum(len(line.text) for line in lines) > 120 else []


def _is_prose(lines: list[Line]) -> bool:
    words = lines[0].text.split()
    is_long = len(lines[0].text) > 45 and 3 * sum(not word[0].isupper() for word in words) > len(words)
    return (is_long and (len(lines) > 2 or not lines[0].font.bold)) or (len(words) < 3 and len(lines) > 3)


def _record(
    page: PageFeatures, heading: int, lines: list[Line], overleaf: PageFeatures | None, words: Vocabulary
) -> Record:
    rest = rest_overleaf(lines, overleaf) if overleaf else []
    text = abstract_text(lines + rest, words)
    boxes = page.layout.boxes(lines) + (overleaf.layout.boxes(rest) if overleaf else [])
    record = Record(abstract=text, language=detect_language(text))
    record.evidence["abstract"] = Evidence(_WHOLE if ends_sentence(text) else _CUT, boxes)
    earlier = page.headings[:heading].count("keywords")
    for listing in listings(overleaf if rest and overleaf else page, "keywords")[earlier:][:1]:
        record.keywords = split_keywords(listing, words)
        record.evidence["keywords"] = Evidence(
            _WHOLE, (overleaf if rest and overleaf else page).layout.boxes(listing.lines)
        )
    return record
