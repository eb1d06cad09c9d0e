"""Both readers, on text that is awkwardly drawn and on files that are broken."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodoc.errors import InputError, MissingExtraError
from ontodoc.extraction import extract_pdf
from ontodoc.extraction.header.fields import read_header
from ontodoc.extraction.model import load_model
from ontodoc.extraction.record_builder import RecordBuilder
from ontodoc.pdf import READERS, Document
from ontodoc.pdf.layout import lay_out
from ontodoc.pdf.prose import join_lines
from ontodoc.pdf.words import Font, Page, Word
from tests.extraction.samples import CORE, Sheet, core, paper, raw_pdf, stream

both = pytest.mark.parametrize("reader", READERS)


def lines(data, reader="pdfium"):
    with Document(data, reader) as document:
        return lay_out(document.page(1)).lines


def texts(data, reader="pdfium"):
    return [line.text for line in lines(data, reader)]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


@both
@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (
            r"[(M) -55 (\302) 388 (elanie Lo) 27 (\310) 306 (\365g)] TJ",
            "Mélanie Loïg",
        ),  # the accent first, as TeX has it
        (r"[(Me) 388 (\302) -55 (lanie)] TJ", "Mélanie"),
        (r"(Melanie Roux) Tj 11.3 0 Td (\302) Tj", "Mélanie Roux"),  # the accent after the whole line
        (r"[(M) -55 (\002) 388 (elanie)] TJ", "Melanie"),  # an accent that its font does not name
        (r"(ef\256cient o) Tj (f) Tj (\256ce \257ow) Tj", "efficient office flow"),
    ],
)
def test_accents_and_ligatures(drawn, expected, reader):
    assert texts(
        raw_pdf(f"BT /F 12 Tf 100 700 Td {drawn} ET", "/BaseFont/Times-Roman/Encoding/StandardEncoding"), reader
    ) == [expected]


@both
def test_ligature_in_another_font_stays_in_its_word(reader):
    sheet = Sheet().line("an e*{ffi}cient sta*{ff}")
    assert texts(sheet.pdf(), reader) == ["an efficient staff"]


@both
def test_text_and_boxes_stay_in_step_after_odd_characters(reader):
    table = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "1 begincodespacerange <00> <FF> endcodespacerange\n"
        "3 beginbfchar <58> <D835DC4B> <59> <0003> <5A> <0000> endbfchar endcmap end end"
    )
    content = "BT /F 10 Tf 100 700 Td (aXXYYZZa) Tj /F 20 Tf 50 -100 Td (Second line) Tj ET"
    last = lines(raw_pdf(content, "/BaseFont/Times-Roman/ToUnicode 6 0 R", sixth=stream(table)), reader)[-1]
    assert (last.text, last.left, last.baseline, last.size) == ("Second line", 150, 242, 20)


@both
def test_columns_are_read_one_after_the_other(reader):
    sheet = Sheet().line("A heading that spans both of the columns on this page", 16)
    for row in range(6):  # drawn across, and with a gap in both columns at once
        sheet.at(130 + 12 * row + 20 * (row > 2)).line(f"Left {row}", x=150, stay=True).line(f"Right {row}", x=330)
    assert texts(sheet.pdf(), reader)[1:] == [f"{side} {row}" for side in ("Left", "Right") for row in range(6)]


@both
@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (b"", InputError, "empty"),
        (b"<html>Not found</html>", InputError, "not a PDF"),
        (b"%PDF-1.7\n" + bytes(range(256)), InputError, "damaged"),
        (paper(encrypt="secret").pdf(), InputError, "encrypted"),
        (Sheet().turn().pdf(), MissingExtraError, "no text.*'ocr' extra"),
        (Sheet().prose('#$%& )*+! ,-"/ 01$2 %%&( ' * 60).pdf(), MissingExtraError, "unreadable.*'ocr' extra"),
        (Sheet().prose("Wkh txlfn eurzq ira mxpsv ryhu wkh odcb grj " * 40).pdf(), MissingExtraError, "unreadable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_has_its_own_cause(data, error, cause, reader, no_ocr):
    with pytest.raises(error, match=cause) as raised:
        extract_pdf(data, reader=reader)
    assert raised.type is error


@both
def test_no_media_box_and_a_form_that_draws_itself(reader):
    form = stream("/X Do", "/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X 6 0 R>>>>")
    assert texts(raw_pdf("/X Do BT /F 12 Tf 100 700 Td (Still here) Tj ET", page="", sixth=form), reader) == [
        "Still here"
    ]


@both
def test_damage_gives_a_record_or_a_named_failure(reader, no_ocr):
    whole, generator = paper(pageCompression=0).pdf(), random.Random(0)
    read = 0
    for _ in range(25):
        data = bytearray(whole)
        for place in generator.sample(range(9, len(data)), 8):
            data[place] = generator.choice(b"0123456789-./ []()<>")
        try:
            read += extract_pdf(bytes(data), reader=reader).title is not None
        except (InputError, MissingExtraError):
            continue
    assert read


@both
def test_dot_leaders_are_no_garbage(reader, no_ocr):
    sheet = paper()
    for number in range(2, 30):
        sheet.line(f"{number} Section" + " ." * 70 + f" {number}", x=72)
    assert extract_pdf(sheet.pdf(), reader=reader).title == CORE[0]


def test_threads_share_pdfium_safely():
    data = paper().body().pdf()
    with ThreadPoolExecutor(8) as threads:
        assert all(core(record) == CORE for record in threads.map(extract_pdf, [data] * 40))


WORDS = st.builds(
    lambda text, left, width, baseline, size, bold, glued: Word(
        text, left, left + width, baseline, size, Font("", bold), glued
    ),
    st.sampled_from(
        ["Abstract", "Keywords:", "Ann Lee,", "and", "1", "-", ".", "a@b.org", "10.1234/", "\x03", "the of it is " * 5]
    ),
    st.sampled_from([-5, 50, 90, 300]),
    st.sampled_from([0, 38, 200]),
    st.sampled_from(range(80, 200, 4)),
    st.sampled_from([0.1, 7, 10, 18]),
    st.booleans(),
    st.booleans(),
)


@given(st.lists(WORDS, max_size=40))
def test_any_page_gives_boxes_on_the_page(words):
    if header := read_header(lay_out(Page(1, 595, 842, words)), load_model()):
        for evidence in RecordBuilder(header, lambda: header, load_model()).record.evidence.values():
            assert 0 <= evidence.confidence <= 1
            assert all(0 <= box.left <= box.right <= 1 and 0 <= box.top <= box.bottom <= 1 for box in evidence.boxes)


@pytest.mark.parametrize(
    ("parts", "joined"),
    [
        (["permit-", "ted"], "permitted"),
        (["α2-", "integrin"], "α2-integrin"),
        (["data-", "driven"], "data-driven"),
        (["Navier-", "Stokes"], "Navier-Stokes"),
        (["state-of-the-", "art"], "state-of-the-art"),
        (["INFRAS-", "TRUCTURE"], "INFRASTRUCTURE"),
        (["memory-", "bound"], "memory-bound"),
        (["a dash -", "then"], "a dash - then"),
    ],
)
def test_joining_lines(parts, joined):
    assert join_lines(parts, {"memory", "bound"}) == joined
