import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ontodoc import Author, Library, Record, workers
from ontodoc.errors import InputError, LibraryError
from tests.harvest.servers import serving
from tests.pdfs import TITLE, paper_pdf

FORMAT_1 = Path(__file__).parents[1] / "formats/1/library"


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


@pytest.mark.parametrize(
    "name", ["ledger.sqlite", "LEDGER.sqlite-wal", "pdfs/", "models/extractor.npz", "../link/turnstile"]
)
def test_no_export_writes_over_a_librarys_own_files(library, tmp_path, name):
    library.add(Record(title="Kept"))
    (tmp_path / "link").symlink_to(library.path)
    with pytest.raises(InputError, match="belongs to the library"):
        library.export("oai_dc", f"{library.path}/{name}")
    assert library.export("oai_dc", library.path / "mine.xml") == 1


def test_the_graph_and_the_index_follow_a_ledger_that_was_put_back(tmp_path):
    ledger = tmp_path / "ledger.sqlite"
    with Library(tmp_path) as library:
        library.add(Record(title="Pebbles"), Record(title="Clouds"))
    saved = ledger.read_bytes()
    with Library(tmp_path) as library:
        library.edit("Pebbles", title="Mistaken")
        assert library.search("mistaken").total == len(library.query("papers-by-title", words="mistaken")) == 1
    ledger.write_bytes(saved)
    with Library(tmp_path) as library:
        library.remove("Clouds")
        assert [row["title"] for row in library.query("papers")] == ["Pebbles"]
        assert [library.search(word).total for word in ("mistaken", "pebbles")] == [0, 1]


def test_no_pdf_is_parsed_while_the_ledger_is_held(library, tmp_path, monkeypatch):
    in_transaction, run = {}, workers.run

    def spy(function, *arguments, **options):
        in_transaction[function.__name__] = library.ledger.db.in_transaction
        return run(function, *arguments, **options)

    library.add(Record(title="Known", authors=[Author("Uma Voss")]))
    monkeypatch.setattr(workers, "run", spy)
    library.add(paper_pdf(tmp_path / "a.pdf", authors=[], affiliation=""))
    assert {"read_pdf", "byline_region"} <= in_transaction.keys() and not any(in_transaction.values())


@pytest.mark.parametrize("format_", ["1", "today's"])
def test_a_library_on_a_read_only_disk_can_be_used(tmp_path, format_):
    """Permissions mean nothing to root, so then the commands run without the capability to overrule them."""
    folder = shutil.copytree(FORMAT_1, tmp_path / "library")
    if format_ != "1":
        Library(folder).close()
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    script = """if True:
        import ontodoc, pytest
        with ontodoc.Library("library") as library:
            assert library.show("skip-lists.pdf").id == library.search("skip").hits[0].paper.id
            assert len(library.query("papers")) == library.export("turtle", "all.ttl") == library.count()
            library.backup("copy")
            with pytest.raises(ontodoc.OntoDocError, match="is read-only"):
                library.remove("skip-lists.pdf")
        ontodoc.Library("copy").remove("skip-lists.pdf")
    """
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [*["setpriv", "--bounding-set=-dac_override"] * is_root, sys.executable, "-c", script]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}, check=True)
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before
