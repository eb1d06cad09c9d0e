import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ontodoc import Library, Record
from ontodoc.errors import InputError, LibraryError
from tests.pdfs import TITLE, paper_pdf


def test_two_processes_create_and_fill_one_library_at_once(tmp_path, lines):
    files = [
        lines(
            *({"title": f"Paper {n}", "doi": f"10.5555/{n}"} for n in range(start, start + 300)), name=f"{start}.jsonl"
        )
        for start in (0, 200)
    ]
    command = [sys.executable, "-m", "ontodoc", "add", "--library", tmp_path / "library"]
    processes = [subprocess.Popen([*command, file]) for file in files]
    assert [process.wait() for process in processes] == [0, 0]
    with Library(tmp_path / "library") as library:
        assert library.count() == 500


def test_a_newer_format_is_refused_untouched(tmp_path):
    Library(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(LibraryError, match="has format 99"):
        Library(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_damaged_ledger_is_named(tmp_path):
    (tmp_path / "ledger.sqlite").write_bytes(b"something else" * 100)
    with pytest.raises(LibraryError, match=r"ledger\.sqlite: file is not a database"):
        Library(tmp_path)


def test_a_backup_taken_during_a_write_holds_what_was_finished(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf"))
    finished = library.edit(TITLE, venue="Finished")
    with Library(library.path) as writer, writer.writing():
        writer.add(Record(title="Unfinished"))
        library.backup(tmp_path / "copy")
    with Library(tmp_path / "copy") as copy:
        assert list(copy.papers()) == [finished]
        assert copy.pdf_path(finished).read_bytes() == (tmp_path / "a.pdf").read_bytes()
    with pytest.raises(InputError, match="already there"):
        library.backup(tmp_path / "copy")
