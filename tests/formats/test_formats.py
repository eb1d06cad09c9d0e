"""A library of each released format opens whole. Never make one of these again: add the next beside it."""

import shutil
from pathlib import Path

import msgspec
import pytest

from ontodoc import Library, Paper
from ontodoc.ledger.migrations import FORMAT

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", range(1, FORMAT))
def test_a_released_library_opens_whole(version, tmp_path):
    expected = msgspec.json.decode((HERE / f"{version}/papers.json").read_bytes(), type=list[Paper])
    with Library(shutil.copytree(HERE / f"{version}/library", tmp_path / "library")) as library:
        assert [paper for state in ("live", "draft", "removed") for paper in library.papers(state)] == expected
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
