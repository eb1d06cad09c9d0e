import pytest

from ontodoc.record import Record
from ontodoc.search.passages import best_passage
from tests.pdfs import TITLE, paper_pdf


@pytest.fixture
def filled(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf"), Record(title="Notes", abstract="A long batch of notes. " * 3))
    return library


def marked(passage):
    return [text for text, is_match in passage.pieces() if is_match]


def test_a_match_in_the_body_ranks_last_and_has_its_passage(filled, run):
    notes, paper = filled.search("batch").hits
    assert (notes.passage, paper.paper.record.title, paper.passage.page) == (None, TITLE, 1)
    assert marked(filled.search('"batch problems" collect*').hits[0].passage) == ["batch problem", "collection"]
    assert "p. 1: …" in run("search", "batch").stdout


def test_the_public_finds_nothing_in_a_pdfs_text(filled):
    filled.set_public(True)
    assert [hit.paper.record.title for hit in filled.search("batch").hits] == ["Notes"]
    assert filled.search("sensor").hits[0].passage is None
    assert filled.search("sensor -batch").total == 1


def test_link_makes_an_older_paper_searchable(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf"), header_only=True)
    assert library.search("batch").total == 0
    library.link()
    assert library.search("batch").total == 1


def test_the_passage_is_where_the_words_stand_together():
    pages = ["A vector of counts. " + "Other words. " * 30 + "Clocks drift.", "Écoles keep vector clocks in C++."]
    passage = best_passage([pages], "vector clock of ecole c++")
    assert (passage.page, marked(passage)) == (2, ["Écoles", "vector", "clocks", "C++"])
    assert best_passage([pages], "lamport") is None
