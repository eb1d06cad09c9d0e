"""A library of each released format opens whole. Never make one of these again: add the next beside it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from ontodoc import Library, Paper
from ontodoc.ledger.migrations import FORMAT

HERE = Path(__file__).parent
PEBBLES = "Sorting Pebbles on a Moving Conveyor Belt"


def every_paper(library):
    return [paper for state in ("live", "draft", "removed") for paper in library.papers(state)]


def undated(papers):
    return [replace(paper, datestamp="") for paper in papers]


@pytest.fixture
def folder(tmp_path):
    """A library of format 1 with merges and splits of every kind, citations, and papers removed in every way."""
    return shutil.copytree(HERE / "1-curated/library", tmp_path / "library")


@pytest.mark.parametrize("version", range(1, FORMAT))
def test_a_released_library_opens_whole(version, tmp_path):
    expected = msgspec.json.decode((HERE / f"{version}/papers.json").read_bytes(), type=list[Paper])
    with Library(shutil.copytree(HERE / f"{version}/library", tmp_path / "library")) as library:
        assert undated(every_paper(library)) == undated(expected)  # a paper that gains cited works has changed
        assert library.pdf_path(library.show("skip-lists.pdf")).read_bytes().startswith(b"%PDF")
        assert library.users.verify("helena", "a sample password")
        assert library.query('ASK { ?note rdfs:comment "Kept as it came" }')
        assert library.search("skip").total == 1
        library.undo()
        assert library.count() == 4


def test_an_upgraded_library_has_the_schema_of_a_new_one(library, tmp_path):
    tables = "SELECT name, (SELECT group_concat(name) FROM pragma_table_info(entry.name)) FROM sqlite_master entry"
    with Library(shutil.copytree(HERE / "1/library", tmp_path / "kept")) as kept:
        assert dict(kept.ledger.db.execute(tables)) == dict(library.ledger.db.execute(tables))


def test_a_curated_library_opens_whole_without_what_its_removed_papers_gave_away(folder):
    expected = msgspec.json.decode((HERE / "1-curated/papers.json").read_bytes(), type=list[Paper])
    for paper in expected:
        paper.creators = [
            replace(one, name="I. Quental", orcid=None) if "Quental" in one.name else one for one in paper.creators
        ]
    with Library(folder) as library:
        assert undated(every_paper(library)) == undated(expected)
        assert library.references("streams.pdf")[0].paper.record.title == PEBBLES
        assert library.users.verify("helena", "a sample password") and len(library.users.tokens()) == 1
        assert library.query('ASK { ?note rdfs:comment "Kept as it came" }')
        assert [step.number for step in library.decisions()] == [1, 2, 3, 4, 5]


def test_an_upgraded_library_goes_on_as_it_was(folder, tmp_path):
    with Library(folder) as library:
        assert library.edit(PEBBLES, volume=1).record.abstract == "The newer abstract."
        assert library.edit("streams.pdf", volume=1).record.abstract is None
        states = [library.restore(title).state for title in ("Glass Bridges", "Thrown Away", "Withdrawn Thesis")]
        assert states == ["live", "draft", "live"]
        assert library.show("Soil Carbon in Alpine Meadows").creators[0].name == "Ines Quental"
        streams = library.show("streams.pdf")
        assert library.add(library.pdf_path(streams)).papers == [streams.id]
        assert library.show("streams.pdf").id == streams.id


def test_decisions_from_format_1_can_be_undone(folder):
    with Library(folder) as library:
        for step in library.decisions():
            library.undo(step.number)
        assert [library.stated(doi).volume for doi in ("10.5555/1", "10.5555/2")] == [None, "2"]
        assert [library.show(title).creators[0].name for title in ("Whale Song Archives", "Frugal Compilers")] == [
            "Ada Okafor",
            "Ada Brandt",
        ]
        assert library.show("Soil Carbon in Alpine Meadows").organizations["Oslo University"].name == "Oslo University"
        assert len(library.claims("Tides in the Trees of Besançon")) == 2


def test_a_kill_during_the_upgrade_leaves_format_1_and_its_copy(folder):
    dying = "import os, ontodoc.library as m; m._after_migrating = lambda _: os._exit(9); m.Library('library')"
    assert subprocess.run([sys.executable, "-c", dying], cwd=folder.parent).returncode == 9
    dumps = []
    for file in (folder / "ledger.sqlite", folder / "ledger.format-1.sqlite", HERE / "1-curated/library/ledger.sqlite"):
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable={int(file.parent != folder)}", uri=True)) as db:
            dumps.append((*db.execute("PRAGMA user_version"), *db.iterdump()))
    assert dumps[0] == dumps[1] == dumps[2]
    with Library(folder) as library:
        assert library.count() == 8


def test_two_commands_may_upgrade_at_once(folder):
    command = [sys.executable, "-m", "ontodoc", "show", "--library", folder]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert [len(process.communicate()[0].splitlines()) for process in processes] == [8, 8, 8]
