"""What is known of a single word: its cue, and whether it is used as a name."""

import re
import tomllib
import zlib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ontodoc.normalize.text import fold

LEXICON = Path(__file__).with_name("uses.npz")
# Mostly a given name, mostly a surname, both a name and a word, a plain word, a place.
USES = GIVEN, FAMILY, EITHER, WORD, PLACE = "GFEWP"
UNKNOWN = "?"
_COPYRIGHT = re.compile(r"(?:\b[cCr]|[⃝○ⓒÓ]|\(c\)|front matter\S?) ?(?:19|20)\d\d\b")  # as fonts garble its sign


@cache
def _cues() -> tuple[dict[str, str], re.Pattern[str]]:
    """The cues that are plain words, which are quick to look up, and one pattern for the others."""
    table = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    plain = {fold(word): cue for cue in reversed(table) for word in table[cue].split() if word.isalpha()}
    others = {cue: "|".join(word for word in words.split() if not word.isalpha()) for cue, words in table.items()}
    return plain, re.compile("|".join(f"(?P<{cue}>{words})" for cue, words in others.items() if words))


@lru_cache(maxsize=50_000)
def cue_of(word: str) -> str | None:
    """For a word that is folded."""
    plain, pattern = _cues()
    return plain.get(word) or (found.lastgroup if len(word) < 30 and (found := pattern.fullmatch(word)) else None)


@lru_cache(maxsize=2000)
def words_in(text: str) -> tuple[str, ...]:
    """Folded. Most texts are asked about several times."""
    return tuple(fold(text).split())


def cues_in(text: str) -> set[str]:
    cues = set(filter(None, map(cue_of, words_in(text))))
    return cues | {"copyright"} if "©" in text or (("19" in text or "20" in text) and _COPYRIGHT.search(text)) else cues


def word_key(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace"))


@cache
def _uses() -> dict[int, str]:
    with np.load(LEXICON) as arrays:
        return {key: use for use in USES for key in arrays[use].cumsum().tolist()}


def use_of(word: str) -> str:
    """One of USES, or UNKNOWN, for a word that is folded."""
    return _uses().get(word_key(word), UNKNOWN)
