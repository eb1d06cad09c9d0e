import io
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontodoc import Library
from ontodoc.errors import NotFoundError
from ontodoc.extraction.references.parsing import parse_reference
from ontodoc.record import Author, Record
from ontodoc.resolve.works.identity import citation_of, grouped
from tests.pdfs import TITLE, paper_pdf

COSTS = "Cost models for storage that forgets"
SPELLINGS = [
    f"O. Varnier and P. Hoogland. {COSTS}. Sample Transactions, 8:14-39, 2003.",
    f"Varnier, O., & Hoogland, P. (2003). {COSTS.title()}. Sample Trans., 8(2), 14–39. https://doi.org/10.5555/costs",
    "Varnier O, 2003, SAMPLE T, V8, P14",
    "Varnier O, 2003, SAMPLE T, V8, DOI 10.5555/COSTS",
    "O. Varnier, P. Hoogland, J. Sample Res. 8, 14 (2003).",
]
OTHERS = [
    f"Varnier O, Hoogland P. {COSTS}: Part II. Sample Trans. 2003;8:40-61.",
    f"Varnier O, Hoogland P. {COSTS}. Sample Letters. 2003;31:77-80.",
    "Ashgrove G. On measuring what users wait for. Sample Trans. 2003;8:14-20.",
]
TITLES = ["Tides in Old Trees", "Frugal Compilers", "Whale Song Archives", "Glass Bridges", "Alpine Soil Carbon"]


def citing(number, *references):
    return Record(title=TITLES[number], references=[Record(text=text) for text in references])


def most_cited(library):
    return [(row["title"].lower(), row["citations"]) for row in library.query("most-cited")]


def triples(library):
    library.export("ntriples", out := io.BytesIO())
    return {line for line in out.getvalue().decode().splitlines() if "/work/" in line}


@given(st.permutations(SPELLINGS + OTHERS))
@settings(max_examples=20, deadline=None)
def test_spellings_of_one_work_are_grouped_and_its_lookalikes_are_not(texts):
    citations = {text: citation_of(parse_reference(text)) for text in texts}
    groups = [{text for text in texts if citations[text] in group} for group in grouped(citations.values())]
    assert (len(groups), max(groups, key=len)) == (4, set(SPELLINGS))


def test_a_doi_that_was_cut_short_joins_no_works():
    texts = [f"{name} G. Notes on {name} archives. Sample J. 2003;8:{page}. doi:10.1016/j.sample" for name, page in
             (("Ashgrove", 14), ("Marwick", 90))]  # fmt: skip
    assert len(grouped(citation_of(parse_reference(text)) for text in texts)) == 2


def test_a_work_is_shared_and_is_none_of_the_librarys_papers(library):
    library.add(*(citing(number, text, OTHERS[number % 2]) for number, text in enumerate(SPELLINGS)))
    assert most_cited(library)[0] == (COSTS.lower(), 5)
    first = library.query("most-cited-missing")[0]
    assert (first["authors"], first["year"], first["doi"]) == ("Varnier, O.; Hoogland, P.", 2003, "10.5555/costs")
    assert (library.count(), len(library.query("papers")), list(library.query("papers-per-year"))) == (5, 5, [])
    assert [row["together"] for row in library.query("co-cited", {"paper": first["work"]})] == [3, 2]
    assert [row["shared"] for row in library.query("coupled", {"paper": TITLES[0]})] == [2, 2, 1, 1]


def test_the_paper_takes_over_when_it_arrives_and_undo_gives_the_work_back(library):
    library.add(citing(0, SPELLINGS[0]), citing(1, SPELLINGS[2]))
    before, work = triples(library), library.references(TITLES[0])[0].work
    library.add(Record(title=COSTS, authors=[Author("Odile Varnier")], year=2003))
    paper = library.show(COSTS)
    assert [(row["paper"], row["citations"]) for row in library.query("most-cited")] == [(paper.iri, 2)]
    assert (triples(library), library.work(work.iri).paper.id) == (set(), paper.id)
    library.undo()
    assert triples(library) == before
    assert library.query("most-cited")[0]["paper"] == work.iri


def test_a_former_iri_leads_to_the_work(library):
    library.add(citing(0, SPELLINGS[0]))
    former = library.references(TITLES[0])[0].work
    library.add(citing(1, SPELLINGS[1]))
    found = library.work(former.id)
    assert (found.work.id != former.id, found.total) == (True, 2)


@given(st.permutations(range(5)), st.sets(st.integers(0, 4), max_size=3))
@settings(max_examples=5, deadline=None)
def test_works_follow_from_the_live_papers_alone(tmp_path_factory, order, removed):
    records = [citing(number, text, OTHERS[number % 3]) for number, text in enumerate(SPELLINGS)]
    with Library(tmp_path_factory.mktemp("a")) as stepwise, Library(tmp_path_factory.mktemp("b")) as direct:
        for number in order:
            stepwise.add(records[number])
        stepwise.update_graph()
        for number in removed:
            stepwise.remove(TITLES[number])
        direct.add(*(record for number, record in enumerate(records) if number not in removed))
        query = "SELECT ?work ?link ?value { ?work a od:Work ; ?link ?value } ORDER BY ?work ?link ?value"
        assert list(stepwise.query(query)) == list(direct.query(query))
        assert most_cited(stepwise) == most_cited(direct)


def test_add_reads_the_whole_paper_and_a_draft_shows_nothing_of_it(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf", references=[f"{SPELLINGS[0]} Write to odile@example.org"]), draft=True)
    assert (triples(library), library.references(TITLE)[0].record.volume) == (set(), "8")
    library.confirm(TITLE)
    assert most_cited(library) == [(COSTS.lower(), 1)]
    assert "odile@" not in "".join(triples(library))


def test_an_upload_that_joins_a_live_paper_brings_its_list_once_reviewed(library, tmp_path):
    library.add(Record(title=TITLE, authors=[Author("Helena Marwick"), Author("Tomás Quiroga")]))
    with paper_pdf(tmp_path / "a.pdf", references=SPELLINGS[:1]).open("rb") as content:
        library.upload("a.pdf", content)
    assert (library.count(), triples(library), library.search("batch").total) == (1, set(), 0)
    library.confirm(TITLE)
    assert (len(most_cited(library)), library.search("batch").total) == (1, 1)


def test_an_attached_pdf_brings_its_list_and_undo_takes_it_away(library, tmp_path):
    library.add(Record(title=TITLES[0]))
    library.attach(TITLES[0], paper_pdf(tmp_path / "a.pdf", references=SPELLINGS[:1]))
    assert (most_cited(library), library.search("batch").total) == ([(COSTS.lower(), 1)], 1)
    library.undo()
    assert (most_cited(library), library.search("batch").total) == ([], 0)


def test_a_purge_leaves_no_entry_text_or_work_of_the_paper(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf", references=[SPELLINGS[1], OTHERS[2]]))
    library.add(citing(0, SPELLINGS[2]), citing(1, OTHERS[0]))
    work = library.references(TITLE)[1].work
    library.purge(TITLE, TITLES[1])
    stored = (library.path / "ledger.sqlite").read_bytes().lower()
    assert [word for word in (b"ashgrove", b"hoogland", b"10.5555/costs") if word in stored] == []
    tables = ("texts", "works", "reference_entries", "held_lists")
    db: sqlite3.Connection = library.ledger.db
    assert [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables] == [0, 1, 1, 1]
    with pytest.raises(NotFoundError):
        library.work(work.id)


def test_an_rdf_export_reads_back_with_its_works(library, tmp_path):
    library.add(citing(0, SPELLINGS[1], *OTHERS), citing(1, SPELLINGS[2], "World Health Organization. Report. 2008."))
    library.export("turtle", tmp_path / "all.ttl")
    with Library(tmp_path / "copy") as copy:
        assert copy.add(tmp_path / "all.ttl").statements == 0
        assert triples(copy) == triples(library)


def test_json_lines_may_give_references_as_text_or_as_fields(library, lines):
    fields = {"title": COSTS, "authors": ["Varnier, Odile"], "year": 2003}
    library.add(lines({"title": TITLES[0], "references": [fields]}, {"title": TITLES[1], "references": SPELLINGS[:1]}))
    assert most_cited(library) == [(COSTS.lower(), 2)]
