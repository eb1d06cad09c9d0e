"""A topic's top words and its name."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontodoc.topics.corpus import Corpus, Indexes
from ontodoc.topics.words import STOP_WORDS, WORD, stems

TOP_WORDS = 10
LONE_WORD = 0.5  # what is left of the score of a word that one document alone has
FEW_TEXTS = 15
NAME_TERMS = 3
PHRASE_SHARE = 0.4  # of a word's uses, for a name to give the phrase in its place
WORD_PAIR = re.compile(rf"\b(?=(({WORD.pattern})[ -]({WORD.pattern}))\b)")


def distinctive_words(corpus: Corpus, labels: Indexes, k: int) -> list[list[str]]:
    """For each cluster of the usable documents, the words that are both common in it and rare outside it."""
    counts, usual = corpus.counts[corpus.usable], corpus.word_shares()
    topics = []
    for cluster in range(k):
        members = counts[labels == cluster]
        columns, word_of_entry, documents = np.unique(members.indices, return_inverse=True, return_counts=True)
        repeats = np.bincount(word_of_entry, 1 + np.log(members.data)) / documents
        scores = np.sqrt(documents) * np.log(documents / documents.sum() / usual[columns])
        # A few texts share words by chance, so there it counts too that key terms recur within a text.
        scores *= repeats ** (FEW_TEXTS / (FEW_TEXTS + members.shape[0]))
        scores[documents == 1] *= LONE_WORD
        best = np.argsort(-scores, kind="stable")[: 8 * TOP_WORDS]
        _, first_of_stem = np.unique(corpus.stem_of_word[columns[best]], return_index=True)
        best = best[np.sort(first_of_stem)][: 2 * TOP_WORDS]
        topics.append(favour_companions(corpus, corpus.words[columns[best]], scores[best]))
    return topics


def favour_companions(corpus: Corpus, words: np.ndarray, scores: np.ndarray) -> list[str]:
    """Rank again, lifting the words that share documents with the leading ones."""
    if len(words) > 1:
        npmi = corpus.npmi(words.tolist())
        np.fill_diagonal(npmi, np.nan)
        scores = scores * np.nanmean(npmi[:, :TOP_WORDS], axis=1).clip(0.01)
    return list(words[np.argsort(-scores, kind="stable")[:TOP_WORDS]])


def topic_name(words: Sequence[str], texts: Sequence[str]) -> str:
    """The first few words as the topic's texts write them, each grown to its phrase if it mostly stands in one."""
    text = "\n".join(texts)
    spellings = Counter(WORD.findall(text))
    pairs = Counter(WORD_PAIR.findall(text))
    terms: list[str] = []
    for word in words:
        term = usual_form(word, spellings, pairs)
        taken = stems(WORD.findall(" ".join(terms).lower()))
        if not word.startswith("##") and set(stems(WORD.findall(term.lower()))).isdisjoint(taken):
            terms.append(term)
        if len(terms) == NAME_TERMS:
            break
    name = ", ".join(terms or words)
    return name[:1].upper() + name[1:]


def usual_form(word: str, spellings: Counter[str], pairs: Counter[tuple[str, str, str]]) -> str:
    forms = Counter({form: count for form, count in spellings.items() if form.lower() == word})
    phrases: Counter[str] = Counter()
    for (phrase, first, second), count in pairs.items():
        parts = {first.lower(), second.lower()}
        if word in parts and parts.isdisjoint(STOP_WORDS):
            phrases[phrase] += count
    for phrase, _ in phrases.most_common(1):
        uses = sum(count for other, count in phrases.items() if other.lower() == phrase.lower())
        if uses >= max(2, PHRASE_SHARE * forms.total()):
            return phrase.lower() if phrase.lower() in phrases else phrase
    return word if not forms or forms[word] * 4 >= forms.total() else forms.most_common(1)[0][0]
