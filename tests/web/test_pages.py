import csv
import io
import json

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import ontodoc
from ontodoc import Author, Record
from ontodoc.graph.vocabulary import AREA, DCTERMS, FOAF, SKOS
from ontodoc.search.results import Facet
from ontodoc.web import charts
from tests.pdfs import EXAMPLES
from tests.web.serving import BROWSER, HOSTILE, RECORDS, page, submit, text_of

SKIP_LISTS, POSTING_LISTS, ROUTING, _ = (record["title"] for record in RECORDS)


def titles(response):
    return [link.text for link in page(response).cssselect(".papers h3 a")]


def test_every_link_leads_somewhere_and_no_page_runs_a_title(public):
    browser, seen, waiting, hostile = public.browser(), set(), ["/"], 0
    while waiting:
        path = waiting.pop()
        response = browser.get(path)
        assert response.status_code == 200, path
        if not response.headers["content-type"].startswith("text/html"):
            continue
        tree = page(response)
        hostile += HOSTILE in tree.text_content()
        assert not tree.xpath("//script[not(@src)] | //@onerror | //@style | //a[starts-with(@href, 'javascript')]"), (
            path
        )
        for link in tree.xpath("//a/@href | //link/@href | //@src"):
            route, _, query = link.partition("?")
            shape = route, frozenset(part.partition("=")[0] for part in query.split("&")[-1:])
            if link.startswith("/") and shape not in seen and not (route.startswith("/query/") and query):
                seen.add(shape)
                waiting.append(link)
    assert len(seen) > 80
    assert hostile >= 6


def test_search_narrows_by_facets(public):
    visitor = public.client(headers=BROWSER)
    found = visitor.get("/search?q=POSTING lists")
    assert set(titles(found)) == {SKIP_LISTS, POSTING_LISTS}
    assert titles(visitor.get(page(found).xpath("//aside//a[span='Kenji Morishiro']/@href")[0])) == [POSTING_LISTS]
    assert titles(visitor.get(page(found).xpath("//aside//a[title='2009: 1 paper']/@href")[0])) == [SKIP_LISTS]
    assert titles(visitor.get("/search?area=C&year=2010-")) == [ROUTING]
    assert "is not a year" in text_of(visitor.get("/search?year=soon"))


def test_a_long_list_comes_in_pages(served):
    served.library.add(*(Record(title=f"Volume {year} of the Annals", year=year) for year in range(1970, 2000)))
    browser = served.browser()
    first = browser.get("/search?q=annals&newest=1")
    second = browser.get(page(first).xpath("//a[@rel='next']/@href")[0])
    assert titles(first) + titles(second) == [f"Volume {year} of the Annals" for year in range(1999, 1969, -1)]


def test_a_paper_page_tells_its_sources_and_neighbours(public):
    visitor = public.client(headers=BROWSER)
    response = visitor.get(f"/paper/{public.ids[0]}")
    assert "records.jsonl" in page(response).cssselect(".sources")[0].text_content()
    assert page(response).cssselect(".short a")[0].text == POSTING_LISTS
    assert titles(visitor.get(f"/paper/{public.ids[0]}/reviewers"))[0] == "Kenji Morishiro"
    person = visitor.get(page(response).cssselect(".byline a")[0].get("href"))
    assert titles(person)[-2:] == [ROUTING, SKIP_LISTS]
    assert "Helena Marwick and Tomás Quiroga: 1" in page(person).xpath("//path/title/text()")


def test_a_paper_page_reads_back_as_its_record(public, tmp_path):
    response = public.client().get(f"/paper/{public.ids[0]}")
    assert page(response).xpath("//meta[@name='DC.creator']/@content") == ["Marwick, Helena", "Quiroga, Tomás"]
    (saved := tmp_path / "page.html").write_bytes(response.content)
    (read,), record = ontodoc.extract(saved), public.library.show(public.ids[0]).record
    for field in ("title", "abstract", "doi", "year", "venue", "pages", "keywords"):
        assert getattr(read, field) == getattr(record, field)
    assert [(a.name, a.affiliations) for a in read.authors] == [(a.name, a.affiliations) for a in record.authors]


def test_citations_link_both_ways(served):
    library, browser = served.library, served.browser()
    cited, citing = library.add(Record(title="The Cited One"), Record(title="Another That Cites")).papers
    library.edit(citing, references=[library.show(cited).iri, "A. Stranger. Elsewhere. 1999."])
    assert "The Cited One A. Stranger" in text_of(browser.get(f"/paper/{citing}"))
    assert "Cited by 1 Another That Cites" in text_of(browser.get(f"/paper/{cited}"))


def test_a_reference_list_is_read_on_request_and_links_to_no_draft(served):
    library, browser = served.library, served.browser()
    pdfs = (EXAMPLES / "papers" / f"{name}.pdf" for name in ("skip-lists", "query-plans"))
    cited, citing = library.add(*pdfs, header_only=True).papers
    library.add(EXAMPLES / "papers" / "ontology-alignment.pdf", draft=True)
    linked = page(submit(browser, browser.get(f"/paper/{citing}"), "[action$=link]"))
    assert len(linked.cssselect(".references li")) == len(library.references(citing)) > 1
    links = linked.xpath("//*[@class='references']//a/@href")
    assert [link for link in links if not link.startswith("/work/")] == [f"/paper/{cited}"]
    work = page(browser.get(next(link for link in links if link.startswith("/work/"))))
    assert work.xpath("//*[@class='plain papers']//h3/a/@href") == [f"/paper/{citing}"]


def test_the_text_of_pdfs_is_searched_only_for_those_who_are_signed_in(public):
    word = "q", "introduction"
    assert page(public.browser().get("/search", params=[word])).xpath("//mark/text()") != []
    assert public.client().get("/api/papers", params=[word]).json()["total"] == 0
    assert "@" not in public.client().get("/api/export", params=[word, ("format", "bibtex")]).text


@pytest.mark.parametrize(
    "media", ["text/turtle", "application/ld+json", "application/rdf+xml", "application/n-triples"]
)
def test_each_address_answers_in_rdf(public, media):
    paper, client = public.library.show(public.ids[0]), public.client(headers={"Accept": f"text/html;q=0.5, {media}"})
    (venue,) = public.library.query("SELECT ?venue { ?paper od:venue ?venue }", paper=paper)
    topic = public.library.topics().topics[0]
    for iri, naming, name in [
        (paper.iri, f"{DCTERMS}title", SKIP_LISTS),
        (paper.creators[0].iri, f"{FOAF}name", "Helena Marwick"),
        (paper.organizations["University of Northmere"].iri, f"{FOAF}name", "University of Northmere"),
        (venue["venue"], rdflib.RDFS.label, "Journal of Sample Retrieval"),
        (topic.iri, rdflib.RDFS.label, topic.name),
        (f"{AREA}H.3", f"{SKOS}prefLabel", "Information Storage and Retrieval"),
    ]:
        response = client.get(iri.replace(public.site.base, "/").replace(AREA, "/area/"))
        assert (response.headers["content-type"].partition(";")[0], response.headers["vary"]) == (media, "Accept")
        graph = rdflib.Graph().parse(data=response.content, format=media)
        assert str(graph.value(rdflib.URIRef(iri), rdflib.URIRef(naming))) == name
    assert client.get(f"/paper/{paper.id}", headers={"Accept": "image/png"}).status_code == 406


def test_a_merged_person_leads_to_the_survivor(served):
    library, browser = served.library, served.browser()
    library.add(
        Record(title="On Bees", authors=[Author("Ana Silva")]), Record(title="Ants", authors=[Author("Ana Reis")])
    )
    silva, reis = (paper.creators[0].iri for paper in library.papers())
    submit(
        browser,
        browser.get("/review/duplicates"),
        "#merge",
        one=silva,
        other=reis.replace(served.site.base, f"{served.address}/"),
    )
    response = browser.get(reis.replace(served.site.base, "/"))
    assert response.url.path == silva.replace(served.site.base, "/")
    assert set(titles(response)) == {"On Bees", "Ants"}


def test_a_paper_with_an_iri_from_elsewhere_has_a_page(served, tmp_path):
    iri = "https://example.org/items/7"
    (rdf := tmp_path / "a.ttl").write_text(
        f'<{iri}> <{DCTERMS}title> "From Elsewhere"; <{DCTERMS}creator> "Ana Silva" .'
    )
    served.library.add(rdf)
    assert page(served.browser().get("/resource", params={"iri": iri})).findtext(".//h1") == "From Elsewhere"


def test_any_selection_exports(public):
    def exported(**selection):
        response = public.client().get("/api/export", params={"format": "csl", **selection})
        assert "papers.json" in response.headers["content-disposition"]
        return {item["title"] for item in response.json()}

    assert len(exported()) == 5
    assert exported(q="posting", year="2012") == {POSTING_LISTS}
    assert exported(q="posting", id=public.ids[2:4]) == {ROUTING, HOSTILE}
    assert exported(query="papers-by-year", year="2009") == {SKIP_LISTS}
    assert exported(query="SELECT ?paper { ?paper od:year 1066 }") == exported(q="nothing") == set()


def test_a_formula_stays_text_in_spreadsheets(public):
    guards = {"/api/export?format=dc-csv": "\u200b", "/api/export?format=csv": "'", "/query/papers?download=csv": "'"}
    for path, guard in guards.items():
        cells = [cell for row in csv.reader(io.StringIO(public.client().get(path).text)) for cell in row]
        assert guard + HOSTILE in cells
        assert not any(cell.startswith("=") for cell in cells)


def test_stored_queries_are_forms(public):
    visitor = public.client(headers=BROWSER)
    assert not page(visitor.get("/query/papers-by-year")).cssselect(".results")
    (row,) = page(visitor.get("/query/papers-by-year?year=2009")).cssselect(".results tbody tr")
    assert (row[0].text, row.xpath(".//a/@href")) == (SKIP_LISTS, [f"/paper/{public.ids[0]}"])
    refusal = visitor.get("/query", params={"query": "SELEKT </textarea>"})
    assert "not valid SPARQL" in text_of(refusal)
    assert page(refusal).cssselect("textarea")[0].text == "SELEKT </textarea>"


def test_topics_are_found_and_shown(served, lines):
    browser = served.browser()
    assert submit(browser, browser.get("/topics"), "main form").status_code == 400
    themes = {"H.3.3": "search ranking queries index", "C.2.2": "wireless routing packets sensor"}
    records = [
        {"title": f"{words} {year}", "abstract": words, "year": year, "subjects": [code]}
        for code, words in themes.items()
        for year in (2001, 2004, 2007)
    ]
    served.library.add(lines(*records))
    cards = page(submit(browser, browser.get("/topics"), "main form", k="2")).cssselect(".topic")
    (card,) = (card for card in cards if "routing" in card.text_content())
    assert "100% Computer-Communication Networks" in card.text_content()
    assert card.xpath(".//svg//title/text()") == ["2001: 1 paper", "2004: 1 paper", "2007: 1 paper"]
    assert titles(browser.get(card.xpath("h3/a/@href")[0])) == [record["title"] for record in records[:2:-1]]


def test_the_openapi_description_is_whole(public):
    description = public.client().get("/openapi.json").json()
    references = json.dumps(description).split('"$ref": "')[1:]
    assert {text.partition('"')[0].rpartition("/")[2] for text in references} <= description["components"][
        "schemas"
    ].keys()
    assert (
        "Paper"
        in description["paths"]["/api/papers/{id}"]["get"]["responses"]["200"]["content"]["application/json"]["schema"][
            "$ref"
        ]
    )
    assert "multipart/form-data" in description["paths"]["/api/uploads"]["post"]["requestBody"]["content"]


@given(st.dictionaries(st.integers(1000, 2999), st.integers(1, 10**6), min_size=1))
def test_the_year_chart_counts_every_paper_once(counts):
    bars = charts.year_bars([Facet(str(year), "", count) for year, count in counts.items()], labels=4)
    assert sum(bar.papers for bar in bars) == sum(counts.values())
    assert len(bars) <= charts.MAX_BARS + 1
    assert any(bar.labelled for bar in bars)
