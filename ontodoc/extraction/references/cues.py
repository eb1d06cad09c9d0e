"""How the parts of a reference list, and what interrupts one, begin and end."""

import re

from harvest.lexicon import PARTICLES
from ontodoc.normalize.text import squeeze
from ontodoc.pdf.lines import Line

_HEADING = re.compile(
    r"[\divx]{0,5}(?:(?:listof|bibliographic(?:al)?|notesand|selected|supplementary)?(?:references?|bibliography)"
    r"(?:andnotes|cited|list)?|literature(?:cited)?|(?:works|literature)cited|citedliterature|bibliogra(?:phie|fia|fie)"
    r"|referencias(?:bibliograficas)?|referencesbibliographiques|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|referenzen|riferimenti(?:bibliografici)?)"
)
NEXT_PART = re.compile(r"(?i)(?:appendi[xc]|annex|anexo|anhang|ap[eê]ndice|supplementary (?:mat|inf)|acknowledg)")
NUMBER = re.compile(r"^(?:\[(\d{1,4})\] ?|\((\d{1,3})\) ?|(\d{1,3})[.)](?!\d) ?|(\d{1,3}) ?(?=[^\W\d]))")
CLOSED = re.compile(r"(?:\d|[^\sA-Z]{2}\.|\))$")
KEY = re.compile(r"^\[[^\]]{2,80}\] ?")
DATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|(?i:in press|forthcoming|to appear|n\.d\.|https?:|arxiv)")
CAPTION = re.compile(r"(?i)(?:fig\.|figure|table|algorithm|listing) [A-Z]?\.?\d")
PROSE = re.compile(r"(?:Theorem|Lemma|Proof|We|In|The|This)(?: [a-z]+| \d+|\.)")
FIRST_NAME = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\d][\w'’ -]{1,30}(?:, [^\W\da-z]| [A-Z]{1,3}[,. ])|[^\W\da-z]\.[ -]?[^\W\da-z]"
)
DITTO = re.compile(r"^(?:[—–_-]+\s*[.,]?|[.,])\s*")
_SMALL_WORD = "|".join(["and", "&", *sorted(PARTICLES)])
BYLINE = re.compile(rf"(?:(?:(?:[^\W\da-z]\.-?)+|[^\W\da-z][\w'’-]*|{_SMALL_WORD})[,;]? )*[^\W\da-z][\w'’-]*[.,:]")


def is_heading(line: Line) -> bool:
    is_short = len(line.text) < 60 and not line.text[0].islower() and not line.text.endswith((",", "s."))
    return is_short and bool(_HEADING.fullmatch(squeeze(line.text)))
