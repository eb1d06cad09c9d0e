import pytest

from ontodoc import Author, Library, Record
from ontodoc.errors import ConflictError, InputError, NotFoundError
from ontodoc.graph.vocabulary import RECORD_FIELDS, TERMS
from ontodoc.record import Value
from tests.pdfs import TITLE, paper_pdf

DOI = "10.5555/One<1>"


@pytest.fixture
def paper(library):
    authors = [Author("Ana Silva", ["Porto"]), Author("Wei Wang")]
    library.add(Record(title="On Indexes", authors=authors, doi=DOI, date="2008-03", url="https://example.org/1"))
    return library.show(DOI)


def test_a_paper_answers_to_every_name_that_people_give_it(library, paper):
    names = [paper.id, paper.iri, DOI.upper(), "https://doi.org/10.5555/one%3C1%3E", "on indexes", paper.record.url]
    assert [library.show(name).id for name in names] == [paper.id] * len(names)
    with pytest.raises(NotFoundError):
        library.show("On Other Things")


def test_a_shared_title_is_not_guessed(library):
    library.add(Record(title="Editorial", year=2001), Record(title="Editorial", year=2002))
    with pytest.raises(InputError, match="fits 2 papers"):
        library.remove("Editorial")


def test_an_edit_survives_adding_and_reading_again(library, tmp_path):
    pdf = paper_pdf(tmp_path / "a.pdf")
    library.add(pdf)
    library.edit("a.pdf", title="Corrected", abstract=None)
    pdf.touch()
    library.add(pdf)
    paper = library.reprocess(pdf)
    assert (paper.record.title, paper.record.abstract) == ("Corrected", None)
    assert library.claims(paper)[0].record.title == TITLE


def test_a_removed_paper_stays_removed_until_restored(library, lines):
    path = lines({"title": "On Indexes"})
    library.add(path)
    library.remove("On Indexes")
    assert library.add(path, lines({"title": "On Indexes", "abstract": "New."})).counts == {"removed": 2}
    assert library.count() == 0
    assert library.restore("On Indexes").record.abstract == "New."


def test_two_editors_do_not_overwrite_each_other(library, paper):
    with Library(library.path) as other:
        other.edit(paper, venue="Theirs", revision=paper.revision)
    with pytest.raises(ConflictError):
        library.edit(paper, venue="Mine", revision=paper.revision)
    assert library.show(paper).record.venue == "Theirs"


def test_reordered_authors_keep_their_affiliations(library, paper):
    authors = library.edit(paper, creator=["Wang, Wei", "Ana Silva"]).record.authors
    assert [(author.name, author.affiliations) for author in authors] == [("Wei Wang", []), ("Ana Silva", ["Porto"])]


@pytest.mark.parametrize(
    ("change", "year", "date"),
    [
        ({"year": "2008"}, 2008, "2008-03"),
        ({"year": 2009}, 2009, "2009"),
        ({"issued": "5 May 2010"}, 2010, "2010-05-05"),
        ({"year": None}, None, None),
        ({"date": ""}, None, None),
    ],
)
def test_year_and_date_stay_in_step(library, paper, change, year, date):
    record = library.edit(paper, change).record
    assert (record.year, record.date) == (year, date)


def test_every_dublin_core_property_can_be_edited(library, paper):
    terms = {name: "2001" if term.kind == "date" else "Text" for name, term in TERMS.items()}
    for name in (*RECORD_FIELDS, "date"):
        del terms[name]
    assert library.edit(paper, terms).record.terms == {name: [Value(text)] for name, text in terms.items()}


@pytest.mark.parametrize(
    "change", [{"doi": "none"}, {"year": "soon"}, {"year": 12}, {"title": ""}, {"colour": "red"}, {"language": "zz"}]
)
def test_a_bad_value_is_refused_and_nothing_changes(library, paper, change):
    with pytest.raises(InputError):
        library.edit(paper, {"venue": "Valid"} | change)
    assert library.show(paper) == paper


def test_editors_degree_and_standard_numbers_are_stored_as_typed(library, paper):
    typed = {"editor": "Wei MA; Lopes, Rui", "degree": "PhD", "number": "TR-7", "isbn": "978-0-306-40615-7"}
    record = library.edit(paper, typed | {"advisors": [{"name": "Ada Pell"}], "issn": "00000019, 2049-3630"}).record
    assert [person.name for person in record.editors + record.advisors] == ["Wei MA", "Rui Lopes", "Ada Pell"]
    assert (record.degree, record.number, record.isbn) == ("doctoral", "TR-7", ["9780306406157"])
    assert record.issn == ["0000-0019", "2049-3630"]


@pytest.mark.parametrize("change", [{"isbn": "978-0-306-40615-8"}, {"issn": "0000-0019 or so"}, {"degree": "high"}])
def test_a_wrong_standard_number_or_degree_is_refused(library, paper, change):
    with pytest.raises(InputError, match="is not a"):
        library.edit(paper, change)


@pytest.mark.parametrize("name", ["Wei MA", "W3C", "danah boyd", "Ing-Ray Chen", "JOHN SMITH", "Dr Dre", "C3PO Team"])
def test_a_name_is_stored_as_typed(library, paper, name):
    assert [author.name for author in library.edit(paper, author=name).record.authors] == [name]


def test_typed_lines_stay_through_an_export(library, paper, tmp_path):
    record = library.edit(paper, abstract="One.\n\nTwo.", tableOfContents="1. Keys\r\n2. Trees").record
    assert record.terms["tableOfContents"][0].text == "1. Keys\n2. Trees"
    library.export("turtle", tmp_path / "all.ttl")
    with Library(tmp_path / "other") as other:
        other.add(tmp_path / "all.ttl")
        copy = other.show(record.title).record
    assert (copy.abstract, copy.terms) == ("One.\n\nTwo.", record.terms)


def test_text_is_stored_as_typed(library, paper):
    typed = {"abstract": "First, by ana@up.pt.\n\nSecond.", "title": "ON INDEXES"}
    record = library.edit(paper, typed, keyword="Vancouver, B.C.", author="MA, Wei", kind="Journal article").record
    assert (record.abstract, record.title, record.keywords) == (*typed.values(), ["Vancouver, B.C."])
    assert (record.authors, record.kind) == ([Author("Wei MA", family="MA")], "article-journal")


@pytest.mark.parametrize(
    "change",
    [
        {"date": "2023-02-30"},
        {"date": "03/04/2008"},
        {"created": "2008-13"},
        {"year": 2008, "date": "2009-01"},
        {"kind": "pamphlets"},
        {"doi": "10.5555/a and 10.5555/b"},
        {"author": "Ana Silva and Wei Wang"},
        {"authors": [{"name": "Ana Silva", "orcid": "0000-0000"}]},
    ],
)
def test_what_cannot_be_stored_as_typed_is_refused(library, paper, change):
    with pytest.raises(InputError):
        library.edit(paper, change)


def test_a_detail_that_a_person_takes_off_stays_off(library, paper):
    assert library.edit(paper, authors=[Author("Ana Silva")]).record.authors == [Author("Ana Silva")]
