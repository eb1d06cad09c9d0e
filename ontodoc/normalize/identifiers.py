"""DOIs, arXiv ids, ORCIDs, ISBNs and ISSNs, found in text and written one way."""

import re
from urllib.parse import quote, unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"]+")
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2}|\.[a-z-]+)?/\d{7})(?:v\d+)?"
_BARE_ARXIV = re.compile(_ARXIV_ID)
_NAMED_ARXIV = re.compile(rf"(?i:arxiv(?:\.org/(?:abs|pdf)/|\.org:|[:.]\s*)){_ARXIV_ID}")
_ORCID = re.compile(r"(?<!\d)(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])(?!\d)")
_ISBN = re.compile(r"(?<![\dX])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\dX])")
_ISSN = re.compile(r"(?<![\dX-])(\d{4})[- ]?(\d{3}[\dX])(?![\dX]|-\d)")
_DASH = re.compile("[\u2010-\u2015\u2212]")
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
    """An arXiv id without its version and its subject class: the whole text, or one that the text names as arXiv's."""
    match = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    return re.sub(r"\.[\w-]+/", "/", match[1]) if match else None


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


def find_isbns(text: str) -> list[str]:
    """The ISBNs in the text whose check digit is right, without hyphens."""
    found = (re.sub("[- ]", "", isbn) for isbn in _ISBN.findall(_DASH.sub("-", text.upper())))
    return [isbn for isbn in found if (_passes_mod_11(isbn) if len(isbn) == 10 else _passes_mod_10(isbn))]


def find_issns(text: str) -> list[str]:
    """The ISSNs in the text whose check digit is right, as 0000-0019."""
    found = _ISSN.findall(_ISBN.sub(";", _DASH.sub("-", text.upper())))
    return ["-".join(halves) for halves in found if _passes_mod_11("".join(halves))]


def _passes_mod_11(digits: str) -> bool:
    total = sum(weight * "0123456789X".find(digit) for weight, digit in enumerate(reversed(digits), 1))
    return total > 0 and total % 11 == 0


def _passes_mod_10(digits: str) -> bool:
    return digits.isdecimal() and (sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))) % 10 == 0
