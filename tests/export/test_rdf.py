import io

import owlready2
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pyoxigraph import RdfFormat, parse
from rdflib import DCTERMS, FOAF, RDF

from ontodoc import Library
from ontodoc.errors import InputError
from ontodoc.export import FORMATS, rdf
from ontodoc.graph.mapping.terms import printable
from ontodoc.graph.mapping.triples import Description
from ontodoc.graph.vocabulary import AREA, OD
from ontodoc.record import Paper, Record, Value
from tests.graph.samples import EVERY_TERM, INDEXING, PLANNING, RANKING, fill, triples
from tests.pdfs import paper_pdf

od, area = rdflib.Namespace(OD), rdflib.Namespace(AREA)
SYNTAXES = {"turtle": "turtle", "rdfxml": "xml", "ntriples": "nt", "jsonld": "json-ld"}
NOTE = '<urn:x:owl> <http://www.w3.org/2004/02/skos/core#prefLabel> "Owl"@en .'


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("full"), base="https://library.example/") as library:
        fill(library).add(EVERY_TERM)
        library.edit(RANKING.title, pages="2-21", abstract=None)
        with library.ledger.transaction():
            library.ledger.statements.add("user", [NOTE])
        yield library


def exported(library, name="ntriples", **options):
    library.export(name, out := io.BytesIO(), **options)
    return rdflib.Graph().parse(data=out.getvalue(), format=SYNTAXES[name])


def public(paper):
    authors = [replace(author, email=None) for author in paper.record.authors]
    record = replace(paper.record, authors=authors, file=None)
    sources = [source for source in paper.sources if source.method != "rdf"]  # the file is the source of the links
    return replace(paper, record=record, sources=sources, revision=0, datestamp="")


@pytest.mark.parametrize("name", ["turtle", "jsonld"])
def test_rdflib_reads_the_same_graph_from_each_syntax(full, name):
    assert set(exported(full, name)) == set(exported(full))


@pytest.mark.parametrize("name", SYNTAXES)
def test_an_export_reads_back_as_the_same_library(full, library, tmp_path, name):
    path = tmp_path / f"export{FORMATS[name].suffix}"
    assert full.export(name, path) == 5
    assert b"northgate.example" not in path.read_bytes()
    assert not library.add(path).failures
    assert list(map(public, library.papers())) == list(map(public, full.papers()))
    assert list(library.ledger.statements.about()) == [NOTE]


def test_an_export_reads_back_after_another_tool_reordered_it(full, library, tmp_path):
    exported(full).serialize(tmp_path / "sorted.ttl")
    library.add(tmp_path / "sorted.ttl")
    for record in (RANKING, INDEXING, PLANNING):
        assert library.show(record.title).record.authors == public(full.show(record.title)).record.authors


def test_what_is_inferred_adds_nothing_when_read_back(full, library, tmp_path):
    full.export("turtle", tmp_path / "inferred.ttl", inferred=True)
    library.add(tmp_path / "inferred.ttl")
    assert public(library.show(RANKING.title)) == public(full.show(RANKING.title))
    assert library.validate().conforms


def test_an_export_holds_what_the_store_holds(full):
    graph = exported(full)
    assert {(str(s), str(p)) for s, p, _ in graph if "w3id.org" not in s and "dcmitype" not in s} == {
        (s, p)
        for s, p, _ in triples(full)
        if s.startswith(("https://library", "urn:", "https://example", "http://vocab"))
    }


def test_a_pdf_added_after_an_export_undoes_no_correction(library, tmp_path):
    pdf = paper_pdf(tmp_path / "paper.pdf")
    library.add(pdf)
    iri = library.edit(next(library.papers()), title="A Better Title").iri
    library.export("turtle", tmp_path / "export.ttl")
    with Library(tmp_path / "second") as second:
        second.add(tmp_path / "export.ttl", pdf)
        assert [(paper.iri, paper.record.title) for paper in second.papers()] == [(iri, "A Better Title")]


def test_the_owl_file_stands_alone(full, tmp_path):
    full.export("rdfxml", tmp_path / "library.owl")
    assert b"imports" not in (tmp_path / "library.owl").read_bytes()
    onto = owlready2.World().get_ontology((tmp_path / "library.owl").as_uri()).load(only_local=True)
    assert len(onto.Document.instances()) == 5
    assert set(onto.Document.instances()) < set(onto.individuals())


def test_inferred_adds_super_properties_inverses_and_parent_areas(full):
    plain, graph = exported(full), exported(full, inferred=True)
    ranking, planning = (rdflib.URIRef(full.show(record.title).iri) for record in (RANKING, PLANNING))
    entailed = [
        (planning, DCTERMS.title, rdflib.Literal("Robot Planning", lang="en")),
        (planning, DCTERMS.relation, ranking),
        (ranking, DCTERMS.subject, area["H"]),
        (ranking, RDF.type, FOAF.Document),
        (graph.value(ranking, od.venue), DCTERMS.hasPart, graph.value(ranking, DCTERMS.isPartOf)),
    ]
    assert [(triple in plain, triple in graph) for triple in entailed] == [(False, True)] * len(entailed)
    assert set(plain) < set(graph)


def test_a_query_selects_papers(full):
    graph = exported(full, query="papers-in-area", params={"area": "I"})
    assert [str(graph.value(paper, DCTERMS.title)) for paper in graph[: RDF.type : od.Document]] == [PLANNING.title]
    assert (area["I.2"], od.isSubAreaOf, area["I"]) in graph
    assert (rdflib.URIRef("urn:x:owl"), None, None) not in graph


def test_a_property_that_rdf_xml_cannot_name_is_refused():
    with pytest.raises(InputError, match="export Turtle instead"):
        rdf.write(['<urn:x:a> <https://example.org/123> "v" .\n'], "rdfxml", io.BytesIO())


@given(st.text(min_size=1), st.text(), st.sampled_from(["turtle", "rdfxml", "ntriples", "jsonld"]))
def test_any_text_and_any_link_can_be_written(title, link, name):
    record = Record(title=title, doi=title, date=link, terms={"references": [Value(iri=f"https://example.org/{link}")]})
    description = Description(Paper(id="1", iri="urn:x:1", record=record), "https://library.example/")
    rdf.write([description.own, *description.shared.values()], name, out := io.BytesIO())
    quads = parse(out.getvalue(), RdfFormat.from_media_type(FORMATS[name].media_type))
    titles = [quad.object.value for quad in quads if quad.predicate.value == str(DCTERMS.title)]
    assert [text.strip() for text in titles] == [printable(title).strip()]
