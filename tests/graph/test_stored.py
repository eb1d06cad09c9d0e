import pytest

from ontodoc import Library
from ontodoc.errors import InputError, NotFoundError
from ontodoc.record import Record, Subject
from tests.graph.samples import AWKWARD, BARE, ORCID

RANKING, INDEXING, PLANNING = "Ranking Pages", "Indexing Words", "Planejamento de Robôs"
ADA, BRUNO, CHIKA = "Ada Quillfeather", "Bruno Ålesund", "Chika Obafemi"
NORTHGATE, HARBOUR = "Northgate University", "Harbour Institute"

# A query, its parameters, some of its columns, and their rows.
ANSWERS = [
    ("area-experts", {"area": "H"}, "name papers", [(ADA, 2), (BRUNO, 2), (CHIKA, 1)]),
    ("area-growth", {"area": "H.3"}, "year papers", [(2008, 1), (2010, 1)]),
    ("author-areas", {"author": BRUNO}, "code papers", [("H.3.3", 2), ("H.3.1", 1)]),
    ("citation-chain", {"paper": BARE.title}, "steps title", [(1, PLANNING), (2, INDEXING), (2, RANKING)]),
    ("cited-by", {"paper": RANKING}, "title", [(INDEXING,), (PLANNING,)]),
    ("co-authors", {"author": ADA}, "name papers", [(BRUNO, 2), (CHIKA, 1)]),
    ("co-cited", {"paper": RANKING}, "title together", [(INDEXING, 1)]),
    ("collaborations", {}, "papers", [(2,)]),
    ("coupled", {"paper": INDEXING}, "title shared", [(PLANNING, 1)]),
    ("languages", {}, "name papers", [("English", 3), ("Portuguese", 1)]),
    (
        "missing-fields",
        {},
        "missing title",
        [(name, BARE.title) for name in ("abstract", "authors", "subject", "year")],
    ),
    ("most-cited", {}, "title citations", [(RANKING, 2), (INDEXING, 1), (PLANNING, 1)]),
    ("most-cited-missing", {}, "title citations", []),
    (
        "paper-authors",
        {"paper": INDEXING},
        "name affiliation",
        [(BRUNO, HARBOUR), (ADA, NORTHGATE), (CHIKA, NORTHGATE)],
    ),
    ("paper-sources", {"paper": BARE.title}, "method fields", [("jsonl", "language title")]),
    ("paper-subjects", {"paper": RANKING}, "code origin score", [("H.3.3", "given", None), (None, "topic", 0.75)]),
    ("papers", {"limit": 3}, "title year", [(INDEXING, 2010), (PLANNING, 2010), (RANKING, 2008)]),
    ("papers-by-author", {"author": BRUNO}, "title", [(INDEXING,), (RANKING,)]),
    ("papers-by-keyword", {"keyword": "WEB SEARCH"}, "title", [(INDEXING,), (RANKING,)]),
    ("papers-by-organization", {"organization": "harbour"}, "title", [(INDEXING,), (RANKING,)]),
    ("papers-by-title", {"words": AWKWARD}, "title", [(BARE.title,)]),
    ("papers-by-year", {"year": "2010"}, "title", [(INDEXING,), (PLANNING,)]),
    ("papers-in-area", {"area": "h.3"}, "title", [(INDEXING,), (RANKING,)]),
    ("papers-in-area", {"area": "Robotics"}, "title", [(PLANNING,)]),
    ("papers-in-venue", {"venue": "finding"}, "title", [(PLANNING,), (RANKING,)]),
    ("papers-per-year", {}, "year papers", [(2008, 1), (2010, 2)]),
    ("references", {"paper": PLANNING}, "title", [(INDEXING,), (RANKING,)]),
    ("top-areas", {}, "code papers", [("H.3.3", 2), ("H.3.1", 1), ("I.2.9", 1)]),
    ("top-authors", {"limit": 2}, "name papers", [(ADA, 3), (BRUNO, 2)]),
    ("top-keywords", {}, "keyword papers", [("web search", 2), ("ranking", 1)]),
    ("top-organizations", {}, "name papers", [(NORTHGATE, 3), (HARBOUR, 2)]),
    ("top-venues", {}, "name papers", [("Journal of Finding", 2), ("Symposium on Indexes", 1)]),
    ("versions", {}, "title otherTitle", [(BARE.title, PLANNING)]),
]


@pytest.mark.parametrize(("name", "params", "columns", "rows"), ANSWERS, ids=[answer[0] for answer in ANSWERS])
def test_known_answers(known, name, params, columns, rows):
    assert [tuple(row[column] for column in columns.split()) for row in known.query(name, params)] == rows


def test_every_query_has_a_known_answer_and_declares_its_parameters():
    queries = Library.stored_queries()
    assert {name for name in queries if not name.startswith("topic")} == {answer[0] for answer in ANSWERS}
    for query in queries.values():
        used = {word.rstrip("),;") for word in query.text.replace("(", " ").split() if word.startswith("$")}
        assert used == {f"${parameter.name}" for parameter in query.parameters}, query.name


@pytest.mark.parametrize("name", [ADA, "ada quillfeather", "Quillfeather, Ada", "quillfeather", ORCID])
def test_a_person_goes_by_any_name(known, name):
    assert len(known.query("papers-by-author", author=name)) == 3


def test_a_person_goes_by_iri_id_or_unaccented_name(known):
    iri = known.show(INDEXING).creators[0].iri
    for name in (iri, iri.rpartition("/")[2], "alesund"):
        assert len(known.query("papers-by-author", author=name)) == 2


@pytest.mark.parametrize(
    "text", ['" } UNION { ?paper ?p ?o } #', "> } #", "\\", "$limit", "\\u0022) || true || (\\u0022"]
)
def test_a_parameter_is_never_syntax(known, text):
    assert known.query("papers-by-keyword", keyword=text) == []
    assert known.query("papers-by-author", author=text) == []


@pytest.mark.parametrize(
    ("name", "params", "error", "words"),
    [
        ("top-author", {}, NotFoundError, "did you mean top-authors"),
        ("papers-by-year", {}, InputError, "needs the parameter 'year'"),
        ("papers-by-year", {"year": "1 } #"}, InputError, "must be a whole number"),
        ("papers-by-year", {"yaer": 1}, InputError, "no parameter 'yaer'; it takes year, limit"),
        ("papers-in-area", {"area": "Z.9"}, NotFoundError, "no area"),
        ("papers-in-area", {"area": "General"}, InputError, "several areas"),
        ("cited-by", {"paper": "No Such Paper"}, NotFoundError, "no paper"),
    ],
)
def test_mistakes_are_named(known, name, params, error, words):
    with pytest.raises(error, match=words):
        known.query(name, params)


def test_a_users_concept_under_an_area_counts(library):
    own = Subject(label="Lanterns", iri="urn:x:lanterns")
    library.add(
        Record(title="One", year=2000, subjects=[Subject("H.2")]), Record(title="Two", year=2000, subjects=[own])
    )
    library.update_graph()
    with library.ledger.transaction():
        line = "<urn:x:lanterns> <http://www.w3.org/2004/02/skos/core#broader> <https://w3id.org/ontodoc/area/H.2> ."
        library.ledger.statements.add("user", [line])
    assert library.query("area-growth", area="H") == [{"year": 2000, "papers": 2}]
