"""Making a store say what the ledger says: from nothing, or from the sequence number that it last saw."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from ontodoc.batches import batched
from ontodoc.graph.mapping.contents import chunks, described, descriptions, statements
from ontodoc.graph.mapping.terms import digest
from ontodoc.graph.mapping.triples import CONTRIBUTORS, LABEL, SHIPPED, A
from ontodoc.graph.ontology import ONTOLOGY, ontology_lines, ontology_version
from ontodoc.graph.store import Store, select
from ontodoc.graph.vocabulary import DCTERMS, OD, PROV
from ontodoc.ledger import Ledger
from ontodoc.record import Paper

MAPPING = 3  # raise it when a paper's triples change, and every library builds its graph again
Progress = Callable[[Iterable[Paper], int], Iterable[Paper]]

_CHUNK = 24 << 20  # characters: bounds the memory of a bulk load
_BATCH = 50  # nodes in one VALUES clause
_PLACES = [f"<{OD}{role}ship>" for role in ("author", *CONTRIBUTORS.values())]
_HAS_PLACE = "|".join(_PLACES)
_OWNS = {*_PLACES, f"<{OD}scoring>", f"<{OD}mention>", f"<{PROV}wasDerivedFrom>"}


def graph_version(ledger: Ledger) -> str:
    """A graph of another version cannot catch up."""
    return digest(f"{MAPPING} {ontology_version()} {ledger.setting('identity')} {ledger.base}")


def can_catch_up(ledger: Ledger, since: int) -> bool:
    """Replacing a paper costs several times as much as loading it, so past a point it is quicker to start again."""
    changed = len(ledger.papers.changed_since(since)) + len(ledger.statements.changed_since(since)) // 10
    return ledger.has_passed(since) and changed <= max(100, ledger.papers.count() // 8)


def fill(store: Store, ledger: Ledger, progress: Progress | None = None) -> None:
    """Load an empty store."""
    papers = progress(ledger.records.public(), ledger.papers.count()) if progress else ledger.records.public()
    pieces = chunks(chain(_ontology(), descriptions(papers, ledger), statements(ledger)), _CHUNK)
    with ThreadPoolExecutor(1) as loader:  # the next piece is written while the last one loads
        loading = loader.submit(store.add, next(pieces))
        for piece in pieces:
            loading.result()
            loading = loader.submit(store.add, piece)
        loading.result()


def catch_up(store: Store, ledger: Ledger, since: int) -> None:
    """Forget every node that may have changed, and state it again."""
    update, subjects = _Update(store, ledger), ledger.statements.changed_since(since)
    for numbers in batched(ledger.papers.changed_since(since), _BATCH):
        update.replace_papers(numbers)
    for iris in batched(subjects, _BATCH):
        update.replace_statements(iris)


class _Update:
    """Nodes go by their N-Triples form here."""

    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store, self._ledger, self._base = store, ledger, ledger.base
        self._containers = f"<{self._base}venue/"

    def replace_papers(self, numbers: Sequence[int]) -> None:
        papers = list(self._ledger.records.public(numbers))
        nodes = [f"<{paper.iri}>" for paper in papers]
        parts, named = self._reached_from(nodes)
        fresh = list(described((paper for paper in papers if paper.state == "live"), self._ledger))
        shared = {node: text for description in fresh for node, text in description.shared.items()}
        if any(node.startswith(self._containers) for node in named):
            link = f"?whole <{DCTERMS}hasPart> ?paper"
            is_container = f'FILTER(STRSTARTS(STR(?whole), "{self._containers[1:]}"))'
            self._store.delete(link, f"{_values('?paper', nodes)} {link} {is_container}")
        own = "".join(description.own for description in fresh)
        self._restate([*nodes, *parts, *shared], [own, *shared.values()])
        self._restate([node for node in named.difference(own.split()) if self._is_orphan(node)], [])

    def replace_statements(self, iris: Sequence[str]) -> None:
        """What a paper's record says of these nodes is forgotten with them, so that paper is stated again."""
        nodes = [f"<{iri}>" for iri in iris]
        linked = select(self._store, f"SELECT DISTINCT ?node {{ {_values('?node', nodes)} ?node a ?class }}")
        papers = [*iris, *filter(None, (self._paper_naming(str(node)) for (node,) in linked))]
        self._restate(nodes, [line for line in _ontology() if line.startswith(tuple(nodes))])
        if numbers := {number for iri in papers if (number := self._ledger.papers.by_iri(iri)) is not None}:
            self.replace_papers(sorted(numbers))

    def _reached_from(self, papers: list[str]) -> tuple[set[str], set[str]]:
        """The nodes that belong to these papers, and the shared ones that they name."""
        given = _values("?paper", papers)
        query = f"SELECT ?paper ?link ?node {{ {given} ?paper ?link ?node FILTER isIRI(?node) }}"
        links = list(select(self._store, query))
        parts = {str(node) for paper, link, node in links if str(link) in _OWNS and node.value.startswith(paper.value)}
        workplaces = f"{given} ?paper {_HAS_PLACE} ?place . ?place <{OD}affiliation> ?node"
        others = [node for _, link, node in links if str(link) != A]
        others += [node for (node,) in select(self._store, f"SELECT DISTINCT ?node {{ {workplaces} }}")]
        return parts, {str(node) for node in others if not node.value.startswith(SHIPPED)} - parts - set(papers)

    def _is_orphan(self, node: str) -> bool:
        is_shared = f"{node} a ?class FILTER(STRSTARTS(STR(?class), '{OD}') && ?class != <{OD}Document>)"
        return any(select(self._store, f"SELECT ?class {{ {is_shared} }} LIMIT 1")) and not self._paper_naming(node)

    def _paper_naming(self, node: str) -> str | None:
        direct = f"?paper ?link {node} FILTER EXISTS {{ ?paper a <{OD}Document> }}"  # a join would scan all papers
        for pattern in (direct, *(f"?place <{OD}affiliation> {node} . ?paper {link} ?place" for link in _PLACES)):
            for (paper,) in select(self._store, f"SELECT ?paper {{ {pattern} }} LIMIT 1"):
                return str(paper.value)
        return None

    def _restate(self, nodes: list[str], texts: list[str]) -> None:
        """A container keeps its parts, which their papers state."""
        for batch in batched((node for node in nodes if not node.startswith(self._containers)), _BATCH):
            self._store.delete("?node ?link ?value", f"{_values('?node', batch)} ?node ?link ?value")
        for batch in batched((node for node in nodes if node.startswith(self._containers)), _BATCH):
            for link in (A, LABEL, f"<{DCTERMS}isPartOf>"):
                self._store.delete(f"?node {link} ?value", f"{_values('?node', batch)} ?node {link} ?value")
        if text := "".join([*texts, *statements(self._ledger, (node[1:-1] for node in nodes))]):
            self._store.add(text)


def _ontology() -> list[str]:
    """With IRIs for its blank nodes, which not every server takes in an update."""
    return ontology_lines(f"<{ONTOLOGY}/axiom/{{}}>")


def _values(variable: str, nodes: Iterable[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(nodes)} }}"
