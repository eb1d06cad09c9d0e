"""Wording that hints at what a line is. The labeller weighs these; none decides alone."""

import re

from ontodoc.normalize.text import squeeze

_PARTS = {
    "references": r"(?:listof|bibliographic(?:al)?|notesand|selected|supplementary)?(?:references?|bibliography)"
    r"(?:andnotes|cited|list)?|literature(?:cited)?|(?:works|literature)cited|citedliterature|bibliogra(?:phie|fia|fie)"
    r"|referencias(?:bibliograficas)?|referencesbibliographiques|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|referenzen|riferimenti(?:bibliografici)?",
    "opening": r"introduction|background|introducao|introduccion|introduzione|einleitung|einfuhrung",
    "usual": r"(?:(?:materials?|patients|subjects)and)?methods?|methodology|results(?:anddiscussions?)?|discussion"
    r"|(?:discussionand)?conclusions?|relatedwork|experiments|evaluation|statisticalanalys[ie]s|limitations"
    r"|resultados|conclusao|conclusoes|conclusiones|fazit",
    "abstract": r"abstract|summary|resumo|resumen|resume|zusammenfassung|keywords|contents|tableofcontents",
    "appendix": r"(?:appendi[xc]|annex|anexo|anhang|apendice|chapter|capitulo|chapitre|kapitel).*",
    "notes": r"acknowledg.*|agradec.*|remerciements|danksagung|funding.{0,12}"
    r"|.{0,24}(?:competing|conflicts?of|conflicting)"
    r".{0,9}interests?.{0,12}|declarationofinterests?|.{0,16}author.{0,5}contribut.*|contributors|disclosures?.{0,12}"
    r"|dataavailab.*|availabilityofdata.*|(?:listof)?abbreviations|publishersnote|consentforpublication|orcid.{0,4}"
    r"|authors?(?:details|information)|declarations|ethicsapproval.*|openaccess|additionalinformation",
}
_PART = re.compile(r"(?:\d*|[ivx]{1,4})(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _PARTS.items()) + ")")

ENTRY_NUMBER = re.compile(r"\[(\d{1,4})\]\.? ?|\((\d{1,3})\) ?|(\d{1,3}) ?[.)](?!\d) ?|(\d{1,3}) ?(?=[^\W\d])")
ENTRY_KEY = re.compile(r"\[[^\]]{2,80}\] ?")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,2})*)\.? (?:\| )?(?=\S)")
CAPTION = re.compile(
    r"(?i:(?:supplementa\w+ |appendix |extended data )?(?:f ?i ?g(?: ?u ?r ?[ea])?|t ?a ?b(?: ?l ?[ea]|ela|elle|leau)?"
    r"|scheme|chart|box|algorithm|listing|abb(?:ildung)?|quadro|plate|additional file)\.? ?)"
    r"(?:[A-Z]?\.?\d+(?:[.-]\d+)?|[IVX]+\b)(?P<mark> ?[.:|—–]+| - )? ?"
    r"|S\d+ (?:Fig|Table|File|Text|Data|Appendix|Checklist)\. "
)
CITATION = re.compile(r"\d[:,(] ?[eS]?\d+ ?[–)-]|\d\d[;)]|et al|doi|\bpp\. |, [A-Z]\.|[a-z] [A-Z]{1,2},")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
NAME = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\d][\w'’ -]{1,30}(?:, [^\W\da-z](?:\.|\w+[,. ])| [A-Z]{1,3}[,. ])|[^\W\da-z]\.[ -]?[^\W\da-z]"
)
DITTO = re.compile(r"(?:[—–_-]+\s*[.,]?|[.,])\s*")


def part_named(text: str) -> str:
    """The part of a paper that this heading usually opens, as a key of _PARTS, or nothing."""
    if len(text) > 60 or text[0].islower() or text.endswith(","):
        return ""
    match = _PART.fullmatch(squeeze(text))
    return (match and match.lastgroup) or ""
