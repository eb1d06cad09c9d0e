"""Which spellings may name one person, and how many people share a name."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from harvest.lexicon import SURE_PARTICLES
from ontodoc.normalize.names import name_suffix
from ontodoc.normalize.text import fold
from ontodoc.record import Author

COMMON = 3  # from this commonness on, a name alone says little
_SYLLABLE = r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:iao|[iu]?[aeo](?:ng|n)?|u?[ae]i|ao|ou|i(?:ng|n|u)?|u(?:n|i)?)"
_PINYIN = re.compile(f"({_SYLLABLE})({_SYLLABLE})?")
_UMLAUTS = re.compile(r"(?<=[aou])e(?=[^aeiou])")


class Name(NamedTuple):
    given: tuple[str, ...]  # all the words before the surname
    surname: str
    suffix: str
    block: int  # a hash of the surname and first initial, which every spelling of the name has
    called: int  # a hash of the surname and the first given name that is spelt out, or else all the initials
    surname_level: int
    commonness: int  # 0 for a name that few share, up to 6 for "Wei Wang"


@lru_cache(maxsize=1 << 16)
def parse(text: str) -> Name:
    """The surname is the last word alone, since sources disagree on where a compound one starts."""
    suffix = name_suffix(Author(text))
    *words, surname = fold(text.removesuffix(suffix).replace("'", "").replace("’", "")).split() or [""]
    given = tuple(words[:1] + [word for word in words[1:] if word not in SURE_PARTICLES])
    spelt, level = [word for word in given if len(word) > 1], _levels()[0].get(surname, 0)
    surname = _UMLAUTS.sub("", surname)  # Mueller is Müller
    block = f"{surname} {given[0][0] if given else ''}"
    called = f"{block} {spelt[0] if spelt else '.'.join(given)}"
    return Name(
        given,
        surname,
        fold(suffix),
        crc32(block.encode()),
        crc32(called.encode()),
        level,
        _commonness(given, spelt, level),
    )


def fullness(text: str) -> tuple[int, bool, int, bool, str]:
    """Orders the spellings of a name. The greatest is the one to show."""
    given = parse(text).given
    return sum(len(word) > 1 for word in given), not text.isupper(), len(given), not text.isascii(), text.swapcase()


def compatible(one: Name, other: Name) -> bool:
    """Whether both may be spellings of one name: "J. Smith", "John Smith" and "John A. Smith", but not "Jane Smith"."""
    if one.block != other.block or (one.suffix and other.suffix and one.suffix != other.suffix):
        return False
    if "".join(one.given) == "".join(other.given):
        return True
    if not one.given or not other.given or not _may_shorten(one.given[0], other.given[0]):
        return False
    fewer, more = sorted((one.given[1:], other.given[1:]), key=len)
    if not fewer and more and len(one.given[0]) > 1 and len(other.given[0]) > 1 and _is_syllable(one.given[0]):
        return not _is_syllable(more[0])  # "Wei Wang" is not "Wei-Ming Wang"
    rest = iter(more)
    return all(any(_may_shorten(word, candidate) for candidate in rest) for word in fewer)


def _may_shorten(one: str, other: str) -> bool:
    """An initial, or a short form such as "Chris". "Xiao" is no short form of "Xiaoming", nor "Paul" of "Paula"."""
    short, long = sorted((one, other), key=len)
    if len(short) == 1 or not long.startswith(short):
        return short == long[0] or _UMLAUTS.sub("", short) == _UMLAUTS.sub("", long)
    return short == long or (len(short) > 2 and len(long) > len(short) + 1 and not _PINYIN.fullmatch(long))


def _is_syllable(word: str) -> bool:
    return bool((match := _PINYIN.fullmatch(word)) and not match[2])


def _commonness(given: tuple[str, ...], spelt: list[str], surname_level: int) -> int:
    """Both halves must be common for the whole to be. A middle name makes it rarer, and initials alone commoner."""
    if not spelt:
        return min(6, surname_level + (3 if len(given) < 2 else 1))
    if not surname_level:
        return 0
    first = "".join(spelt) if _is_syllable(spelt[0]) else spelt[0]
    pinyin = _PINYIN.fullmatch(first)
    level = _levels()[1].get(first) or (0 if not pinyin else 1 if pinyin[2] else 2)
    if not level and surname_level < 3:
        return 1
    return surname_level + level - (len(given) > 1 and first == spelt[0])


@cache
def _levels() -> tuple[dict[str, int], dict[str, int]]:
    tables = tomllib.loads(Path(__file__).with_name("common-names.toml").read_text(encoding="utf-8"))
    surnames, given = (
        {name: int(level) for level, names in tables[table].items() for name in names.split()}
        for table in ("surnames", "given")
    )
    return surnames, given
