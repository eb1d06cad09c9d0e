"""Which paper each claim is about."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.claims import Standing
from ontodoc.ledger.tables.matches import Placed
from ontodoc.record import Claim, Record
from ontodoc.resolve.papers import blocking
from ontodoc.resolve.papers.components import Component
from ontodoc.resolve.papers.sketches import sketch
from ontodoc.resolve.papers.values import derive

_IDENTIFIERS = ("doi", "arxiv")
_DESCRIPTION = ("title", "authors", "abstract", "url", "year", "venue", "volume", "issue", "pages")


def place(ledger: Ledger, claims: list[Claim]) -> None:
    """Store new claims and new versions of claims, each with its paper."""
    pending = {claim.key: claim for claim in claims}
    known = ledger.claims.papers_of(pending)
    partners = blocking.forget(ledger, known)
    ledger.matches.drop_corrected(known)
    compared = dict(pending)
    amended = ledger.claims.amended(known.values())
    for key, paper in known.items():
        if paper in amended and (view := _as_corrected(pending[key], ledger.claims.standing([paper])[paper])):
            ledger.matches.set_corrected(key, view)
            compared[key] = replace(pending[key], record=view)
    companions = [(claim.key, claim.companion) for claim in claims if claim.companion]
    tied = ledger.matches.ties(pending)  # a harvest names a companion again each time, and must not overrule a split
    ledger.matches.tie((pair for pair in companions if pair not in tied), "companion")
    batch = blocking.Batch(ledger, {key: sketch(claim) for key, claim in compared.items()})
    involved = batch.matched.union(known, *companions, (key for key, _ in tied))
    papers: dict[str, int] = {}
    for key in pending:
        if key not in involved:
            papers[key] = ledger.papers.create(key)
        elif key not in papers:
            component = Component(ledger, [key], pending)
            papers |= (arranged := _arrange(ledger, component.groups(), component.drafts))
            involved.update(arranged)
    ledger.claims.add((claim, papers[claim.key]) for claim in claims)
    batch.index()
    link_versions(ledger, involved | partners)


def match(ledger: Ledger, keys: Iterable[str]) -> set[str]:
    """Compare stored claims that are in no block with the others. Returns those that matched any."""
    batch = blocking.Batch(ledger, blocking.stored_sketches(ledger, keys))
    batch.index()
    return batch.matched


def reelect(ledger: Ledger, keys: set[str]) -> set[str]:
    """After versions of these claims were taken back or brought back. Returns those that may belong elsewhere now."""
    partners = blocking.forget(ledger, keys)
    ledger.matches.drop_corrected(keys)
    ledger.claims.elect(keys)
    for batch in batched(sorted(keys), TRANSACTION):
        partners |= match(ledger, batch)
    link_versions(ledger, partners)
    return partners | keys


def match_as_corrected(ledger: Ledger, papers: Iterable[int]) -> list[str]:
    """Have these papers' claims compared as people have corrected them. Returns those that now read differently."""
    papers, stale = list(papers), []
    for paper, standing in ledger.claims.standing(
        {*ledger.claims.amended(papers), *ledger.matches.with_corrected(papers)}
    ).items():
        keys = ledger.claims.source_keys(paper)
        shown = ledger.matches.as_compared(keys)
        for key, (_, claim) in ledger.matches.as_compared(keys, corrected=False).items():
            view = _as_corrected(claim, standing)
            if _compared(view or claim.record) != _compared(shown[key][1].record):
                blocking.forget(ledger, [key])
                ledger.matches.drop_corrected([key])
                if view:
                    ledger.matches.set_corrected(key, view)
                stale.append(key)
    match(ledger, stale)
    return stale


def regroup(ledger: Ledger, keys: Iterable[str], *, juniors: Container[int] = (), joining: Container[int] = ()) -> None:
    """Bring the papers around some stored claims into line with the matches and ties.

    A junior paper survives no merge with another. `joining` are drafts that may join live papers.
    """
    remaining = dict.fromkeys(keys)
    while remaining:
        component = Component(ledger, [remaining.popitem()[0]], {}, joining)
        groups = component.groups()
        papers = {node.paper for nodes in groups for node in nodes if node.paper and node.paper in juniors}
        arranged = _arrange(ledger, groups, component.drafts | papers)
        link_versions(ledger, arranged)
        for key in arranged:
            remaining.pop(key, None)


def link_versions(ledger: Ledger, keys: Iterable[str] = (), papers: Iterable[int] = ()) -> None:
    """Link each preprint among or beside these claims' papers, and these papers, to its published forms."""
    for preprint in ledger.matches.preprints_around({*papers, *ledger.claims.papers_of(keys).values()}):
        ledger.links.set(preprint, "isVersionOf", ledger.matches.published_forms(preprint))


def _compared(record: Record) -> list[object]:
    return [getattr(record, field) for field in (*_IDENTIFIERS, *_DESCRIPTION)]


def _as_corrected(claim: Claim, standing: list[Standing]) -> Record | None:
    """The record to compare in place of a claim's own, if its paper's corrections change that."""
    corrections = [each for each in standing if not (each.claim.is_source or each.claim.is_draft or each.lost_merges)]
    own = Standing(Claim(key=claim.key, method="extraction", source="", record=claim.record))
    view = derive([own, *corrections]).record
    if claim.method != "extraction":  # other sources will repeat a publisher's mistakes, but not a misreading
        view = replace(view, **{name: said for name in _DESCRIPTION if (said := getattr(claim.record, name))})
    return view if _compared(view) != _compared(claim.record) else None


def _arrange(ledger: Ledger, groups: list[list[Placed]], juniors: set[int]) -> dict[str, int]:
    """Give each group one paper, keeping as many IRIs as there are groups to bear them. Returns each claim's paper."""
    heirs = _heirs(ledger, groups)
    homes = []
    for index, nodes in enumerate(groups):
        inherited = [paper for paper, heir in heirs.items() if heir == index]
        if inherited[1:]:
            inherited.sort(key=lambda paper: (paper in juniors, -ledger.papers.last_chosen(paper), paper))
        home = inherited[0] if inherited else _new_home(ledger, nodes)
        homes.append((home, inherited[1:]))
        for node in nodes:
            if node.paper and node.paper not in inherited:
                ledger.claims.move(node.key, home)
    for home, losers in homes:
        for loser in losers:
            ledger.papers.merge(loser, home)
    return {node.key: home for (home, _), nodes in zip(homes, groups, strict=True) for node in nodes}


def _heirs(ledger: Ledger, groups: list[list[Placed]]) -> dict[int, int]:
    """Which group each present paper stays with: that of its oldest claim, of those that no merge brought in."""
    placed = [(node, index) for index, nodes in enumerate(groups) for node in nodes if node.paper]
    brought = {key for key, _ in ledger.papers.former_homes(node.key for node, _ in placed)}
    placed.sort(key=lambda entry: (entry[0].is_draft, entry[0].key in brought, entry[0].first_version), reverse=True)
    return {node.paper: index for node, index in placed if node.paper}


def _new_home(ledger: Ledger, nodes: list[Placed]) -> int:
    """The paper that these claims were last merged out of, with its corrections, or else a new one."""
    keys = [node.key for node in nodes]
    if former := ledger.papers.former_homes(node.key for node in nodes if node.paper):
        home = former[0][1]
        ledger.papers.unmerge(home, keys + ledger.papers.keys_merged_from(home, sources=False))
        return home
    home = ledger.papers.create(keys[0])
    ledger.papers.set_removed(home, any(node.is_removed for node in nodes))
    return home
