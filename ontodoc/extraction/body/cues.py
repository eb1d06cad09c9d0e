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
    r"|dataavailab.*|availabilityofdata.*|(?:listof)?abbreviations|consentforpublication|ethicsapproval.*",
    "notices": r"publishersnote|orcid.{0,4}|authors?(?:details|information)|declarations|openaccess|howtocite.{0,12}"
    r"|additionalinformation.{0,16}|correspondence|correspondingauthors?|affiliations|copyright|citation|provenanceandpeerreview",
}
_PART = re.compile(r"(?:\d*|[ivx]{1,4})(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _PARTS.items()) + ")")

ENTRY_NUMBER = re.compile(r"\[(\d{1,4})\]\.? ?|\((\d{1,3})\) ?|(\d{1,3}) ?[.)](?!\d) ?|(\d{1,3}) ?(?=[^\W\d])")
ENTRY_KEY = re.compile(r"\[[^\]]{2,80}\] ?")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,2})*)\.? (?:\| )?(?=\S)")
CAPTION = re.compile(
    r"(?i:(?:supplementa\w+ |appendix |extended data |e)?"
    r"(?:f ?i ?g(?: ?u ?r ?[ea])?|t ?a ?b(?: ?l ?[ea]|la|ela|elle|leau)?"
    r"|scheme|chart|graph|gráfico|exhibit|panel|(?:text ?)?box|video|movie|algorithm|listing"
    r"|abb(?:ildung)?|quadro|plate|(?:additional|supplementary) file|multimedia appendix)\.? ?)"
    r"(?:[A-Z]?\.?\d+(?:[.-]\d+)?|[IVX]+\b)(?P<mark> ?[.:|—–]+| - )? ?"
    r"|(?:S\d+ [A-Z][a-z]+\.|(?:Appendix|Data|Dataset|File|Text|Checklist|Protocol) S\d+[.:]?)(?: |$)"
)
# These two open with a mark or a digit and then look back, which is several times quicker to search for.
CITATION = re.compile(r"[:,(;)](?:(?<=\d.) ?[eS]?\d+ ?[–)-]|(?<=\d\d[;)])|(?<=,) [A-Z]\.|(?<=[ A-Z][A-Z],))")
YEAR = re.compile(r"(?:19|20)(?<!\d..)\d\d(?!\d)")
NAME = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\d][\w'’ -]{1,30}(?:, [^\W\da-z](?:\.|\w+[,. ])| [A-Z]{1,3}[,. ])|[^\W\da-z]\.[ -]?[^\W\da-z]"
)
DITTO = re.compile(r"(?:[—–_-]+\s*[.,]?|[.,])\s*")


def part_named(text: str) -> str:
    """The part of a paper that this heading usually opens, as a key of _PARTS, or nothing."""
    if not 5 < len(text) <= 60 or text[0].islower() or text[-1] in ",)%":
        return ""
    match = _PART.fullmatch(squeeze(text))
    return (match and match.lastgroup) or ""
