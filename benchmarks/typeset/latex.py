"""Fills a Jinja template with a manuscript, and runs pdfLaTeX on it."""

import os
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from benchmarks.typeset.manuscript import Manuscript

TEMPLATES = Path(__file__).with_name("templates")
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "[": "{[}", "]": "{]}"}
)
# Braces belong to TeX, so the templates write <<value>> and <% statement %>.
_JINJA = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", loader=jinja2.FileSystemLoader(TEMPLATES))
_JINJA.undefined = jinja2.StrictUndefined


class TypesettingError(Exception):
    pass


def escape(value: Any) -> Any:
    """The value with every string in it made safe for TeX."""
    if isinstance(value, dict):
        return {key: escape(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [escape(item) for item in value]
    return value.translate(_ESCAPES) if isinstance(value, str) else value


def fill(template: str, manuscript: Manuscript, rng: random.Random, **context: Any) -> str:
    """The TeX source. A template sees the manuscript as `p`, and varies itself with `pick` and `chance`."""
    return _JINJA.get_template(f"{template}.tex").render(
        p=msgspec.convert(escape(msgspec.to_builtins(manuscript)), Manuscript),
        pick=lambda *choices: rng.choice(choices),
        chance=lambda share: rng.random() < share,
        **context,
    )


def typeset(source: str, *, bibliography: str | None = None, passes: int = 1) -> bytes:
    """The PDF of a TeX source. A `bibliography` is saved as works.bib, and BibTeX runs on it."""
    latex = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "paper"]
    steps = [latex, ["bibtex", "paper"], latex, latex] if bibliography else [latex] * passes
    environment = os.environ | {"SOURCE_DATE_EPOCH": "1700000000", "FORCE_SOURCE_DATE": "1"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "paper.tex").write_text("\\pdftrailerid{}" + source, encoding="utf-8")
        (folder / "works.bib").write_text(bibliography or "", encoding="utf-8")
        for step in steps:
            done = subprocess.run(step, cwd=folder, env=environment, capture_output=True, timeout=300)
            if done.returncode and step is latex:
                log = (folder / "paper.log").read_text(errors="replace")
                raise TypesettingError(" ".join(log[log.find("\n!") :][:300].split()))
        return (folder / "paper.pdf").read_bytes()


def bibtex(works: list[dict[str, Any]]) -> str:
    """A BibTeX file of works given by their fields. Letters with accents are braced, so that BibTeX keeps them whole."""
    entries = []
    for number, work in enumerate(escape(works)):
        fields = ", ".join(f"{field} = {{{value}}}" for field, value in work.items())
        entries.append(f"@{'inproceedings' if 'booktitle' in work else 'article'}{{work{number}, {fields}}}\n")
    return re.sub(r"[^\x00-\x7f]", r"{\\relax \g<0>}", "".join(entries))
