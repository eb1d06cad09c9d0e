"""Runs pdfLaTeX and BibTeX."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "[": "{[}", "]": "{]}"}
)
_FIXED_DATE = {"SOURCE_DATE_EPOCH": "1700000000", "FORCE_SOURCE_DATE": "1"}


class TypesettingError(Exception):
    pass


def escape_tex(text: str) -> str:
    return text.translate(_ESCAPES)


def typeset(source: str, *, bibliography: str | None = None) -> bytes:
    """The PDF of a TeX source. A `bibliography` is saved as works.bib, and BibTeX runs on it."""
    latex = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "paper"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "paper.tex").write_text("\\pdftrailerid{}" + source, encoding="utf-8")
        (folder / "works.bib").write_text(bibliography or "", encoding="utf-8")
        for step in [latex, ["bibtex", "paper"], latex, latex] if bibliography else [latex]:
            done = subprocess.run(step, cwd=folder, env=os.environ | _FIXED_DATE, capture_output=True, timeout=600)
            if done.returncode and step is latex:
                log = (folder / "paper.log").read_text(errors="replace")
                raise TypesettingError(" ".join(log[log.find("\n!") :][:300].split()))
        return (folder / "paper.pdf").read_bytes()


def bibtex(works: list[dict[str, Any]]) -> str:
    """A BibTeX file of works given by their fields. Accented letters are braced, so that BibTeX keeps them whole."""
    entries = []
    for number, work in enumerate(works):
        fields = ", ".join(f"{field} = {{{escape_tex(str(value))}}}" for field, value in work.items())
        entries.append(f"@{'inproceedings' if 'booktitle' in work else 'article'}{{work{number}, {fields}}}\n")
    return re.sub(r"[^\x00-\x7f]", r"{\\relax \g<0>}", "".join(entries))
