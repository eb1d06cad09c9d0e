"""Labelling by alignment, learning a site's layout, and the commands."""

import json
import random

import pytest
from click.testing import CliRunner
from sklearn.datasets import load_svmlight_file

from ontodoc import Library
from ontodoc.cli import main
from ontodoc.errors import InputError
from ontodoc.extraction import extract_pdf
from ontodoc.extraction.model import load_model
from ontodoc.extraction.training.alignment import Aligner
from ontodoc.extraction.training.scoring import is_right
from ontodoc.extraction.training.training_set import TrainingSet
from ontodoc.extraction.training.truth import read_truth
from ontodoc.pdf import Document
from ontodoc.pdf.layout import lay_out
from tests.extraction.samples import ABSTRACT, BODY, CORE, NAMES, TITLE, Sheet, core, paper

GIVEN = ["Ines", "Tomas", "Yuki", "Amara", "Lars", "Priya", "Mateo", "Hana", "Felix", "Noor"]
FAMILY = ["Moura", "Keller", "Tanabe", "Okafor", "Lindqvist", "Raman", "Ibarra", "Novak", "Duval", "Haddad"]
TOPICS = ["Tides", "Harbours", "Sediment", "Currents", "Dredging", "Ferries", "Lighthouses", "Estuaries"]


def house_style(seed):
    """A report whose series' name poses as the title and whose editors pose as the authors."""
    pick = random.Random(seed)
    title = "Measuring {} and {} near {} in Year {}".format(*pick.sample(TOPICS, 3), seed)
    authors = [f"{given} {family}" for given, family in zip(pick.sample(GIVEN, 2), pick.sample(FAMILY, 2), strict=True)]
    abstract = " ".join(pick.sample(ABSTRACT.replace(". ", ".|").split("|"), 3))
    sheet = Sheet().title("{} and {} Engineering {}".format(*pick.sample(TOPICS, 2), seed))
    sheet.byline(f"Paula {pick.choice(TOPICS)} and Ian {pick.choice(TOPICS)}")
    sheet.prose(BODY * 2, 9, x=110, width=100, skip=20).at(420).line(title, 10, "Helvetica", x=200)
    sheet.line(" / ".join(authors), 8, "Helvetica", x=200, skip=6).prose(abstract, 8, "Helvetica", x=200, width=80)
    return sheet.pdf(), {"title": title, "authors": authors, "abstract": abstract}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with (folder / "truth.jsonl").open("w") as truth:
        for seed in range(18):
            data, known = house_style(seed)
            (folder / f"{seed}.pdf").write_bytes(data)
            print(json.dumps({"file": f"{seed}.pdf", **known}), file=truth)
    return folder


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_alignment_accepts_near_matches_only():
    with Document(paper().body().pdf()) as document:
        lines = lay_out(document.page(1)).lines
    aligner = Aligner(lines)
    assert aligner.title(TITLE.replace("Little", "Litle").upper()) == [0]
    assert aligner.title("Sorting Time Series with Much More Storage") == []
    assert Aligner(lines, similarity=0.99).title(TITLE.replace("Little", "Small")) == []
    assert aligner.authors(["M. Quill", *NAMES[1:]], [0]) == [1]
    assert aligner.authors([*NAMES, "Paula Stern"], [0]) == []
    assert " ".join(lines[index].text for index in aligner.abstract(ABSTRACT.replace("forty", "40"))) == ABSTRACT


def test_library_learns_its_layout_and_keeps_the_general_ones(site, tmp_path):
    data, known = house_style(99)
    assert extract_pdf(data).title != known["title"]
    with Library(tmp_path / "library") as library:
        library.add(*sorted(site.glob("*.pdf")), jobs=1)
        with pytest.raises(InputError, match="found 0"):  # its own readings are no training data
            library.train()
        for wanted in read_truth(site / "truth.jsonl"):
            record = wanted.record
            library.edit(wanted.pdf, title=record.title, authors=record.authors, abstract=record.abstract)
        trial = library.train(jobs=1)
        assert trial.adopted and trial.before["title"].accuracy == 0
        assert [score.accuracy for score in trial.after.values()] == [1, 1, 1]
        assert core(extract_pdf(data, model=library.extractor_path)) == tuple(known.values())
        assert core(extract_pdf(paper().body().pdf(), model=library.extractor_path)) == CORE


def test_worse_model_is_not_adopted(site, tmp_path, monkeypatch):
    training_set = TrainingSet(read_truth(site / "truth.jsonl"), jobs=1)
    path = tmp_path / "extractor.npz"
    assert training_set.improve(path).adopted
    kept = path.read_bytes()
    monkeypatch.setattr(training_set, "learn", lambda examples: load_model())
    assert not training_set.improve(path).adopted
    assert path.read_bytes() == kept


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_training_from_scratch(site, tmp_path, kernel):
    result = run(
        "train", site / "truth.jsonl", "--kernel", kernel, "-o", tmp_path / "m.npz", "--svmlight", tmp_path, "--jobs", 1
    )
    assert result.exit_code == 0, result.output
    data, known = house_style(99)
    assert core(extract_pdf(data, model=tmp_path / "m.npz")) == tuple(known.values())
    assert bool(len(load_model(tmp_path / "m.npz").second.vectors)) == (kernel == "gaussian")
    _, signs = load_svmlight_file(tmp_path / "title.dat")
    assert (signs > 0).sum() == 18 < (signs < 0).sum()


def test_evaluate_reports_each_field_and_names_what_it_skips(site, tmp_path):
    truth = site / "more.jsonl"
    truth.write_text('{"id": "absent", "title": "Lost"}\n\n{"id": 0, "title": "Some Other Paper Entirely"}\n', "utf-16")
    result = run("evaluate", site / "truth.jsonl", truth, "--folds", 2, "--jobs", 1)
    assert [row.split()[0] for row in result.stdout.splitlines()] == ["field", "title", "creator", "abstract"]
    assert result.stdout.splitlines()[1].split()[1:] == ["100.0%", "100.0%", "94.7%", "19"]
    assert "absent.pdf: No such file" in result.stderr and "0.pdf: its metadata was not found" in result.stderr


@pytest.mark.parametrize(("line", "cause"), [("{", "line 1"), ('{"title": "T"}', "neither"), ("", "at least 6")])
def test_bad_truth_file(tmp_path, line, cause):
    (tmp_path / "truth.jsonl").write_text(line)
    result = run("train", tmp_path / "truth.jsonl", "-o", tmp_path / "m.npz")
    assert result.exit_code == 1 and cause in result.stderr


def test_damaged_model_is_named(tmp_path):
    (path := tmp_path / "extractor.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match=r"extractor\.npz is not a model"):
        extract_pdf(paper().pdf(), model=path)


def test_accuracy_on_real_papers(shared):
    """A floor under the shipped model, on every fourth paper of the held-out set."""
    papers = read_truth(shared / "papers/dev/truth.jsonl")[::4]
    pairs = [(wanted.record, extract_pdf(wanted.pdf.read_bytes())) for wanted in papers]
    for field, floor in (("title", 0.96), ("authors", 0.9), ("abstract", 0.9)):
        marks = [right for truth, found in pairs if (right := is_right(field, truth, found)) is not None]
        assert sum(marks) / len(marks) >= floor, field
