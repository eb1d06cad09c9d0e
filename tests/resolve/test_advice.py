from pathlib import Path

import pytest

from ontodoc import extract
from ontodoc.record import Author, Claim, Evidence, Record
from ontodoc.resolve.header_corrector import HeaderCorrector

KNOWN = "Sorting Pebbles on a Moving Conveyor Belt"


@pytest.fixture
def advised(library, lines):
    quental = {"name": "Inês Quental", "affiliations": ["Bell Harbour, Lima"]}
    library.add(lines({"title": KNOWN, "authors": [quental, "Rolf Ubbelohde"]}))
    misread = Record(title="Whale Song Archives", authors=[Author("Uma Voss")])
    library.add_claims([Claim(key="read", method="extraction", source="a.pdf", record=misread)])

    def advise(names, title="Clouds over Lisbon", confidence=0.5, page=()):
        evidence = {field: Evidence(confidence) for field in ("title", "authors")}
        record = Record(title=title, authors=list(map(Author, names)), evidence=evidence)
        HeaderCorrector(library.ledger).correct(record, lambda _: page)
        return record.title, [author.name for author in record.authors]

    return advise


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (["Rolf Ubbelohdea"], ["Rolf Ubbelohde"]),
        (["In es Quental"], ["Ines Quental"]),
        (["Ines Quental Rolf Ubbelohde"], ["Ines Quental", "Rolf Ubbelohde"]),
        (["Ada Byrne", "Bell Harbour"], ["Ada Byrne"]),
        (["Uma Vossa"], ["Uma Vossa"]),  # only a PDF has said "Uma Voss"
    ],
)
def test_doubtful_names_are_settled_and_sure_ones_stand(advised, read, expected):
    assert advised(read)[1] == expected
    assert advised(read, confidence=0.99)[1] == read


def test_missed_authors_come_only_from_the_page(advised):
    assert advised(["Ada Byrne"], page=["ROLF UBBELOHDE1, Ada Byrne and Tom Thumb"])[1] == [
        "Rolf Ubbelohde",
        "Ada Byrne",
    ]
    assert advised([], page=["Lisbon"])[1] == []


def test_titles(advised):
    both = ["Ines Quental", "Rolf Ubbelohde"]
    assert advised(both, f"Journal of Belts {KNOWN}")[0] == KNOWN
    assert advised(both, f"Erratum: {KNOWN}")[0] == f"Erratum: {KNOWN}"
    assert advised(both, f"Journal of Belts {KNOWN}", confidence=0.95)[0] == f"Journal of Belts {KNOWN}"
    assert advised([], "Clouds over Lisbon Rolf Ubbelohde") == ("Clouds over Lisbon", ["Rolf Ubbelohde"])
    assert advised([], "Clouds in Memory of Rolf Ubbelohde") == ("Clouds in Memory of Rolf Ubbelohde", [])


def test_adding_a_pdf_finds_a_missed_author_on_its_page(library, lines):
    pdf = Path(__file__).parents[2] / "examples/papers/skip-lists.pdf"
    (read,) = extract(pdf, jobs=1)
    names = [author.name for author in read.authors]
    library.add(pdf, lines({"title": KNOWN, "authors": names[:1]}), jobs=1)
    (claim,) = library.claims(read.title)
    claim.record.authors, claim.record.evidence["authors"] = claim.record.authors[1:], Evidence(0.3)
    library.add_claims([claim], jobs=1)
    assert [author.name for author in library.show(read.title).record.authors] == names
