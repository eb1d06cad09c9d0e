"""Titles and abstracts, in the layouts that trip extractors up."""

import pytest

from ontodoc.doubt import doubts
from ontodoc.extraction import extract_pdf
from ontodoc.extraction.explain import explain
from ontodoc.pdf import READERS
from ontodoc.record import Value
from tests.extraction.samples import ABSTRACT, BODY, CORE, HEIGHT, TITLE, WIDTH, Sheet, core, paper

TRANSLATIONS = {
    "por": (
        "Resumo",
        "Ordenação de tabelas de marés com pouca memória",
        "Neste artigo apresentamos um método para a ordenação de tabelas de marés em dispositivos com pouca memória. "
        "O método lê cada tabela duas vezes e guarda apenas uma pequena amostra das suas linhas. Os resultados "
        "mostram que são necessárias menos passagens do que na melhor abordagem conhecida.",
    ),
    "spa": (
        "Resumen",
        "Ordenación de las tablas de mareas con poca memoria",
        "En este artículo presentamos un método para la ordenación de las tablas de mareas en dispositivos con poca "
        "memoria. El método lee cada tabla dos veces y guarda solo una pequeña muestra de sus filas. Los resultados "
        "muestran que se necesitan menos pasadas que con el mejor enfoque conocido.",
    ),
    "fra": (
        "Résumé",
        "Le tri des tables de marées avec peu de mémoire",
        "Nous présentons dans cet article une méthode pour le tri des tables de marées sur des appareils qui ont peu "
        "de mémoire. La méthode lit chaque table deux fois et ne garde que quelques lignes. Les résultats montrent "
        "que le nombre de passes est réduit de moitié par rapport à la meilleure approche connue.",
    ),
    "deu": (
        "Zusammenfassung",
        "Das Sortieren von Gezeitentafeln mit wenig Speicher",
        "In diesem Beitrag wird ein Verfahren für das Sortieren von Gezeitentafeln auf Geräten mit wenig Speicher "
        "vorgestellt. Das Verfahren liest jede Tafel zweimal und behält nur eine kleine Stichprobe der Zeilen. Die "
        "Ergebnisse zeigen, dass sich die Zahl der Durchläufe halbieren lässt.",
    ),
}


@pytest.mark.parametrize("reader", READERS)
def test_plain_paper(reader):
    record = extract_pdf(paper().body().pdf(), reader=reader)
    assert core(record) == CORE
    assert (record.language, record.doubtful) == ("eng", False)


def test_masthead_larger_than_the_title():
    sheet = (
        Sheet()
        .at(50)
        .line("Journal of Coastal Computing", 24, "Helvetica-Bold")
        .line("Vol. 12, No. 3, 2019, pp. 41-58", 8)
    )
    record = extract_pdf(sheet.at(140).title(size=16).byline().abstract().body().pdf())
    assert core(record) == CORE
    assert (record.venue, record.year) == ("Journal of Coastal Computing", 2019)


def test_cover_sheet():
    sheet = Sheet().line("Northmere Research Online", 26, "Helvetica-Bold", x=72)
    sheet.prose(
        "This is the accepted version of the paper. Please cite the published version.", font="Helvetica", skip=40
    )
    sheet.prose("Copyright and reuse: the full text may be used for personal research or study.", font="Helvetica")
    record = extract_pdf(sheet.turn().title().byline().abstract().body().pdf())
    assert core(record) == CORE
    assert record.evidence["title"].boxes[0].page == 2


def test_blank_first_page():
    assert core(extract_pdf(Sheet().turn().title().byline().abstract().body().pdf())) == CORE


def test_title_lines_drawn_in_the_wrong_order():
    sheet = Sheet().at(110).title("with Very Little Memory").at(90).title("Sorting Tide Tables").at(132)
    assert extract_pdf(sheet.byline().abstract().body().pdf()).title == TITLE


def test_title_loses_its_footnote_and_keeps_its_numbers():
    sheet = Sheet().title("Sorting 1000 Tide Tables in R^{2} Space^{1}").byline().abstract().body()
    assert extract_pdf(sheet.pdf()).title == "Sorting 1000 Tide Tables in R2 Space"


@pytest.mark.parametrize("label", ["Short Communication", "RAPID COMMUNICATION", "Letter to the Editor", "Mini-Review"])
def test_article_type_in_the_titles_own_type_is_left_out(label):
    assert core(extract_pdf(Sheet().title(f"{label}\n{TITLE}", 14).byline().abstract().body().pdf())) == CORE


def test_journals_section_over_the_title_is_left_out():
    sheet = Sheet().line("COASTAL HIGHLIGHT", 17, "Helvetica-Bold", x=72).line(TITLE, 17, "Times-Bold", x=72, skip=8)
    assert core(extract_pdf(sheet.byline().abstract().body().pdf())) == CORE


def test_article_type_under_the_title_is_left_out():
    assert core(extract_pdf(Sheet().title(f"{TITLE}\n(Tool Paper)").byline().abstract().body().pdf())) == CORE


@pytest.mark.parametrize("title", ["Perspectives\non Sorting Tide Tables", "Sorting Tide Tables: A\nSystematic Review"])
def test_words_of_an_article_type_that_belong_to_the_title(title):
    assert extract_pdf(Sheet().title(title).byline().abstract().body().pdf()).title == title.replace("\n", " ")


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([("TIDEsort", 12.6, "Helvetica-Bold"), (TITLE, 12, "Times-Bold")], f"TIDEsort: {TITLE}"),
        ([("TS2JS", 18, "Helvetica-Bold"), (TITLE, 14, "Helvetica")], f"TS2JS: {TITLE}"),
        (
            [("Tides, But Not All", 18, "Times-Bold"), ("– a sorter for long but sparse tables", 14, "Times-Bold")],
            "Tides, But Not All – a sorter for long but sparse tables",
        ),
        (
            [
                ("Effects of various tidal regimes on the growth", 22, "Times-Bold"),
                ("of sheltered and exposed intertidal", 22, "Times-Bold"),
                ("Fucus spp.", 22, "Times-BoldItalic"),
            ],
            "Effects of various tidal regimes on the growth of sheltered and exposed intertidal Fucus spp.",
        ),
    ],
)
def test_title_in_two_styles(parts, expected):
    sheet = Sheet()
    for part in parts:
        sheet.line(*part, skip=3)
    assert core(extract_pdf(sheet.byline().abstract().body().pdf())) == (expected, *CORE[1:])


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_second_language_is_kept_apart(language):
    heading, title, abstract = TRANSLATIONS[language]
    english = "The Sorting of Tide Tables with Very Little Memory"
    sheet = (
        Sheet().title(title).line(english, 14, "Times-Italic", skip=8).byline().abstract().abstract(abstract, heading)
    )
    record = extract_pdf(sheet.body().pdf())
    assert (record.title, record.abstract, record.language) == (title, abstract, language)
    assert record.terms == {"alternative": [Value(english, "eng")], "abstract": [Value(ABSTRACT, "eng")]}


@pytest.mark.parametrize("junk", ["Microsoft Word - final_v3.doc", "A Title That the Page Does Not Have"])
def test_embedded_metadata_never_overrides_the_page(junk):
    sheet = paper().body()
    sheet.canvas.setTitle(junk)
    sheet.canvas.setAuthor("Administrator")
    sheet.canvas.setSubject("doi:10.5555/not.printed")
    record = extract_pdf(sheet.pdf())
    assert (core(record), record.doi) == (CORE, None)


@pytest.mark.parametrize("heading", [None, "A B S T R A C T", "Summary"])
def test_abstract_headings(heading):
    assert extract_pdf(Sheet().title().byline().abstract(heading=heading).body().pdf()).abstract == ABSTRACT


def test_introduction_with_no_heading_stays_out():
    assert extract_pdf(paper().body(heading=None).pdf()).abstract == ABSTRACT


def test_paper_with_no_abstract_gets_none():
    record = extract_pdf(Sheet().title().byline().body().pdf())
    assert (record.title, record.abstract, "abstract" in doubts(record)) == (TITLE, None, False)


def test_structured_abstract_is_whole():
    parts = dict(
        zip(
            ["Background:", "Methods:", "Results:", "Conclusions:"],
            ABSTRACT.replace(". ", ".|").split("|"),
            strict=True,
        )
    )
    sheet = Sheet().title().byline().line("Abstract", 11, "Times-Bold", x=72, skip=18)
    for label, text in parts.items():
        sheet.prose(f"*{{{label}}} {text}", 9, width=120, skip=5)
    assert extract_pdf(sheet.body().pdf()).abstract == " ".join(f"{label} {text}" for label, text in parts.items())


def test_highlights_are_not_the_abstract():
    sheet = Sheet().title().byline().line("Highlights", 11, "Times-Bold", x=110, skip=18)
    for point in ("Tide tables can be sorted in two passes over the data.", "We test the method at forty harbours."):
        sheet.line(f"• {point}", 9, x=110)
    assert extract_pdf(sheet.abstract().body().pdf()).abstract == ABSTRACT


def test_abstract_runs_into_the_next_column():
    start, rest = ABSTRACT.split(" passes ")
    sheet = Sheet().title().byline().at(200).line("Abstract", 11, "Times-Bold", x=72).prose(start, 9, width=58)
    sheet.at(200).prose("passes " + rest, 9, x=310, width=58, skip=0)
    assert extract_pdf(sheet.at(280).body().pdf()).abstract == ABSTRACT


def test_abstract_and_keywords_run_onto_the_next_page():
    start, rest = ABSTRACT.split(" evaluate ")
    sheet = Sheet().at(300).title().byline().at(690).abstract(start).turn().at(40).line("M. Quill et al.", 8, x=72)
    sheet.at(90).prose("evaluate " + rest, 9, x=110, width=100).prose("*{Keywords:} sorting; tides", 9, x=110)
    record = extract_pdf(sheet.body().pdf())
    assert (record.abstract, record.keywords) == (ABSTRACT, ["sorting", "tides"])
    assert [box.page for box in record.evidence["abstract"].boxes] == [1, 2]


@pytest.mark.parametrize(("sheet", "pages"), [(paper().body(), [1]), (paper(), [1, 2])])
def test_page_2_is_read_only_when_the_header_may_go_on(sheet, pages, monkeypatch):
    from ontodoc.pdf.pdfium import Reader

    read, page = [], Reader.page
    monkeypatch.setattr(Reader, "page", lambda self, number: read.append(number) or page(self, number))
    assert core(extract_pdf(sheet.turn().body().turn().body().pdf())) == CORE
    assert read == pages


@pytest.mark.parametrize("reader", READERS)
def test_line_numbers_stay_out(reader):
    sheet = Sheet().title("12 Ways of Sorting Tide Tables").byline().abstract().body()
    for number in range(1, 50):
        sheet.at(79.2 + 10.8 * number).line(str(number), 8, x=52)
    record = extract_pdf(sheet.pdf(), reader=reader)
    assert core(record) == ("12 Ways of Sorting Tide Tables", *CORE[1:])


@pytest.mark.parametrize("reader", READERS)
def test_line_end_hyphens(reader):
    text = (
        ABSTRACT
        + " Sorting is permit-\nted in all the harbours for which we have records, as in the B2-\nintegrin study."
    )
    abstract = extract_pdf(Sheet().title().byline().abstract(text).body().pdf(), reader=reader).abstract
    assert "is permitted in" in abstract and "B2-integrin" in abstract


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotated_page(turns, reader):
    sheet = Sheet()
    sheet.canvas.setPageSize((HEIGHT, WIDTH) if turns % 2 else (WIDTH, HEIGHT))
    sheet.canvas.translate(*[(HEIGHT, 0), (WIDTH, HEIGHT), (0, WIDTH)][turns - 1])
    sheet.canvas.rotate(90 * turns)
    data = sheet.title().byline().abstract().body().pdf()
    record = extract_pdf(data, reader=reader)
    assert core(record) == CORE
    assert record.evidence["title"].boxes == extract_pdf(paper().body().pdf(), reader=reader).evidence["title"].boxes
    picture = explain(data, record)
    assert picture.height > picture.width


@pytest.mark.parametrize("reader", READERS)
def test_margin_stamp_and_watermark(reader):
    sheet = paper().body()
    sheet.canvas.rotate(90)
    sheet.canvas.setFont("Times-Roman", 20)
    sheet.canvas.drawString(400, -35, "arXiv:2101.00042v2 [cs.DS] 4 Jan 2021")
    sheet.canvas.rotate(-45)
    sheet.canvas.setFont("Times-Bold", 60)
    sheet.canvas.drawString(400, 100, "Draft Copy")
    record = extract_pdf(sheet.pdf(), reader=reader)
    assert (core(record), record.arxiv, record.year) == (CORE, "2101.00042", 2021)


def slides():
    sheet = Sheet((720, 405)).at(70).line("Quarterly Planning", 36, "Helvetica-Bold", x=50)
    for point in ("Budget Review", "Hiring Plans and Open Roles", "Next Steps"):
        sheet.line(f"• {point}", 24, "Helvetica", x=70, skip=16)
    return sheet


def invoice():
    sheet = Sheet().line("INVOICE", 26, "Helvetica-Bold", x=60).at(140)
    for text in ("Harbour Supplies Ltd", "14 Quay Street", "Invoice number: 2019-0042", "Bill to: Jane Porter"):
        sheet.line(text, 10, "Helvetica", x=60)
    for item, price in (
        ("Description", "Amount"),
        ("Tide gauge", "410.00"),
        ("Steel cable", "38.50"),
        ("Total", "448.50"),
    ):
        sheet.line(price, 10, "Helvetica", x=470, skip=12, stay=True).line(item, 10, "Helvetica", x=60, skip=12)
    return sheet.prose(
        "Payment is due within thirty days of the date of this invoice. " * 4, 9, "Helvetica", x=60, skip=30
    )


def curriculum(first="Profile"):
    sheet = Sheet().line("Jane Porter", 22, "Times-Bold").line("jane@example.org | +44 20 7946 0000", 10)
    for heading, text in {
        first: "Engineer with ten years of experience in embedded software and in leading small teams. " * 3,
        "Experience": "2015-2021 Senior Engineer, Harbour Supplies Ltd\n2011-2015 Engineer, Quay Systems",
        "Education": "2007-2011 BSc in Computer Science, University of Northmere",
    }.items():
        sheet.line(heading, 13, "Times-Bold", x=72, skip=16).prose(text)
    return sheet


@pytest.mark.parametrize("document", [slides, invoice, curriculum, lambda: curriculum("Summary")])
def test_what_is_no_paper_gets_no_authors_or_abstract(document):
    record = extract_pdf(document().pdf())
    assert (record.authors, record.abstract, record.doubtful) == ([], None, True)


def test_boxes_hold_their_fields_and_explain_draws_them():
    data = paper().prose(BODY, skip=30).pdf()
    record = extract_pdf(data)
    (title,), (authors,), (abstract,) = (record.evidence[field].boxes for field in ("title", "authors", "abstract"))
    assert title.top < 90 / HEIGHT < title.bottom < authors.top < authors.bottom < abstract.top
    assert abstract.left == pytest.approx(110 / WIDTH, abs=0.002)
    picture = explain(data, record)
    red, _, blue = picture.getpixel(
        (int(abstract.left * picture.width) - 2, int((abstract.top + 0.01) * picture.height))
    )
    assert red > 150 > 50 > blue


def test_a_passage_in_no_clear_language_is_no_rival_to_the_abstract(monkeypatch):
    citation = f"Quill M, Dandekar R, Brandt O. {CORE[0]}. J Tidal Comput 2021; 12: 1-9. " * 2
    monkeypatch.setattr(
        "ontodoc.extraction.record_builder.detect_language", lambda text: None if "Tidal" in text else "eng"
    )
    record = extract_pdf(paper().body(paragraphs=1).abstract(citation).pdf())
    assert (record.abstract, record.terms) == (ABSTRACT, {})
