"""DOIs, arXiv ids and ORCIDs, found in text and written one way."""

import re
from urllib.parse import quote, unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"]+")
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?"
_BARE_ARXIV = re.compile(_ARXIV_ID)
_NAMED_ARXIV = re.compile(rf"(?i:arxiv(?:\.org/(?:abs|pdf)/|\.org:|[:.]\s*)){_ARXIV_ID}")
_ORCID = re.compile(r"(?<!\d)(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])(?!\d)")
_OPENERS = {")": "(", "]": "[", ">": "<", "}": "{"}


def find_doi(text: str) -> str | None:
    """The first DOI in the text, in lower case and without the punctuation around it."""
    if "://" in text:
        text = unquote(re.split(r"[?#](?=\w+=)", text)[0]) if "doi.org/" in text else unquote(text)
    if not (match := _DOI.search(text)):
        return None
    doi = match[0]
    while doi[-1] in ".,;:'’”" or (doi[-1] in _OPENERS and doi.count(doi[-1]) > doi.count(_OPENERS[doi[-1]])):
        doi = doi[:-1]
    return None if doi.endswith("/") and doi.count("/") == 1 else doi.lower()


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/:;()")


def find_arxiv(text: str) -> str | None:
    """An arXiv id without its version: the whole text, or one that the text names as arXiv's."""
    match = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    return match[1] if match else None


def find_orcid(text: str) -> str | None:
    """The first ORCID in the text whose check digit (ISO 7064 MOD 11-2) is right."""
    for match in _ORCID.finditer(text.upper()):
        *digits, check = list("".join(match.groups()))
        total = 0
        for digit in digits:
            total = (total + int(digit)) * 2
        if "0123456789X"[(12 - total % 11) % 11] == check:
            return "-".join(match.groups())
    return None
