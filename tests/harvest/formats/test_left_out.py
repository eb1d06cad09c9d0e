"""Nothing is dropped in silence."""

import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from ontodoc.errors import InputError


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_unknown_columns_are_named_kept_and_can_be_mapped(run, library, tmp_path):
    (path := tmp_path / "list.csv").write_text("Name,When,Shelf,Unused\nSalt Roads,2011,B7,\n")
    assert "--column 'NAME=title'" in run("add", path).stderr
    assert "choose one of title" in run("add", path, "--column", "Name=heading").stderr
    said = run("add", path, "--column", "name=Title", "--column", "When=year", "--column", "Who=author").stderr
    assert "history: Shelf. To read one" in said
    assert "it has no column Who" in said
    assert library.show("Salt Roads").record.year == 2011
    assert "also shelf: B7" in run("history", "Salt Roads").stdout
    assert "B7" not in "".join(run("export", "--format", name).stdout for name in ("turtle", "jsonl", "csv"))


def test_values_and_pdfs_that_are_lost_are_counted(library, lines, tmp_path):
    (path := tmp_path / "a.bib").write_text("@book{a, title={Salt}, year={soon}, isbn={123}, file={:gone.pdf:PDF}}")
    values, pdfs, keys = library.add(path, lines({"title": "Pepper", "shelf": 7})).notices
    assert values.endswith("2 (line 1: the date 'soon')")
    assert (pdfs.endswith("1 (gone.pdf)"), keys.endswith(": shelf")) == (True, True)
    assert library.claims("Pepper")[0].extra == {"shelf": "7"}


def test_passed_over_files_can_be_listed(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.bib").write_text("@book{a, title={Salt}}")
    (folder / "b.docx").write_text("")
    assert "1 other file passed over" in run("add", folder).stderr
    assert f"passed over\t\t{folder / 'b.docx'}" in run("add", folder, "--verbose").stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped(a="Title\n" + "A\n" * 200), "a zip archive"),
        ("a.bib", zipped(a="@book{a, title={T}}"), "a zip archive"),
        ("a.docx", zipped(**{"word/document.xml": ""}), "a Word"),
        ("a.ris.gz", gzip.compress(b"TY  - JOUR"), "a compressed file"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "save it as .xlsx"),
        ("a.bin", bytes(range(32)) * 9, "no text"),
        ("a.xml", "<!-- <a> --><TEI><title>T</title></TEI>", "the root <TEI>"),
        ("a.json", '[{"a": 1}, {"a": 2}, {"a": 3}, {"a": 4}]', "none of its 4 entries"),
        ("a.xlsx", zipped(**{"xl/workbook.xml": "<"}), "damaged"),
        ("a.xlsx", zipped(**{"xl/workbook.xml": " " * 11_000_000}), "100 times its size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_refused_once_by_name(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.bib", "@book{a, title={T}}\n\n@book{bare, year=2008}", "line 3, bare: the record has no title"),
        ("a.ris", "TY  - JOUR\nTI  - T\nER  -\nTY  - JOUR\nPY  - 2008\nER  -", "line 4: the record has no title"),
        ("a.csv", "Title,Authors,Year\nT,Li,2008\nSoil, water,Li,2008", "line 3: it has 4 cells"),
        ("a.csv", "Title,Authors,Year,Journal\nT,Li,2008,\nSoil, water,Li,2008,", "line 3: it has more cells"),
        ("a.xlsx", workbook(Mine=[["Title", "Year"], ["T", 2008], [None, 2009]]), "sheet Mine, row 3: the record has"),
    ],
    ids=["bibtex", "ris", "wide", "shifted", "xlsx"],
)
def test_a_failed_entry_has_its_place(read, name, text, error):
    good, failed = read(name, text)
    assert good.title == "T"
    assert failed.error.startswith(error)


def test_a_workbook_is_read_sheet_by_sheet_as_it_is_shown(read):
    header = ["Title", "Date", "Volume", "ISBN"]
    sheets = {
        "About": [["My reading"]],
        "Old": [["Reading list"], [], header, [1984, datetime(2008, 3, 17), 3.0, 9780306406157]],
        "New": [header, ["=1+1 in Practice", "2009"]],
    }
    first, second = read("a.xlsx", workbook(**sheets))
    assert (first.title, first.date, first.volume, first.isbn) == ("1984", "2008-03-17", "3", ["9780306406157"])
    assert (second.title, second.year) == ("=1+1 in Practice", 2009)
