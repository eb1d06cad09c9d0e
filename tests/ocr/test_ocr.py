import io
import sys

import pypdfium2
import pytest
from PIL import Image, ImageOps

from benchmarks.ocr import scan
from ontodoc.errors import MissingExtraError, NoTextError
from ontodoc.extraction import extract_pdf
from ontodoc.pdf import Document
from ontodoc.pdf.lines import build_lines
from tests.pdfs import EXAMPLES, paper_pdf, scanned_pdf

PAPERS = EXAMPLES / "papers"


def as_pdf(image):
    image.save(pdf := io.BytesIO(), "PDF", resolution=200)
    return pdf.getvalue()


def read_page(data):
    with Document(data) as document:
        return document.ocr(1)


@pytest.fixture(scope="module")
def header():
    """The title, byline and affiliations of the Elsevier sample, as a picture."""
    with pypdfium2.PdfDocument(PAPERS / "query-plans.pdf") as document:
        return document[0].render(scale=200 / 72, grayscale=True).to_pil().crop((0, 200, 1650, 610))


def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    data = scanned_pdf(paper_pdf(tmp_path / "text.pdf"), tmp_path / "scan.pdf", dpi=50).read_bytes()
    with pytest.raises(MissingExtraError, match=r"pip install '\.\[ocr\]'"):
        read_page(data)


@pytest.mark.heavy
def test_a_worn_scan_gives_the_same_record_as_the_text():
    data = (PAPERS / "teste-de-software.pdf").read_bytes()
    text, scanned = extract_pdf(data), extract_pdf(scan(data, worn=True))
    assert scanned.title == text.title == "Geração Automática de Casos de Teste a partir de Requisitos"
    assert [author.name for author in scanned.authors] == ["João Paulo Figueiral", "Inês Carvalhosa"]
    assert (scanned.abstract, scanned.keywords, scanned.language) == (text.abstract, text.keywords, "por")


@pytest.mark.heavy
def test_the_columns_of_a_scan_are_read_one_by_one():
    data = (PAPERS / "sensor-routing.pdf").read_bytes()
    assert extract_pdf(scan(data, worn=False)).abstract == extract_pdf(data).abstract


@pytest.mark.heavy
def test_sizes_slants_and_superscripts_are_measured(header):
    title, byline, *places = build_lines(read_page(as_pdf(header)))
    assert [line.size for line in (title, byline, *places)] == pytest.approx([14.3, 10, 8, 8, 8], rel=0.08)
    assert len({line.size for line in places}) == 1
    assert [line.font.italic for line in (title, byline, *places)] == [False, False, True, True, True]
    assert [word.text[0] for word in byline.words if byline.is_marker(word)] == ["a", "b", "c"]


@pytest.mark.heavy
@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_that_was_fed_in_turned_is_set_upright(header, turn):
    page = read_page(as_pdf(header.rotate(turn, expand=True)))
    assert page.rotation == turn
    assert build_lines(page)[0].text.startswith("Choosing join orders for graph queries from small samples")


@pytest.mark.heavy
def test_white_letters_on_black_are_read(header):
    assert build_lines(read_page(as_pdf(ImageOps.invert(header))))[0].text.startswith("Choosing join orders")


@pytest.mark.heavy
@pytest.mark.parametrize(
    "picture",
    [
        Image.new("L", (800, 1100), 255),
        Image.new("L", (2, 900), 0),
        Image.effect_mandelbrot((800, 800), (-2, -1.5, 1, 1.5), 50),
    ],
)
def test_a_picture_without_text_is_reported_and_nothing_is_invented(picture):
    with pytest.raises(NoTextError, match=r"OCR found none|no title"):
        extract_pdf(as_pdf(picture))
