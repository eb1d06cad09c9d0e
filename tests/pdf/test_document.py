import io

import pypdfium2
import pytest
from PIL import Image

from ontodoc import workers
from ontodoc.errors import NoTextError, NotFoundError
from ontodoc.extraction import extract_pdf
from ontodoc.extraction.header.byline_region import byline_region
from ontodoc.pdf import READERS, Document, page_png
from ontodoc.pdf.pdfium import Reader
from ontodoc.record import Record
from tests.extraction.samples import CORE, Sheet, paper


def test_a_page_is_read_once_and_only_if_it_is_asked_for(monkeypatch):
    read, page = [], Reader.page
    monkeypatch.setattr(Reader, "page", lambda self, number: read.append(number) or page(self, number))
    with Document(paper().turn().body().turn().body().pdf()) as document:
        assert document.layout(3) is document.layout(3)
        assert document.lines(3)[0].text == document.layout(3).lines[0].text
        assert document.image(3, dpi=20).mode == "RGB"
        assert (len(document), read) == (3, [3])


@pytest.mark.parametrize("reader", READERS)
def test_a_turned_page_is_drawn_upright(reader):
    with pypdfium2.PdfDocument(data := paper().pdf()) as pdf:
        pdf[0].set_rotation(90)
        pdf.save(turned := io.BytesIO())
    with Document(data) as upright, Document(turned.getvalue(), reader) as document:
        assert document.image(1, dpi=40).tobytes() == upright.image(1, dpi=40).tobytes()


@pytest.mark.parametrize("number", [-1, 0, 2])
def test_a_missing_page_is_not_found(number, tmp_path):
    (pdf := tmp_path / "paper.pdf").write_bytes(paper().pdf())
    with pytest.raises(NotFoundError, match=f"no page {number}"):
        page_png(pdf, number)


def test_workers_draw_a_page_and_read_around_the_byline(tmp_path):
    (pdf := tmp_path / "paper.pdf").write_bytes(paper().body().pdf())
    assert Image.open(io.BytesIO(workers.run(page_png, pdf, 1))).format == "PNG"
    region = " ".join(workers.run(byline_region, pdf, extract_pdf(pdf.read_bytes())))
    assert CORE[1][0] in region and CORE[2][-20:] not in region
    assert byline_region(pdf, Record()) == []


def test_a_sound_pdf_with_no_header_has_its_own_error():
    with pytest.raises(NoTextError, match="no title"):
        extract_pdf(Sheet().line("7", 8).pdf())
