import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ontodoc.normalize.identifiers import doi_url, find_arxiv, find_doi, find_orcid
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean, fold
from ontodoc.record import Author, Record

SICI = "10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-0"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("(doi:10.1145/1234.ABC).", "10.1145/1234.abc"),
        ("https://doi.org/10.1145%2F12?via=x", "10.1145/12"),
        (SICI.upper(), SICI),
        (doi_url(SICI), SICI),
        ("10.1.1.42.1234", None),
        ("10.1145/.", None),
    ],
)
def test_dois(text, doi):
    assert find_doi(text) == doi


def test_arxiv_ids_orcids_and_languages():
    assert find_arxiv("https://arxiv.org/abs/cs/0101001v2") == "cs/0101001"
    assert find_arxiv("about 1234.5678 units") is None
    assert find_orcid("https://orcid.org/0000-0002-1825-0097") == "0000-0002-1825-0097"
    assert find_orcid("0000-0002-1825-0098") is None
    assert [language_code(text) for text in ("en_US", "ger", "French", "other")] == ["eng", "deu", "fra", None]


@given(st.text(st.characters(codec=None)))
def test_clean_text_is_stable_and_fits_in_xml(text):
    element = etree.Element("title")
    element.text = clean(text)
    assert clean(element.text) == element.text


def test_folding_ignores_case_accents_and_punctuation():
    assert fold("Łukasz’s Straße—Élan") == "lukasz s strasse elan"


def test_addresses_leave_the_published_fields():
    author = Author("Ana Silva <ana@up.pt>", ["Porto, Portugal. Electronic address: ana@up.pt.", "{a,b}@up.pt"])
    assert normalize(Record(authors=[author])).authors == [Author("Ana Silva", ["Porto, Portugal"], "ana@up.pt")]


@given(st.text(st.characters(codec="ascii")))
def test_plain_and_accented_text_fold_alike(text):
    assert fold(f"{text} e") == fold(f"{text} é")
