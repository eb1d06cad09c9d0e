"""Which paper each claim is about."""

from collections.abc import Collection, Iterable

from msgspec import json
from msgspec.structs import replace

from ontodoc.ledger import AMONG, Change, Ledger, among
from ontodoc.ledger.derive import derive
from ontodoc.record import Claim, Paper, State
from ontodoc.resolve.papers import blocking
from ontodoc.resolve.papers.components import IS_CORRECTION, Component, Node, source_keys
from ontodoc.resolve.papers.matching import Verdict, sketch

_COMPARED = ("doi", "arxiv", "title", "authors", "abstract", "url", "year", "venue", "volume", "issue", "pages")


def place(ledger: Ledger, claims: list[Claim], state: State) -> None:
    """Store new or changed claims, each with its paper. New papers start in the given state."""
    pending = {claim.key: claim for claim in claims}
    known = dict(ledger.db.execute(f"SELECT key, paper FROM claims WHERE key {AMONG}", [among(pending)]))
    blocking.forget(ledger, known)
    ledger.db.execute(f"DELETE FROM views WHERE claim {AMONG}", [among(known)])
    tie(ledger, [(claim.key, claim.companion) for claim in claims if claim.companion], "companion")
    batch = blocking.Batch(ledger, {key: sketch(claim) for key, claim in pending.items()})
    involved = batch.matched.union(known, ledger.column(f"SELECT claim FROM ties WHERE claim {AMONG}", among(pending)))
    for claim in claims:
        if claim.key not in involved:
            ledger.put_claim(pending.pop(claim.key), ledger.create_paper(claim.key, state))
        elif claim.key in pending:
            groups = Component(ledger, [claim.key], pending, state).groups()
            _arrange(ledger, groups, pending)
            involved.update(node.key for nodes in groups for node in nodes)
    batch.index()
    link_versions(ledger, involved)


def adopt(ledger: Ledger, paper: Paper, claims: list[Claim], state: State, origin: str = "RDF") -> int:
    """Store a paper that comes from RDF with an IRI that the library does not know. Its claims stay together.

    Papers of one export stay apart, as the library that wrote it had them. `follow` merges the others.
    """
    number = ledger.create_paper(paper.iri, state, iri=paper.iri)
    for alias in paper.aliases:
        if ledger.by_iri(alias) is None:
            ledger.merge(ledger.create_paper(alias, "draft", iri=alias), number)
    for claim in claims:
        ledger.put_claim(claim, number)
    sourced = [claim for claim in claims if claim.method != "correction"]
    if paper.sources:  # each claim has only the fields that it won
        view = json.encode(replace(paper.record, terms={}, subjects=[]))
        ledger.db.executemany("INSERT OR REPLACE INTO views VALUES (?, ?, ?)", [(c.key, view, origin) for c in sourced])
        tie(ledger, [(sourced[0].key, claim.key) for claim in sourced[1:]], "same")
    return number


def follow(ledger: Ledger, changes: list[Change], imported: Collection[int]) -> None:
    """Match imported and corrected papers, and merge those that only their states had kept apart."""
    papers = [c.number for c in changes if c.state != "merged" and (c.before is not None or c.number in imported)]
    if not papers:
        return
    sql = f"SELECT DISTINCT paper FROM claims WHERE paper {AMONG} AND {IS_CORRECTION}"
    stale = [key for paper in ledger.column(sql, among(papers)) for key in _view_as_corrected(ledger, paper)]
    fresh = [key for paper in papers if paper in imported for key in source_keys(ledger, paper)]
    batch = blocking.Batch(ledger, blocking.stored_sketches(ledger, stale + fresh))
    batch.index()
    sql = (
        "SELECT DISTINCT own.key FROM claims own CROSS JOIN matches ON matches.claim = own.key"
        f" CROSS JOIN claims twin ON twin.key = other WHERE own.paper {AMONG} AND twin.paper != own.paper"
        f" AND verdict = {Verdict.SAME:d}"
    )
    regroup(ledger, ledger.column(sql, among(papers)))
    link_versions(ledger, batch.matched.union(stale))


def regroup(ledger: Ledger, keys: Iterable[str], survivor: int | None = None) -> None:
    """Bring the papers around some stored claims into line with the matches and ties."""
    remaining = dict.fromkeys(keys)
    while remaining:
        groups = Component(ledger, [remaining.popitem()[0]], {}).groups()
        _arrange(ledger, groups, {}, survivor)
        arranged = [node.key for nodes in groups for node in nodes]
        link_versions(ledger, arranged)
        for key in arranged:
            remaining.pop(key, None)


def reconsider(ledger: Ledger, keys: list[str]) -> None:
    """Regroup claims that may be about to leave the paper whose corrections they were compared under."""
    corrected = ledger.column(f"SELECT claim FROM views WHERE claim {AMONG} AND export IS NULL", among(keys))
    blocking.forget(ledger, corrected)
    ledger.db.execute(f"DELETE FROM views WHERE claim {AMONG}", [among(corrected)])
    blocking.Batch(ledger, blocking.stored_sketches(ledger, corrected)).index()
    regroup(ledger, keys)
    ledger.mark(ledger.column(f"SELECT paper FROM claims WHERE key {AMONG}", among(corrected)))


def tie(ledger: Ledger, pairs: list[tuple[str, str]], kind: str, decision: int | None = None) -> None:
    rows = [(a, b, kind, decision) for pair in pairs for a, b in (pair, pair[::-1])]
    if kind == "companion":  # a harvest says so again each time, and that must not overrule a split
        rows = [row for row in rows if not ledger.value("SELECT 1 FROM ties WHERE claim = ? AND other = ?", *row[:2])]
    ledger.db.executemany("INSERT INTO ties VALUES (?, ?, ?, ?)", rows)


def link_versions(ledger: Ledger, keys: Iterable[str]) -> None:
    """Link each preprint among or beside these claims' papers to its published forms."""
    matched = (
        "FROM claims own CROSS JOIN matches ON matches.claim = own.key CROSS JOIN claims twin ON twin.key = other"
        f" WHERE verdict = {Verdict.VERSION:d} AND own.paper {AMONG}"
    )
    papers = among(ledger.column(f"SELECT DISTINCT paper FROM claims WHERE key {AMONG}", among(keys)))
    preprints = ledger.column(
        f"SELECT iif(is_preprint, own.paper, twin.paper) {matched}"
        f" UNION SELECT paper FROM links WHERE term = 'isVersionOf' AND paper {AMONG}"
        f" UNION SELECT paper FROM links WHERE term = 'isVersionOf' AND target {AMONG}",
        *[papers] * 3,
    )
    for preprint in preprints:
        published = ledger.column(f"SELECT twin.paper {matched} AND is_preprint", among([preprint]))
        ledger.set_links(preprint, "isVersionOf", published)


def _view_as_corrected(ledger: Ledger, paper: int) -> list[str]:
    """Have a paper's claims compared as people corrected them. Returns those that now read differently."""
    corrections = [claim for claim in ledger.claims(paper) if claim.method == "correction"]
    changed = []
    for key, seen in blocking.stored_sketches(ledger, source_keys(ledger, paper)).items():
        view = derive([Claim(key=key, method="extraction", source="", record=seen.record), *corrections])[0]
        if not seen.is_extracted:  # other sources will repeat a publisher's mistakes, but not a misreading
            view = replace(view, **{name: said for name in _COMPARED[2:] if (said := getattr(seen.record, name))})
        if any(getattr(view, field) != getattr(seen.record, field) for field in _COMPARED):
            blocking.forget(ledger, [key])
            sql = "INSERT INTO views VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE SET record = ?2"
            ledger.db.execute(sql, (key, json.encode(view)))
            changed.append(key)
    return changed


def _arrange(ledger: Ledger, groups: list[list[Node]], pending: dict[str, Claim], survivor: int | None = None) -> None:
    """Give each group one paper, keeping as many IRIs as there are groups to bear them."""
    heirs = _heirs(ledger, groups)
    homes = []
    for index, nodes in enumerate(groups):
        inherited = sorted((paper for paper, heir in heirs.items() if heir == index), key=lambda p: (p != survivor, p))
        home = inherited[0] if inherited else _new_home(ledger, nodes)
        homes.append((home, inherited[1:]))
        for node in nodes:
            if node.paper and node.paper not in inherited:
                ledger.move_claim(node.key, home)
    for (home, losers), nodes in zip(homes, groups, strict=True):
        for loser in losers:
            sql = "INSERT INTO homes SELECT key, paper, state FROM claims JOIN papers ON papers.number = paper"
            ledger.db.execute(f"{sql} WHERE paper = ?", [loser])
            ledger.merge(loser, home)
        for key in [node.key for node in nodes if node.key in pending]:
            ledger.put_claim(pending.pop(key), home)


def _heirs(ledger: Ledger, groups: list[list[Node]]) -> dict[int, int]:
    """Which group each present paper stays with: that of its oldest claim, of those that no merge brought in."""
    placed = [(node, index) for index, nodes in enumerate(groups) for node in nodes if node.paper]
    brought = set(ledger.column(f"SELECT claim FROM homes WHERE claim {AMONG}", among(n.key for n, _ in placed)))
    placed.sort(key=lambda entry: (entry[0].key in brought, entry[0].number), reverse=True)
    return {node.paper: index for node, index in placed if node.paper}


def _new_home(ledger: Ledger, nodes: list[Node]) -> int:
    """The paper that these claims were last merged out of, with its corrections, or else a new one."""
    keys = among(node.key for node in nodes)
    former = ledger.db.execute(
        "SELECT paper, homes.state FROM homes JOIN papers ON number = paper"
        f" WHERE claim {AMONG} AND papers.state = 'merged' ORDER BY homes.rowid DESC",
        [keys],
    ).fetchall()
    state = min(nodes, key=lambda node: node.paper is None).state
    if not former:
        return ledger.create_paper(nodes[0].key, state)
    home: int = former[0][0]
    ledger.set_state(home, former[0][1] if state == "live" else state)
    earlier = among(paper for paper, _ in former if paper != home)
    ledger.db.execute(f"UPDATE papers SET merged_into = ? WHERE number {AMONG}", (home, earlier))
    returning = among(ledger.column("DELETE FROM homes WHERE paper = ? RETURNING claim", home))
    for key in ledger.column(f"SELECT key FROM claims WHERE key {AMONG} AND {IS_CORRECTION}", returning):
        ledger.move_claim(key, home)
    return home
