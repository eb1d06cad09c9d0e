"""Whether two records are one paper. A wrong merge is worse than a missed one, so doubt keeps them apart."""

from typing import NamedTuple

from ontodoc.ledger.tables.matches import Verdict
from ontodoc.resolve.papers.agreement import agree, same_registration
from ontodoc.resolve.papers.evidence import Evidence
from ontodoc.resolve.papers.sketches import Sketch
from ontodoc.resolve.titles import Likeness, marks_differ

IDENTIFIED = 100  # the score of a match with a shared identifier; every other score is lower
_SAME, _SURE = 8, 11  # points


class Match(NamedTuple):
    verdict: Verdict
    score: int
    reason: str
    is_sure: bool = False


def compare(one: Sketch, other: Sketch) -> Match:
    """Judge two records. The result is the same either way round."""
    doi, arxiv = agree(one.doi, other.doi), agree(one.arxiv, other.arxiv)
    published = other if one.is_preprint else one  # a PDF that names no venue may be the preprint itself
    is_version = not doi and one.is_preprint != other.is_preprint and bool(published.doi or published.record.venue)
    is_identified = bool(doi or (doi is None and arxiv and not is_version))
    evidence = Evidence(one, other, is_identified)
    if not evidence.is_related and not (is_version and arxiv):
        return Match(Verdict.APART if is_version or False in (doi, arxiv) else Verdict.UNRELATED, 0, "other titles")
    if _has_other_marks(one, other, evidence):
        return Match(Verdict.RIVAL if doi else Verdict.APART, 50, "different parts, or a notice and its paper")
    verdict = _weigh(evidence, is_identified)
    score = IDENTIFIED if is_identified and verdict is Verdict.SAME else min(round(40 + 2 * evidence.fit), 98)
    if is_version:
        verdict = Verdict.VERSION if arxiv or verdict is Verdict.SAME else Verdict.APART
        return Match(verdict, score, "a preprint and its published form")
    reasons = [clue.text for clue in evidence.content + evidence.imprint]
    if is_identified:
        reasons.insert(0, "same DOI" if doi else "same arXiv id")
    elif False in (doi, arxiv, same_registration(one.record, other.record)):
        verdict = Verdict.RIVAL if verdict is Verdict.SAME else Verdict.APART
        reasons.append("different identifiers")
    elif one.is_harvested and other.is_harvested and one.source == other.source and verdict is not Verdict.APART:
        return Match(Verdict.RIVAL, score // 2, "alike, but one repository holds both")
    return Match(verdict, score, ", ".join(reasons), evidence.points >= _SURE)


def _weigh(evidence: Evidence, is_identified: bool) -> Verdict:
    if (points := evidence.points) >= _SAME:
        return Verdict.SAME
    if is_identified:
        return Verdict.RIVAL
    if not evidence.has_conflict:
        return Verdict.DOUBTFUL
    return Verdict.RIVAL if points >= _SAME - 1 else Verdict.APART


def _has_other_marks(one: Sketch, other: Sketch, evidence: Evidence) -> bool:
    if evidence.title in (None, Likeness.EQUAL):
        return False
    return marks_differ(one.record.title or "", other.record.title or "")
