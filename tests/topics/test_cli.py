import gzip
import json
import lzma
import sys

import pytest
from click.testing import CliRunner
from scipy.stats import ttest_ind

from ontodoc.cli import main
from ontodoc.topics import text_file
from tests.topics.samples import THEMES, jsonl, texts, theme_of


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text(jsonl(texts()))
    return path


def topics(*arguments):
    return CliRunner().invoke(main, ["topics", *map(str, arguments)], catch_exceptions=False)


def test_json_gives_words_and_each_documents_topic(file):
    found = json.loads(topics(file, "-k", 3, "--format", "json").stdout)
    assert len(found["documents"]) == 36
    for name, topic in found["documents"].items():
        assert name.startswith(theme_of(found["topics"][topic]["words"]))


def test_table(file):
    _, *lines = topics(file).stdout.splitlines()
    assert [line.split()[:2] for line in lines[::2]] == [["1", "12"], ["2", "12"], ["3", "12"]]
    assert {theme_of(line.split()) for line in lines[1::2]} == set(THEMES)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.jsonl.xz", lambda text: lzma.compress(text.encode())),
        ("a.jsonl.GZ", lambda text: gzip.compress(text.encode())),
        ("a.jsonl", lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("a.jsonl", lambda text: text.replace('"text"', '"Text"').encode("utf-8-sig")),
        ("a.jsonl", lambda text: text.replace('"id"', '"file"').replace('"text"', '"abstract"').encode()),
    ],
)
def test_a_file_as_people_save_it(tmp_path, name, save):
    documents = texts() | {"é": "Café crème\u2028naïve"}
    (tmp_path / name).write_bytes(save(jsonl(documents)))
    assert text_file.read_texts(tmp_path / name) == (documents, [])


def test_bad_lines_are_named_and_the_rest_goes_on(file):
    file.write_text(jsonl(texts()) + '{"id": \n{"id": "x"}\n{"id": "bees-0", "text": "other"}\n')
    result = topics(file, "--format", "json")
    assert result.exit_code == 1
    assert len(json.loads(result.stdout)["documents"]) == 36
    for problem in ("line 37: not one JSON object", "line 38: no text", "line 39: an earlier line has the id 'bees-0'"):
        assert f"{file}: {problem}" in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.jsonl", "", "is empty"), ("a.csv", "id,text\n1,a", "should look like"), ("a.xz", "not packed", "cannot read")],
)
def test_a_file_that_is_no_collection(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    result = topics(tmp_path / name)
    assert result.exit_code == 1
    assert name in result.stderr and cause in result.stderr


def test_a_file_past_the_limit(file, monkeypatch):
    monkeypatch.setattr(text_file, "MAX_BYTES", 1000)
    assert "limit of 1,000 bytes" in topics(file).stderr


@pytest.mark.parametrize(
    "arguments", ["--show", "--clear", "--plot a.png", "--compare --plot a.doc", "--method lda --method tfidf", "-k 1"]
)
def test_wrong_usage(file, arguments):
    assert topics(file, *arguments.split()).exit_code == 2


@pytest.fixture
def no_extra(monkeypatch, tmp_path):
    monkeypatch.setenv("ONTODOC_CACHE", str(tmp_path))
    for module in ("transformers", "sentence_transformers"):
        monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize("method", ["embedding", "whole-word"])
def test_a_missing_extra_is_named(file, no_extra, method):
    assert "pip install '.[topics]'" in topics(file, "--method", method).stderr


def test_compare_runs_what_it_can_and_corrects_for_the_number_of_tests(file, no_extra):
    result = topics(file, "--compare", "-k", 5, "--format", "json")
    comparison = json.loads(result.stdout)
    values = {score["method"]: [topic["npmi"] for topic in score["topics"]] for score in comparison["scores"]}
    assert values.keys() == {"clusters", "tfidf", "lda", "cluwords"}
    assert "Left out intersection" in result.stderr
    assert len(comparison["differences"]) == 6
    for pair in comparison["differences"]:
        p = ttest_ind(values[pair["better"]], values[pair["worse"]], equal_var=False).pvalue
        assert pair["p"] == pytest.approx(min(1, 6 * p))
    assert min(pair["p"] for pair in comparison["differences"]) < 1


@pytest.mark.heavy
def test_plot(file, tmp_path):
    result = topics(file, "--compare", "--method", "clusters", "--method", "tfidf", "--plot", tmp_path / "plot.svg")
    assert "Bonferroni" in result.stdout
    assert "tfidf" in (tmp_path / "plot.svg").read_text()
