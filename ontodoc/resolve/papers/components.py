"""Which of the claims around a change belong together."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from ontodoc.ledger import AMONG, Ledger, among
from ontodoc.ledger.writing import claim_digest
from ontodoc.record import Claim, State
from ontodoc.resolve.papers.blocking import stored_sketches
from ontodoc.resolve.papers.grouping import Link, group
from ontodoc.resolve.papers.matching import IDENTIFIED, MISNUMBERED, Sketch, Verdict, compare, sketch

_TIE_SCORES = {"same": 300, "companion": 200}
IS_CORRECTION = "json_extract(CAST(claims.claim AS TEXT), '$.method') = 'correction'"


class Node(NamedTuple):
    """A claim in its place. One that is not stored yet has no paper."""

    digest: int
    key: str
    state: State
    paper: int | None = None
    number: int = 0
    export: str | None = None


def source_keys(ledger: Ledger, paper: int) -> list[str]:
    """A paper's claims, oldest first, but for corrections: those say nothing of which paper it is."""
    return ledger.column(f"SELECT key FROM claims WHERE paper = ? AND NOT {IS_CORRECTION} ORDER BY number", paper)


class Component:
    """Every claim that some chain of matches, ties and shared papers connects with the given ones."""

    def __init__(
        self, ledger: Ledger, keys: Iterable[str], pending: Mapping[str, Claim], state: State = "live"
    ) -> None:
        self.ledger, self._pending = ledger, pending
        self._nodes: dict[str, Node] = {}
        self._scores: dict[tuple[str, str], int] = {}
        self._ties: dict[tuple[str, str], str] = {}
        self._sketches: dict[str, Sketch] = {}
        frontier, seen = set(keys), set[str]()
        while frontier:
            seen |= frontier
            frontier = self._visit(frontier, state) - seen

    def groups(self) -> list[list[Node]]:
        nodes = sorted(self._nodes.values())  # by what they say, which is the same in every order of adding
        items = {node.key: item for item, node in enumerate(nodes)}
        scores = self._scores | {pair: _TIE_SCORES[tie] for pair, tie in self._ties.items() if tie in _TIE_SCORES}
        links: list[Link] = []
        for (key, other), score in scores.items():
            if key in items and other in items and (a := items[key]) < (b := items[other]):
                is_removed = "removed" in (nodes[a].state, nodes[b].state)  # of two twins, the live one gets the news
                links.append((score - 0.5 * is_removed, a, b))
        are_apart = cache(lambda a, b, score: self._are_apart(nodes[a], nodes[b], score))
        return [[nodes[item] for item in items_] for items_ in group(len(nodes), links, are_apart)]

    def _visit(self, keys: set[str], state: State) -> set[str]:
        """Load some claims, and return their neighbours."""
        wanted, run = among(keys), self.ledger.db.execute
        self._nodes |= {key: Node(claim_digest(self._pending[key]), key, state) for key in keys if key in self._pending}
        found = set()
        for digest, key, *place in run(
            "SELECT digest, key, state, paper, claims.number, export FROM claims JOIN papers ON papers.number = paper"
            " LEFT JOIN views ON views.claim = key"
            f" WHERE paper IN (SELECT paper FROM claims WHERE key {AMONG}) AND NOT {IS_CORRECTION}",
            [wanted],
        ):
            self._nodes[key] = Node(claim_digest(self._pending[key]) if key in self._pending else digest, key, *place)
            found.add(key)
        sql = f"SELECT claim, other, score FROM matches WHERE claim {AMONG} AND verdict = {Verdict.SAME:d}"
        scores = {(key, other): score for key, other, score in run(sql, [wanted])}
        sql = f"SELECT claim, other, tie FROM ties WHERE claim {AMONG} ORDER BY rowid"  # the latest word stands
        ties = {(key, other): tie for key, other, tie in run(sql, [wanted])}
        self._scores |= scores
        self._ties |= ties
        return found | {other for _, other in (*scores, *ties)}

    def _are_apart(self, one: Node, other: Node, score: float) -> bool:
        pair = one.key, other.key
        if self._ties.get(pair) == "apart":
            return True
        if score > _TIE_SCORES["companion"]:
            return False
        if _differ_in_state(one, other) or (one.export and one.export == other.export and one.paper != other.paper):
            return True
        if (
            pair in self._scores
            or pair in self._ties
            or self._is_overruled(one, other)
            or self._is_overruled(other, one)
        ):
            return False
        a, b = self._sketch(one.key), self._sketch(other.key)
        verdict = (match := compare(a, b)).verdict
        if verdict is Verdict.UNRELATED and a.words and b.words and not (a.is_extracted or b.is_extracted):
            # Two pages stay two though they link to one volume's PDF, or to PDFs that were misread alike.
            return not (self._is_translated(one, other) or self._is_translated(other, one))
        if score > IDENTIFIED:
            return verdict.bars
        if score > IDENTIFIED - 1:
            return match.reason == MISNUMBERED or bool(a.doi and b.doi and a.doi != b.doi)
        return verdict.bars

    def _is_overruled(self, node: Node, other: Node) -> bool:
        """A claim cannot object to a match of one that a person merged it with, nor a PDF once its page is known."""
        return any(
            (mate, other.key) in self._scores if tie == "same" else self._sketch(key).is_extracted
            for (key, mate), tie in self._ties.items()
            if key == node.key and tie != "apart"
        )

    def _is_translated(self, node: Node, other: Node) -> bool:
        """Whether a record with this one's identifier, but another title, matches the other."""
        twins = (twin for (key, twin), score in self._scores.items() if key == node.key and score == IDENTIFIED)
        return any((twin, other.key) in self._scores and not self._sketch(twin).is_extracted for twin in twins)

    def _sketch(self, key: str) -> Sketch:
        if not self._sketches:
            self._sketches = stored_sketches(self.ledger, self._nodes)
            self._sketches |= {key: sketch(self._pending[key]) for key in self._nodes if key in self._pending}
        return self._sketches[key]


def _differ_in_state(one: Node, other: Node) -> bool:
    """No merge publishes a draft, hides a live paper or revives a removed one. A new source of one stays out too."""
    states = {node.state for node in (one, other)}
    is_news_of_removed = states == {"live", "removed"} and None in (one.paper, other.paper)
    return len(states) > 1 and not is_news_of_removed
