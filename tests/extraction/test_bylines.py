"""Authors, and what is printed about each."""

import pytest

from ontodoc.extraction import extract_pdf
from ontodoc.pdf import READERS
from tests.extraction.samples import NAMES, PLACE, TITLE, Sheet, names

OTHER_PLACE = "Institute of Marine Research, Bergen, Norway"


def read(sheet, reader="pdfium"):
    return extract_pdf(sheet.abstract().body().pdf(), reader=reader)


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("Marta Quill^{1,*}, Ravi Dandekar^{2†} & Olof Brandt^{a}", NAMES),
        ("Marta Quill · Ravi Dandekar · Olof Brandt", NAMES),
        ("MARTA QUILL, RAVI DANDEKAR, AND OLOF BRANDT", NAMES),
        ("Marta Quill, Senior Member, IEEE, Ravi Dandekar, and Olof Brandt, Fellow, IEEE", NAMES),
        ("Marta Quill, MD, PhD; Ravi Dandekar, MSc; Olof Brandt, MD", NAMES),
        ("Marta Quill^{1}, Ravi Dandekar^{1} and Olof\nBrandt^{2}", NAMES),
        ("Marta Quill           Ravi Dandekar           Olof Brandt", NAMES),
        ("Quill, Marta; Dandekar, Ravi; Brandt, Olof", NAMES),
        ("Quill M, Dandekar RK, Brandt O", ["M. Quill", "R. K. Dandekar", "O. Brandt"]),
        ("Kiran M A, Lalitha T P and Marta Quill", ["Kiran M A", "Lalitha T P", "Marta Quill"]),
        ("Kiran M A and Lalitha T P", ["Kiran M A", "Lalitha T P"]),
        ("Kiran M., Lalitha T. and Marta Quill", ["Kiran M.", "Lalitha T.", "Marta Quill"]),
        ("Marta Quill, Ravi A. DeviSingh and JungHoon Park", ["Marta Quill", "Ravi A. DeviSingh", "JungHoon Park"]),
        ("Marta Quill and Ines MouraValente", ["Marta Quill", "Ines Moura Valente"]),
        ("DeviSingh, Ravi; Quill, Marta", ["Ravi DeviSingh", "Marta Quill"]),
        ("MartaQuill^{1}, Ravi Dandekar^{2} & OlofBrandt^{1}", NAMES),
        ("van der Vliet, H., Quill, M.", ["H. van der Vliet", "M. Quill"]),
        ("Ahumada Sempoal, Miguel Angel; Quill, Marta", ["Miguel Angel Ahumada Sempoal", "Marta Quill"]),
        (
            "Hans van der Vliet, João da Silva Jr. and Anne-Marie O'Neill",
            ["Hans van der Vliet", "João da Silva Jr.", "Anne-Marie O'Neill"],
        ),
    ],
)
def test_ways_of_writing_a_byline(byline, expected):
    assert [name.replace("’", "'") for name in names(read(Sheet().title().byline(byline)))] == expected


@pytest.mark.parametrize("reader", READERS)
def test_markers_link_affiliations(reader):
    byline = "Marta Quill^{1,2,*}, Ravi Dandekar^{2} and Olof Brandt^{1}"
    notes = f"^{{1}}{PLACE}", f"^{{2}}{OTHER_PLACE}", "^{*}Corresponding author: mquill@example.org"
    record = read(Sheet().title().byline(byline, *notes), reader)
    assert [(author.affiliations, author.email) for author in record.authors] == [
        ([PLACE, OTHER_PLACE], "mquill@example.org"),
        ([OTHER_PLACE], None),
        ([PLACE], None),
    ]


def test_affiliations_numbered_on_the_line():
    sheet = Sheet().title().byline("Marta Quill^{2} and Ravi Dandekar^{1}", f"1 {PLACE}, 2 {OTHER_PLACE}")
    assert [author.affiliations for author in read(sheet).authors] == [[OTHER_PLACE], [PLACE]]


def test_shared_affiliation_and_grouped_addresses():
    record = read(Sheet().title().byline("Marta Quill and Ravi Dandekar", PLACE, "{dandekar, marta}@example.org"))
    assert [(author.affiliations, author.email) for author in record.authors] == [
        ([PLACE], "marta@example.org"),
        ([PLACE], "dandekar@example.org"),
    ]


def test_grid_is_read_by_rows_and_companies_are_no_authors():
    people = [
        ("Marta Quill", "Harbour Dynamics"),
        ("Ravi Dandekar", "Blue Anchor"),
        ("Olof Brandt", "Tidewell"),
        ("Ines Moura", "Quay Systems"),
    ]
    sheet = Sheet().title()
    for index in (0, 2, 1, 3):  # drawn column by column
        x, (name, company) = 140 + 200 * (index % 2), people[index]
        sheet.at(130 + 55 * (index // 2)).line(name, 12, x=x).line(company, 10, x=x).line(
            f"u{index}@example.org", 10, x=x
        )
    assert [(a.name, *a.affiliations, a.email) for a in read(sheet).authors] == [
        (*person, f"u{index}@example.org") for index, person in enumerate(people)
    ]


def test_cell_of_several_names_is_read_whole():
    cells = {
        110: ["Marta Quill and Ravi", "Dandekar and Olof Brandt", "University of Northmere"],
        350: ["Ines Moura", "Paula Stern", "Institute of Marine Research"],
    }
    sheet = Sheet().title()
    for x, (*people, place) in cells.items():
        sheet.at(130).line(people[0], 12, x=x).line(people[1], 12, x=x).line(place, 9, "Times-Italic", x=x)
    assert names(read(sheet)) == [*NAMES, "Ines Moura", "Paula Stern"]


@pytest.mark.parametrize("mark", ["", "^{1}"])
def test_rows_of_names_that_share_affiliations_are_no_cells(mark):
    people = [*NAMES, "Ines Moura"]
    sheet = Sheet().title()
    for index, name in enumerate(people):
        sheet.at(130 + 15 * (index // 2)).line(name + mark, 12, x=190 + 140 * (index % 2))
    if mark:
        sheet.line("^{1}University of Northmere", 9, x=180, stay=True).line("^{2}Institute of Tides", 9, x=330)
    else:
        sheet.line(PLACE, 9, "Times-Italic")
    assert names(read(sheet)) == people


@pytest.mark.parametrize("parting", ["\n", ", ", " "])
@pytest.mark.parametrize("date", ["November 12, 2019", "3rd May 2021", "Sept. 2020", "5 de março de 2018"])
def test_date_is_no_part_of_a_name(date, parting):
    assert names(read(Sheet().title().byline(f"April Marwick and Helena May{parting}{date}"))) == [
        "April Marwick",
        "Helena May",
    ]


@pytest.mark.parametrize(
    "note", ["Reviewed by: Paula Stern and Ian Moss", "Supervisor: Prof. Paula Stern", "Editor: Paula Stern"]
)
def test_reviewers_and_assessors_are_no_authors(note):
    assert names(read(Sheet().title().byline().line(note, 10, x=72, skip=12))) == NAMES


@pytest.mark.parametrize(
    ("byline", "people", "group"),
    [
        (
            "Marta Quill, Ravi Dandekar, for the Tide and Current Study Group",
            NAMES[:2],
            "the Tide and Current Study Group",
        ),
        ("The NEPTUNE Collaboration", [], "The NEPTUNE Collaboration"),
    ],
)
def test_group_author_is_one_organization(byline, people, group):
    record = read(Sheet().title().byline(byline))
    assert (record.title, names(record)) == (TITLE, [*people, group])
    assert [author.is_organization for author in record.authors] == [False] * len(people) + [True]


def test_list_of_orcids():
    sheet = Sheet().title().byline().abstract().body().at(770)
    sheet.line("Marta Quill https://orcid.org/0000-0002-1825-0097; Olof Brandt", 7, x=72)
    sheet.line("https://orcid.org/0000-0001-5109-3700", 7, x=72)
    assert [a.orcid for a in extract_pdf(sheet.pdf()).authors] == ["0000-0002-1825-0097", None, "0000-0001-5109-3700"]


def test_small_capitals():
    sheet = Sheet().title().at(130)
    text = sheet.canvas.beginText(200, 712)
    for word in ("Marta ", "Quill ", "and ", "Olof ", "Brandt"):
        for part, size in ((word[0], 12 if word.istitle() else 9.6), (word[1:], 9.6)):
            text.setFont("Times-Roman", size)
            text.textOut(part.upper())
    sheet.canvas.drawText(text)
    assert names(read(sheet.at(148).line(PLACE, 9, "Times-Italic"))) == ["Marta Quill", "Olof Brandt"]


@pytest.mark.parametrize("reader", READERS)
def test_orcid_from_an_icon_and_from_print(reader):
    sheet = Sheet().title().at(130).line("Marta Quill", 12, x=200, stay=True).line(", Olof Brandt", 12, x=268)
    sheet.canvas.linkURL("https://orcid.org/0000-0002-1825-0097", (258, 712, 266, 720))
    sheet.line(PLACE, 9, "Times-Italic", skip=4).line("Olof Brandt https://orcid.org/0000-0001-5109-3700", 8)
    assert [author.orcid for author in read(sheet, reader).authors] == ["0000-0002-1825-0097", "0000-0001-5109-3700"]
