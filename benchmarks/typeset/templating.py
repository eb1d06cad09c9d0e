"""Fills the Jinja templates, which are TeX or flat OpenDocument, with a manuscript."""

import random
import re
import tomllib
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape as escape_xml

import jinja2
import msgspec

from benchmarks.typeset.latex import escape_tex
from benchmarks.typeset.manuscript import Manuscript

TEMPLATES = Path(__file__).with_name("templates")
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
_SECTION = re.compile(rf"\s*\b({'|'.join(label for labels in PHRASES['sections'] for label in labels)}): ")
# Braces belong to TeX, so the templates write <<value>> and <% statement %>.
_JINJA = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", loader=jinja2.FileSystemLoader(TEMPLATES))


def fill(template: str, manuscript: Manuscript, rng: random.Random, **context: Any) -> str:
    """The source of a page. A template sees the manuscript as `p`, and varies itself with `pick` and `chance`."""
    escape = escape_tex if template.endswith(".tex") else escape_xml
    return _JINJA.get_template(template).render(
        p=msgspec.convert(_escaped(msgspec.to_builtins(manuscript), escape), Manuscript),
        pick=lambda *choices: rng.choice(choices),
        chance=lambda share: rng.random() < share,
        label=lambda kind, version=manuscript: escape(rng.choice(PHRASES["labels"][version.language][kind])),
        sections=_sections,
        **context,
    )


def _escaped(value: Any, escape: Any) -> Any:
    if isinstance(value, dict):
        return {key: _escaped(item, escape) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_escaped(item, escape) for item in value]
    return escape(value) if isinstance(value, str) else value


def _sections(abstract: str) -> list[tuple[str, str]]:
    """The labels and texts of a structured abstract; a plain one is one text with no label."""
    first, *rest = _SECTION.split(abstract)
    return [("", abstract)] if first else list(zip(rest[::2], rest[1::2], strict=True))
