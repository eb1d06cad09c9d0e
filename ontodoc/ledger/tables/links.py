"""Relations between the library's own papers, which show only while both are live."""

from collections import defaultdict
from collections.abc import Iterable

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Paper, Record, Value

INVERSES = {"references": "isReferencedBy", "isVersionOf": "hasVersion", "isPartOf": "hasPart"}
_LINKING = {*INVERSES, *INVERSES.values()}


def has_links(record: Record) -> bool:
    return any(value.iri for name in record.terms.keys() & _LINKING for value in record.terms[name])


class Links(Table):
    def set(self, paper: int, term: str, targets: Iterable[int]) -> None:
        """Replace the links of one kind, a key of INVERSES, that OntoDoc found for a paper."""
        found = "FROM links WHERE paper = ? AND term = ? AND NOT stated"
        old, new = {*self.column(f"SELECT target {found}", paper, term)}, {*targets} - {paper}
        if new != old:
            self.db.execute(f"DELETE {found}", (paper, term))
            self.db.executemany("INSERT INTO links VALUES (?, ?, ?, 0)", [(paper, term, target) for target in new])
            self.ledger.invalidate_graph([paper, *(new ^ old)])

    def index(self, paper: int, record: Record) -> None:
        """Note which of the library's papers a record's own relations name, so that they follow those papers' fate."""
        self.ledger.invalidate_graph(self.neighbours([paper]))
        self.db.execute("DELETE FROM links WHERE (paper = ?1 AND stated = 1) OR (target = ?1 AND stated = 2)", [paper])
        for term, inverse in INVERSES.items():
            for name in (term, inverse):
                named = (self.ledger.papers.by_iri(value.iri) for value in record.terms.get(name, ()) if value.iri)
                others = {other for other in named if other and other != paper}
                rows = [(paper, term, other, 1) if name == term else (other, term, paper, 2) for other in others]
                self.db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", rows)
                self.ledger.invalidate_graph(others)

    def neighbours(self, papers: Iterable[int], *, stated: bool = False) -> list[int]:
        """The papers linked with any of these; with `stated`, only by some record's own relations."""
        sql = "SELECT {} FROM links WHERE {} IN (SELECT value FROM json_each(?1)) AND stated >= ?2"
        both = f"{sql.format('target', 'paper')} UNION {sql.format('paper', 'target')}"
        return self.column(both, among(papers), stated)

    def hand_over(self, loser: int, survivor: int) -> None:
        self.ledger.invalidate_graph(self.neighbours([loser]))
        for statement in (
            "UPDATE OR REPLACE links SET paper = ?2 WHERE paper = ?1",
            "UPDATE OR REPLACE links SET target = ?2 WHERE target = ?1",
            "DELETE FROM links WHERE paper = ?2 AND target = ?2",
        ):
            self.db.execute(statement, (loser, survivor))

    def add_to(self, papers: dict[int, Paper]) -> None:
        """Put the links among the papers' terms, and take out the IRIs of papers that are not live."""
        linked: dict[tuple[int, str], dict[str, bool]] = defaultdict(dict)
        for near, far in (("paper", "target"), ("target", "paper")):
            for number, term, iri, state in self.db.execute(
                f"SELECT {near}, term, iri, state FROM links CROSS JOIN papers ON number = {far} WHERE {near} {AMONG}",
                [among(papers)],
            ):
                linked[number, term if near == "paper" else INVERSES[term]][iri] = state == "live"
        for (number, term), is_live in linked.items():
            terms = papers[number].record.terms
            stated = terms.pop(term, [])
            values = [v if is_live.get(v.iri or "", True) else Value(v.text, v.language) for v in stated]
            found = sorted(is_live.keys() - {value.iri for value in stated})
            values += [Value(iri=iri) for iri in found if is_live[iri]]
            if values := [value for value in values if value.text or value.iri]:
                terms[term] = values
