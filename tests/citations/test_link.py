import json

import pytest

from ontodoc.errors import InputError
from ontodoc.record import Author, Record
from tests.pdfs import EXAMPLES, TITLE, paper_pdf

CITED = "Cost Models for Storage That Forgets"
ENTRY = "O. Varnier and P. Hoogland. Cost models for storage that forgets. Sample Transactions, 8:14-39, 2003."
OTHER = "G. Ashgrove. On measuring what users wait for. Sample Surveys, 21:201-230, 1999."


def cited(**changes):
    return Record(
        **{"title": CITED, "authors": [Author("Odile Varnier"), Author("Piet Hoogland")], "year": 2003} | changes
    )


def linked(library, paper, term="references"):
    return [library.show(value.iri).record.title for value in library.show(paper).record.terms.get(term, [])]


@pytest.fixture
def citing(tmp_path, library):
    pdf = paper_pdf(tmp_path / "citing.pdf", references=[ENTRY, OTHER])
    library.add(pdf, header_only=True)
    return pdf


def test_the_sample_papers_are_linked_as_their_truth_says(library, run):
    library.add(EXAMPLES / "papers", header_only=True)
    result = run("link")
    assert result.exit_code == 0
    assert "Read 6 PDFs. References in the library: 26, with 8 linked" in result.stderr
    truth = {line["id"]: line for line in map(json.loads, (EXAMPLES / "truth.jsonl").read_text("utf-8").splitlines())}
    for name, line in truth.items():
        assert sorted(linked(library, f"{name}.pdf")) == sorted(truth[other]["title"] for other in line["cites"])
    assert "Read 0 PDFs" in run("link").stderr
    counts = [(row["citations"], "/work/" in row["paper"]) for row in library.query("most-cited")]
    assert (counts[0], max(count for count, is_work in counts if not is_work)) == ((6, True), 3)


@pytest.mark.parametrize("arrives_later", [False, True])
def test_links_go_both_ways_whichever_paper_comes_first(library, citing, arrives_later):
    steps = [lambda: library.add(cited()), library.link]
    for step in reversed(steps) if arrives_later else steps:
        step()
    assert linked(library, citing) == [CITED]
    assert linked(library, CITED, "isReferencedBy") == [TITLE]


def test_one_paper_prints_its_entries(library, citing, run):
    library.add(cited())
    lines = run("link", citing).stdout.splitlines()
    assert [[part.strip() for part in line.split("\t")] for line in lines] == [
        [library.show(CITED).id, ENTRY],
        ["-", OTHER],
    ]


def test_reading_again_changes_nothing(library, citing):
    library.add(cited())
    first, sequence = library.link(), library.ledger.sequence
    assert library.link(again=True) == first
    assert library.ledger.sequence == sequence


def test_links_follow_edits_removal_and_restoring(library, citing):
    library.add(cited(title="A Misread Heading"))
    library.link()
    assert linked(library, citing) == []
    library.edit("A Misread Heading", title=CITED)
    assert linked(library, citing) == [CITED]
    library.remove(CITED)
    assert [reference.paper for reference in library.references(citing)] == [None, None]
    library.restore(CITED)
    assert linked(library, citing) == [CITED]
    library.edit(CITED, title="Something Else Entirely")
    assert linked(library, citing) == []


def test_a_draft_is_linked_once_it_is_confirmed(library, citing):
    library.link()
    library.add(cited(), draft=True)
    assert library.references(citing)[0].paper is None
    library.confirm(CITED)
    assert linked(library, citing) == [CITED]


def test_twins_get_no_link_until_one_is_left(library, citing):
    library.link()
    library.add(cited(doi="10.5555/one"))
    library.add(cited(doi="10.5555/two"))
    assert linked(library, citing) == []
    library.remove("10.5555/two")
    assert linked(library, citing) == [CITED]


def test_a_list_follows_its_pdf_through_a_merge_and_its_undoing(library, citing):
    library.add(cited(), Record(title="A Record of the Same Work", authors=[Author("Priya Raghunandan")]))
    library.link()
    record = library.show("A Record of the Same Work").id
    library.merge(record, citing)
    assert linked(library, record) == [CITED]
    library.undo()
    assert (linked(library, record), linked(library, citing)) == ([], [CITED])


def test_a_missing_pdf_is_reported_and_the_rest_are_read(library, citing, run, tmp_path):
    library.add(
        lost := paper_pdf(tmp_path / "lost.pdf", "A Paper Whose Copy Is Lost", ["Priya Raghunandan"]), header_only=True
    )
    library.pdf_path(library.show(lost)).unlink()
    result = run("link")
    assert result.exit_code == 1
    assert "(lost.pdf): the library's copy of the PDF is missing" in result.stderr
    assert len(library.references(citing)) == 2


def test_a_paper_without_a_pdf_is_named(library):
    library.add(cited())
    with pytest.raises(InputError, match=f"no PDF of '{CITED}'"):
        library.link(CITED)
