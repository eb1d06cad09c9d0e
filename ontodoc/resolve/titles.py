"""How alike two titles are, and what in a title sets a paper apart from its neighbours."""

import html
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import filterfalse, pairwise

from rapidfuzz.distance import OSA

from ontodoc.normalize.text import fold, word_set

SMALL_WORDS = word_set("a an and as at by for from in into is its of on or s the to towards using via with")

_FORMAT = (
    r"(?:(?:extended|invited|industrial|keynote|short|position|plenary|system|abstract|panel|tutorial|demo|poster"
    r"|demonstration|session|paper|talk|address|description|summary|only|version|preprint|full|experience"
    r"|book|review|guest editor(?:'s|s')? (?:foreword|introduction)|an?) ?)+"
)
_FORMAT_NOTE = re.compile(rf"[(\[]{_FORMAT}[)\]]|^{_FORMAT}(?::| -)|(?::| -|,) {_FORMAT}\.?$", re.IGNORECASE)
_FORMAT_MARK = re.compile(r"[(\[:,]| -")  # spares most titles the slower pattern
_DATABASE_NOTE = re.compile(  # as Ovid and PubMed append them
    r"(?<=.)\[(?:review|\d+ refs?|see comments?|[\w ]+ appears in [^\]]*"
    r"|(?:article )?in \w+|[a-z]+(?:ese|ish|an|ch))\]",
    re.IGNORECASE,
)
_PROTOCOL = re.compile(
    r"\b(?:(?:study|trial|review) protocol|rationale and design"
    r"|protocol (?:for|of) an? (?:\w+ ){0,8}(?:trial|study|review))"
)
_SUBTITLE = re.compile(r"[:?!(\[–—;]| -+ |--|\. ")
_NOTICES = word_set(
    "addendum appendix comment comments commentary concern correction corrections corrigendum discussion errata"
    " erratum rejoinder reply response retraction supplement supplemental supplementary"
)
_NUMBERS = {
    word: str(number)
    for words in (
        "i ii iii iv v vi vii viii ix x",
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th",
    )
    for number, word in enumerate(words.split(), 1)
}
_PART = re.compile(r"\b(?:part|pt|vol|volume|chapter|teil|partie|parte) (\w+)")
_QUALIFIER = re.compile(r"\b(?:after|among|for|in|under|with)\b", re.IGNORECASE)  # "... in children"
_DIRECTION = re.compile(r"\b(?:in)?(to|from)\b")
_BRITISH = re.compile(r"(?<=[iy])s(?=[aei])|(?<=o)u(?=r)|[ao](?=e)|(?<=l)l")  # randomised, tumour, anaemia, modelling
_DIGITS = re.compile(r"\d+")
_RECURRING = word_set(
    "about abstracts acknowledgement acknowledgements acknowledgment acknowledgments announcement announcements"
    " annual articles author authors back board book books calendar call calls chair chief column comment commentary"
    " committee contents corner correction correspondence corrigendum cover director discussion editor editorial"
    " editors errata erratum foreword forum front general index information introduction issue letter letters masthead"
    " matter memoriam message new news note notes obituary page papers preface president program reply report reports"
    " review reviewers reviews secretary special subject table this title treasurer untitled vice vorwort welcome"
)
_SEQUELS = word_set("again beyond faster improved more no non not revisited revisiting without")
_LONGEST_PAIR = 3000  # characters; longer titles must be equal, since comparing takes quadratic time
_OPPOSITES = ("a", "ab", "de", "dis", "il", "im", "in", "ir", "non", "re", "un")


class Likeness(IntEnum):
    UNLIKE = 0
    REWORDED = 1  # a few words are others
    EXTENDED = 2  # one has a few words more
    SUBTITLED = 3  # one is the other without its subtitle
    MISSPELT = 4
    EQUAL = 5


@lru_cache(maxsize=1 << 12)
def title_words(title: str) -> tuple[str, ...]:
    """The words that name the work: no small ones, and no note such as "(Extended Abstract)"."""
    title = _bare(title)
    if len(title) < _LONGEST_PAIR and _FORMAT_MARK.search(title):
        title = _FORMAT_NOTE.sub(" ", title)
    title = title.replace("++", "pp").replace("#", "sharp")
    return tuple(filterfalse(SMALL_WORDS.__contains__, fold(title).split()))


def _bare(title: str) -> str:
    title = html.unescape(title)
    return _DATABASE_NOTE.sub("", title).rstrip(". ") if "[" in title else title


def is_recurring(words: Sequence[str]) -> bool:
    """Whether journals print this title again and again, as they do "Editorial" and "Book Review Column"."""
    return _RECURRING.issuperset(words)


def marks_differ(one: str, other: str) -> bool:
    """Whether the titles name different parts of a series, or one is the other's protocol or a notice about it."""
    one, other = fold(_bare(one)), fold(_bare(other))
    if one.replace(" ", "") == other.replace(" ", ""):
        return False
    return _parts(one) != _parts(other) or _notices(one) != _notices(other)


def likeness(one: str, other: str) -> Likeness:
    words, other_words = title_words(one), title_words(other)
    if "".join(words) == "".join(other_words) or _numbered(words) == _numbered(other_words):
        return Likeness.UNLIKE if not words else Likeness.REWORDED if _is_turned(one, other) else Likeness.EQUAL
    if len(one) + len(other) > _LONGEST_PAIR:
        return Likeness.UNLIKE
    if _is_main_title(words, other) or _is_main_title(other_words, one):
        return Likeness.SUBTITLED
    extra, other_extra = _unmatched(words, other_words), _unmatched(other_words, words)
    if not extra and not other_extra:  # "from English to French" is not "from French to English"
        in_order = OSA.normalized_similarity("".join(_numbered(words)), "".join(_numbered(other_words))) > 0.85
        return Likeness.MISSPELT if in_order else Likeness.REWORDED
    if 2 * (len(extra) + len(other_extra)) > max(len(words), len(other_words)) + 2:
        return Likeness.UNLIKE
    is_sequel = any(map(_marks_sequel, extra + other_extra))
    is_narrowed = len(_QUALIFIER.findall(one)) != len(_QUALIFIER.findall(other))
    return Likeness.REWORDED if (extra and other_extra) or is_sequel or is_narrowed else Likeness.EXTENDED


def _is_turned(one: str, other: str) -> bool:
    """Like "Migration to Poland" and "Migration from Poland"."""
    directions, others = (_DIRECTION.findall(title.lower()) for title in (one, other))
    return len(directions) == len(others) and directions != others


def _marks_sequel(word: str) -> bool:
    return len(word) == 1 or word.isdigit() or word in _SEQUELS


def _numbered(words: Sequence[str]) -> list[str]:
    return [_NUMBERS.get(word, word) for word in words]


def _parts(title: str) -> set[str]:
    """What follows "Part", and Roman numerals on their own."""
    numerals = {word for word in title.split() if word in ("ii", "iii", "iv", "vi", "vii")}
    if title.endswith(" i"):
        numerals.add("i")
    return {_NUMBERS.get(word, word) for word in (*_PART.findall(title), *numerals)}


def _notices(title: str) -> frozenset[str]:
    words = title.split()
    notices = _NOTICES.intersection(words[:3] + words[-2:])
    return notices | {"protocol"} if _PROTOCOL.search(title) else notices


def _is_main_title(words: Sequence[str], title: str) -> bool:
    """Whether the words are all that the title has before a subtitle, or after a leading name such as "BERT:"."""
    letters = "".join(words)
    for mark in _SUBTITLE.finditer(title := _bare(title)):
        before, after = (title_words(part) for part in (title[: mark.start()], title[mark.end() :]))
        is_subtitle = not all(map(_marks_sequel, _numbered(after))) and (len(after) > 3 or _SEQUELS.isdisjoint(after))
        if letters and (
            (letters == "".join(before) and is_subtitle) or (letters == "".join(after) and len(after) > len(before))
        ):
            return True
    return False


def _unmatched(words: Sequence[str], others: Sequence[str]) -> list[str]:
    """The words that the others lack, however they are spelt or hyphenated."""
    known = {*others, *_numbered(others), *map("".join, pairwise(others))}
    known.update(word for pair in pairwise(words) if "".join(pair) in others for word in pair)
    return [
        number
        for word, number in zip(words, _numbered(words), strict=True)
        if word not in known and number not in known and not any(_is_typo(word, other) for other in others)
    ]


def _is_typo(word: str, other: str) -> bool:
    if OSA.distance(word, other) > 2:
        return False
    short, long = sorted((word, other), key=len)
    if len(short) < 3 or long.removesuffix(short) in _OPPOSITES or _DIGITS.search(short + long):
        return False
    if long.removeprefix(short) in ("s", "es", "d", "ed", "al"):
        return True
    if len(short) > 3 and _american(word) == _american(other):
        return True
    # One letter for another often makes a rare word, as in alkene and alkyne.
    is_slip = sorted(word) == sorted(other) or 4 < len(short) < len(long)
    return is_slip and OSA.distance(word, other) == 1 and not _are_two_words(word, other)


def _american(word: str) -> str:
    return _BRITISH.sub(lambda match: "z" if match[0] == "s" else "", word).replace("tre", "ter")


def _are_two_words(word: str, other: str) -> bool:
    """Like county and country, which both are in the vocabulary of the subject model."""
    from ontodoc.subjects.vectors import shipped_vectors
    from ontodoc.subjects.words import stem

    stems = {stem(word), stem(other)}
    return len(stems) == 2 and stems <= shipped_vectors().numbers.keys()
