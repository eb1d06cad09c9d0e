"""LaTeX, as bibliographies use it, to plain text."""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from harvest.text import plain

_SYMBOLS = {
    "textless": "<", "textgreater": ">", "textbraceleft": "{", "textbraceright": "}", "textbackslash": "\\",
    "textasciitilde": "~", "textasciicircum": "^", "textasciigrave": "`", "textquotesingle": "'", "textbar": "|",
    "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "textquotedbl": '"',
}  # fmt: skip
# The commonest of the macros by which astronomy's ADS names journals.
_JOURNALS = {
    "aj": "Astronomical Journal", "araa": "Annual Review of Astronomy and Astrophysics", "apj": "Astrophysical Journal",
    "apjl": "Astrophysical Journal Letters", "apjs": "Astrophysical Journal Supplement Series", "ao": "Applied Optics",
    "apss": "Astrophysics and Space Science", "aap": "Astronomy and Astrophysics", "nat": "Nature",
    "aapr": "Astronomy and Astrophysics Review", "aaps": "Astronomy and Astrophysics Supplement Series",
    "baas": "Bulletin of the American Astronomical Society", "icarus": "Icarus", "physrep": "Physics Reports",
    "jcap": "Journal of Cosmology and Astroparticle Physics", "solphys": "Solar Physics", "na": "New Astronomy",
    "mnras": "Monthly Notices of the Royal Astronomical Society", "prl": "Physical Review Letters",
    "pasa": "Publications of the Astronomical Society of Australia", "ssr": "Space Science Reviews",
    "pasj": "Publications of the Astronomical Society of Japan", "grl": "Geophysical Research Letters",
    "pasp": "Publications of the Astronomical Society of the Pacific", "jgr": "Journal of Geophysical Research",
    "gca": "Geochimica et Cosmochimica Acta", "jcp": "Journal of Chemical Physics", "nar": "New Astronomy Reviews",
    "planss": "Planetary and Space Science", "procspie": "Proceedings of the SPIE", "actaa": "Acta Astronomica",
    "psj": "Planetary Science Journal", "nphysa": "Nuclear Physics A",
} | {f"pr{letter}": f"Physical Review {letter.upper()}" for letter in "abcde"}  # fmt: skip
_PRINTS_NOTHING = re.compile(
    r"em|bf|it|rm|sc|sf|sl|tt|cal|relax|protect|xspace|tiny|small|[Ll]arge|[Hh]uge|left|right|[Bb]igg?[lr]?|par|hfill"
    r"|\w*(?:size|shape|series|family|font|style|space|break|skip|indent|limits|math)|newblock|newline|unhbox|hbox|null"
)
_BARE_MACRO = re.compile(r"\\(?:([a-zA-Z]{2,}+)(?!\{[^}])|.)")
_RELATION = re.compile(r"(\\.)|\$([<>])\$")
_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category("symbols", [MacroTextSpec(*symbol) for symbol in _SYMBOLS.items()], prepend=True)
_CONVERTER = LatexNodes2Text(_CONTEXT)
_NEEDS_PARSER = re.compile(r"\\(?![&%_#])|\$")
# Exports leave %, & and prices unescaped, which LaTeX would read as a comment, a table cell and a formula.
_FORMULA_OR_BARE_SIGN = re.compile(r"\\.|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d)|([$%&#])")
# The parser takes its time over each letter, so it is not shown plain prose. The first word may be an argument.
_PROSE = re.compile(r"( [a-z]{2,} )((?:[A-Za-z0-9 ,.;:()/]|(?<!-)-(?!-))+(?<! ) (?=[a-z]))")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": "", "\\": ""}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))


def latex_to_text(latex: str) -> str:
    latex = plain(latex)
    if "$" in latex:
        latex = _RELATION.sub(lambda match: match[1] or match[2], latex)
    if _NEEDS_PARSER.search(latex):
        return _parse(latex)
    return _LIGATURE.sub(lambda match: _LIGATURES[match[0]], latex)


@lru_cache(maxsize=4096)  # the same accented names recur, and the parser is slow
def _parse(latex: str) -> str:
    latex = latex.replace(r"\ensuremath{-}", "−")
    if journal := _JOURNALS.get(latex.strip("{}").removeprefix("\\")):
        return journal
    escaped = _FORMULA_OR_BARE_SIGN.sub(lambda match: "\\" + match[1] if match[1] else match[0], latex)
    escaped = _BARE_MACRO.sub(_name_if_unknown, escaped)
    prose: list[str] = []

    def set_aside(run: re.Match[str]) -> str:
        prose.append(run[2])
        return f"{run[1]}\ud800{len(prose) - 1}\ud800"  # a surrogate, which no decoded file holds

    try:
        text = _CONVERTER.latex_to_text(_PROSE.sub(set_aside, escaped))
    except (IndexError, KeyError, TypeError, AttributeError, RecursionError):  # a macro that lacks its arguments
        return latex
    return " ".join(re.sub(r"\ud800(\d+)\ud800", lambda mark: prose[int(mark[1])], text).split())


def _name_if_unknown(macro: re.Match[str]) -> str:
    """The parser would drop it. One with an argument, such as a style, leaves that."""
    is_known = not macro[1] or _CONTEXT.get_macro_spec(macro[1]) or _PRINTS_NOTHING.fullmatch(macro[1])
    return macro[0] if is_known else macro[1]


def split_outside_braces(latex: str, separator: str) -> list[str]:
    """Cut at a pattern, except inside a braced group."""
    if "{" not in latex and "\\" not in latex:  # most have none, and this is the quicker way
        return [part.strip() for part in re.split(separator, latex) if part.strip()]
    parts, depth, start = [], 0, 0
    for match in re.finditer(rf"\\.|[{{}}]|({separator})", latex):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth <= 0:
            parts.append(latex[start : match.start()])
            start = match.end()
    return [part.strip() for part in [*parts, latex[start:]] if part.strip()]
