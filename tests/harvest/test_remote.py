import json

import pytest

from ontodoc import extract
from tests.harvest.servers import ABSTRACT, paper_page
from tests.pdfs import TITLE, paper_pdf

CROSSREF = {
    "type": "proceedings-article",
    "title": "Tides in <i>Trees</i>",
    "subtitle": ["A Study"],
    "author": [{"given": "Ada", "family": "Okafor", "affiliation": [{"name": "Lagos"}]}, {"name": "Tide Watch"}],
    "abstract": f"<jats:title>Abstract</jats:title><jats:p>{ABSTRACT}</jats:p>",
    "container-title": "Proceedings of Ports",
    "issued": {"date-parts": [[2008, 3]]},
    "license": [{"URL": "https://example.org/terms"}],
    "DOI": "10.5555/A<1>",
}
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"><entry>
<id>{}</id><published>2021-01-05T10:00:00Z</published><title>Tides in
  Trees</title><summary> When p &lt; q. </summary><author><name>Ada Okafor</name></author>
<category term="cs.IR"/><category term="H.3.3"/></entry></feed>"""


@pytest.fixture
def services(site, monkeypatch):
    monkeypatch.setenv("ONTODOC_DOI_URL", site.url)
    monkeypatch.setenv("ONTODOC_ARXIV_URL", f"{site.url}/api/query")
    site.routes = {
        "/10.5555/a%3C1%3E": (302, {"Location": "/agency"}, ""),
        "/agency": json.dumps(CROSSREF),
        "/api/query?id_list=2101.00001": ATOM.format("http://arxiv.org/abs/2101.00001v2"),
        "/api/query": ATOM.format("http://arxiv.org/api/errors#incorrect_id_format"),
    }
    return site


@pytest.mark.parametrize("target", ["10.5555/A<1>", "doi:10.5555/a<1>"])
def test_a_doi(services, target):
    (record,) = extract(target)
    assert services.accept == "application/vnd.citationstyles.csl+json"
    assert (record.title, record.abstract, record.date) == ("Tides in Trees: A Study", ABSTRACT, "2008-03")
    assert [(a.name, a.affiliations, a.is_organization) for a in record.authors] == [
        ("Ada Okafor", ["Lagos"], False),
        ("Tide Watch", [], True),
    ]
    assert (record.doi, record.kind) == ("10.5555/a<1>", "paper-conference")


def test_an_arxiv_id(services):
    (record,) = extract("arXiv:2101.00001v2")
    assert (record.title, record.abstract, record.arxiv) == ("Tides in Trees", "When p < q.", "2101.00001")
    assert record.subjects[0].code == "H.3.3"


def test_unknown_identifiers_are_named(services):
    errors = [record.error for record in extract("10.5555/none", "2101.99999")]
    assert errors == ["no such DOI is registered", "arXiv has no paper with this id (When p < q.)"]


def test_addresses_of_a_page_a_pdf_and_a_bibliography(site, library, tmp_path):
    site.routes = {
        "/page": paper_page("Tides in Trees", ["Ada Okafor"]),
        "/get": paper_pdf(tmp_path / "a.pdf").read_bytes(),
        "/refs.bib": "@article{a, title={Salt Mines}}",
    }
    report = library.add(*(site.url + path for path in [*site.routes, "/missing"]), jobs=1)
    assert {paper.record.title for paper in library.papers()} == {"Tides in Trees", TITLE, "Salt Mines"}
    assert [failure.error for failure in report.failures] == ["the server answered 404 Not Found"]
