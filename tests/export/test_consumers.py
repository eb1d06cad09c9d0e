"""Exports as DSpace, Zotero, biber and spreadsheets take them."""

import csv
import io
import json
import stat
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
import rispy
from lxml import etree

from ontodoc import Author, Record
from ontodoc.errors import InputError
from ontodoc.export import folders
from ontodoc.normalize.kinds import KINDS
from ontodoc.record import Value
from tests.pdfs import TITLE, paper_pdf

THESIS = Record(
    title="=std::vector at p<5 & α≥2", authors=[Author("Norris Pell")], kind="thesis", degree="master", date="2008-03",
    publisher="Dunmere and Ely University", advisors=[Author("Ada Okafor", email="ada@fen.example")], pages="5-9",
    language="deu", arxiv="2101.00010", isbn=["9780306406157", "080442957X"],
    terms={"alternative": [Value("Zeiger", "deu")]},
)  # fmt: skip


@pytest.fixture
def full(library, tmp_path):
    library.add(THESIS, paper_pdf(tmp_path / "a.pdf"), jobs=1)
    return library


def exported(library, name, **options):
    library.export(name, out := io.BytesIO(), **options)
    return out.getvalue()


def test_dspace_csv_has_no_empty_column_and_nothing_that_dspace_would_cut(full):
    rows = list(csv.DictReader(io.StringIO(exported(full, "dc-csv", collection="123456789/2").decode())))
    assert all(any(row[name] for row in rows) for name in rows[0])
    assert (rows[0]["id"], rows[0]["collection"], rows[0]["dcterms.alternative[de]"]) == ("+", "123456789/2", "Zeiger")
    assert rows[0]["dc.title"] == "\u200b=std:\u200b:vector at p<5 & α≥2"


def test_dspace_csv_comes_in_batches_in_a_folder(full, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "DSPACE_ROWS", 1)
    full.export("dc-csv", f"{tmp_path}/batches/")
    assert sorted(path.name for path in (tmp_path / "batches").iterdir()) == ["dspace-0001.csv", "dspace-0002.csv"]
    full.remove(TITLE)
    full.export("dc-csv", tmp_path / "batches")
    assert len(list((tmp_path / "batches").iterdir())) == 1


def test_the_simple_archive_has_each_schema_the_collection_and_the_pdf(full, tmp_path):
    archive = ZipFile(io.BytesIO(exported(full, "saf", collection="123456789/2")))
    thesis, article = (paper.id for paper in full.papers())
    core, terms = (etree.parse(archive.open(f"{thesis}/{name}.xml")) for name in ("dublin_core", "metadata_dcterms"))
    assert core.xpath("/dublin_core/dcvalue[@element='title' and @qualifier='none']/text()") == [THESIS.title]
    assert core.xpath("/dublin_core/dcvalue[@qualifier='advisor']/text()") == ["Okafor, Ada"]
    assert terms.xpath("/dublin_core[@schema='dcterms']/dcvalue[@language='de']/text()") == ["Zeiger"]
    assert [archive.read(f"{thesis}/{name}") for name in ("contents", "collections")] == [b"", b"123456789/2\n"]
    assert archive.read(f"{article}/contents") == b"paper.pdf\tbundle:ORIGINAL\n"
    assert archive.read(f"{article}/paper.pdf") == (tmp_path / "a.pdf").read_bytes()
    assert not any("fen.example" in archive.read(name).decode("latin-1") for name in archive.namelist())


@pytest.mark.parametrize("name", ["oai_dc", "saf"])
def test_a_removed_paper_leaves_the_folder_and_other_files_stay(full, tmp_path, name):
    full.export(name, f"{tmp_path}/out/")
    (tmp_path / "out/0123456789ab.xml").write_text("someone else's")
    full.remove(TITLE)
    full.export(name, tmp_path / "out")
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {"0123456789ab", full.show(THESIS.title).id}


def test_a_file_keeps_its_permissions(full, tmp_path):
    (path := tmp_path / "a.bib").touch(0o600)
    full.export("bibtex", path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["refs.bib", "refs.ris"])
def test_pdfs_go_along_with_a_bibliography(full, run, tmp_path, name):
    assert run("export", "--pdfs", "-o", tmp_path / name).exit_code == 0
    assert full.add(tmp_path / name, jobs=1).counts == {"unchanged": 2}
    with type(full)(tmp_path / "copy") as copy:
        copy.add(tmp_path / name, jobs=1)
        assert (copy.count(), bool(copy.pdf_path(copy.show(TITLE)))) == (2, True)


def test_options_and_endings_that_do_not_fit_are_refused(full, run, tmp_path):
    assert ".bib, .csv" in run("export", "-o", tmp_path / "a.docx").stderr
    for name, options in (("ris", {"collection": "1/2"}), ("saf", {"collection": "Theses"}), ("csl", {"pdfs": True})):
        with pytest.raises(InputError):
            exported(full, name, **options)


def test_csl_has_only_the_types_that_zotero_knows(library):
    library.add(*(Record(title=f"A {kind}", kind=kind) for kind in ("software", "standard", None)))
    items = json.loads(exported(library, "csl"))
    assert [(item["type"], item["note"]) for item in items] == [
        ("book", "Type: software"),
        ("report", "Type: standard"),
        ("article", "Type: document"),
    ]


def test_another_reader_takes_the_ris(full):
    thesis, _ = rispy.loads(exported(full, "ris").decode())
    assert (thesis["type_of_reference"], thesis["tertiary_authors"]) == ("THES", ["Okafor, Ada"])


def test_text_stays_text_in_tables(full):
    cells = list(openpyxl.load_workbook(io.BytesIO(exported(full, "xlsx"))).active[2])
    assert {(cell.data_type, cell.number_format) for cell in cells if cell.value} == {("s", "@")}
    row = next(csv.DictReader(io.StringIO(exported(full, "csv").decode("utf-8-sig"))))
    assert [row[name] for name in ("year", "date", "pages", "arxiv")] == ["2008", "'2008-03", "'5-9", "'2101.00010"]
    assert exported(full, "xlsx") == exported(full, "xlsx")


@pytest.mark.heavy
def test_biber_and_latex_take_the_bibtex_without_a_warning(full, tmp_path):
    full.add(*(Record(title=f"A {kind}", authors=[Author("Ada Okafor")], year=2001, kind=kind) for kind in KINDS))
    full.export("bibtex", tmp_path / "refs.bib", pdfs=True)
    preamble = r"\documentclass{article}\usepackage{biblatex}\addbibresource{refs.bib}"
    (tmp_path / "a.tex").write_text(preamble + r"\begin{document}\nocite{*}\printbibliography\end{document}")
    for command in ("pdflatex -halt-on-error a", "biber a", "pdflatex -halt-on-error a"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert "WARN" not in (tmp_path / "a.blg").read_text()
    assert r"\list{language}{1}{%" + "\n        {german}" in (tmp_path / "a.bbl").read_text()
