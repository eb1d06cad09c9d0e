import json

import pytest

from ontodoc.record import Author, Record


def paper(title, year, *authors):
    return {"title": title, "year": year, "authors": [{"name": n, "affiliations": at} for n, *at in authors]}


ADA = ("Ada Quental", "Physics, University of Oslo")
SUBMITTED = "Sorting pebbles on conveyor belts"


@pytest.fixture
def filled(library, lines):
    library.add(
        lines(
            paper(SUBMITTED, 2020, ADA),
            paper("Pebbles in rivers", 2019, ADA, ("Recent Coauthor",)),
            paper("Belts of asteroids", 2001, ADA, ("Former Coauthor",)),
            paper("Sorting mail", 2018, ("Oslo Colleague", "Dept. of Biology, Univ. of Oslo")),
            paper("Conveyor belts for sorting ore", 2015, ("True Expert", "University of Lima")),
            paper("Counting pebbles", 2005, ("True Expert", "University of Oslo")),
            paper("Whale song", 2019, ("Unrelated Zoologist",)),
        )
    )
    return library


def test_conflicts_are_left_out_and_the_evidence_is_shown(filled):
    found = filled.reviewers(SUBMITTED)
    assert [reviewer.person.name for reviewer in found] == ["True Expert", "Former Coauthor"]
    assert [paper.record.year for paper in found[0].papers] == [2015, 2005]
    assert found[0].institution == "University of Lima"
    assert len(filled.reviewers(SUBMITTED, conflicts=False)) == 5


def test_a_new_paper_s_authors_are_known_by_name(filled):
    new = Record(title="Belts that sort pebbles", authors=[Author("A. Quental")])
    assert [reviewer.person.name for reviewer in filled.reviewers(new)] == ["True Expert", "Former Coauthor"]


def test_command(filled, run, tmp_path):
    assert json.loads(run("reviewers", SUBMITTED, "-n", 1, "--format", "jsonl").stdout)["name"] == "True Expert"
    assert "Counting pebbles" in run("reviewers", SUBMITTED).stdout
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    failed = run("reviewers", tmp_path / "broken.pdf")
    assert failed.exit_code == 1 and "broken.pdf" in failed.stderr
