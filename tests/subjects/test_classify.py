import json

from click.testing import CliRunner

from ontodoc.cli import main
from ontodoc.record import Subject
from tests.subjects.samples import LOGIC, MEDICINE, RETRIEVAL, VOCABULARY, nature_papers


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_top_lists_leaves_with_no_threshold_and_needs_no_library(run, lines, tmp_path):
    result = run("classify", lines({"id": "a"} | RETRIEVAL, {"id": 7} | MEDICINE), "--top", 10, "--format", "jsonl")
    first, second = printed(result)
    assert (first["id"], second["id"], len(second["subjects"])) == ("a", 7, 10)
    assert first["subjects"][0].keys() == {"code", "label", "score"}
    assert first["subjects"][0]["code"] == "H.3.3"
    assert not (tmp_path / "library").exists()


def test_the_table_shows_what_would_be_stored_and_why(run, lines):
    _, subject, _, none = run("classify", lines(LOGIC, MEDICINE), "--explain").stdout.splitlines()
    assert "F.4" in subject
    assert "logic" in subject.partition(": ")[2]
    assert none.strip() == "no subject"


def test_a_bad_line_is_reported_and_the_rest_goes_on(run, tmp_path):
    path = tmp_path / "papers.jsonl"
    path.write_text(
        '{"id": "a", "title": 3}\nnonsense\n\n{"id": "b"}\n' + json.dumps({"ID": "c", "Title": "Web search"})
    )
    result = run("classify", path, "--top", 1, "--format", "jsonl")
    assert [(line["id"], "error" in line) for line in printed(result)] == [("a", 1), (2, 1), ("b", 1), ("c", 0)]
    assert "papers.jsonl: line 4: it has neither a title nor an abstract" in result.stderr
    assert result.exit_code == 1


def test_standard_input():
    result = CliRunner().invoke(main, ["classify", "-", "--format", "jsonl"], input=json.dumps(LOGIC))
    assert printed(result)[0]["subjects"][0]["code"].startswith("F.4")


def test_classifying_the_library_leaves_given_and_chosen_subjects_alone(run, library, lines):
    emptied = {"title": "Routing protocols for wireless sensor networks"}
    library.add(lines(RETRIEVAL, LOGIC | {"subjects": ["K.2"]}, MEDICINE, emptied))
    library.edit(MEDICINE["title"], subjects=["J.3"])
    library.edit(emptied["title"], subjects=None)
    before = [paper.record.subjects for paper in library.papers()]
    assert [[subject.origin for subject in row] for row in before] == [["predicted"], ["given"], ["confirmed"], []]
    with library.ledger.transaction():
        library.ledger.inferences.set("subjects", {1: [Subject("A.1", origin="predicted")]})
    assert "4 papers: 3 have subjects, 1 changed" in run("classify").stderr
    assert [paper.record.subjects for paper in library.papers()] == before


def test_training_evaluating_and_ranking_in_ones_own_scheme(run, lines, tmp_path):
    (tmp_path / "nature.ttl").write_text(VOCABULARY)
    run("add", tmp_path / "nature.ttl", lines(*nature_papers()))
    assert "Nature: 36 papers in 3 folds" in run("evaluate", "--subjects", "--folds", 3, "--method", "svm").stdout
    assert "4 concepts of Nature from 36 papers" in run("train", "--subjects", "--method", "svm").stderr
    papers = lines({"title": "Lava and basalt"}, name="new.jsonl")
    [line] = printed(run("classify", papers, "--scheme", "nature", "--top", 5, "--explain", "--format", "jsonl"))
    best, *others = line["subjects"]
    assert (best["iri"], set(best["words"]), len(others)) == ("https://example.org/nature/rocks", {"lava", "basalt"}, 2)
