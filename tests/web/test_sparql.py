import socket

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, XML, SPARQLWrapper

from ontodoc import Record, workers
from tests.web.serving import BROWSER, HOSTILE, RECORDS, serving

TITLES = "SELECT ?title { ?paper a od:Document ; dcterms:title ?title }"
TRIPLES = "CONSTRUCT WHERE { ?paper od:doi '10.5555/skip' }"


def titles_in(results):
    return {row["title"]["value"] for row in results["results"]["bindings"]}


def test_the_three_ways_to_send_a_query(public):
    client = public.client()
    for response in (
        client.get("/sparql", params={"query": TITLES}),
        client.post("/sparql", data={"query": TITLES}),
        client.post("/sparql", content=TITLES, headers={"Content-Type": "application/sparql-query; charset=UTF-8"}),
    ):
        assert {record["title"] for record in RECORDS} < titles_in(response.json())
        assert response.headers["access-control-allow-origin"] == "*"
    assert client.get("/sparql", headers=BROWSER).headers["location"] == "/query"


@pytest.mark.parametrize(
    ("query", "accept", "media"),
    [
        (TITLES, "*/*", "application/sparql-results+json"),
        (TITLES, "text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml"),
        (TITLES, "text/turtle, text/csv;q=0.1", "text/csv"),
        (TITLES, "text/tab-separated-values", "text/tab-separated-values"),
        ("ASK {}", "application/json", "application/sparql-results+json"),
        (TRIPLES, "*/*", "text/turtle"),
        (TRIPLES, "application/sparql-results+json, application/ld+json;q=0.5", "application/ld+json"),
        (TRIPLES, "application/rdf+xml", "application/rdf+xml"),
    ],
)
def test_content_negotiation(public, query, accept, media):
    response = public.client().get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == media


def test_what_is_refused(public):
    client, update = public.script(), "DELETE WHERE { ?s ?p ?o }"
    assert client.post("/sparql", data={"update": update}).status_code == 403
    assert (
        client.post("/sparql", content=update, headers={"Content-Type": "application/sparql-update"}).status_code == 403
    )
    assert client.post("/sparql", content=TITLES, headers={"Content-Type": "text/plain"}).status_code == 415
    for accept in ("image/png", "text/turtle"):
        assert client.get("/sparql", params={"query": TITLES}, headers={"Accept": accept}).status_code in (400, 406)
    for sent in ({}, {"query": [TITLES, TITLES]}, {"query": update}, {"query": "SELEKT"}, {"query": ""}):
        assert client.get("/sparql", params=sent).status_code == 400
    assert len(titles_in(client.get("/sparql", params={"query": TITLES}).json())) == 5


def test_service_sends_no_request(public):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        query = f"SELECT * {{ SERVICE SILENT <http://127.0.0.1:{listener.getsockname()[1]}/> {{ ?s ?p ?o }} }}"
        for path in ("/sparql", "/query", "/api/export"):
            response = public.script().get(path, params={"query": query})
            assert (response.status_code, "SERVICE would send" in response.text) == (400, True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_query_past_a_limit_is_stopped(tmp_path):
    with serving(tmp_path, query_seconds=1) as served:
        script = served.script()
        assert script.get("/sparql", params={"query": "ASK {}"}).json()["boolean"]
        worker = workers._idle[-1].process
        response = script.get("/sparql", params={"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"})
        assert (response.status_code, "time limit" in response.text) == (400, True)
        assert worker.poll() is not None
        served.site.query_seconds, served.site.max_answer = 30, 100_000
        assert "add a LIMIT" in script.get("/sparql", params={"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}).text


def test_rdflib_reads_a_private_library_and_sees_later_writes(served):
    graph = rdflib.Graph(
        SPARQLStore(f"{served.address}/sparql", auth=("token", served.token())), rdflib.graph.DATASET_DEFAULT_GRAPH_ID
    )
    assert not list(graph.query(TITLES))
    paper = served.library.show(served.library.add(Record(title=HOSTILE)).papers[0])
    assert [str(title) for (title,) in graph.query(TITLES)] == [HOSTILE]
    assert str(graph.value(rdflib.URIRef(paper.iri), rdflib.DCTERMS.title)) == HOSTILE


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_sparqlwrapper(public, method):
    def ask(query, format_):
        client = SPARQLWrapper(f"{public.address}/sparql", returnFormat=format_)
        client.setMethod(method)
        client.setQuery(query)
        return client.queryAndConvert()

    assert HOSTILE in titles_in(ask(TITLES, JSON))
    assert len(ask(TITLES, XML).getElementsByTagName("result")) == 5
    assert list(ask(TRIPLES, XML).objects()) == [rdflib.Literal("10.5555/skip")]
