import hashlib
import shutil

import pytest
from lxml import etree

from ontodoc import workers
from ontodoc.errors import InputError, MissingExtraError, NoHeaderError
from ontodoc.export.tei import TEI, tei_document
from ontodoc.record import Author, Record
from ontodoc.web import site
from tests.pdfs import ABSTRACT, EXAMPLES, TITLE, paper_pdf
from tests.web.serving import HOSTILE

ROUTE = "/api/processHeaderDocument"
ENTRY = "Varnier O, Hoogland P. Cost models for storage that forgets. Sample Letters. 2003;8:14-39."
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
    find = finder(tei_document(record, raw_affiliations=True))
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


def test_an_affiliation_comes_in_parts():
    place = "Department of Physics, Optics Lab, University of Northmere, 12 Mill Road, 20133 Northmere, UK"
    (affiliation,) = finder(tei_document(Record(authors=[Author("Ana Li", [place])])))("//t:affiliation")
    parts = [(e.get("type") or etree.QName(e).localname, e.text) for e in affiliation.iter() if not len(e)]
    assert dict(parts) == {
        "department": "Department of Physics", "laboratory": "Optics Lab", "institution": "University of Northmere",
        "addrLine": "12 Mill Road", "settlement": "Northmere", "postCode": "20133", "country": "UK",
    }  # fmt: skip
    assert affiliation.xpath(".//@key") == ["aff0", "GB"]


def test_the_full_text_and_the_references(public, tmp_path):
    client, pdf = public.client(), paper_pdf(tmp_path / "a.pdf", references=[ENTRY]).read_bytes()
    find = finder(client.post("/api/processFulltextDocument", files={"input": pdf}).content)
    assert find("//t:body/t:div/t:head/@n | //t:body/t:div/t:head/text()") == ["1", "Introduction"]
    assert find("//t:back/t:div[@type='references']/t:listBibl/t:biblStruct/@xml:id") == ["b0"]
    assert (find("//t:titleStmt/t:title/text()"), find("//t:note")) == ([TITLE], [])
    find = finder(client.post("/api/processReferences", files={"input": pdf}, data={"includeRawCitations": 1}).content)
    assert find("//t:listBibl//t:note[@type='raw_reference']/text()") == [ENTRY]
    bare = paper_pdf(tmp_path / "bare.pdf").read_bytes()
    assert client.post("/api/processReferences", files={"input": bare}).status_code == 204


def test_citations(public):
    client, route = public.client(), "/api/processCitation"
    entry = etree.fromstring(client.post(route, data={"citations": ENTRY}).content)
    assert entry.xpath("/biblStruct/analytic/author//surname/text()") == ["Varnier", "Hoogland"]
    assert entry.xpath("monogr/title[@level='j']/text() | monogr/imprint/*/@from | .//@when") == [
        "Sample Letters",
        "14",
        "2003",
    ]
    bibtex = client.post(route, data={"citations": ENTRY}, headers={"Accept": "application/x-bibtex"}).text
    assert bibtex.startswith("@article{-1,")
    find = finder(client.post(f"{route}List", data={"citations": [ENTRY, "", ENTRY]}).content)
    assert find("//t:biblStruct/@xml:id") == ["b0", "b1", "b2"]
    assert [client.post(route, data=data).status_code for data in ({"citations": " "}, {"other": "x"})] == [204, 400]


def test_a_pdf_with_text_and_no_header_gets_204(monkeypatch, public):
    def nothing(_):
        raise NoHeaderError("no title")

    monkeypatch.setattr(workers, "run", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr("ontodoc.extraction.extract.extract_pdf", nothing)
    assert public.client().post(ROUTE, files={"input": b"%PDF-"}).status_code == 204


@pytest.mark.heavy
def test_grobids_own_client(served, tmp_path, monkeypatch):
    from grobid_client.grobid_client import GrobidClient

    monkeypatch.chdir(tmp_path)
    papers = shutil.copytree(EXAMPLES / "papers", tmp_path / "papers")
    GrobidClient(grobid_server=served.address).process("processHeaderDocument", str(papers), output="out", n=10)
    assert len(list((tmp_path / "out").glob("*.grobid.tei.xml"))) == 6
    find = finder((tmp_path / "out" / "skip-lists.grobid.tei.xml").read_bytes())
    assert find("//t:surname/text()") == ["Marwick", "Quiroga"]
    client = GrobidClient(grobid_server=served.address)
    (papers / "list.txt").write_text(f"{ENTRY}\n{ENTRY}\n")
    for service, name, count in (
        ("processFulltextDocument", "neural-ranking", 6),
        ("processReferences", "neural-ranking", 6),
        ("processCitationList", "list", 2),
    ):
        client.process(service, str(papers), output=service, n=2)
        assert len(finder((tmp_path / service / f"{name}.grobid.tei.xml").read_bytes())("//t:listBibl/*")) == count
