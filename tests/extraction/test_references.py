import textwrap

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from ontodoc.errors import InputError
from ontodoc.extraction.body import reading
from ontodoc.extraction.whole import read_whole
from tests.pdfs import BODY, EXAMPLES, paper_pdf, scanned_pdf

NAMES = ["Ashgrove", "Belcastel", "Carvalhosa", "Falkenrath", "Hoogland", "Marwick", "Morishiro", "Quiroga", "Varnier"]
ENTRIES = [
    f"{NAMES[n % 9]}, {'ABCDE'[n % 5]}. Notes on {'very ' * (n * 5 % 17)}large archives. Sample Letters, {1950 + n}."
    for n in range(70)
]


def read_references(data):
    return [reference.text for reference in read_whole(data)[0].references]


def listed(tmp_path, entries, *, heading="References", label="", indents=(0, 12), gap=0, columns=1, after=()):
    """Typeset a list below some prose, under running heads and above page numbers, and read it back."""
    lines = [(0, text, "Times-Roman", 0) for text in textwrap.wrap(BODY, 100 // columns)]
    lines += [(0, heading, "Times-Bold", 12)] * bool(heading)
    for number, entry in enumerate(entries, 1):
        first, *rest = textwrap.wrap(label.format(number) + entry, 96 // columns, break_on_hyphens=False)
        lines += [(indents[0], first, "Times-Roman", gap), *((indents[1], text, "Times-Roman", 0) for text in rest)]
    canvas, column, y = Canvas(str(tmp_path / "list.pdf")), 0, 760
    for indent, text, font, space in [*lines, *((0, text, font, 14) for text, font in after)]:
        if (y := y - 12 - space) < 90:
            column, y = (column + 1) % columns, 748
            if not column:
                canvas.drawString(70, 795, "Sample Conference on Archives, 2020")
                canvas.drawString(295, 50, str(canvas.getPageNumber()))
                canvas.showPage()
        canvas.setFont(font, 10)
        canvas.drawString(60 + 245 * column + indent, y, text)
    canvas.save()
    return read_references((tmp_path / "list.pdf").read_bytes())


@settings(max_examples=30, derandomize=True)
@given(
    count=st.integers(4, 70),
    label=st.sampled_from(["", "[{}] ", "{}. ", "({}) ", "[Key{}] "]),
    indents=st.sampled_from([(0, 12), (12, 0), (0, 0), (0, 55)]),
    gap=st.sampled_from([0, 5]),
    columns=st.integers(1, 2),
)
def test_entries_come_back_whole_in_any_layout(tmp_path_factory, count, **layout):
    assert listed(tmp_path_factory.mktemp("list"), ENTRIES[:count], **layout) == ENTRIES[:count]


@pytest.mark.parametrize("heading", ["7 REFERENCES", "Literature Cited", "Referências Bibliográficas", "Literatur"])
def test_headings(tmp_path, heading):
    assert listed(tmp_path, ENTRIES[:5], heading=heading) == ENTRIES[:5]


@pytest.mark.parametrize("label", ["", "[{}] "])
def test_each_chapter_may_end_in_a_list(tmp_path, label):
    with pypdfium2.PdfDocument.new() as thesis:
        for start in (0, 20, 40):
            listed(tmp_path, ENTRIES[start : start + 20], label=label)
            thesis.import_pages(pypdfium2.PdfDocument((tmp_path / "list.pdf").read_bytes()))
        thesis.save(tmp_path / "thesis.pdf")
    assert read_references((tmp_path / "thesis.pdf").read_bytes()) == ENTRIES[:60]


def test_a_numbered_list_needs_no_heading(tmp_path):
    assert listed(tmp_path, ENTRIES[:5], heading="", label="[{}] ") == ENTRIES[:5]


def test_numbered_steps_are_no_references(tmp_path):
    steps = [f"Count the archives that were founded in {year} and sort them by size." for year in range(1990, 1996)]
    assert listed(tmp_path, steps, heading="Method", label="{}. ") == []


@pytest.mark.parametrize("label", ["", "[{}] "])
def test_what_follows_the_list_is_left_out(tmp_path, label):
    after = [("A Further Results", "Times-Bold"), ("Marwick, H. joined the university in 2009.", "Times-Roman")]
    assert listed(tmp_path, ENTRIES[:5], label=label, after=after) == ENTRIES[:5]


def test_a_dash_stands_for_the_authors_before(tmp_path):
    entries = ["Marwick, H. and Quiroga, T. 2009. Skip lists. Sample Letters.", "———. 2011. Runs. Sample Letters."]
    assert listed(tmp_path, entries)[1] == "Marwick, H. and Quiroga, T. 2011. Runs. Sample Letters."


def test_a_dash_never_stands_for_the_title_before(tmp_path):
    entries = ["Marwick, Helena. Skip Lists. Leeds, 2009.", "———. Sorted Runs. Leeds, 2011."]
    assert listed(tmp_path, entries)[1] == "Marwick, Helena. Sorted Runs. Leeds, 2011."


def test_a_group_is_an_author_and_a_caption_is_not(tmp_path):
    entries = [ENTRIES[3], "The Archive Consortium. A map of all the large archives. 2010."]
    assert listed(tmp_path, [*entries, "Figure 3: Archives founded since 1990."]) == entries


def test_a_list_split_over_two_columns_of_a_typeset_paper():
    entries = read_references((EXAMPLES / "papers" / "neural-ranking.pdf").read_bytes())
    assert [entry.split()[0] for entry in entries] == ["Gideon", "Nuria", "Inês", "Helena", "Tomás", "Odile"]
    assert entries[2].endswith("Counting Shared Instances. Sample Conference on the Semantic Web (2017).")


def test_a_scan_and_a_pdf_past_the_limit_are_refused(tmp_path, monkeypatch):
    paper = paper_pdf(tmp_path / "paper.pdf", references=ENTRIES[:3])
    with pytest.raises(InputError, match="only the header is read from a scan"):
        read_references(scanned_pdf(paper, tmp_path / "scan.pdf", dpi=20).read_bytes())
    monkeypatch.setattr(reading, "MAX_PAGES", 1)
    with pytest.raises(InputError, match="has 2 pages"):
        read_references(paper.read_bytes())


@pytest.mark.parametrize(
    ("name", "count"),
    [("acm-cui-cd0eb859", 32), ("ceurart-4b537706", 59), ("ieee-63ff3096", 20), ("jmlr-75ebe772", 49)],
)
def test_real_papers(shared, name, count):
    assert len(read_references((shared / "papers" / "whole" / "pdf" / f"{name}.pdf").read_bytes())) == count
