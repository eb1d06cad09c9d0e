import csv
import json

import openpyxl
import pytest

from ontodoc import Author, Record
from ontodoc.errors import InputError
from ontodoc.record import Value
from tests.pdfs import TITLE, paper_pdf

ANA = Author("Ana Łuk", ["Porto"], "ana@porto.example")
SALT = Record(
    title="Salt Roads", authors=[ANA, Author("Barnes and Noble", is_organization=True)], date="2008-03", pages="5-9",
    venue="Ports", keywords=["a; b"], abstract="Write to ana@porto.example.",
    terms={"publisher": [Value("Second Press")]},
)  # fmt: skip


@pytest.fixture
def full(library):
    library.add(SALT, Record(title="Tide Mills", year=2011, venue="Ports"))
    return library


def edited(library, path, *changes, encoding="utf-8"):
    """Exports the library, and makes one dictionary's changes to each row."""
    library.export(path.suffix[1:], path)
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header = [cell.value for cell in book.active[1]]
        for number, change in enumerate(changes, 2):
            for name, value in change.items():
                book.active.cell(number, header.index(name) + 1).value = value
        book.save(path)
        return path
    lines = path.read_text("utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))
    for row, change in zip(rows, changes, strict=False):
        row.update(change)
    with path.open("w", encoding=encoding, errors="replace", newline="") as out:
        if path.suffix == ".csv":
            csv.writer(out, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
        else:
            out.writelines(json.dumps(row) + "\n" for row in rows)
    return path


FILES = pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])


@FILES
def test_changed_cells_are_corrections_that_one_undo_takes_back(full, tmp_path, name):
    before = [paper.record for paper in full.papers()]
    assert full.edit_from(edited(full, tmp_path / name)).step is None
    path = edited(full, tmp_path / name, {"venue": "", "isbn": "978-0-306-40615-7"}, {"title": "Wei MA's Mills"})
    dry = full.edit_from(path, dry_run=True)
    assert [each[2:] for each in dry.differences] == [
        ("isbn", None, ["9780306406157"]),
        ("venue", "Ports", None),
        ("title", "Tide Mills", "Wei MA's Mills"),
    ]
    assert [paper.record for paper in full.papers()] == before
    assert full.edit_from(path).differences == dry.differences
    assert [(paper.record.title, paper.record.venue) for paper in full.papers()] == [
        ("Salt Roads", None),
        ("Wei MA's Mills", "Ports"),
    ]
    assert full.edit_from(path).corrected == 0
    full.undo()
    assert [paper.record for paper in full.papers()] == before


@pytest.mark.parametrize(
    ("name", "authors"),
    [("a.csv", "Li, Wei; Ana Łuk"), ("a.jsonl", [{"name": "Wei Li"}, {"name": "Ana Łuk", "affiliations": ["Porto"]}])],
)
def test_an_author_keeps_the_details_that_the_file_lacks(full, tmp_path, name, authors):
    full.edit_from(edited(full, tmp_path / name, {"authors": authors}))
    wei, ana = full.show("Salt Roads").record.authors
    assert (wei.name, ana) == ("Wei Li", ANA)


@FILES
def test_an_old_export_does_not_take_back_a_later_correction(full, tmp_path, name):
    path = edited(full, tmp_path / name, {"volume": "3"})
    full.edit("Salt Roads", venue="Harbours", issue="2")
    assert "since the export, and that stay so: 2" in full.edit_from(path).notices[0]
    record = full.show("Salt Roads").record
    assert (record.venue, record.volume, record.issue) == ("Harbours", "3", "2")


def test_letters_that_saving_lost_are_no_corrections(full, tmp_path):
    done = full.edit_from(edited(full, tmp_path / "a.csv", {"volume": "3"}, encoding="cp1252"))
    assert ([each.field for each in done.differences], "not saved as UTF-8" in done.notices[0]) == (["volume"], True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "blob"}, "choose one of"),
        ({"pages": "9-May"}, "made the date"),
        ({"venue": "#REF!"}, "spreadsheet's error"),
        ({"title": ""}, "needs a title"),
        ({"id": "0123456789ab"}, "no paper has"),
        ({"id": ""}, "no id"),
    ],
)
def test_a_refused_row_is_named_and_the_rest_go_on(full, run, tmp_path, change, message):
    result = run("edit", "--from", edited(full, tmp_path / "a.csv", change | {"volume": "3"}, {"volume": "4"}))
    assert (result.exit_code, "a.csv: line 2: " in result.stderr, message in result.stderr) == (1, True, True)
    assert "volume: (empty) → 4" in result.stdout
    assert [paper.record.volume for paper in full.papers()] == [None, "4"]


def test_a_table_of_ones_own_changes_only_its_columns(full, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"ID,Year,Notes\n{full.show('Tide Mills').id},2012,checked\n")
    done = full.edit_from(path)
    assert ({each.field for each in done.differences}, "(Notes)" in done.notices[0]) == ({"year", "date"}, True)
    full.export("dc-csv", path)
    with pytest.raises(InputError, match="DSpace's CSV"):
        full.edit_from(path)


def test_the_papers_of_a_query(full, run):
    query = ("edit", "--query", "papers-in-venue", "--param", "venue=Ports")
    assert "choose one of" in run(*query, "kind=blob").stderr
    assert "Would correct 2 papers" in run(*query, "venue=Ports Today", "--dry-run").stderr
    assert "Corrected 2 papers" in run(*query, "venue=Ports Today").stderr
    assert {paper.record.venue for paper in full.papers()} == {"Ports Today"}
    full.undo()
    assert {paper.record.venue for paper in full.papers()} == {"Ports"}


def test_an_export_that_is_added_back_vouches_for_nothing_unless_it_was_edited(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf"), jobs=1)
    library.export("ris", path := tmp_path / "a.ris")
    library.edit(TITLE, title="Another Title")
    assert (library.add(path).counts, library.show("Another Title").record.evidence != {}) == ({"unchanged": 1}, True)
    path.write_text(path.read_text().replace("ER  -", "VL  - 77\nER  -"))
    report = library.add(path)
    assert (report.counts, library.show("Another Title").record.volume) == ({"joined": 1}, "77")
    assert "edit --from" in report.notices[0]


def test_a_paper_is_corrected_by_one_row_only(full, tmp_path):
    id_ = full.show("Tide Mills").id
    (path := tmp_path / "a.csv").write_text(f"id,volume\n{id_},3\n{id_},4\n")
    assert full.edit_from(path).failures == [f"line 3: {id_} is already corrected by line 2"]
    assert full.show(id_).record.volume == "3"
