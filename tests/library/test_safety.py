import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ontodoc import Library, Record
from ontodoc.errors import InputError, LibraryError
from tests.harvest.servers import serving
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
    with Library(library.path) as writer, writer.ledger.transaction():
        writer.add(Record(title="Unfinished"))
        library.backup(tmp_path / "copy")
    with Library(tmp_path / "copy") as copy:
        assert list(copy.papers()) == [finished]
        assert copy.pdf_path(finished).read_bytes() == (tmp_path / "a.pdf").read_bytes()
    with pytest.raises(InputError, match="already there"):
        library.backup(tmp_path / "copy")


@pytest.mark.parametrize("name", ["records.xml", "graph.rdf"])
@pytest.mark.parametrize("declaration", ['[<!ENTITY x SYSTEM "{}">]', '[<!ENTITY % p SYSTEM "{}"> %p;]', 'SYSTEM "{}"'])
def test_xml_loads_nothing_from_outside(library, tmp_path, name, declaration):
    (secret := tmp_path / "secret").write_text("Hidden" if "ENTITY x" in declaration else '<!ENTITY x "Hidden">')
    root = "r:RDF" if name == "graph.rdf" else "records"
    namespaces = 'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/terms/"'
    body = f"<{root} {namespaces}><r:Description><dc:title>A &x;</dc:title></r:Description></{root}>"
    with serving() as site:
        for address in (secret.as_uri(), f"{site.url}/secret"):
            (tmp_path / name).write_text(f"<!DOCTYPE {root} {declaration.format(address)}>{body}")
            report = library.add(tmp_path / name)
            assert report.failures or declaration.startswith("SYSTEM")
    assert site.requests == []
    assert not any("Hidden" in paper.record.title for paper in library.papers())
