import csv
import io
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ontodoc.export.bibliography import bibtex, csl, ris
from ontodoc.export.dspace import batch_csv as dc_csv
from ontodoc.normalize.kinds import KINDS
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean
from ontodoc.record import Author, Paper, Record, Subject, Value
from tests.harvest.files import records_in

WRITERS = pytest.mark.parametrize("writer", [bibtex, ris, csl, dc_csv])
FULL = Record(
    title="=SUM(A1) & 50% of {DNA} at $5: a_b^c ~ #1 \\ <x> --- ``so''",
    authors=[
        Author("Jörg M Müller", family="Müller"),
        Author("Guy L. Steele Jr.", family="Steele"),
        Author("H. van der Vliet", family="van der Vliet"),
        Author("Barnes and Noble", is_organization=True),
    ],
    abstract="-1 is less than 0, and a||b holds.",
    keywords=["trees, balanced", "C#"],
    doi="10.5555/a_b<1>",
    arxiv="2101.00001",
    year=2008,
    date="2008-03",
    venue="Ports & Harbours",
    volume="3",
    issue="2",
    pages="5-9",
    publisher="Tide Press",
    kind="paper-conference",
    language="deu",
    license="https://creativecommons.org/licenses/by/4.0/",
    url="https://example.org/a%20b?x=1&y=~2",
    pdf_url="https://example.org/a.pdf",
    subjects=[Subject("H.3.3", "Information Search and Retrieval")],
)


def written(writer, *records):
    out = io.BytesIO()
    writer.write((Paper(id=f"{n:x}abcdef12345", iri="", record=r) for n, r in enumerate(records)), out)
    return out.getvalue().decode()


def read_back(writer, *records):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "export")).write_bytes(written(writer, *records).encode())
        return [normalize(record, detect=False) for record in records_in(path)]


@WRITERS
def test_records_read_back_the_same(writer):
    kinds = [kind for kind in (*KINDS, None) if (writer, kind) != (csl, "document")]  # which CSL writes for no kind
    records = [FULL, Record(title="Bare", keywords=["one, only"]), *(replace(FULL, kind=kind) for kind in kinds)]
    assert read_back(writer, *records) == records


@WRITERS
@given(text=st.text("aZé1 &%$#_{}\\~^<>-'`\"|=+@,;", min_size=1, max_size=12).map(clean).filter(bool))
def test_any_title_reads_back(writer, text):
    title = f"{text} b" if "&" not in text else f"{text.replace(';', '')} b"
    assert read_back(writer, Record(title=title))[0].title == title


@WRITERS
def test_a_prediction_is_not_exported_as_a_fact(writer):
    assert "H.3.3" not in written(writer, Record(title="T", subjects=[Subject("H.3.3", origin="predicted")]))


def test_dspace_csv_keeps_other_terms_and_has_no_formulas():
    record = replace(FULL, terms={"audience": [Value("@home"), Value("Pilots")], "spatial": [Value("Brest")]})
    assert read_back(dc_csv, record) == [record]
    (row,) = csv.DictReader(io.StringIO(written(dc_csv, record)))
    assert row.pop("id") == "+"
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row.values())


def test_csl_keeps_affiliations_but_no_address():
    author = Author("Ada Okafor", ["Lagos"], "ada@example.org", "0000-0002-1825-0097", "Okafor")
    assert read_back(csl, Record(title="T", authors=[author]))[0].authors == [replace(author, email=None)]


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs TeX Live")
def test_latex_typesets_the_bibtex(tmp_path):
    (tmp_path / "refs.bib").write_text(written(bibtex, FULL), encoding="utf-8")
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{refs}"
    (tmp_path / "a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    for command in ("pdflatex -halt-on-error a", "bibtex a", "pdflatex -halt-on-error a"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert "{DNA}" in (tmp_path / "a.bbl").read_text(encoding="utf-8")
