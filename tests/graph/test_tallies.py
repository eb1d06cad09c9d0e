import random

from ontodoc.graph.stores import embedded, tallies
from ontodoc.record import Author, Record, Subject

CODES = ["H.3.3", "H.3.1", "H.2", "I.2"]
NAMES = ["Ada Quillfeather", "Dag Nyström", "Eun-ji Marlowe", "Fola Brightwater", "Gus Okonkwo", "Hana Lindqvist"]


def assert_ready_answers_are_the_queries_own(library):
    for name, params in [("area-growth", {}), ("area-experts", {"limit": 2})]:
        for area in ("H", "H.3", "H.3.3", "I"):
            text = library.stored_queries()[name].text
            assert library.query(name, params, area=area) == library.query(text, params, area=area)


def test_tallies_follow_every_change(library, monkeypatch):
    monkeypatch.setattr(tallies, "TOP", 2)
    generator = random.Random(3)

    def fields():
        return {
            "authors": [Author(name) for name in generator.sample(NAMES, 2)],
            "subjects": [Subject(code) for code in generator.sample(CODES, 2)],
            "year": generator.randrange(2000, 2003),
        }

    library.add(*(Record(title=f"Study {letter * 12}", **fields()) for letter in "abcdefgh"))
    papers = list(library.papers())
    for _ in range(10):
        assert_ready_answers_are_the_queries_own(library)
        generator.choice([library.remove, library.restore])(generator.choice(papers))
        library.edit(generator.choice(papers), fields())
    assert "<https://w3id.org/ontodoc/area/H>" in embedded.current(library.path / "graph", library.ledger).tallies


def test_a_users_concept_under_an_area_counts(library):
    own = Subject(label="Lanterns", iri="urn:x:lanterns")
    library.add(
        Record(title="One", year=2000, subjects=[Subject("H.2")]), Record(title="Two", year=2000, subjects=[own])
    )
    library.update_graph()
    with library.writing():
        line = "<urn:x:lanterns> <http://www.w3.org/2004/02/skos/core#broader> <https://w3id.org/ontodoc/area/H.2> ."
        library.ledger.add_statements("user", [line])
    assert library.query("area-growth", area="H") == [{"year": 2000, "papers": 2}]
