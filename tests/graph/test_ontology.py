import csv

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS

from ontodoc.graph import schemes
from ontodoc.graph.ontology import FILES, FOLDER
from ontodoc.graph.vocabulary import DCTERMS, OD, TERMS
from tests.graph.samples import EVERY_TERM, RANKING, fill

od = rdflib.Namespace(OD)


@pytest.fixture(scope="module")
def ontology():
    return sum((rdflib.Graph().parse(FOLDER / name) for name in FILES), rdflib.Graph())


def test_the_written_ontologies_are_current():
    for name, text in schemes.files().items():
        assert (FOLDER / name).read_text(encoding="utf-8") == text


def test_the_properties_are_those_of_the_vocabulary(ontology):
    assert [sum(bool(term.parent) == is_sub for term in TERMS.values()) for is_sub in (False, True)] == [18, 33]
    for term in TERMS.values():
        node = rdflib.URIRef(DCTERMS + term.name)
        assert (node, RDF.type, OWL.DatatypeProperty if term.is_literal else OWL.ObjectProperty) in ontology
        assert ontology.value(node, RDFS.subPropertyOf) == (term.parent and rdflib.URIRef(DCTERMS + term.parent))
        assert ontology.value(node, RDFS.range) is None


def test_every_term_has_a_label_and_a_comment(ontology):
    kinds = (OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty)
    terms = {node for kind in kinds for node in ontology.subjects(RDF.type, kind) if isinstance(node, rdflib.URIRef)}
    assert [
        term for term in terms if not (ontology.value(term, RDFS.label) and ontology.value(term, RDFS.comment))
    ] == []


def test_the_individuals_are_complete(ontology):
    counts = [
        len(set(ontology.subjects(RDF.type, od[name]))) for name in ("ResearchArea", "Language", "IMT", "DCMIType")
    ]
    assert counts == [368, 487, 9, 12]
    assert {(low, high) for high, low in ontology[: od.hasSubArea :]} == set(ontology[: od.isSubAreaOf :])


def test_the_areas_are_acms(ontology, shared):
    with (shared / "subjects/ccs1998.tsv").open(encoding="utf-8") as table:
        expected = {(row["code"], row["parent"]) for row in csv.DictReader(table, delimiter="\t")}
    codes = dict(ontology[: rdflib.SKOS.notation :])
    assert {
        (str(code), str(codes.get(ontology.value(area, od.isSubAreaOf), ""))) for area, code in codes.items()
    } == expected


def test_a_library_uses_only_declared_terms(ontology, library):
    fill(library).add(EVERY_TERM)
    graph = library.to_rdflib()
    used = {*graph.predicates(), *graph.objects(None, RDF.type)}
    assert {term for term in used if "www.w3.org" not in term and (term, RDF.type, None) not in ontology} == set()
    assert graph.value(rdflib.URIRef(library.show(RANKING.title).iri), od.year).value == 2008


def test_owlready_sees_papers_people_and_dates(library):
    onto = fill(library).to_owlready()
    papers = {paper.title[0]: paper for paper in onto.Document.instances()}
    paper = papers[RANKING.title]
    assert (len(papers), paper.year, paper.issued) == (4, 2008, ["2008-03"])
    assert sorted(person.foaf_name[0] for person in paper.creator) == [author.name for author in RANKING.authors]
    assert paper.givenSubject[0].isSubAreaOf[0].notation == ["H.3"]
