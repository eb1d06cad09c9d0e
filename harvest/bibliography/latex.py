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
    if _NEEDS_PARSER.search(latex):
        return _parse(latex)
    return _LIGATURE.sub(lambda match: _LIGATURES[match[0]], latex)


@lru_cache(maxsize=4096)  # the same accented names recur, and the parser is slow
def _parse(latex: str) -> str:
    escaped = _FORMULA_OR_BARE_SIGN.sub(lambda match: "\\" + match[1] if match[1] else match[0], latex)
    prose: list[str] = []

    def set_aside(run: re.Match[str]) -> str:
        prose.append(run[2])
        return f"{run[1]}\ud800{len(prose) - 1}\ud800"  # a surrogate, which no decoded file holds

    try:
        text = _CONVERTER.latex_to_text(_PROSE.sub(set_aside, escaped))
    except (IndexError, KeyError, TypeError, AttributeError, RecursionError):  # a macro that lacks its arguments
        return latex
    return " ".join(re.sub(r"\ud800(\d+)\ud800", lambda mark: prose[int(mark[1])], text).split())


def split_outside_braces(latex: str, separator: str) -> list[str]:
    """Cut at a pattern, except inside a braced group."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(rf"\\.|[{{}}]|({separator})", latex):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth <= 0:
            parts.append(latex[start : match.start()])
            start = match.end()
    return [part.strip() for part in [*parts, latex[start:]] if part.strip()]
