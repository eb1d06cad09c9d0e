import json

import pytest

from ontodoc import Author, Library, Record
from ontodoc.errors import InputError, NotFoundError
from tests.pdfs import EXAMPLES, TITLE, paper_pdf

ORCID = "0000-0002-1825-0097"


def test_history_lists_everything_and_any_of_it_can_be_taken_back(run, lines, library):
    run("add", lines({"title": "On Indexes", "abstract": "Old."}))
    run("add", lines({"title": "On Indexes", "abstract": "New."}))
    run("edit", "On Indexes", "abstract=Mine.")
    run("remove", "On Indexes")
    entries = list(map(json.loads, run("history", "On Indexes", "--format", "jsonl").stdout.splitlines()))
    assert [(entry["number"], entry["step"], entry["status"]) for entry in entries] == [
        (1, 1, "superseded"),
        (2, 2, "standing"),
        (3, 3, "standing"),
        (None, 4, "standing"),
    ]
    assert all(word in run("history", "On Indexes").stdout for word in ("Old.", "New.", "Mine.", "removed"))
    for option, claim, abstract in [
        ("--take-back", 3, "New."),
        ("--take-back", 2, "Old."),
        ("--bring-back", 3, "Mine."),
    ]:
        assert abstract in run("history", "On Indexes", option, claim).stdout
    assert (run("undo", 4).exit_code, library.count()) == (0, 1)
    assert (run("redo").exit_code, library.count()) == (0, 0)
    assert "not in this paper's history" in run("history", "On Indexes", "--take-back", 99).stderr


def test_a_whole_add_is_undone_as_one_and_can_be_added_again(library, tmp_path):
    (tmp_path / "note.nt").write_text('<urn:x:1> <http://www.w3.org/2000/01/rdf-schema#comment> "Mine" .')
    targets = EXAMPLES / "papers", tmp_path / "note.nt"
    first = library.add(*targets)
    assert library.add(*targets).step is None
    assert library.query("ASK { <urn:x:1> ?p ?o }") and library.search("skip").total
    assert library.undo().number == first.step
    assert [library.count(state) for state in ("live", "draft", "removed")] == [0, 0, 0]
    assert not (library.query("ASK { { <urn:x:1> ?p ?o } UNION { ?p a od:Person } }") or library.search("skip").total)
    assert [paper.state for _, paper in library.feed()] == ["removed"] * 6
    again = library.add(*targets)
    assert (again.counts, again.papers, again.statements) == ({"added": 6}, first.papers, 1)


def test_confirming_many_is_one_step(library, run):
    ids = library.add(Record(title="On Indexes"), Record(title="On Clouds"), draft=True).papers
    assert run("confirm", *ids, "nothing").exit_code == 1
    assert (library.count(), run("undo").exit_code, library.count("draft")) == (2, 0, 2)
    library.remove(ids[0])
    assert library.restore(ids[0]).state == "draft"


def test_confirming_does_not_revive_a_removed_paper(library):
    library.remove(library.add(Record(title="On Indexes")).papers[0])
    for publish in (library.confirm, library.publish):
        with pytest.raises(InputError, match="restore it first"):
            publish("On Indexes")
    assert library.count() == 0


def test_undoing_an_add_parts_the_people_that_it_joined(library):
    def paper(title, *others):
        return Record(title=title, authors=[Author(name) for name in ("Wei Wang", *others)])

    library.add(paper("Sorting Pebbles", "Uma Voss"), paper("Clouds over Lisbon", "Ines Quental"))
    before = [each.creators for each in library.papers()]
    library.add(paper("Glass Bridges", "Uma B. Voss", "Ines Quental"))
    assert len({each.creators[0] for each in library.papers()}) == 1
    library.undo()
    assert [each.creators for each in library.papers()] == before


def test_a_step_that_fails_leaves_no_trace(library):
    library.add(Record(title="On Indexes"))
    with pytest.raises(InputError):
        library.confirm("On Indexes", {"venue": "Fine", "year": "soon"})
    assert [step.kind for step in library.steps()] == ["add"]
    library.undo()
    with pytest.raises(NotFoundError, match="nothing to undo"):
        library.undo()


def test_a_purge_asks_first_and_leaves_nothing_on_disk(library, run, tmp_path):
    pdf = paper_pdf(
        tmp_path / "takedown.pdf", authors=["Xanthippe Zwergmann"], references=["Q. Quixote. Windmills. 1999."] * 4
    )
    library.add(Record(title="On Indexes", authors=[Author("U. Vossberg", orcid=ORCID)]), pdf)
    paper = library.edit(pdf, publisher="Zebulon Press", authors=[Author("Ulrike Vossberg", orcid=ORCID)])
    library.link()
    library.query("papers")
    assert (run("remove", "--purge", pdf).exit_code, library.count()) == (1, 2)
    assert run("remove", "--purge", "--yes", pdf).exit_code == 0
    assert (library.search("indexes").total, len(library.query("papers")), library.history(paper.id)) == (1, 1, [])
    assert library.feed_item(paper.iri).state == "removed"
    on_disk = b"".join(file.read_bytes() for file in library.path.rglob("*") if file.is_file()).lower()
    for trace in (TITLE[:20], "%PDF", "takedown", "zwergmann", "ulrike", "zebulon", "windmills", "sensor readings"):
        assert trace.lower().encode() not in on_disk, trace
    with Library(library.path) as reopened:
        assert reopened.add(pdf).counts == {"added": 1}
        assert reopened.show(pdf).record.publisher != "Zebulon Press"
