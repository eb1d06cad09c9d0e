"""Languages as ISO 639-2 codes."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ontodoc.normalize.text import fold


class Language(NamedTuple):
    code: str
    bibliographic: str
    alpha2: str
    name: str


@cache
def languages() -> dict[str, Language]:
    """All of ISO 639-2, by terminology code."""
    rows = Path(__file__).with_name("iso639-2.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {language.code: language for language in (Language(*row.split("\t")) for row in rows)}


@cache
def _spellings() -> dict[str, str]:
    names = {fold(name): code for code, language in languages().items() for name in language.name.split(";")}
    own_names = {"deutsch": "deu", "francais": "fra", "espanol": "spa", "portugues": "por", "italiano": "ita"}
    of_babel = {
        "american": "eng",
        "british": "eng",
        "ngerman": "deu",
        "brazilian": "por",
        "greek": "ell",
        "slovene": "slv",
    }
    codes = {spelling: code for code, language in languages().items() for spelling in language[:3] if spelling}
    return names | own_names | of_babel | codes


def language_code(text: str) -> str | None:
    """The ISO 639-2 code for "en", "en_US", "ger" or "English"."""
    if text in languages():
        return text
    return _spellings().get(fold(text)) or _spellings().get(re.split(r"[-_ ;,(]", text.strip().lower())[0])


def language_tag(code: str) -> str:
    """The tag that RDF and XML use for an ISO 639-2 code: its shortest form."""
    return languages()[code].alpha2 or code
