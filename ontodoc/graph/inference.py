"""What the ontology entails: super-properties, inverses, super-classes and parent areas."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from pyoxigraph import NamedNode

from ontodoc.graph.mapping.triples import A
from ontodoc.graph.ontology import ontology_triples
from ontodoc.graph.vocabulary import DCTERMS, OD, OWL, RDFS

_SUBJECT = f"<{DCTERMS}subject>"


@cache
def above(relation: str) -> dict[str, tuple[str, ...]]:
    """For each term of the ontology, all that a transitive relation leads to."""
    direct = defaultdict(list)
    for subject, predicate, value in ontology_triples():
        if predicate.value == relation and isinstance(value, NamedNode):
            direct[str(subject)].append(str(value))

    def closure(term: str) -> list[str]:
        return [found for parent in direct.get(term, ()) for found in (parent, *closure(parent))]

    return {term: tuple(dict.fromkeys(closure(term))) for term in direct}


def with_entailments(texts: Iterable[str]) -> Iterator[str]:
    """Each N-Triples text with what follows from its lines."""
    inverses = {one: other for one, (other,) in above(f"{OWL}inverseOf").items()}
    inverses |= {other: one for one, other in inverses.items()}
    properties, classes = above(f"{RDFS}subPropertyOf"), above(f"{RDFS}subClassOf")
    parents = above(f"{OD}isSubAreaOf")
    links: set[int] = set()  # both ends of a link may state it, in different texts
    for text in texts:
        triples = [line[:-2].split(" ", 2) for line in text.split("\n") if line]
        triples += [[o, inverses[p], s] for s, p, o in triples if p in inverses and o[0] == "<"]
        stated = {hash((s, p, o)) for s, p, o in triples if p in inverses}
        triples = [[s, p, o] for s, p, o in triples if p not in inverses or hash((s, p, o)) not in links]
        links |= stated
        triples += [[s, parent, o] for s, p, o in triples for parent in properties.get(p, ())]
        triples += [[s, p, parent] for s, p, o in triples if p == _SUBJECT for parent in parents.get(o, ())]
        triples += [[s, p, parent] for s, p, o in triples if p == A for parent in classes.get(o, ())]
        by_subject: dict[str, dict[str, None]] = defaultdict(dict)
        for s, p, o in triples:
            by_subject[s][f"{s} {p} {o} .\n"] = None
        yield "".join(line for lines in by_subject.values() for line in lines)
