import pyshacl
import pytest
import rdflib

from ontodoc.graph.validation import SHAPES
from ontodoc.graph.vocabulary import PREFIXES
from tests.graph.samples import BARE, EVERY_TERM, RANKING, fill

HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
FAULTS = {
    'od:year "last year"': {"has a year that is no integer", "has more than one year"},
    "dcterms:creator <urn:x:nobody>": {"has a link that leads to no Person or Organization"},
    "dcterms:subject area:Z.9": {"has a link that leads to no Subject"},
    'dcterms:language "English"': {"has a link that leads to no Language"},
    'dcterms:issued "2008-13"^^xsd:gYearMonth': {"has a value that is no date"},
    "dcterms:references <http://localhost:8070/paper/000000000000>": {"has a link that leads to no work"},
    "dcterms:title 42": {"has a value that is no text"},
}


def state(library, tmp_path, *facts):
    """Say something of the Ranking paper in a file of statements."""
    iri = library.show(RANKING.title).iri
    (tmp_path / "facts.ttl").write_text(HEAD + "".join(f"<{iri}> {fact} .\n" for fact in facts))
    assert not library.add(tmp_path / "facts.ttl").failures
    return iri


def test_a_missing_field_is_only_a_warning(known):
    found = known.validate()
    assert found.conforms
    assert {problem.message for problem in found.warnings} == {
        f"has no {field}" for field in ("author", "abstract", "date", "subject")
    }
    assert {iri for problem in found.warnings for iri in problem.examples} == {known.show(BARE.title).iri}


def test_wrong_types_and_dangling_links_are_violations(stored, tmp_path):
    stored.add(RANKING, EVERY_TERM)
    assert stored.validate().conforms
    iri = state(stored, tmp_path, *(fact for fact in FAULTS if "2008-13" not in fact and "title" not in fact))
    found = stored.validate()
    assert not found.conforms
    assert len(found.violations) == 6
    assert all(problem.examples == [iri] for problem in found.violations)


def test_pyshacl_agrees(library):
    fill(library).add(EVERY_TERM)
    iri = library.show(RANKING.title).iri
    faults = rdflib.Graph().parse(data=HEAD + "".join(f"<{iri}> {fact} .\n" for fact in FAULTS))
    with library.ledger.transaction():
        library.ledger.statements.add("user", faults.serialize(format="nt").strip().splitlines())
    _, report, _ = pyshacl.validate(library.to_rdflib(), shacl_graph=str(SHAPES))
    theirs = {
        (str(report.value(result, rdflib.SH.focusNode)), str(report.value(result, rdflib.SH.resultMessage)))
        for result in report.objects(None, rdflib.SH.result)
    }
    found = library.validate()
    assert {problem.message for problem in found.violations} == set().union(*FAULTS.values())
    assert {
        (iri, problem.message) for problem in found.violations + found.warnings for iri in problem.examples
    } == theirs


@pytest.mark.heavy
def test_hermit_accepts_a_library_and_rejects_a_wrong_one(library, run, tmp_path):
    fill(library).add(EVERY_TERM)
    assert "finds the library consistent" in run("validate", "--reason").stdout
    state(library, tmp_path, "dcterms:creator language:eng")
    result = run("validate", "--reason")
    assert (result.exit_code, "inconsistent" in result.stdout) == (1, True)


def test_reasoning_without_java_says_so(library, run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run("validate", "--reason")
    assert (result.exit_code, "needs Java" in result.stderr) == (1, True)
