import itertools

import pytest

from ontodoc import Library
from ontodoc.errors import InputError
from ontodoc.resolve.agents.institutions import institution
from ontodoc.resolve.agents.personal_names import compatible, parse

TITLES = ["Sorting Pebbles", "Clouds over Lisbon", "Frugal Compilers", "Whale Song Archives", "Glass Bridges"]
ORCIDS = "0000-0002-1825-0097", "0000-0001-5109-3700"
OSLO, LIMA = ["Dept. of Physics, Univ. of Oslo, Norway"], ["University of Lima"]


@pytest.fixture
def add(library, lines):
    """Adds one paper per byline, each in its own batch."""
    titles = iter(TITLES)

    def add_each(*bylines, draft=False):
        for byline in bylines:
            title = next(titles)
            library.add(lines({"title": title, "authors": byline}, name=f"{title}.jsonl"), draft=draft, jobs=1)

    return add_each


def firsts(library):
    return [paper.creators[0] for paper in library.papers()]


def shape(library):
    """Which papers' first authors are one, as in "001"."""
    iris = [person.iri for person in firsts(library)]
    return "".join(str(list(dict.fromkeys(iris)).index(iri)) for iri in iris)


def named(name, **details):
    return {"name": name, **details}


@pytest.mark.parametrize(
    ("bylines", "expected"),
    [
        ([["Ines Quental"], ["Quental, Inês"], ["I. Quental"]], "001"),
        ([[named("Ines Quental", affiliations=OSLO)], [named("Ines Quental", affiliations=LIMA)]], "00"),
        ([["Wei Wang"], ["Wei Wang"]], "01"),
        ([["Wei Wang", "Uma Voss"], ["Wei Wang", "Rolf Ubbelohde"], ["W. Wang", "U. Voss"]], "010"),
        ([["J. Smith", "Uma Voss"], ["Smith, John A.", "Uma Voss"], ["John Smith", "U. Voss"]], "000"),
        ([["John Smith", "Uma Voss"], ["Jane Smith", "Uma Voss"], ["J. Smith", "Uma Voss"]], "012"),
        ([[named("J. Smith", affiliations=OSLO)], [named("John Smith", affiliations=["University of Oslo"])]], "00"),
        ([[named("J. Smith", email="js@example.org")], [named("John Smith", email="JS@example.org")]], "00"),
        ([[named("Jane Miller", orcid=ORCIDS[0])], [named("Jane Smith", orcid=ORCIDS[0])]], "00"),
        ([[named("Ines Quental", orcid=orcid), "Uma Voss"] for orcid in ORCIDS], "01"),
        ([["Wei Wang", "Uma Voss"], ["Wei Wang", "Ines Quental"], ["Wei Wang", "Uma Voss", "Ines Quental"]], "000"),
    ],
)
def test_who_is_one_person(library, add, bylines, expected):
    add(*bylines)
    assert shape(library) == expected


@pytest.mark.parametrize("order", list(itertools.permutations(["J. Smith", "John Smith", "John A. Smith"]))[::2])
def test_the_fullest_name_is_shown(library, lines, order):
    library.add(lines(*({"title": t, "authors": [name, "Uma Voss"]} for t, name in zip(TITLES, order, strict=False))))
    assert {person.name for person in firsts(library)} == {"John A. Smith"}


def test_two_authors_of_one_paper_never_join(library, add):
    add([named("Wei Wang", affiliations=OSLO), named("Wei Wang", affiliations=OSLO), "Uma Voss"])
    add([named("Wei Wang", affiliations=OSLO), "Uma Voss"])
    one, other, _ = library.show(TITLES[0]).creators
    assert one.iri != other.iri
    with pytest.raises(InputError, match="two authors of one paper"):
        library.merge(one, other)


def test_a_draft_teaches_nothing_until_it_is_published(library, add):
    add(["J. Smith", "Uma Voss"])
    add([named("John Smith", orcid=ORCIDS[0]), "Uma Voss"], draft=True)
    assert [(person.name, person.orcid) for person in firsts(library)] == [("J. Smith", None)]
    library.publish(TITLES[1])
    assert {(person.name, person.orcid) for person in firsts(library)} == {("John Smith", ORCIDS[0])}


def test_a_corrected_name_keeps_its_iri_alive(library, add):
    add(["Inez Quental"])
    (before,) = firsts(library)
    library.edit(TITLES[0], authors=["Ines Quental"])
    assert [(person.name, person.aliases) for person in firsts(library)] == [("Ines Quental", (before.iri,))]


def test_a_merge_is_remembered_and_undone(library, add):
    add(["Ines Quental"], ["Ines Ubbelohde"])
    one, other = firsts(library)
    merge = library.merge("Ines Quental", "ines ubbelohde")
    add(["Ines Ubbelohde"])
    assert (shape(library), firsts(library)[0].aliases) == ("000", (other.iri,))
    library.undo(merge.number)
    assert [person.iri for person in firsts(library)[:2]] == [one.iri, other.iri]


def test_a_split_is_remembered_and_undone(library, add):
    add(["Ines Quental", "Uma Voss"], ["Ines Quental", "Rolf Ubbelohde"])
    split = library.split("Ines Quental", papers=[TITLES[1]])
    add(["Ines Quental", "Rolf Ubbelohde"])
    library.edit(TITLES[1], year=1999)
    assert (shape(library), library.duplicates("person")) == ("011", [])
    library.undo(split.number)
    assert shape(library) == "000"


def test_doubtful_people_are_listed_until_settled(library, add):
    add(["Ines Quental"], ["I. Quental"])
    (pair,) = library.duplicates()
    assert (pair.kind, pair.one.name, pair.other.name) == ("person", "Ines Quental", "I. Quental")
    library.merge(pair.one.id, pair.other.id)
    assert (shape(library), library.duplicates()) == ("00", [])
    library.split(pair.one.id, pair.other.id)
    assert (shape(library), library.duplicates()) == ("01", [])


def test_organizations(library, add):
    places = [OSLO, ["Department of Biology, The University of Oslo"], ["Oslo University"]]
    add(*([named("Uma Voss", affiliations=place)] for place in places))

    def names():
        return [agent.name for paper in library.papers() for agent in paper.organizations.values()]

    assert names() == ["The University of Oslo", "The University of Oslo", "Oslo University"]
    (pair,) = library.duplicates("organization")
    library.merge(pair.one.id, pair.other.id)
    add([named("Uma Voss", affiliations=["Oslo Univ., Norway"])])
    assert set(names()) == {"The University of Oslo"}


def test_an_export_brings_its_people_as_they_were(library, add, tmp_path, run):
    add(["Ines Quental", "Uma Voss"], ["Ines Quental", "Uma Voss"], ["Wei Wang"], ["Wei Wang"])
    library.split("Ines Quental", papers=[TITLES[1]])
    library.merge(*firsts(library)[2:])
    assert run("export", "--format", "turtle", "-o", tmp_path / "all.ttl").exit_code == 0
    with Library(tmp_path / "copy") as copy:
        copy.add(tmp_path / "all.ttl")
        assert {p.iri: p.creators for p in copy.papers()} == {p.iri: p.creators for p in library.papers()}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Chris Müller", "Christopher J. Mueller", True),
        ("Xiao-Ming Li", "Xiaoming Li", True),
        ("H. van der Vliet", "Hans Vliet", True),
        ("Paul Voss", "Paula Voss", False),
        ("Wei Wang", "Wei-Ming Wang", False),
        ("Xiao Li", "Xiaoming Li", False),
        ("John A. Smith", "John B. Smith", False),
        ("John Smith Jr.", "John Smith Sr.", False),
    ],
)
def test_spellings(one, other, expected):
    assert compatible(parse(one), parse(other)) == compatible(parse(other), parse(one)) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("CSAIL, MIT, Cambridge", "Massachusetts Inst. of Technol.", True),
        ("Department of Physics Yale University", "Yale University, New Haven", True),
        ("University of California at Berkeley", "EECS, UC Berkeley", True),
        ("Google Inc., Mountain View", "Google", True),
        ("University of California, Irvine", "University of California, Davis", False),
        ("Institute of Neuroscience, Berlin", "Institute of Neuroscience, Lima", False),
        ("1Heart and Lung Institute, Imperial College London", "Imperial College London", True),
        ("Washington University", "University of Washington", False),
        ("Institute of Physics, Berlin", "Institute of Physics, Lima", False),
    ],
)
def test_institutions(one, other, expected):
    assert (institution(one).key == institution(other).key) == expected
