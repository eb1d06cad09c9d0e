"""Keywords, categories, identifiers and licences."""

import pytest

from ontodoc.extraction import extract_pdf
from tests.extraction.samples import ABSTRACT, Sheet, paper

KEYWORDS = ["external sorting", "tide tables", "embedded systems"]


def with_foot(*lines, sheet=None):
    sheet = (sheet or paper()).body().at(780)
    for line in lines:
        sheet.line(line, 7, x=72)
    return extract_pdf(sheet.pdf())


@pytest.mark.parametrize(
    "printed",
    [
        "*{Keywords:} external sorting, tide tables, embedded systems.",
        "*{Key words.} external sorting; tide tables; embedded systems",
        "*{Keywords} external sorting · tide tables · embedded systems",
        "*{Index Terms}—external sorting, tide tables, embed-\nded systems",
        "*{Keywords:}\nexternal sorting\ntide tables\nembedded systems",
        "*{Palavras-chave:} external sorting. tide tables. embedded systems.",
    ],
)
def test_keywords(printed):
    record = extract_pdf(paper().prose(printed, 9, x=110).body().pdf())
    assert (record.abstract, record.keywords) == (ABSTRACT, KEYWORDS)


def test_keywords_that_run_on_from_the_abstract():
    record = extract_pdf(Sheet().title().byline().abstract(f"{ABSTRACT} Keywords: {', '.join(KEYWORDS)}").body().pdf())
    assert (record.abstract, record.keywords) == (ABSTRACT, KEYWORDS)


def test_printed_acm_categories():
    sheet = paper().line("Categories and Subject Descriptors", 11, "Times-Bold", x=72, skip=10)
    sheet.prose(
        "H.3.3 [Information Storage and Retrieval]: Information Search and Retrieval;\nE.1 [Data Structures]", 9, skip=2
    )
    record = extract_pdf(sheet.body().pdf())
    assert (record.abstract, [subject.code for subject in record.subjects]) == (ABSTRACT, ["H.3.3", "E.1"])


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (["https://doi.org/10.5555/Tide.2019.42"], "10.5555/tide.2019.42"),
        (
            ["Data are available at doi:10.5061/dryad.abc123 for all harbours.", "DOI 10.5555/tide.42"],
            "10.5555/tide.42",
        ),
        (["Symposium on Software and Data Engineering, Northmere, 2021. DOI: 10.5555/tide.6"], "10.5555/tide.6"),
        (["Published 3 May 2019 [doi:10.5555/tide(19)42]."], "10.5555/tide(19)42"),
        (
            ["Citation: Quill M (2019) Sorting. J Coast Comp 12: e42. https://doi.org/10.5555/", "tide.0042"],
            "10.5555/tide.0042",
        ),
        (["The data set of this study is archived at https://doi.org/10.5281/zenodo.1234 for reuse."], None),
        (["https://doi.org/10.1145/nnnnnnn.nnnnnnn"], None),
    ],
)
def test_own_doi(lines, doi):
    assert with_foot(*lines).doi == doi


def test_doi_cited_in_the_abstract_is_not_the_papers():
    sheet = Sheet().title().byline().abstract(ABSTRACT + " We extend our earlier study (doi:10.5555/old.1).")
    assert with_foot(sheet=sheet).doi is None


@pytest.mark.parametrize(
    ("line", "licence"),
    [
        ("(http://creativecommons.org/licenses/by-nc-nd/4.0/).", "https://creativecommons.org/licenses/by-nc-nd/4.0/"),
        (
            "Licensed under a Creative Commons Attribution-ShareAlike 4.0 License.",
            "https://creativecommons.org/licenses/by-sa/4.0/",
        ),
        ("This is an open access article under the CC BY license.", "CC BY"),
        ("All rights reserved.", None),
    ],
)
def test_licence(line, licence):
    assert with_foot(line).license == licence


def test_year_and_venue_come_from_the_imprint_and_not_the_text():
    record = with_foot("Received 2 May 2017", "Proceedings of the 5th Workshop on Tides, pages 1-9, 2018")
    assert (record.year, record.venue) == (2018, "Proceedings of the 5th Workshop on Tides")
    bare = extract_pdf(paper().body().prose("Tides were first tabled in 1999 by the Journal of the Sea.").pdf())
    assert (bare.year, bare.venue) == (None, None)
