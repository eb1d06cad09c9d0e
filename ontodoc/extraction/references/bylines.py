"""The names in an entry's byline, in any of the orders that citation styles use."""

import re

from harvest.lexicon import ORGANIZATION, PARTICLES, SUFFIXES, SURNAMES_TOO
from ontodoc.record import Author

_OTHERS = re.compile(r"(?i)[,;]? ?\b(?:et\.? ?al\b|and others\b|u\. ?a\.).*|…|\.\.\.|\. \. \.")
_BETWEEN = re.compile(r"\s*(?:[,;·•&]|\s(?:and|AND|und|et|with)\s|\s[–-]\s)\s*")
_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_INITIALS = re.compile(rf"(?:{_CAPITAL}(?:[hu]?\.[-‐–]?|[-‐–]|\.?[-‐][a-z]\.?)?){{1,4}}")
_GLUED = re.compile(rf"(?<=\.)(?={_CAPITAL}[^\W\d_])|(?<=[a-z]{{2}})(?={_CAPITAL}{{1,3}}\.?(?:[,;]|$))")
_ORGANIZATION = re.compile(rf"\b(?:{ORGANIZATION})")


def parse_byline(text: str) -> list[Author]:
    text = _GLUED.sub(" ", _OTHERS.sub(",", text))
    pieces = [words for piece in _BETWEEN.split(text) if (words := piece.removeprefix("and ").split())]
    pieces = [words for words in pieces if len(words) > 1 or words[0] not in SUFFIXES]
    if not any(_is_initials(word) for words in pieces for word in words) and _is_organization(text):
        return [Author(text.strip(" ,;"), is_organization=True)]
    authors: list[Author] = []
    while pieces:
        words = pieces.pop(0)
        if len(words) > 1 and words[-1] in SUFFIXES:
            words.pop()
        if pieces and _are_given_names(pieces[0], words, is_first=not authors):
            given = pieces.pop(0)
            while len(given) > 1 and given[-1] in PARTICLES:
                words.insert(0, given.pop())
            authors.append(_person(given, words))
        elif not all(map(_is_initials, words)) or len(words) > 1:
            authors.append(_name(words))
        elif len(words[0]) > 2 and words[0].isalpha():
            authors.append(Author(words[0], is_organization=True))
    return authors


def _is_initials(word: str) -> bool:
    return (len(word) < 4 or not word.isalpha()) and word[0].isupper() and bool(_INITIALS.fullmatch(word))


def _is_organization(text: str) -> bool:
    return not SURNAMES_TOO.issuperset(_ORGANIZATION.findall(text.lower()))


def _are_given_names(words: list[str], before: list[str], *, is_first: bool) -> bool:
    """Whether a piece goes with the one before it, as in "Smith, J." and "Smith, John"."""
    is_lone_surname = all(word.lower() in PARTICLES for word in before[:-1])
    if any(map(_is_initials, before)) and not (is_lone_surname and before[-1].isalpha() and "".join(before).isupper()):
        return False
    if all(_is_initials(word) or word in PARTICLES or word in SUFFIXES for word in words):
        return True
    return is_lone_surname or (is_first and (len(words) == 1 or _is_initials(words[-1])) and len(before) < 4)


def _name(words: list[str]) -> Author:
    """A name without a comma: "Smith JA", "J. A. Smith" or "John Smith"."""
    are_initials = list(map(_is_initials, words))
    if are_initials[-1] and not (are_initials[0] and not words[0].isalpha()):
        start = max(1, len(words) - [*reversed(are_initials), False].index(False))
        return _person(words[start:], words[:start])
    if len(words) > 1 and words[-1].isupper() and len(words[-1]) < 6 and not words[0].isupper():
        return _person(words[-1:], words[:-1])
    if not any(are_initials) and (len(words) > 4 or _is_organization(" ".join(words))):
        return Author(" ".join(words), is_organization=True)
    start = len(words) - 1
    if any(are_initials[:-1]):
        start = len(words) - 1 - are_initials[-2::-1].index(True)
    while start > 1 and words[start - 1].lower() in PARTICLES:
        start -= 1
    return _person(words[:start], words[start:])


def _person(given: list[str], family: list[str]) -> Author:
    surname = " ".join([word.title() if word.isupper() and len(word) > 1 else word for word in family]).strip(".")
    first = [". ".join(word) + "." if word.isupper() and word.isalpha() and len(word) < 4 else word for word in given]
    return Author(" ".join([*first, surname]), family=surname)
