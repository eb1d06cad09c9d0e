"""Names of people and organizations, from any way of writing them to "Given Family"."""

import html
import re
from functools import lru_cache

from harvest.lexicon import (
    AFFILIATION,
    CAPITALIZED_PARTICLES,
    ORGANIZATION,
    PARTICLES,
    SUFFIXES,
    SURE_PARTICLES,
    SURNAMES_TOO,
)
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.text import clean, fold, word_set
from ontodoc.record import Author

# Surnames that are often set in capitals after the given name, where they would pass for initials.
_SHORT_SURNAMES = word_set(
    "CAI CAO DAI FAN FU GAO GU GUO HAN HE HU JIN KIM LEE LI LIM LIN LIU LU LUO NG SUN TAN WU XU YU"
)
_FOLDED_SUFFIXES = set(map(fold, SUFFIXES))
_ORGANIZATION = re.compile(rf"\b(?:{ORGANIZATION})")
_AFFILIATION = re.compile(f" (?:{AFFILIATION})")
_GIVEN = r"(?!(?:Dr|Prof|Mr|Ms|Mrs|By|Jr|Sr|Jnr|Professor)\b)[A-Z](?:[a-z]+|\.)(?: [A-Z]\.?)*"
_PLAIN = re.compile(rf"([A-Z][a-z]+), ({_GIVEN})|{_GIVEN} [A-Z][a-z]+")
_EMAIL = re.compile(r"<?([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)>?")
_NOISE = re.compile(
    r"""https?://\S+ | [(\[][^()\[\]]*[)\]] | \b(?:b\.\ |d\.\ |ca\.\ )?\d{4}\??-(?:\d{4})?
    | (?<!\d)\d+(?![a-z]{2}|\d)(?:,\ ?[a-z]\b)* | [*∗⋆★†‡§¶‖|#✉☯♠♣♦♥◊⊥¹²³⁰-⁹ᵃ-ᵛ]
    | (?:^|(?<=,\ ))(?:(?:and|&|[Bb]y|Prof\.?|Professor|Dr\.?(?:-Ing\.)?|Mrs?\.?|Ms\.)\ )+ | \bet\ al\b\.? | \ and$
    | ,?\ (?:Ph\.?\ ?D|M\.?Sc|B\.?Sc|MPH|MBBS|FRCP\w*|DPhil|PharmD)\b\.?
    | ,\ (?:(?:Senior|Student|Life|Graduate|Associate)\ )*(?:Member|Fellow),?\ (?:IEEE|ACM)
    | ,\ (?:author|editor|creator)\.?$""",
    re.VERBOSE,
)
_DEGREE = re.compile(r"^(?=[^,]* )([^,]++), (?:MD|RN|MBA)$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.? ?-?){1,4}")
_HAN = "\u3400-\u9fff\uac00-\ud7af"  # with Hangul. These names are written family name first, without a space
_FAMILY_FIRST = re.compile(rf"([{_HAN}々]{{1,4}})[,，] ?([{_HAN}々\u3040-\u30ff]{{1,5}})")
_COMMON_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹苏張劉陳楊黃趙吳김이박최정"
_WHOLE_NAME = rf"[{_COMMON_SURNAMES}][{_HAN}]|[{_HAN}]{{3,4}}"
_WHOLE_NAMES = re.compile(
    rf"(?:(?:{_WHOLE_NAME})[,，] ?)+(?:{_WHOLE_NAME})|(?:[{_HAN}]{{2,4}}[,，] ?){{2,}}[{_HAN}]{{2,4}}"
)
_SEPARATOR = re.compile("[;|；、]")
_CONJUNCTION = re.compile(r",? (?:and|AND|und|&) ")


def parse_name(text: str) -> Author:
    """One name as an Author. The name is empty if the text held only markers."""
    if (plain := _PLAIN.fullmatch(text)) and not _is_organization(text):
        return Author(f"{plain[2]} {plain[1]}", family=plain[1]) if plain[1] else Author(text)
    text = _cleaned(text)
    if text.startswith("{") and text.endswith("}"):
        return Author(text[1:-1].strip(), is_organization=True)
    email, orcid = _EMAIL.search(text), find_orcid(text)
    bare = _DEGREE.sub(r"\1", " ".join(_NOISE.sub("", _EMAIL.sub("", text)).split()).strip(" ,;:-"))
    if _is_organization(bare):
        return Author(text.removeprefix("and ").strip(" ,;*†‡"), is_organization=True)
    if match := _FAMILY_FIRST.fullmatch(bare):
        return Author(match[1] + match[2], email=email[1] if email else None, orcid=orcid, family=match[1])
    given, family, suffix = _arrange(bare)
    name = " ".join(part for part in (given, family, suffix) if part)
    return Author(name, email=email[1] if email else None, orcid=orcid, family=family or None)


def split_names(text: str) -> list[Author]:
    """The names in a list that is separated by semicolons, commas or "and"."""
    text = _cleaned(text)
    if _SEPARATOR.search(text):
        names = _SEPARATOR.split(text)
    elif not text.isascii() and _WHOLE_NAMES.fullmatch(text):
        names = re.split("[,，]", text)
    else:
        names = [name for part in _split_at_conjunctions(text) for name in _split_at_commas(part)]
    return [author for name in names if (author := parse_name(name.strip())).name]


def name_parts(author: Author) -> tuple[str, str]:
    """The given names and the surname, which has its particles and no suffix. An organization is all surname."""
    if author.is_organization:
        return "", author.name
    words = author.name.split()
    if name_suffix(author):
        words.pop()
    name = " ".join(words)
    if author.family and name.endswith(author.family):
        return name.removesuffix(author.family).strip(), author.family
    if author.family and name.startswith(author.family) and " " not in name:
        return name.removeprefix(author.family), author.family
    start = next((i for i in range(1, len(words) - 1) if _is_particle(words[i])), len(words) - 1)
    return " ".join(words[:start]), " ".join(words[start:])


def name_key(name: str) -> tuple[str, str]:
    """First initial and last word, so that "J. Smith" and "John A. Smith" agree."""
    parts = [part for part in fold(name).split() if part not in _FOLDED_SUFFIXES]
    return (parts[0][0], parts[-1]) if parts else ("", "")


def name_suffix(author: Author) -> str:
    """The "Jr." or "III" at the end of a person's name, or nothing."""
    rest, _, last = author.name.rpartition(" ")
    return last if rest and last in SUFFIXES and not author.is_organization else ""


def inverted_name(author: Author) -> str:
    """The name as catalogues write it: "Family, Given, Suffix"."""
    given, family = name_parts(author)
    return ", ".join(part for part in (family, given, name_suffix(author)) if part)


@lru_cache(maxsize=256)
def names_institution(text: str) -> bool:
    """Whether the text has a word that belongs to an affiliation or an address."""
    words = text.lower().lstrip("0123456789*†‡,(").replace("-", " ").replace("’", " ")
    return _AFFILIATION.search(f" {words}") is not None


def _cleaned(text: str) -> str:
    """Character references go first, or their digits would pass for markers."""
    return clean(html.unescape(text) if "&#" in text else text).strip("\u200c")


def _is_organization(text: str) -> bool:
    return not SURNAMES_TOO.issuperset(_ORGANIZATION.findall(text.lower()))


def _arrange(name: str) -> tuple[str, str, str]:
    """Given names, surname and suffix. If nothing marks where the surname starts, all of it counts as given."""
    if name.isupper() and " " in name:
        name = re.sub(r"\b(?!III)\w{3,}", lambda word: word[0].title(), name)
    parts = [part.split() for part in name.split(",")]
    suffix = ""
    for part in parts:
        if part and part[-1] in SUFFIXES and sum(map(len, parts)) > 2:
            suffix = part.pop()
    first, *others = [part for part in parts if part] or [[]]
    if others:
        given = [word for part in others for word in part]
        while len(given) > 1 and given[-1] in PARTICLES:
            first.insert(0, given.pop())
        return _given(given, shortest=2), _recase(first), suffix
    if start := _start_of_trailing_initials(first):
        return _given(first[start:], shortest=1), _recase(first[:start]), suffix
    return _recase(first) if len(first) > 1 else " ".join(first), "", suffix


def _start_of_trailing_initials(words: list[str]) -> int:
    start = len(words)
    while start and _is_initials(words[start - 1]):
        start -= 1
    if not 0 < start < len(words) or words[-1] in _SHORT_SURNAMES or words[0].endswith("."):
        return 0
    return 0 if words[0].isupper() and words[-1].isalpha() and len(words[-1]) > 1 else start


def _is_initials(word: str) -> bool:
    return word.isupper() and bool(_INITIALS.fullmatch(word)) and not (word.isalpha() and _is_capitalized_name(word))


def _is_capitalized_name(word: str) -> bool:
    return len(word) > 3 or word in _SHORT_SURNAMES


def _is_particle(word: str) -> bool:
    return word in PARTICLES or word in CAPITALIZED_PARTICLES


def _given(words: list[str], shortest: int) -> str:
    """Given names, with runs of initials spelled out: "JA" is "J. A."."""
    if not all(map(_is_initials, words)):
        return _recase(words)
    return " ".join(". ".join(word) + "." if len(word) >= shortest and word.isalpha() else word for word in words)


def _recase(words: list[str]) -> str:
    """Words in capitals become ordinary names; initials stay."""
    return " ".join(
        word.title() if word.isupper() and "." not in word and _is_capitalized_name(word) else word for word in words
    )


def _split_at_conjunctions(text: str) -> list[str]:
    """Cut at "and", but not inside braces or the name of a body such as "Food and Agriculture Organization"."""
    if text.startswith("{") or (_is_organization(text) and "," not in text and " and the " not in text):
        return re.split(r"(?<=\}) and ", text)
    return _CONJUNCTION.split(text)


def _split_at_commas(text: str) -> list[str]:
    """Tell "Family, Given, Family, Given" from "Given Family, Given Family"."""
    if text.startswith("{"):
        return [text]
    parts: list[str] = []
    for part in filter(None, (part.strip() for part in _NOISE.sub("", text).split(","))):
        if parts and (part in SUFFIXES or part in ("Inc.", "Ltd.", "MD")):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    if len(parts) < 2:
        return [text]
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if len(parts) % 2 == 0 and all(_is_one_name(*pair) for pair in pairs):
        return [", ".join(pair) for pair in pairs]
    return parts


def _is_one_name(first: str, second: str) -> bool:
    family, given = first.split(), second.split()
    if any(map(_is_initials, family[1:])) or family[0].endswith("."):
        return False
    is_lone_surname = all(word in PARTICLES or word.lower() in SURE_PARTICLES for word in family[:-1])
    return is_lone_surname or len(given) == 1 or _is_initials(given[-1]) or given[-1] in PARTICLES
