"""An entry's words as the labeller sees them. Punctuation is no token: it describes the words on both its sides."""

import re
from functools import lru_cache
from typing import NamedTuple

from harvest.lexicon import PARTICLES

# An address is one token, with any piece that a line's end has parted from it.
TOKEN = re.compile(
    r"(?=\w)(?:(?:https?: ?//|www\.|(?<![\d.])10\. ?\d{4,9} ?/) ?\S*[^\s.,;)\]](?:(?:[./_-] |(?<=[/_-]) | (?=[./_-]\w))"
    r"(?=\S*[\d/])(?!\(|(?:19|20)\d\d\b)\S*[^\s.,;)\]])*|[^\W_]+)"
)
YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?=[a-z]?$)")
_SAME_MARKS = str.maketrans("–—−‐‑“”„«»‘’", '-----"""""\'\'')
_CLASSES = {
    word: name
    for name, words in {
        "month": "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august"
        " september october november december spring summer fall autumn winter",
        "journal": "j journal rev review reviews lett letters ann annals res research sci science sciences int"
        " international trans transactions bull bulletin acta arch archives am eur br med clin biol chem phys"
        " nat nature plos bmc revista revue zeitschrift quarterly magazine front curr mol adv",
        "meeting": "proc proceedings conference conf symposium symp workshop congress meeting annual",
        "publisher": "press publishing publishers springer wiley elsevier verlag routledge sage books inc ltd",
        "body": "university institute organization organisation association society ministry department committee"
        " group council agency commission centre center team consortium national",
        "editor": "ed eds editor editors edited hrsg hg éd dir org",
        "link": "and und et y e",
        "small": "of the in on for to with a an from by de la der",
        "online": "available retrieved accessed online internet cited doi url pmid arxiv epub isbn crossref pubmed",
    }.items()
    for word in words.split()
} | dict.fromkeys(PARTICLES - {"de", "la", "der", "al"}, "particle")


class _Word(NamedTuple):
    own: list[str]
    shape: str
    kind: str  # its class, else its shape
    lower: str


def features(text: str, tokens: list[re.Match[str]]) -> list[list[str]]:
    edge = _Word([], "edge", "edge", "")
    words = [edge, edge, *[_word(token[0]) for token in tokens], edge, edge]
    ends = [0, *[token.end() for token in tokens]]
    starts = [*[token.start() for token in tokens], len(text)]
    gaps = [_gap(text[end:start]) for end, start in zip(ends, starts, strict=True)]
    gaps[0], gaps[-1] = "^" + gaps[0], gaps[-1] + "$"
    phrases = _phrases(words[2:-2], gaps)
    items, count, is_dated, is_quoted, depth = [], len(tokens), False, False, 0
    for index in range(count):
        far_back, back, word, ahead, far_ahead = words[index : index + 5]
        before, after = gaps[index], gaps[index + 1]
        if before != " ":
            is_quoted ^= before.count('"') == 1
            depth = max(0, depth + before.count("(") + before.count("[") - before.count(")") - before.count("]"))
        items.append(
            [
                *word.own,
                *phrases[index],
                before,
                f"<{before}|{word.shape}",
                f">{word.shape}|{after}",
                f"b{back.kind}|{before}|{word.kind}",
                f"a{word.kind}|{after}|{ahead.kind}",
                f"B{far_back.shape}|{gaps[index - 1] if index else ''}|{back.shape}|{before}",
                f"A{after}|{ahead.shape}|{gaps[index + 2] if index + 1 < count else ''}|{far_ahead.shape}",
                f"-{back.lower}",
                f"+{ahead.lower}",
                f"@{8 * index // count}{is_dated:d}{is_quoted:d}{depth > 0:d}",
            ]
        )
        is_dated |= word.shape == "year"
    return items


def _phrases(words: list[_Word], gaps: list[str]) -> list[tuple[str, str]]:
    """What each word's phrase is like, and what follows that. A journal is short, and comes before numbers."""
    ends = [index for index, gap in enumerate(gaps) if index and (gap not in (" ", "-", "'", "/", " & "))]
    described: list[tuple[str, str]] = []
    start, has_seen_prose = 0, False
    for end in ends:
        phrase = words[start:end]
        lower = sum([word.shape == "lower" and word.kind == "lower" for word in phrase])
        kinds = {word.kind for word in phrase}
        cue = next((kind for kind in ("meeting", "publisher", "journal", "body") if kind in kinds), "")
        length = min(len(phrase), 4) + (len(phrase) > 7)
        following = "|".join([word.shape for word in words[end : end + 2]])
        look = f"p{length}{min(lower, 2)}{has_seen_prose:d}{cue}", f"f{min(lower, 1)}{gaps[end]}{following}"
        described += [look] * len(phrase)
        start, has_seen_prose = end, has_seen_prose or lower > 1 or len(phrase) > 5
    return described


@lru_cache(4096)
def _gap(text: str) -> str:
    """Its first marks. A space matters only after those that may also stand inside a word."""
    if text in (" ", " & "):
        return text
    marks = text.replace("``", '"').replace("''", '"').translate(_SAME_MARKS).replace(" ", "")
    return marks[:3] + "_" * (text.endswith(" ") and marks in ("-", "'", ":"))


@lru_cache(1 << 15)
def _word(text: str) -> _Word:
    shape = _shape(text)
    lower = text.lower() if shape not in ("address", "year") and not text.isdigit() else shape
    kind = _CLASSES.get(lower, shape) if shape not in ("initial", "initials") else shape
    own = [f"w{lower}", f"k{kind}"]
    if len(text) > 3 and text.isalpha():
        own += f"s{lower[-3:]}", f"r{lower[:4]}"
    return _Word(own, shape, kind, lower)


def _shape(text: str) -> str:
    if text.isalpha():
        if text.isupper():
            return "initial" if len(text) == 1 else "initials" if len(text) < 4 else "upper"
        return "lower" if text.islower() else "title" if text[0].isupper() else "mixed"
    if YEAR.match(text):
        return "year"
    if text.isdigit():
        return f"digits{min(len(text), 5)}"
    return "address" if not text.isalnum() else "a1" if text[-1].isdigit() else "1a"
