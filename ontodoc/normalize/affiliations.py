"""A printed affiliation in its parts: units, institution and address."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harvest.lexicon import INSTITUTION, INSTITUTION_WORDS, UNITS
from ontodoc.normalize.text import squeeze

_LABORATORY = re.compile(rf"\b(?:{INSTITUTION_WORDS['laboratory'].pattern})")
_UNIT = re.compile(
    rf"\b(?:{'|'.join([*(INSTITUTION_WORDS[w].pattern for w in ('department', 'faculty')), *sorted(UNITS)])})"
)
_INSTITUTION = re.compile(rf"\b(?:{INSTITUTION})")
_WHOLE = re.compile(rf"\b(?:{'|'.join(word.pattern for word in INSTITUTION_WORDS.values() if word.rank > 3)})")
_POST_CODE = re.compile(
    r"\b(?:[A-Z]{1,2}-)?\d{4,6}(?:-\d{3,4})?\b|\b\d{3}-\d{4}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]\b"
)
_REGION = re.compile(r"[A-Z]{2,3}")


class Affiliation(NamedTuple):
    """Both lists pair a kind of part with its text. The kinds have TEI's names."""

    names: list[tuple[str, str]]  # department, laboratory, institution
    address: list[tuple[str, str]]  # addrLine, postCode, settlement, region, country


def parse_affiliation(text: str) -> Affiliation:
    """The address is what follows the last part that names an organization."""
    parts = [part for part in (part.strip(" .") for part in re.split("[,;]", text)) if part]
    end = 1 + max((at for at, part in enumerate(parts) if _names_body(part.lower())), default=0)
    return Affiliation([(_kind(part.lower()), part) for part in parts[:end]], _address(parts[end:]))


def country_code(name: str) -> str | None:
    return _countries().get(squeeze(name))


def _names_body(part: str) -> bool:
    return bool(_INSTITUTION.search(part) or _UNIT.search(part)) and not part[0].isdigit()


def _kind(part: str) -> str:
    if _WHOLE.search(part):
        return "institution"
    return "laboratory" if _LABORATORY.search(part) else "department" if _UNIT.search(part) else "institution"


def _address(parts: list[str]) -> list[tuple[str, str]]:
    """From its end: the country, a region's abbreviation, then the town. A post code may stand beside any of them."""
    found: list[tuple[str, str]] = []
    for part in reversed(parts):
        kinds = {kind for kind, _ in found}
        if not kinds & {"postCode", "settlement"} and (code := _POST_CODE.search(part)):
            found.append(("postCode", code[0]))
            part = " ".join(part.replace(code[0], "").split())
        if not kinds and country_code(part):
            found.append(("country", part))
        elif "settlement" in kinds or any(map(str.isdigit, part)):
            found.append(("addrLine", part))
        elif part:
            found.append(("region" if _REGION.fullmatch(part) else "settlement", part))
    return found[::-1]


@cache
def _countries() -> dict[str, str]:
    rows = (line.split("\t") for line in Path(__file__).with_name("countries.tsv").read_text("utf-8").splitlines()[1:])
    return {squeeze(name): code for code, *names in rows for name in names}
