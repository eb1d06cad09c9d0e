import json
import subprocess
import sys

import pytest

from ontodoc.cli import main
from tests.pdfs import EXAMPLES, TITLE, paper_pdf

KEYS = {"file", "title", "authors", "abstract", "keywords", "doi", "year", "venue", "language", "url", "pdf_url"}


def test_extract_prints_a_line_per_file_that_add_takes_back(run, tmp_path):
    (tmp_path / "empty.pdf").touch()
    result = run("extract", paper_pdf(tmp_path / "a.pdf"), tmp_path / "empty.pdf", "--format", "jsonl")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and "empty.pdf: " in result.stderr
    assert good.keys() >= KEYS | {"subjects", "error"} and good["title"] == TITLE
    assert good["authors"][0].keys() >= {"name", "affiliations", "email", "orcid"}
    assert bad["file"].endswith("empty.pdf") and bad["error"]
    assert not (tmp_path / "library").exists()

    (tmp_path / "out.jsonl").write_text(result.stdout, encoding="utf-8")
    assert "1 added" in run("add", tmp_path / "out.jsonl").stderr
    shown = json.loads(run("show", TITLE, "--format", "jsonl").stdout)
    assert all(shown[key] == good[key] for key in KEYS - {"file"} | {"subjects"})


def test_add_edit_remove_and_restore(run):
    assert run("add", EXAMPLES / "papers").stderr.endswith("6 added. The library holds 6 papers.\n")
    edited = run("edit", "skip-lists.pdf", "Author=Silva, Ana", "author=Wei Wang", "audience=a=b", "keywords=")
    assert "Ana Silva" in edited.stdout and "a=b" in edited.stdout and "Keywords" not in edited.stdout
    assert run("remove", "nothing.pdf", "skip-lists.pdf").exit_code == 1
    assert len(run("show").stdout.splitlines()) == 5
    removed = run("show", "--state", "removed").stdout.split()[0]
    assert f"'ontodoc restore {removed}'" in run("add", EXAMPLES / "papers").stderr
    assert run("restore", removed).exit_code == 0
    assert "Ana Silva" in run("show", removed).stdout


def test_mistakes_get_a_message_and_a_status(run, tmp_path):
    missing = run("show")
    assert (missing.exit_code, "there is no library" in missing.stderr) == (1, True)
    assert not (tmp_path / "library").exists()
    assert run("edit", "a.pdf", "title").exit_code == 2


@pytest.mark.parametrize("name", sorted(main.commands))
def test_every_command_has_an_example(run, name):
    assert f"ontodoc {name}" in run(name, "--help").stdout


def test_help_loads_nothing_heavy():
    code = "import sys, ontodoc.cli; print(*{'numpy', 'msgspec', 'lxml', 'sqlite3', 'pyoxigraph'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "\n"
