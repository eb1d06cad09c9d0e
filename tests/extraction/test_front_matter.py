"""Theses, reports, books and imprints: what is not an article's title, byline and abstract."""

import json

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from ontodoc.doubt import reasons
from ontodoc.extraction import extract_pdf
from ontodoc.extraction.model import SHIPPED, load_model
from ontodoc.extraction.network import shipped_networks
from ontodoc.extraction.training.training_set import TrainingSet
from ontodoc.pdf import Document
from ontodoc.record import Author, Evidence, Record
from tests.extraction.samples import ABSTRACT, BODY, CORE, NAMES, TITLE, Sheet, core, names, paper, raw_pdf, stream


def spread(sheet, *lines):
    """A title page. A line may come with its size."""
    for line in lines:
        text, size = line if isinstance(line, tuple) else (line, 12)
        sheet.line(text, size, "Times-Bold" if size > 15 else "Times-Roman", skip=22)
    return sheet


def padded(sheet, pages):
    for _ in range(pages):
        sheet.turn()
    return sheet.pdf()


def thesis():
    sheet = spread(Sheet(), ("UNIVERSITY OF NORTHMERE", 14), "Department of Coastal Engineering").at(230)
    spread(sheet, (TITLE, 18), "by", ("Maren Okafor", 14)).at(420)
    sheet.line("A thesis submitted in partial fulfillment of the requirements", 12)
    sheet.line("for the degree of Doctor of Philosophy", 12)
    spread(sheet, "Supervisor: Prof. Daniel Whitcombe", "Examiner: Dr. Ingrid Solberg", "March 2019")
    sheet.turn().turn().line("Acknowledgements", 16, "Times-Bold").prose(BODY * 2)
    sheet.turn().turn().line("Abstract", 16, "Times-Bold").prose(ABSTRACT)
    return padded(sheet.turn().body(), 150)


def test_thesis():
    record = extract_pdf(thesis())
    assert (core(record), record.advisors[0].name) == ((TITLE, ["Maren Okafor"], ABSTRACT), "Daniel Whitcombe")
    assert (record.kind, record.degree, record.date, len(record.advisors)) == ("thesis", "doctoral", "2019-03", 1)
    assert record.publisher.lower() == "university of northmere"
    assert [record.evidence[field].boxes[0].page for field in ("publisher", "advisors", "abstract")] == [1, 1, 5]


def test_only_the_first_pages_of_a_long_document_are_read(monkeypatch):
    asked, page = set(), Document.page
    monkeypatch.setattr(Document, "page", lambda self, number: asked.add(number) or page(self, number))
    extract_pdf(thesis())
    assert max(asked) <= 8
    asked.clear()
    extract_pdf(paper().body().turn().body().pdf())
    assert asked == {1}


def test_report():
    sheet = spread(Sheet(), ("Institute for Coastal Research", 14)).at(230)
    spread(sheet, (TITLE, 18), "Maren Okafor and Daniel Whitcombe").at(520)
    record = extract_pdf(padded(spread(sheet, "Technical Report No. 2021-14", "June 2021").turn().body(), 20))
    assert (record.kind, record.number, record.year) == ("report", "2021-14", 2021)
    assert (names(record), record.publisher) == (["Maren Okafor", "Daniel Whitcombe"], "Institute for Coastal Research")


def test_edited_book_behind_a_half_title():
    sheet = Sheet().at(200).line("Tide Mills of the North", 16).turn().turn().at(180)
    sheet.line("Tide Mills of the North", 26, "Times-Bold").line("A History of Power from the Sea", 17, skip=10)
    spread(sheet.at(380), "Edited by", ("Maren Okafor and Daniel Whitcombe", 14)).at(700)
    sheet.line("Northmere University Press", 12).turn().at(560)
    sheet.prose("© Northmere University Press 2016\nAll rights reserved.\nISBN 978-0-306-40615-7", 9)
    record = extract_pdf(padded(sheet, 240))
    assert (record.kind, record.title) == ("book", "Tide Mills of the North: A History of Power from the Sea")
    assert (record.authors, [editor.name for editor in record.editors]) == ([], ["Maren Okafor", "Daniel Whitcombe"])
    assert (record.publisher, record.year, record.isbn) == ("Northmere University Press", 2016, ["9780306406157"])


@pytest.mark.parametrize(
    ("head", "issue"),
    [
        ("Journal of Coastal Computing 12 (2019) 33–41", None),
        ("Journal of Coastal Computing (2019) 12:33–41", None),
        ("Journal of Coastal Computing, Vol. 12, No. 3, pp. 33–41, 2019", "3"),
        ("Journal of Coastal Computing 2019;12(3):33–41", "3"),
    ],
)
def test_journal_imprint(head, issue):
    sheet = paper().body().at(40).line(head, 8).at(790).line("Downloaded from example.org on 4 May 2023", 7)
    record = extract_pdf(sheet.pdf())
    assert (record.kind, record.venue, record.year) == ("article-journal", "Journal of Coastal Computing", 2019)
    assert (record.volume, record.issue, record.pages) == ("12", issue, "33-41")
    assert record.evidence["volume"].boxes[0].bottom < 0.06


def test_a_bare_manuscript_gets_no_imprint():
    record = extract_pdf(paper().body().pdf())
    assert (core(record), record.kind, record.doubtful) == (CORE, "manuscript", False)
    assert not (record.year or record.venue or record.volume or record.pages or record.publisher)


def test_names_that_look_like_titles_and_places():
    people = ["Luis Campusano", "Ing-Ray Chen", "Pedro Company"]
    record = extract_pdf(Sheet().title().byline(", ".join(people)).abstract().body().pdf())
    assert [(author.name, author.is_organization) for author in record.authors] == [(name, False) for name in people]


@pytest.mark.parametrize("line", ["France", "Supervised by Daniel Whitcombe"])
def test_what_is_no_affiliation(line):
    record = extract_pdf(Sheet().title().byline("Maren Okafor", line).abstract().body().pdf())
    assert [(author.name, author.affiliations) for author in record.authors] == [("Maren Okafor", [])]


def test_a_blank_cover_is_passed_over():
    assert core(extract_pdf(Sheet().turn().turn().title().byline().abstract().body().pdf())) == CORE


def test_chinese_article():
    registerFont(UnicodeCIDFont(font := "STSong-Light"))
    text = "海岛灯塔依靠蓄电池供电。本文比较了三种充电方案在冬季的表现，并给出了选择的依据。"
    sheet = Sheet().line("海岛灯塔蓄电池的充电方案", 20, font).line("王海涛，李文静", 13, font, skip=14)
    sheet.prose(f"摘要：{text}\n{text}\n关键词：灯塔；蓄电池", 9, font, skip=24).prose(
        f"{text}\n" * 25, 10, font, skip=20
    )
    record = extract_pdf(sheet.pdf())
    assert core(record) == ("海岛灯塔蓄电池的充电方案", ["王海涛", "李文静"], text * 2)
    assert record.keywords == ["灯塔", "蓄电池"]


def test_a_line_that_runs_from_right_to_left_is_whole():
    codes = stream("1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <61> <7A> <05D0> endbfrange")
    data = raw_pdf("BT /F 12 Tf 200 700 Td (fed cba) Tj ET", "/BaseFont/Times-Roman/ToUnicode 6 0 R", sixth=codes)
    with Document(data) as document:
        (line,) = document.lines(1)
    assert (line.text, round(line.left)) == ("אבג דהו", 200)


def test_reasons_for_doubt():
    evidence = {"title": Evidence(0.99), "kind": Evidence(0.6)}
    record = Record(title=TITLE, kind="thesis", evidence=evidence, doubtful=True)
    assert reasons(record) == ["no authors", "no year", "uncertain kind"]
    assert reasons(Record(title=TITLE, authors=[Author("Maren Okafor")])) == []


def test_training_learns_a_kind_and_a_model_without_networks_uses_the_shipped_ones(tmp_path):
    def note(number):
        return paper().body().at(40).line(f"Harbour Notes {number}", 9).pdf()

    with (tmp_path / "truth.jsonl").open("w") as truth:
        for number in range(8):
            (tmp_path / f"{number}.pdf").write_bytes(note(number + 1))
            print(json.dumps({"id": number, "title": TITLE, "authors": NAMES, "kind": "report"}), file=truth)
    TrainingSet.from_truth([tmp_path / "truth.jsonl"], jobs=1).learn().save(model := tmp_path / "model.npz")
    assert extract_pdf(note(9)).kind != extract_pdf(note(9), model=model).kind == "report"
    assert extract_pdf(thesis(), model=model).kind == "thesis"
    assert load_model(SHIPPED).networks is shipped_networks()
