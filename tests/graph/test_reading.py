import pytest

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import PREFIXES
from ontodoc.record import Author, Subject, Value
from ontodoc.sources.rdf.papers import read_rdf
from tests.graph.samples import ORCID
from tests.graph.servers import stand_in

BASE = "https://library.example/"
HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
RDF_XML = """<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <rdf:Description rdf:about="urn:x:1"><dc:title xml:lang="pt_BR">{title}</dc:title></rdf:Description>
</rdf:RDF>"""


@pytest.fixture
def read(tmp_path):
    def records_and_statements(content, name="file.ttl"):
        data = content if isinstance(content, bytes) else ((HEAD if name.endswith(".ttl") else "") + content).encode()
        (tmp_path / name).write_bytes(data)
        found = read_rdf(tmp_path / name, BASE)
        return [paper.record for paper in found.papers], list(found.statements)

    return records_and_statements


def test_simple_dublin_core(read):
    (record,), statements = read("""
        <https://example.org/1> dc:title "Peixes"@pt, "Fishes"@en ; dc:creator "Silva, Ana", "Bo Berg" ;
            dc:description "On fish." ; dc:date "March 2008" ; dc:subject "fish", "H.3.3 Search" ; dc:language "pt" ;
            dc:identifier "doi:10.1000/FISH", "https://example.org/fish" ;
            dc:publisher "Reef Press" ; <urn:x:stars> 5 .""")
    assert (record.title, record.abstract, record.date, record.doi) == ("Peixes", "On fish.", "2008-03", "10.1000/fish")
    assert [author.name for author in record.authors] == ["Ana Silva", "Bo Berg"]
    assert (record.keywords, record.subjects[0].code, record.language) == (["fish"], "H.3.3", "por")
    assert (record.url, record.publisher) == ("https://example.org/fish", "Reef Press")
    assert record.terms["alternative"] == [Value("Fishes", "eng")]
    assert statements == [f'<https://example.org/1> <urn:x:stars> "5"^^<{PREFIXES["xsd"]}integer> .']


def test_bibo_with_an_author_list_an_issue_and_a_cited_work(read):
    (record,), statements = read(f"""
        <urn:x:paper> a bibo:AcademicArticle ; dcterms:title "Lamps" ; bibo:doi "10.1000/lamps" ;
            dcterms:creator <urn:x:b>, <https://orcid.org/{ORCID}> ;
            bibo:authorList ( <https://orcid.org/{ORCID}> <urn:x:b> ) ; bibo:pageStart 3 ; bibo:pageEnd 9 ;
            dcterms:references [ dcterms:title "Candles" ] ; dcterms:subject <urn:x:light> ;
            dcterms:isPartOf [ a bibo:Issue ; bibo:volume 4 ;
                dcterms:isPartOf [ a bibo:Journal ; dcterms:title "Glow" ] ] .
        <https://orcid.org/{ORCID}> foaf:givenName "Al" ; foaf:familyName "van Dam" ;
            foaf:mbox <mailto:al@example.org> .
        <urn:x:b> a foaf:Organization ; foaf:name "Lamp and Wick Society" .
        <urn:x:light> a skos:Concept ; skos:prefLabel "Light" .""")
    assert record.authors == [
        Author("Al van Dam", orcid=ORCID, family="van Dam"),
        Author("Lamp and Wick Society", is_organization=True),
    ]
    assert (record.venue, record.volume, record.pages) == ("Glow", "4", "3-9")
    assert (record.terms, record.subjects) == (
        {"references": [Value("Candles")]},
        [Subject(label="Light", iri="urn:x:light")],
    )
    assert any("prefLabel" in line for line in statements)
    assert not any("mailto" in line or "creator" in line for line in statements)


def test_schema_org_needs_no_fetched_context(read):
    (record,), _ = read(
        """{"@context": "https://schema.org", "@type": "ScholarlyArticle", "headline": "Tides", "keywords": "sea, moon",
        "datePublished": "2019-05-02", "sameAs": "https://doi.org/10.1000/tides", "isPartOf": {"name": "Ocean Letters"},
        "author": [{"@type": "Person", "name": "Zoe Zed", "affiliation": {"name": "Quay College"}},
        {"name": "Al Abel"}]}""",
        "article.jsonld",
    )
    assert record.authors == [Author("Zoe Zed", ["Quay College"]), Author("Al Abel")]
    assert (record.title, record.year, record.doi, record.venue) == ("Tides", 2019, "10.1000/tides", "Ocean Letters")
    assert record.keywords == ["sea", "moon"]


def test_a_vocabulary_is_statements_without_blank_nodes_or_local_paths(read, tmp_path):
    text = """<#scheme> a skos:ConceptScheme ; dcterms:title "Birds" ; rdfs:seeAlso <file:///home/me/birds.ttl> ;
                  <urn:x:contact> "me@birds.example" .
              <#owl> skos:inScheme <#scheme> ; skos:note [ rdf:value "Hoots\\u0007"@en-GB ] ."""
    records, statements = read(text)
    assert (records, len(statements)) == ([], 5)
    assert not any(part in line for line in statements for part in ("_:", "file:", str(tmp_path), "0007"))
    assert read(text)[1] == statements


def test_the_heading_of_a_vocabulary_is_no_paper(read):
    assert read('<https://example.org/terms/> dcterms:title "Our Terms" .')[0] == []


def test_named_graphs_are_one_graph(read):
    quads = "".join(f'<urn:x:1> <{PREFIXES["dcterms"]}title> "Once" <urn:x:{graph}> .\n' for graph in "ab")
    assert [record.title for record in read(quads, "file.nq")[0]] == ["Once"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_turtle_as_windows_saves_it(read, encoding):
    text = f'{HEAD}<urn:x:1> dc:title "Ação e reação" .\n'.replace("\n", "\r\n")
    assert read(text.encode(encoding))[0][0].title == "Ação e reação"


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_rdf_xml_in_any_encoding_with_a_loose_language_tag(read, encoding):
    text = RDF_XML.format(encoding=encoding, doctype="", title="Ação")
    assert read(text.encode(encoding), "file.rdf")[0][0].title == "Ação"


def test_entities_are_internal_and_bounded(read):
    def with_entities(declarations):
        return RDF_XML.format(encoding="UTF-8", doctype=f"<!DOCTYPE rdf:RDF [{declarations}]>", title="&e9;")

    assert read(with_entities('<!ENTITY e9 "Plain">'), "file.owl")[0][0].title == "Plain"
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="not valid RDF"):
        read(with_entities(laughs), "file.owl")
    with stand_in(lambda _: (200, {}, b"Fetched")) as (url, asked), pytest.raises(InputError):
        read(with_entities(f'<!ENTITY e9 SYSTEM "{url}">'), "file.owl")
    assert asked == []


def test_no_context_is_fetched(read):
    with stand_in(lambda _: (200, {}, b"{}")) as (url, asked), pytest.raises(InputError, match="fetches none"):
        read(f'{{"@context": "{url}", "name": "x"}}', "file.jsonld")
    assert asked == []


@pytest.mark.parametrize(
    ("content", "words"), [(b"", "empty"), (b"<a> <b> .", "line 1"), (b"\xff\x00\x01", "not valid")]
)
def test_bad_files_name_the_cause(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)
