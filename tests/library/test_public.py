import pytest

from ontodoc import Author, Record
from ontodoc.export import FORMATS
from ontodoc.graph.vocabulary import TERMS
from ontodoc.normalize.emails import without_emails
from ontodoc.record import FIELDS, Subject, Value
from tests.library.exports import exported

ORCID = "0000-0002-1825-0097"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("We raise mAP@0.5 and pass@k. E-mail: ana@up.pt", "We raise mAP@0.5 and pass@k."),
        ("Ana Silva <ana@Up.PT>", "Ana Silva"),
        ("Sent by Ana (a.silva+x@mail.163.com) today", "Sent by Ana today"),
        ("Ask ana@example.org.The rest stays", "Ask .The rest stays"),
        ("ANA@UNI-BONN.DE or {a, b}@Mit.Edu or ana [at] up.pt", "or or"),
        ("连系人ana@up.pt。", "连系人 。"),
        ("mailto:ana%40up.pt", ""),
        ("ana@пример.рф", ""),
    ],
)
def test_addresses_are_cut(text, left):
    assert without_emails(text) == left


@pytest.mark.parametrize(
    "text",
    ["Fe3O4@SiO2.The shell", "Recall@10.We also", "Ni@C.Results", "Au@Ag.In this", "Pt@TiO2.XRD shows", "@ana.bsky"],
)
def test_formulas_are_no_addresses(text):
    assert without_emails(text) == text


def test_no_field_publishes_an_address(library, tmp_path):
    said = "Kept zed@quux.example.org"
    texts = {name: said for name in FIELDS if Record.__annotations__[name] == str | None}
    record = Record(
        **texts | {"url": "mailto:zed@quux.example.org", "pdf_url": "https://a.example/?by=zed%40quux.example.org"},
        authors=[Author(said, [said, "b@quux.example.org"]), Author(said, is_organization=True)],
        keywords=[said, "zed@quux.example.org"],
        subjects=[Subject(label=said)],
        terms={name: [Value(said), Value(said, iri="mailto:zed@quux.example.org")] for name in TERMS},
    )
    (note := tmp_path / "zed@quux.example.org.nt").write_text(
        f'<urn:x:1> <urn:x:note> "{said}"@en .\n<urn:x:2> <http://purl.org/dc/terms/title> "From a File" .'
    )
    library.add(record, note)
    for name in FORMATS:
        assert "quux" not in (text := exported(library, name)) and "Kept" in text, name
    assert not library.query('ASK { ?s ?p ?o FILTER CONTAINS(STR(?o), "quux") }')
    assert library.query('ASK { <urn:x:1> ?p "Kept"@en }')
    assert (library.search("quux").total, library.search("kept").total) == (0, 1)
    assert next(library.papers()).record.abstract == said
    library.set_public(True)
    assert "quux" not in repr(list(library.papers()))


@pytest.mark.parametrize("action", ["remove", "undo"])
def test_a_person_keeps_nothing_of_a_paper_that_has_gone(library, action):
    library.add(
        Record(title="Sorting Pebbles", authors=[Author("I. Quental"), Author("Uma Voss")], publisher="UNIV. OF OSLO")
    )
    authors = [
        Author("Ines Quental", orcid=ORCID),
        Author("Uma Voss"),
        Author("Rolf Ubbelohde", orcid="0000-0001-5109-3700"),
    ]
    library.add(Record(title="Glass Bridges", authors=authors, publisher="University of Oslo"))
    assert library.show("Sorting Pebbles").creators[0].orcid == ORCID
    library.remove("Glass Bridges") if action == "remove" else library.undo()
    library.add(Record(title="Clouds over Lisbon", authors=[Author("Rolf Ubbelohde")]))
    rows = library.query(
        "SELECT ?name ?orcid { ?who foaf:name ?name OPTIONAL { ?who od:orcid ?orcid } } ORDER BY ?name"
    )
    assert [(row["name"], row["orcid"]) for row in rows] == [
        (name, None) for name in ("I. Quental", "Rolf Ubbelohde", "UNIV. OF OSLO", "Uma Voss")
    ]


def test_an_organization_is_not_named_by_a_draft(library):
    library.add(Record(title="Waiting", publisher="The University of Oslo"), draft=True)
    library.add(Record(title="Published", publisher="Univ. of Oslo"))
    assert library.show("Published").organizations["Univ. of Oslo"].name == "Univ. of Oslo"
