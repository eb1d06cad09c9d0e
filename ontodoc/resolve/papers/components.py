"""Which of the claims around a change belong together."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache

from ontodoc.ledger import Ledger
from ontodoc.ledger.hashes import claim_digest
from ontodoc.ledger.tables.matches import Placed, Tie, Verdict
from ontodoc.record import Claim, State
from ontodoc.resolve.papers.blocking import stored_sketches
from ontodoc.resolve.papers.grouping import Link, group
from ontodoc.resolve.papers.matching import IDENTIFIED, compare
from ontodoc.resolve.papers.sketches import Sketch, sketch

_TIE_SCORES = {"same": 300, "companion": 200}
_AMENDED = (
    250  # the sources of a paper that a person has corrected stay together, so that the correction stays with all
)
_AFTERWARDS = (
    1000  # off a draft's scores: it joins a paper once the others are grouped, so it joins no two and parts none
)


class Component:
    """Every claim that some chain of matches, ties and shared papers connects with the given ones.

    `pending` are claims that are not stored yet. A draft among them may join a live paper, as may the `joining` papers.
    """

    def __init__(
        self, ledger: Ledger, keys: Iterable[str], pending: Mapping[str, Claim], joining: Container[int] = ()
    ) -> None:
        self.ledger, self._pending, self._joining = ledger, pending, joining
        self._nodes: dict[str, Placed] = {}
        self._scores: dict[tuple[str, str], int] = {}
        self._ties: dict[tuple[str, str], Tie] = {}
        self._sketches: dict[str, Sketch] = {}
        frontier, seen = set(keys), set[str]()
        while frontier:
            seen |= frontier
            frontier = self._visit(frontier) - seen
        papers = {node.paper for node in self._nodes.values() if node.paper}
        self._amended = ledger.claims.amended(papers)
        self.drafts = papers - {node.paper for node in self._nodes.values() if not node.is_draft}

    def groups(self) -> list[list[Placed]]:
        nodes = sorted(self._nodes.values(), key=lambda node: node[:2])  # by what they say, whatever order they came in
        are_apart = cache(lambda a, b, score: self._are_apart(nodes[a], nodes[b], score))
        return [[nodes[item] for item in items] for items in group(len(nodes), self._links(nodes), are_apart)]

    def _links(self, nodes: list[Placed]) -> Iterator[Link]:
        items = {node.key: item for item, node in enumerate(nodes)}
        scores = self._scores | {pair: _TIE_SCORES[tie] for pair, tie in self._ties.items() if tie in _TIE_SCORES}
        for (key, other), score in scores.items():
            if key in items and other in items and (a := items[key]) < (b := items[other]):
                is_removed = nodes[a].is_removed or nodes[b].is_removed  # of two twins, the live one gets the news
                is_late = nodes[a].is_draft != nodes[b].is_draft and score < _AMENDED
                yield score - 0.5 * is_removed - _AFTERWARDS * is_late, a, b
        together = defaultdict(list)
        for item, node in enumerate(nodes):
            if node.paper and node.first_version < self._amended.get(node.paper, 0):
                together[node.paper].append(item)
        yield from ((_AMENDED, first, item) for first, *others in together.values() for item in others)

    def _visit(self, keys: set[str]) -> set[str]:
        """Load some claims, and return their neighbours."""
        stored = {node.key: node for node in self.ledger.matches.placed_with(keys)}
        self._nodes |= stored
        for key in (keys | stored.keys()) & self._pending.keys():
            claim = self._pending[key]
            place = stored[key][3:] if key in stored else ()
            self._nodes[key] = Placed(claim_digest(claim), key, claim.is_draft, *place)
        scores, ties = self.ledger.matches.scores(keys), self.ledger.matches.ties(keys)
        self._scores |= scores
        self._ties |= ties
        return stored.keys() | {other for _, other in (*scores, *ties)}

    def _state(self, node: Placed) -> State | None:
        """None for a draft that may join a paper in any state."""
        if node.is_removed:
            return "removed"
        if node.paper not in self.drafts:
            return None if node.is_draft and not node.paper else "live"
        is_free = node.paper in self._joining or (node.key in self._pending and node.paper not in self._amended)
        return None if is_free else "draft"

    def _differ_in_state(self, one: Placed, other: Placed) -> bool:
        """No merge publishes a draft, hides a live paper or revives a removed one, whose new sources stay out too."""
        states = {self._state(one), self._state(other)}
        if "removed" in states:
            return one.paper != other.paper and None not in (one.paper, other.paper)
        return len(states - {None}) > 1

    def _are_apart(self, one: Placed, other: Placed, score: float) -> bool:
        pair = one.key, other.key
        if self._ties.get(pair) == "apart":
            return True
        if score < -1:
            if not (one.is_draft or other.is_draft):
                return True
            score += _AFTERWARDS
        if score > _TIE_SCORES["companion"]:
            return False
        if self._differ_in_state(one, other) or (
            one.export and one.export == other.export and one.paper != other.paper
        ):
            return True
        if (
            pair in self._scores
            or pair in self._ties
            or self._is_overruled(one, other)
            or self._is_overruled(other, one)
        ):
            return False
        a, b = self._sketch(one.key), self._sketch(other.key)
        verdict = compare(a, b).verdict
        if verdict is Verdict.UNRELATED and a.words and b.words and not (a.is_extracted or b.is_extracted):
            # Two pages stay two though they link to one volume's PDF, or to PDFs that were misread alike.
            return not (self._is_translated(one, other) or self._is_translated(other, one))
        if score > IDENTIFIED:
            return verdict.bars
        if score > IDENTIFIED - 1:
            return bool(a.doi and b.doi) and verdict is not Verdict.SAME
        return verdict.bars

    def _is_overruled(self, node: Placed, other: Placed) -> bool:
        """A claim cannot object to a match of one that a person merged it with, nor a PDF once its page is known."""
        return any(
            (mate, other.key) in self._scores if tie == "same" else self._sketch(key).is_extracted
            for (key, mate), tie in self._ties.items()
            if key == node.key and tie != "apart"
        )

    def _is_translated(self, node: Placed, other: Placed) -> bool:
        """Whether a record with this one's identifier, but another title, matches the other."""
        twins = (twin for (key, twin), score in self._scores.items() if key == node.key and score == IDENTIFIED)
        return any((twin, other.key) in self._scores and not self._sketch(twin).is_extracted for twin in twins)

    def _sketch(self, key: str) -> Sketch:
        if not self._sketches:
            self._sketches = stored_sketches(self.ledger, self._nodes)
            self._sketches |= {key: sketch(self._pending[key]) for key in self._nodes if key in self._pending}
        return self._sketches[key]
