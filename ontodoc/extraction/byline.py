"""The byline, token by token: names, the markers after them, and what stands among them but is no name."""

import re
from itertools import pairwise

from msgspec import Struct

from ontodoc.extraction.cues import INSTITUTION
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import clean
from ontodoc.pdf.lines import Line
from ontodoc.record import Author

_LETTER = r"[^\W\d_ªº¹²³⁰-⁹ᵃ-ᵛ]"
_TOKEN = re.compile(
    rf"""(?P<aside>\S+@\S+ | (?:https?://|www\.)\S+ | \((?=[^()]*[^\W\d_]{{2}})[^()]*\)? | (?:\d{{4}}-){{3}}\w{{4}})
    | (?P<comma>,)
    | (?P<separator>[;·•|&∙⋅/\\–—:] | \b(?:and|And|AND|und|et|y(?=\ \S+\ \S)|e|with|og|och|[Bb]y|BY)\b(?![.'’-]))
    | (?P<word>{_LETTER}(?:{_LETTER}|[-‐‑.'’ʼ‘´`\u0300-\u036f])*)
    | (?P<marker>\d+|[^\s()\[\]{{}}.“”"'-])""",
    re.VERBOSE,
)
_MARKER = re.compile(r"\d+|[^\s,;()\[\]]")
_TITLES = re.compile(
    r"(?:Prof|Professor|Dr|Mr|Mrs|Ms|Ing|Dipl|Dr\.-Ing|Authors?|AUTHORS?|Autor(?:es)?|Auteurs?|i[Dd]|ID)\.?"
    r"|(?:Ph\.?D|PHD|M\.?Sc|B\.?Sc|M\.?P\.?H|MBBS|MB|ChB|MBChB|FRC\w+|MRC\w+|DPhil|PharmD|DrPH|ScD|MSN|BSN|DDS|DVM|MBA|MHS|MAS)\.?"
)
_DEGREES = re.compile(r"(?:(?:[A-Z]\.?){2,5}[a-z]?\.? ?)+")
_ROLE = re.compile(
    r"\b(?:member|fellow|ieee|student|professor|editors?|correspond\w+|author|e-?mail|orcid|behalf|abstract|et al"
    r"|received|january|february|october|september|november|december|research|sciences?|engineering|technolog\w+)\b",
    re.IGNORECASE,
)
_GROUP = re.compile(r"\b(?:collaborat\w+|consortium|investigators|(?:study|working|writing) group|team|initiative)\b", re.I)
_GROUP_LEAD = re.compile(r"^(?:(?:on behalf of|for) )?(?:the )?")
_SUFFIX = re.compile(r"(?:Jr|JR|Sr|II|III|IV)\.?")
_PARTICLES = frozenset(
    "af al av ben bin binti da dal das de degli del dell della den der des di do dos du e el i la las le los ten ter van "
    "vom von y zu zum zur".split()
)


class Name(Struct):
    """A stretch of the byline between separators."""

    words: list[str]
    line: Line
    left: float
    style: tuple[str, bool]
    after: str  # what parts it from the stretch before: "comma", "separator", "marker", "gap" or "line"
    markers: list[str] = []
    orcid: str | None = None
    asides: list[str] = []  # an affiliation, address or note printed beside it

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_byline(lines: list[Line]) -> list[tuple[Author, Name]]:
    """The authors in printed order, each with where it was read."""
    stretches = _join_inverted(_join_wrapped(_stretches(_in_rows(lines))))
    authors: dict[str, tuple[Author, Name]] = {}
    for name in _names(stretches):
        if _GROUP.search(name.text):
            author = Author(_GROUP_LEAD.sub("", name.text), is_organization=True)
        else:
            author = parse_name(_spaced(name.text))
        if author.name:
            authors.setdefault(author.name + "".join(name.markers), (author, name))
    return list(authors.values())


def _in_rows(lines: list[Line]) -> list[Line]:
    """Row by row, as a grid of authors is read."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > 0.7 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]


def _pieces(line: Line) -> list[tuple[str, str, float, str]]:
    """The line cut where its role changes, as (kind, text, left, font): "text", "marker", or text after a "gap"."""
    gaps = sorted(b.left - a.right for a, b in pairwise(line.words) if not b.glued)
    wide = max(0.45 * line.size, 1.7 * min([gap for gap in gaps if gap > 0.15 * line.size], default=0))
    pieces: list[tuple[str, str, float, str]] = []
    right = line.left
    for word in line.words:
        is_small = word.size < 0.8 * line.size and (word.text == "ID" or not word.text.isupper()) and len(word.text) < 4
        if line.is_marker(word) or (is_small and not (word.glued and word.text.isupper() and word.text != "ID")):
            pieces.append(("marker", word.text, word.left, ""))
        elif word.left - right > wide:
            pieces.append(("gap", word.text, word.left, word.font.name))
        elif pieces and pieces[-1][0] != "marker" and (word.glued or word.font.name == pieces[-1][3]):
            kind, text, left, font = pieces[-1]
            pieces[-1] = kind, text + ("" if word.glued else " ") + word.text, left, font
        else:
            pieces.append(("text", word.text, word.left, word.font.name))
        right = word.right
    return pieces


def _stretches(lines: list[Line]) -> list[Name]:
    names: list[Name] = []
    parted, last = "line", None
    for line in lines:
        parted = parted or ("gap" if last and abs(last.baseline - line.baseline) < line.size else "line")
        last = line
        for kind, text, left, font in _pieces(line):
            tokens = [("marker", text)] if kind == "marker" else [(t.lastgroup or "", t[0]) for t in _TOKEN.finditer(clean(text))]
            if kind == "gap":
                parted = parted or "gap"
            for role, token in tokens:
                if role == "word" and not _TITLES.fullmatch(token):
                    if parted:
                        names.append(Name([], line, left, (font, token.isupper()), parted))
                    names[-1].words.append(token)
                    parted = ""
                elif role != "word" and names and "000" in token and (orcid := find_orcid(token)):
                    names[-1].orcid, parted = orcid, "separator"
                elif role == "marker" and names and not (parted == "line" or token == "ID"):
                    names[-1].markers += _MARKER.findall(token)
                    parted = "marker"
                elif role == "aside" and names:
                    names[-1].asides.append(token.strip("()"))
                    parted = parted or ("" if len(names[-1].words) == 1 else "separator")
                elif role in ("comma", "separator", "marker"):
                    parted = role if parted in ("", "line", "gap") or role == "separator" else parted
    return names


def _join_wrapped(names: list[Name]) -> list[Name]:
    """Mend the names that a line's end or a stretched space cut in two."""
    joined: list[Name] = []
    for name in names:
        last = joined[-1] if joined else None
        if last and _SUFFIX.fullmatch(name.text):
            last.words += name.words
            last.markers += name.markers
        elif last and name.after in ("line", "gap") and _is_one_name(joined, name):
            if last.words[-1][-1] in "-‐":
                head = last.words.pop()
                name.words[0] = (head[:-1] if name.words[0][0].islower() else head) + name.words[0]
            last.words += name.words
            last.markers += name.markers
        else:
            joined.append(name)
    return joined


def _is_one_name(before: list[Name], name: Name) -> bool:
    last = before[-1]
    if last.style[0] != name.style[0] or INSTITUTION.search(name.text) or INSTITUTION.search(last.text):
        return False
    if name.after == "line" and last.after == "comma" and len(before) > 1 and len(before[-2].words) == 1:
        return False  # "Family, Given" on each line
    end = last.words[-1]
    if len(last.words) == 1 or end[-1] in "-‐" or end in _PARTICLES or (end[-1] == "." and not _SUFFIX.fullmatch(end)):
        return True
    if name.words[0] in _PARTICLES:
        return True
    all_marked = len(before) > 1 and all(other.markers for other in [*before[:-1], name])
    return all_marked or (len(name.words) == 1 and name.after == "gap") or (len(name.words) == 1 and not _leads(name))


def _leads(name: Name) -> bool:
    """Whether a lone word opens a line of the form "Family, Given"."""
    return name.line.text.count(",") == 1 and len(name.line.text.split()) < 4 and not name.markers


def _join_inverted(names: list[Name]) -> list[Name]:
    """Pair up "Family, Given", if the whole byline is written so."""
    pairs = list(zip(names[::2], names[1::2], strict=False))
    if len(names) % 2 or not all(given.after == "comma" and given.line is family.line for family, given in pairs):
        return names
    if 2 * sum(len(family.words) == 1 or family.words[0] in _PARTICLES for family, _ in pairs) < len(pairs):
        return names
    for family, given in pairs:
        family.words[-1] += ","
        family.words += given.words
        family.markers += given.markers
        family.asides += given.asides
    return names[::2]


def _names(stretches: list[Name]) -> list[Name]:
    """The stretches that are names. An affiliation beside a name goes with it, up to the next strong separator."""
    names: list[Name] = []
    in_aside = False
    for stretch in stretches:
        text = stretch.text
        if names and stretch.after in ("comma", "marker") and _DEGREES.fullmatch(text) and not names[-1].text.isupper():
            names[-1].markers += stretch.markers
        elif _GROUP.search(text) and len(stretch.words) > 1:
            names.append(stretch)
        elif _ROLE.search(text) and not INSTITUTION.search(text):
            continue
        elif _is_name(stretch, names, in_aside and stretch.line is names[-1].line):
            names.append(stretch)
            in_aside = False
        elif names and stretch.line is names[-1].line:
            names[-1].asides.append(text)
            in_aside = in_aside or len(stretch.words) > 1
    return names


def _is_name(stretch: Name, names: list[Name], in_aside: bool) -> bool:
    words = [word for word in stretch.words if word not in _PARTICLES]
    if not words or len(words) > 6 or INSTITUTION.search(stretch.text):
        return False
    if sum(word.islower() for word in words) > len(words) // 3:
        return False
    if len(words) == 1 and len(stretch.words) == 1 and not re.search(r"\.\w\w", words[0]):
        return bool(stretch.markers) and len(words[0]) > 2 and words[0].istitle() or not words[0].isascii() and words[0].upper() == words[0].lower()
    if not names or stretch.line is not names[-1].line:
        return True
    if names[-1].text.isupper() and not stretch.text.isupper() and not stretch.style[1]:
        return False
    return bool(stretch.markers) or (stretch.style[0] == names[-1].style[0] and not (in_aside and stretch.after == "comma"))


def _spaced(name: str) -> str:
    """A name with a space after each initial, no full stop at its end, and no shouting."""
    name = re.sub(r"(?<=\.)(?=[^\W\d_]{2})", " ", name)
    if name.isupper():
        name = " ".join(word if _SUFFIX.fullmatch(word) else word.title() for word in name.split())
    return re.sub(r"(?<=\w{3})\.$", "", name)
