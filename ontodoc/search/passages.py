"""The place in a PDF's text that best shows why a search found it."""

import re
from itertools import accumulate

from ontodoc.search.documents import terms
from ontodoc.search.queries import sought
from ontodoc.search.results import Passage

_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")
_WIDTH = 32  # words


def best_passage(pdfs: list[list[str]], words: str) -> Passage | None:
    """On the first of the pages that have most of what was sought, the stretch that has most of it closest together."""
    wanted = sought(words)
    pages = [(number, page) for pdf in pdfs for number, page in enumerate(pdf, 1)]
    counts = [_count(f" {' '.join(terms(page, 'body'))} ", wanted) for _, page in pages]
    if not any(count for count, _ in counts):
        return None
    number, page = pages[counts.index(max(counts))]
    found = [(word, term) for word in _WORD.finditer(page) for term in terms(word[0], "body")]
    stems = f" {' '.join(term for _, term in found)} "
    places = {start: at for at, start in enumerate(accumulate((len(term) + 1 for _, term in found), initial=0))}
    matches = sorted(
        (places[match.start()], len(clause.split()), clause)
        for clause in wanted
        for match in re.finditer(f"(?={re.escape(clause)})", stems)
    )
    if not matches:
        return None

    def worth(at: int) -> tuple[int, int, int]:
        near = [(start, clause) for start, _, clause in matches[at : at + 20] if start < matches[at][0] + _WIDTH - 8]
        firsts = {clause: start for start, clause in reversed(near)}
        return len(firsts), matches[at][0] - max(firsts.values()), -at

    first = max(0, matches[max(range(len(matches)), key=worth)][0] - 8)
    last = min(len(found), first + _WIDTH) - 1
    start, end = found[first][0].start(), found[last][0].end()
    marks: list[tuple[int, int]] = []
    for at, length, _ in matches:
        if first <= at <= last and (not marks or found[at][0].start() - start >= marks[-1][1]):
            marks.append((found[at][0].start() - start, found[min(at + length - 1, last)][0].end() - start))
    return Passage(number, page[start:end], marks)


def _count(stems: str, wanted: list[str]) -> tuple[int, bool]:
    """How many of the clauses a page has, and whether it has them side by side as they were typed."""
    return sum(clause in stems for clause in wanted), "".join(wanted).replace("  ", " ") in stems
