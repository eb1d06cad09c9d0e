"""The journal or conference that a running head or foot names."""

import re

from ontodoc.extraction.imprint.margins import Found

_VENUE_WORD = re.compile(
    r"\b(?:proceedings|journal|transactions|conference|workshop|symposium|simpósio|revista|revue|actes|anais|zeitschrift)\b"
)
_VENUE = re.compile(rf"(?:\d+(?:st|nd|rd|th) )?(?:[A-Z][\w&.-]* ){{0,4}}(?i:{_VENUE_WORD.pattern})[^,;(|©]*")
_CITED_AS = re.compile(
    r"([A-Z][A-Za-z&.:’' -]{4,70}?),? "
    r"(?:\(?(?:19|20)\d\d\)?[,;]? ?\(?\d|\d+,? ?\((?:19|20)\d\d\)|(?i:vol(?:ume|\.) ?\d))"
)
_VENUE_START = re.compile(r"^(?:.* et al\.? |.*\w{4}\. (?=Journal|Proceedings)|In:? )")
_NO_VENUE = re.compile(
    r"[a-z]|.* of$|(?i:copyright|received|published|accepted|article|the author|(?:journal|conference|symposium)$)"
)
_VENUE_END = re.compile(
    r"\.? (?:\(?\d+\b(?!th|st|nd|rd)|(?i:vol(?:ume)?\b|pp\b|pages\b|issn|doi\b|homepage|published|https?:)).*"
)


def read_venue(edges: list[Found]) -> Found | None:
    for text, line in edges:
        if len(text) < 200 and (
            found := _CITED_AS.match(text) or (_VENUE_WORD.search(text.lower()) and _VENUE.search(text))
        ):
            venue = _VENUE_START.sub("", _VENUE_END.sub("", found[found.lastindex or 0])).strip(" .,:-")
            if venue and not _NO_VENUE.match(venue):
                return venue, line
    return None
