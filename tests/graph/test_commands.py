import json

import pytest

from tests.graph.samples import RANKING, fill


@pytest.fixture(autouse=True)
def filled(library):
    return fill(library)


def test_query_alone_lists_the_stored_queries_and_their_parameters(run):
    listing = run("query").stdout
    assert "top-authors" in listing
    assert "limit: the most rows to give (default: 20)" in listing


def test_query_takes_a_name_a_file_or_text(run, tmp_path):
    assert run("query", "top-authors").stdout.splitlines()[2].split()[:3] == ["Ada", "Quillfeather", "3"]
    (tmp_path / "mine.rq").write_text("SELECT ?name { ?who foaf:name ?name FILTER(?name = 'Bruno Ålesund') }", "utf-16")
    assert run("query", tmp_path / "mine.rq", "--format", "csv").stdout.split("\n")[1].strip() == "Bruno Ålesund"
    assert run("query", "ASK { ?paper od:year ?year }", "--param", "year=2008").stdout == "true\n"
    answer = json.loads(run("query", "papers-by-year", "-p", "year=2008", "--format", "json").stdout)
    assert answer["results"]["bindings"][0]["title"] == {"type": "literal", "value": RANKING.title}
    assert "od:year 2008" in run("query", "CONSTRUCT WHERE { ?paper od:year 2008 }", "--format", "turtle").stdout
    assert run("query", "top-authors", "--timeout", "30").stdout == run("query", "top-authors").stdout


def test_mistakes_get_a_message_and_a_status(run):
    assert run("query", "papers", "--param", "limit").exit_code == 2
    for arguments in (["query", "nonsense"], ["export", "--format", "ris", "--inferred"], ["export", "no such paper"]):
        result = run(*arguments)
        assert (result.exit_code, result.stdout, result.stderr[:6]) == (1, "", "Error:")


def test_export_chooses_a_format_by_the_name_and_spares_the_file_on_failure(run, tmp_path):
    assert run("export", "-o", tmp_path / "all.owl").stderr == "Exported 4 papers.\n"
    before = (tmp_path / "all.owl").read_bytes()
    assert before.startswith(b"<?xml")
    assert run("export", "-o", tmp_path / "all.owl", "--query", "SELECT {").exit_code == 1
    assert (tmp_path / "all.owl").read_bytes() == before


def test_validate_passes_with_warnings(run):
    result = run("validate")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (
        0,
        "The library is valid. Violations: 0. Warnings: 4.",
    )
