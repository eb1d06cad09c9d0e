"""A whole paper as Markdown."""

import re

from ontodoc.record import Record

_MARKUP = re.compile(r"[\\`*_<\[\]]|^[#>+-]|(?<=^\d)\.|(?<=^\d\d)\.")


def markdown(record: Record) -> str:
    parts = [f"# {_escaped(record.title)}"] if record.title else []
    parts.append(_escaped(", ".join(author.name for author in record.authors)))
    if record.abstract:
        parts += "## Abstract", _escaped(record.abstract)
    for section in record.sections:
        if section.heading:
            parts.append(f"{'#' * min(section.level + 1, 6)} {_escaped(f' {section.heading}').strip()}")
        parts += map(_escaped, section.paragraphs)
    if record.captions:
        parts += "## Captions", *map(_escaped, record.captions)
    if record.references:
        entries = (f"{number}. {_escaped(entry.text or '')}" for number, entry in enumerate(record.references, 1))
        parts += "## References", "\n".join(entries)
    return "\n\n".join(filter(None, parts)) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
