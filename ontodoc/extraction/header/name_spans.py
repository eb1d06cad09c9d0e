"""The byline, token by token: cut into spans that may be names, each with the markers after it."""

import re
from itertools import groupby, pairwise

from msgspec import Struct

from harvest.lexicon import LOWER_CASE_NAME_WORDS, SUFFIXES, TEAM
from ontodoc.extraction.header.grids import is_beside
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import names_institution
from ontodoc.normalize.text import clean
from ontodoc.pdf.lines import Line
from ontodoc.pdf.words import Word

_LETTER = r"[^\W\d_ªº¹²³⁰-⁹ᵃ-ᵛ]"
# Old Springer fonts turn the dot between names into "Æ" or "Á".
_TOKEN = re.compile(
    rf"""(?P<comma>[,،、])
    | (?P<group>(?:(?:for|on\ behalf\ of|and)\ )?[Tt]he\ [^,;]{{0,80}}?(?i:{TEAM}))
    | (?P<separator>[;·•|&∙⋅/\\–—:] | (?<!\S)[ÆÁ.](?!\S)
        | \b(?:and|And|AND|und|et|[ye](?=\ \S+\ [^\W\d])|^[ye]$|with|og|och|[Bb]y|BY
            |^(?i:von|par|por)(?=\ \S+\ \w\w))\b(?![.'’-]))
    | (?P<aside>\{{[^{{}}]{{1,200}}\}}\S* | [^\s,;]{{1,64}}@\S+ | (?:https?://|www\.)\S+
        | \((?=[^()]{{0,40}}[^\W\d_]{{2}})[^()]*\)? | (?:\d{{4}}-){{3}}\w{{4}})
    | (?P<title>(?:Prof|Professor|Dr|Mrs?|Ms|Ing|Dipl|Dr\.-Ing|Authors?|AUTHORS?|Autor(?:es)?|Auteurs?|i[Dd]|ID
        |Ph\.?D|PHD|[MB]\.?Sc|[MB]Eng|[MD]Phil|MPH|MBBS|MBChB|[FM]RC[A-Z]\w*|PharmD|DrPH|ScD|[MB]SN|DDS|DVM|MBA|MHS
        )(?!{_LETTER}|-[A-Z][a-z]++(?!\.))\.?)
    | (?P<word>{_LETTER}(?:{_LETTER}|[-‐‑.'’ʼ‘´`\u0300-\u036f]|–(?={_LETTER}))*)
    | (?P<marker>\d+|[^\s()\[\]{{}}.“”"'-])""",
    re.VERBOSE,
)
MARKER = re.compile(r"\d+|[^\s,;()\[\]]")
ROLE = re.compile(r"\b(?:member|fellow|ieee|student|professor|editors?|correspond\w+|e-?mail|orcid)\b", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{3})(?<!Fitz)(?=[A-Z][a-z])")
_KERNED = re.compile(_RUN_TOGETHER.pattern + "(?=[ATVWY])")  # the capitals that fonts tuck into a space
_DATE = re.compile(
    r"""\b(?:\d\d?(?:st|nd|rd|th|er|\.)?\ (?:of\ |de\ )?)?
    (?:(?:jan|feb|mar|apr|jun|jul|aug|sept?|o[ck]t|nov|de[cz])\.? | (?:jan|febr)uary? | march | april | ma[iy]o?
        | ju[nl](?:[eiy]|[hi]o) | august | (?:sep?t|nov|d[eé][cz]|dic)i?emb(?:er|r[eo]) | o[cku]t[ou]b(?:er|r[eo])
        | janvier | février | mars | a[bv]ril | juin | juillet | août | märz | janeiro | fevereiro | mar[çz]o | agosto
        | enero | febrero)
    ,?\ (?:\d\d?(?:st|nd|rd|th)?\ ?,?\ |de\ )?(?:19|20)\d\d$""",
    re.VERBOSE | re.IGNORECASE,
)
_LETTER_SPACED = re.compile(r"(?:\b\w\w? ){6}")


class NameSpan(Struct):
    """Words between separators: a name, or what stands among names."""

    words: list[str]
    line: Line
    first: Word
    after: str  # what parts it from the span before: "comma", "separator", "marker", "gap" or "line"
    markers: list[str] = []
    orcid: str | None = None
    asides: list[str] = []  # an affiliation, address or note printed beside it

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def spaced(self) -> str:
        """Parted at inner capitals, which lays bare the words of "DeepMind" or "SciencesPo"."""
        return _RUN_TOGETHER.sub(" ", self.text)

    @property
    def style(self) -> tuple[str, int]:
        return self.first.font.name, round(self.first.size)


def read_spans(lines: list[Line], *, may_be_inverted: bool = True) -> list[NameSpan]:
    """From lines in reading order."""
    spans: list[NameSpan] = []
    parted = ""
    for place, line in enumerate(lines):
        parted = _cut(line, spans, parted or (_step(lines[place - 1], line) if place else "line"))
    spans = _join_inverted(_join_wrapped(spans)) if may_be_inverted else _join_wrapped(spans)
    _restore_spaces(spans)
    return spans


def _step(last: Line, line: Line) -> str:
    """No name runs on from the foot of one cell to the top of the next."""
    return "gap" if is_beside(line, last) else "line" if line.baseline > last.baseline else "separator"


def _cut(line: Line, spans: list[NameSpan], parted: str) -> str:
    """Add a line's spans. Returns what parts the last one from whatever comes next."""
    for role, token, first in _tokens(line):
        if role == "gap":
            parted = parted or "gap"
        elif role == "group":
            spans.append(NameSpan(token.split(), line, first, "separator"))
            parted = "separator"
        elif role == "word":
            if parted:
                spans.append(NameSpan([], line, first, parted))
            spans[-1].words.append(token)
            parted = ""
        elif spans and role != "title":
            parted = _attach(role, token, spans[-1], parted)
    return parted


def _tokens(line: Line) -> list[tuple[str, str, Word]]:
    """Each with its role and the first word of its piece. A date at the end of the line is only a separator."""
    tokens: list[tuple[str, str, Word]] = []
    for kind, text, first in _pieces(line):
        if kind != "text":
            tokens.append((kind, text, first))
        if kind != "marker":
            tokens += [(token.lastgroup or "", token[0], first) for token in _TOKEN.finditer(clean(text))]
    if line.text[-4:].isdigit() and (date := _DATE.search(line.text)):
        tokens[-len(_TOKEN.findall(date[0])) :] = [("separator", "", line.words[-1])]
    return tokens


def _attach(role: str, token: str, last: NameSpan, parted: str) -> str:
    if "000" in token and (orcid := find_orcid(token)):
        last.orcid = orcid
        return "separator"
    if role == "aside":
        last.asides.append(token.strip("()"))
        return parted or ("" if len(last.words) == 1 and "@" not in token else "separator")  # "Wei (David) Zhang"
    if role == "marker" and parted != "line":
        last.markers += MARKER.findall(token.removeprefix("ID"))
        return role
    return role if parted in ("", "line", "gap") or role == "separator" else parted


def _pieces(line: Line) -> list[tuple[str, str, Word]]:
    """The line cut where its role may change, as "marker", "text", or text after a "gap", each with its first word."""
    spaces = [gap for a, b in pairwise(line.words) if not b.glued and (gap := b.left - a.right) > 0.15 * line.size]
    wide = max(0.45 * line.size, 1.7 * min(spaces, default=0))
    glue = wide * 0.7 if _LETTER_SPACED.search(line.text) else -line.size
    pieces: list[tuple[str, str, Word]] = []
    last = line.words[0]
    for word in line.words:
        gap = word.left - last.right
        is_icon = word.text in ("ID", "iD") or (
            word.text in ("X", "r") and word.font != line.font
        )  # ORCID's, drawn as text
        if (
            line.is_marker(word)
            or is_icon
            or (word.size < 0.75 * line.size and len(word.text) < 4 and word.text.islower())
        ):
            pieces.append(("marker", word.text, word))
        elif gap > wide and glue < 0:
            pieces.append(("gap", word.text, word))
        elif (
            pieces
            and pieces[-1][0] != "marker"
            and (word.glued or word.font == last.font)
            and last.text[-1] not in ",;"
        ):
            kind, text, first = pieces[-1]
            pieces[-1] = kind, text + ("" if word.glued or gap < glue else " ") + word.text, first
        else:
            pieces.append(("text", word.text, word))
        last = word
    return pieces


def _join_wrapped(spans: list[NameSpan]) -> list[NameSpan]:
    """Mend the names that a line's end or a stretched space cut in two."""
    joined: list[NameSpan] = []
    for span in spans:
        if joined and (span.text in SUFFIXES or _is_rest(joined, span)):
            last = joined[-1]
            if last.words[-1][-1] in "-‐":
                head = last.words.pop()
                span.words[0] = (head[:-1] if span.words[0][0].islower() else head) + span.words[0]
            last.words += span.words
            last.markers += span.markers
        else:
            joined.append(span)
    return joined


def _is_rest(before: list[NameSpan], rest: NameSpan) -> bool:
    last = before[-1]
    if (
        rest.after not in ("line", "gap")
        or rest.line.text.startswith(f"{rest.text}:")
        or last.style != rest.style
        or names_institution(f"{last.text} {rest.text}")
    ):
        return False
    if rest.after == "gap":
        is_near = rest.line is last.line or rest.line.left - last.line.right < 2.5 * last.line.size
        return is_near and 1 in (len(last.words), len(rest.words))
    if rest.line.baseline - last.line.baseline > 2.2 * last.line.size or (
        _is_one_pair(last.line) and _is_one_pair(rest.line)
    ):
        return False
    end = last.words[-1]
    if (
        end[-1] in "-‐"
        or end in LOWER_CASE_NAME_WORDS
        or rest.words[0] in LOWER_CASE_NAME_WORDS
        or (len(end) < 4 and end[-1] == ".")
    ):
        return end not in SUFFIXES
    if last.after == "comma" and any(names_institution(x.text) for x in before[-4:] if x.line is last.line):
        return False  # the line ends with an address
    if rest.text.isupper() and not last.text.isupper() and len(last.words) > 1:
        return False  # an institute's acronym
    if last.after == "gap" or last.line.text.startswith(last.words[0]):  # each line may be a whole name
        return len(last.words) == len(rest.words) == 1 or (len(rest.words) == 1 and bool(rest.markers))
    return 1 in (len(last.words), len(rest.words)) or all(other.markers for other in [*before[-3:-1], rest])


def _is_run_together(span: NameSpan) -> bool:
    return len(span.words) == 1 and bool(_RUN_TOGETHER.search(span.words[0]))


def _restore_spaces(spans: list[NameSpan]) -> None:
    """An inner capital is part of a name ("HiraSing"), unless there are signs that kerning swallowed a space."""
    joined = [span for span in spans if _RUN_TOGETHER.search(span.text) and "," not in span.text]
    tight = {span.style for span in joined if len(span.words) == 1}
    for span in joined:
        if span.style in tight:
            span.words = span.spaced.split()
        else:
            span.words[1:] = _KERNED.sub(" ", " ".join(span.words[1:])).split()


def _is_one_pair(line: Line) -> bool:
    return line.text.count(",") == 1 and line.text[-1] != "," and line.text.count(" ") < 5


def _join_inverted(spans: list[NameSpan]) -> list[NameSpan]:
    """Pair up "Family, Given" on the lines that are wholly written so."""
    joined: list[NameSpan] = []
    for _, group in groupby(spans, lambda span: id(span.line)):
        parts = list(group)
        joined += map(_inverted, parts[::2], parts[1::2]) if _are_pairs(parts) else parts
    return joined


def _are_pairs(parts: list[NameSpan]) -> bool:
    families, text = parts[::2], parts[0].line.text
    if len(parts) % 2 or text.lower() == text.upper() or any(given.after != "comma" for given in parts[1::2]):
        return False
    if any(len(part.text) + 3 > len(text) for part in parts):  # it ran on from another line
        return False
    if sum(map(_is_run_together, parts)) > 1:
        return False
    lone = sum(len(family.words) == 1 or family.words[0] in LOWER_CASE_NAME_WORDS for family in families)
    return 2 * lone >= len(families) and not (names_institution(text) or ROLE.search(text))


def _inverted(family: NameSpan, given: NameSpan) -> NameSpan:
    family.words[-1] += ","
    family.words += given.words
    family.markers += given.markers
    family.asides += given.asides
    return family
