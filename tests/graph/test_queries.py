import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib.query import Result

from ontodoc import Library
from ontodoc.errors import InputError
from ontodoc.graph.query.results import IRI
from ontodoc.graph.query.running import QueryLimitError
from tests.graph.samples import BARE, RANKING, RECORDS, fill
from tests.graph.servers import stand_in

TITLES = "SELECT ?title ?year { ?paper a od:Document ; dcterms:title ?title OPTIONAL { ?paper od:year ?year } }"
ONE_ROW = b'{"head":{"vars":["x"]},"results":{"bindings":[{"x":{"type":"literal","value":"far"}}]}}'


def test_the_four_forms(known):
    iri = known.show(RANKING.title).iri
    assert {row["title"] for row in known.query(TITLES)} == {record.title for record in RECORDS}
    assert known.query("ASK { ?paper od:year 2008 }") is True
    assert known.query("ask { ?paper od:year 1066 }") is False
    built = known.query("CONSTRUCT { ?paper rdfs:label ?title } { ?paper od:year 2008 ; dcterms:title ?title }")
    assert built == [{"subject": iri, "predicate": str(rdflib.RDFS.label), "object": RANKING.title}]
    assert RANKING.doi in {row["object"] for row in known.query("DESCRIBE ?it", it=IRI(iri))}


def test_an_area_is_written_with_its_dots(known):
    assert len(known.query("SELECT * { ?paper dcterms:subject area:H.3.3. }")) == 2
    assert known.query("PREFIX acm: <https://w3id.org/ontodoc/area/> ASK { acm:I.2.9 skos:notation 'I.2.9' }")
    assert known.query("SELECT ('area:H.3.3' AS ?text) {}") == [{"text": "area:H.3.3"}]


def test_dates_keep_their_precision(known):
    rows = known.query("SELECT ?date (DATATYPE(?date) AS ?type) { ?paper dcterms:issued ?date }")
    found = {row["date"]: row["type"].partition("#")[2] for row in rows}
    assert found == {"2008-03": "gYearMonth", "2010-06-17": "date", "2010": "gYear"}


def test_papers_are_parts_of_issues_and_proceedings_that_are_not_papers(known):
    query = """SELECT ?name ?class { ?paper a od:Document ; dcterms:isPartOf ?whole .
               ?whole dcterms:hasPart ?paper ; rdfs:label ?name ; a ?class }"""
    found = {row["name"]: row["class"].partition("#")[2] for row in known.query(query)}
    assert found == {
        "Journal of Finding 12(3)": "Issue",
        "Symposium on Indexes 2010": "Proceedings",
        "Journal of Finding": "Venue",
    }


def test_the_graph_has_no_addresses_and_no_blank_nodes(known):
    assert not known.query('ASK { ?s ?p ?o FILTER(isBlank(?s) || CONTAINS(STR(?o), "@northgate")) }')


def test_a_long_answer_comes_whole(known):
    rows = known.query("SELECT ?node ?label { ?node rdfs:label ?label } ORDER BY ?node")
    assert len(rows) == known.query("SELECT (COUNT(*) AS ?all) { ?node rdfs:label ?label }")[0]["all"] > 900
    assert len({row["node"] for row in rows}) == len(rows)


def test_any_variable_can_be_a_parameter(known):
    query = "SELECT ?year (COUNT(*) AS ?papers) { ?paper od:year ?year } GROUP BY ?year ORDER BY ?year"
    assert known.query(query, year="2010") == [{"year": 2010, "papers": 2}]
    assert known.query("ASK { ?paper od:volume ?volume }", volume='"12"')
    assert known.query("ASK { ?paper dcterms:subject ?area }", area="area:I.2.9")
    assert known.query('SELECT ("?word" AS ?text) ?word {} # ?word', word="it") == [{"text": "?word", "word": "it"}]


@pytest.mark.parametrize("name", ["json", "xml", "tsv"])
def test_rdflib_reads_the_result_formats(known, name):
    known.write_query(TITLES, {}, out := io.BytesIO(), format=name)
    rows = Result.parse(io.BytesIO(out.getvalue()), format=name)
    assert {(str(title), year and int(year)) for title, year in rows} >= {(RANKING.title, 2008)}
    assert len(rows) == len(RECORDS)


def test_csv_keeps_a_formula_text(known):
    known.write_query(TITLES, {}, out := io.BytesIO(), format="csv")
    rows = list(csv.reader(io.StringIO(out.getvalue().decode())))
    assert rows[0] == ["title", "year"]
    assert [f"'{BARE.title}", ""] in rows


def test_a_document_takes_the_first_format_that_suits(known):
    formats = ["csv", "ntriples"]
    assert known.query_document("ASK {}", format="json") == (
        "application/sparql-results+json",
        b'{"head":{},"boolean":true}',
    )
    assert known.query_document(TITLES, format=formats)[0].startswith("text/csv")
    media_type, body = known.query_document("CONSTRUCT WHERE { ?paper od:year ?year }", format=formats)
    assert (media_type, len(rdflib.Graph().parse(data=body, format="nt"))) == ("application/n-triples", 3)
    with pytest.raises(InputError, match="give no triples"):
        known.query_document(TITLES, format="turtle")


def test_a_query_is_stopped_at_its_limits(library):
    fill(library)
    with pytest.raises(QueryLimitError, match="time limit"):
        library.query_document("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", timeout=0.5)
    with pytest.raises(QueryLimitError, match="larger than"):
        library.query_document("SELECT * { ?a ?b ?c . ?d ?e ?f }", max_bytes=10_000)


@pytest.mark.parametrize(
    "clause",
    [
        "SERVICE <URL> { ?s ?p ?x }",
        "service silent <URL> { ?s ?p ?x }",
        "SERVICESILENT<URL>{?s ?p ?x}",
        "SERVICE#\n<URL> { ?s ?p ?x }",
        "SERVICEfar: { ?s ?p ?x }",
        "OPTIONAL { ?a ?b trueSERVICE <URL> { ?s ?p ?x } }",
        "FILTER(1<'>') SERVICE <URL> { ?s ?p ?x } FILTER('a')",
        "\\u0053ERVICE <URL> { ?s ?p ?x }",
    ],
)
def test_no_request_leaves_unless_allowed(known, clause):
    with stand_in(lambda _: (500, {}, b"")) as (url, asked), pytest.raises(InputError):
        known.query(f"PREFIX far: <{url}> ASK {{ {clause.replace('URL', url)} }}")
    assert asked == []


def test_service_works_when_allowed(library):
    with stand_in(lambda _: (200, {"Content-Type": "application/sparql-results+json"}, ONE_ROW)) as (url, _):
        assert library.query(f"SELECT ?x {{ SERVICE <{url}> {{ ?s ?p ?x }} }}", allow_network=True) == [{"x": "far"}]


def test_the_word_service_is_no_clause(known):
    assert known.query('SELECT ?service { ?service rdfs:label "Service"@en } # SERVICE')[0]["service"].endswith(
        "Service"
    )


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT ?title\nWHERE { ?paper dcterms:title }", "not valid SPARQL at line 2"),
        ("SELECT * { ?paper wd:title ?title }", "prefix 'wd:'"),
        ("DELETE WHERE { ?s ?p ?o }", "queries only read"),
        ("SELECT * { GRAPH ?g { ?s ?p ?o } }", "one graph"),
        ("SELECT * FROM <urn:other> { ?s ?p ?o }", "one graph"),
        ("SELECT (<urn:function>(1) AS ?x) {}", "not supported"),
        ("ASK " + "{" * 500 + "}" * 500, "nests brackets"),
        ("ASK { FILTER(" + "1+" * 45_000 + "1) }", "operators"),
        ("ASK {} #" + "x" * 200_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_queries_are_explained(known, query, words):
    with pytest.raises(InputError, match=words):
        known.query(query)


def test_threads_query_at_once(known):
    def count(_):
        with Library(known.path) as library:
            return len(library.query(TITLES))

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(count, range(12))) == {len(RECORDS)}
