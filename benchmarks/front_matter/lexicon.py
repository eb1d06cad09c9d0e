"""Counts how words are used, as names or otherwise, and keeps a hash of each under its main use."""

from collections import Counter

import numpy as np

from benchmarks.front_matter.stock import Stock
from ontodoc.extraction.lexicon import EITHER, FAMILY, GIVEN, LEXICON, PLACE, USES, WORD, word_key
from ontodoc.normalize.text import fold


def build_lexicon(stock: Stock) -> None:
    given, family = Counter[str](), Counter[str]()
    for name in stock.authors:
        *first, last = fold(name).split() or [""]
        given.update(first[:1])
        family[last] += 1
    for firsts, lasts in stock.local_names.values():
        given.update(set(fold(" ".join(firsts[:: len(firsts) // 700 + 1])).split()))
        family.update(set(fold(" ".join(lasts[:: len(lasts) // 500 + 1])).split()))
    texts = [text["abstract"] for text in stock.texts] + stock.titles + [" ".join(lines) for lines in stock.prose]
    words = Counter(fold(word) for text in texts for word in set(text.split()) if word.islower())
    words.update(fold(" ".join(stock.journals + stock.meetings)).split())
    bodies = {body for group in stock.bodies.values() for body in group}
    places = Counter(word for _, city, country in bodies for word in fold(f"{city} {country}").split())
    named = Counter(word for name, _, _ in bodies for word in fold(name).split())

    def use(word: str) -> str | None:
        as_name, as_word = given[word] + family[word], words[word] + (named[word] - places[word]) // 8
        if places[word] > 2 + 4 * as_name and as_word < places[word]:
            return PLACE
        if as_word > 1 and as_word > as_name:
            return EITHER if 60 * as_name > as_word else WORD
        return (GIVEN if given[word] >= family[word] else FAMILY) if as_name else None

    known = {word: use(word) for word in {*given, *family, *words, *places, *named} if word.isalpha() and len(word) > 1}
    keys = {wanted: sorted(word_key(word) for word, found in known.items() if found == wanted) for wanted in USES}
    np.savez_compressed(
        LEXICON, **{name: np.diff(hashes, prepend=0).astype(np.uint32) for name, hashes in keys.items()}
    )
