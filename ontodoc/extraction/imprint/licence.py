"""The licence that a page states."""

import re

from ontodoc.extraction.page_features import PageFeatures
from ontodoc.pdf.lines import Line

_LICENCE_URL = re.compile(r"creativecommons\.org/(licenses/by(?:-nc)?(?:-nd|-sa)?|publicdomain/zero)/(\d\.\d)")
_LICENCE_NAME = re.compile(r"CC[ -]BY(?:[ -](?:NC|ND|SA))*\b|Creative Commons (?:Licen[cs]e )?[“\"]?Attribution")
_LICENCE_TERMS = {"nc": r"\bNC\b|Non-? ?Commercial", "nd": r"\bND\b|No-? ?Deriv", "sa": r"\bSA\b|Share-? ?Alike"}


def read_licence(page: PageFeatures) -> tuple[str, Line | None] | None:
    """A Creative Commons licence, as its URL if the version is printed."""
    for index, line in enumerate(page.lines):
        if "reative" in line.text or "CC" in line.text:
            text = " ".join(other.text for other in page.lines[max(0, index - 1) : index + 4])
            if licence := _licence_in(text):
                return licence, line
    return None


def _licence_in(text: str) -> str | None:
    url, name = _LICENCE_URL.search(text.replace(" ", "")), _LICENCE_NAME.search(text)
    if url and (url[1].startswith("licenses") or not name):  # beside a licence, a waiver is for the data only
        return f"https://creativecommons.org/{url[1]}/{url[2]}/"
    if not name:
        return None
    wording = text[name.start() : name.end() + 60]
    code = "-".join(["by", *(term for term, cue in _LICENCE_TERMS.items() if re.search(cue, wording))])
    version = re.search(r"\b[1-4]\.[05]\b", wording)
    return f"https://creativecommons.org/licenses/{code}/{version[0]}/" if version else f"CC {code.upper()}"
