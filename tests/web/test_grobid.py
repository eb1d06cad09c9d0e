import hashlib
import shutil

import pytest
from lxml import etree

from ontodoc import workers
from ontodoc.errors import InputError, MissingExtraError
from ontodoc.export.tei import TEI, tei_header
from ontodoc.record import Author, Record
from ontodoc.web import site
from tests.pdfs import ABSTRACT, EXAMPLES, TITLE, paper_pdf
from tests.web.serving import HOSTILE

ROUTE = "/api/processHeaderDocument"
B = "/t:TEI/t:teiHeader/t:fileDesc/t:sourceDesc/t:biblStruct"


def finder(document):
    root = etree.fromstring(document)
    return lambda path: root.xpath(path, namespaces={"t": TEI})


def test_fields_lie_where_grobid_puts_them():
    places = ["University of Northmere", "Aobadai University"]
    authors = [
        Author("John A. B. van der Vliet", places, "john@example.org", "0000-0002-1825-0097"),
        Author("The Bee Collaboration", places[1:], is_organization=True),
    ]
    record = Record(
        title=HOSTILE, authors=authors, abstract="Short.", keywords=["a", "b"], doi="10.5555/x", date="2008-03",
        venue="Sample Letters", volume="7", language="por",
    )  # fmt: skip
    find = finder(tei_header(record, raw_affiliations=True))
    assert (
        find("//t:titleStmt/t:title[@level='a'][@type='main']/text()")
        == find(f"{B}/t:analytic/t:title/text()")
        == [HOSTILE]
    )
    assert find(f"{B}/t:analytic/t:author/t:persName/*/text()") == ["John", "A B", "van der Vliet"]
    assert find("//t:author/t:email/text() | //t:author/t:idno[@type='ORCID']/text()") == [
        "john@example.org",
        "0000-0002-1825-0097",
    ]
    assert find("//t:author/t:affiliation[t:note/@type='raw_affiliation']/@key") == ["aff0", "aff1", "aff1"]
    assert find("//t:author/t:orgName[@type='collaboration']/text()") == ["The Bee Collaboration"]
    assert find("//t:profileDesc/t:abstract//t:p/text() | //t:textClass/t:keywords/t:term/text()") == [
        "a",
        "b",
        "Short.",
    ]
    assert find(f"{B}/t:idno[@type='DOI']/text()") == ["10.5555/x"]
    assert find("//t:date[@type='published']/@when") == ["2008-03", "2008-03"]
    assert find(f"{B}/t:monogr/t:title[@level='j']/text() | //t:biblScope[@unit='volume']/text()") == [
        "Sample Letters",
        "7",
    ]
    assert find("//@xml:lang") == ["pt", "pt"]


def test_a_header_needs_no_sign_in_and_leaves_the_library_alone(served, tmp_path):
    client, pdf = served.client(), paper_pdf(tmp_path / "a.pdf").read_bytes()
    assert (client.get("/api/isalive").text, set(client.get("/api/version").json())) == (
        "true",
        {"version", "revision"},
    )
    response = client.put(
        ROUTE, files={"input": ("/home/ana/a", pdf)}, data={"consolidateHeader": "1", "teiCoordinates": ["a", "b"]}
    )
    assert response.headers["content-type"] == "application/xml; charset=UTF-8"
    find = finder(response.content)
    assert find("//t:titleStmt/t:title/text() | //t:abstract/t:p/text()") == [TITLE, ABSTRACT]
    assert find(f"{B}/t:idno[@type='MD5']/text()") == [hashlib.md5(pdf).hexdigest().upper()]
    entry = client.post(ROUTE, files={"input": pdf}, headers={"Accept": "application/x-bibtex"}).text
    assert entry.startswith("@misc{-1,\n")
    assert "author = {Marwick, Helena and Quiroga, Tomás}" in entry
    assert served.library.ledger.sequence == 0
    assert client.post(ROUTE, files={"input": pdf}, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 401


def test_failures_have_grobids_codes(public, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    blank = Canvas(str(tmp_path / "blank.pdf"))
    blank.showPage()
    blank.save()
    client = public.client()
    assert client.post(ROUTE, data={"input": "text"}).status_code == 400
    for content, code in ((b"no PDF", "[BAD_INPUT_DATA]"), ((tmp_path / "blank.pdf").read_bytes(), "[NO_BLOCKS]")):
        response = client.post(ROUTE, files={"input": content})
        assert (response.status_code, response.text.split()[0]) == (500, code)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (workers.TimeLimitError("late"), "[TIMEOUT]"),
        (workers.WorkerError("crashed before the time limit"), "[GENERAL]"),
        (InputError("a damaged text stream"), "[BAD_INPUT_DATA]"),
        (MissingExtraError("This", "ocr"), "[NO_BLOCKS]"),
    ],
)
def test_the_code_follows_the_errors_type_and_not_its_wording(public, monkeypatch, error, code):
    def fail(*_):
        raise error

    monkeypatch.setattr(workers, "run", fail)
    assert public.client().post(ROUTE, files={"input": b"%PDF-"}).text.split()[0] == code


def test_a_full_queue_asks_clients_to_come_back(public, monkeypatch):
    monkeypatch.setitem(site.MOST_WAITING, "reading", 0)
    response = public.client().post(ROUTE, files={"input": b"%PDF-"})
    assert (response.status_code, response.headers["retry-after"]) == (503, "2")


@pytest.mark.heavy
def test_grobids_own_client(served, tmp_path, monkeypatch):
    from grobid_client.grobid_client import GrobidClient

    monkeypatch.chdir(tmp_path)
    papers = shutil.copytree(EXAMPLES / "papers", tmp_path / "papers")
    GrobidClient(grobid_server=served.address).process("processHeaderDocument", str(papers), output="out", n=10)
    assert len(list((tmp_path / "out").glob("*.grobid.tei.xml"))) == 6
    find = finder((tmp_path / "out" / "skip-lists.grobid.tei.xml").read_bytes())
    assert find("//t:surname/text()") == ["Marwick", "Quiroga"]
