import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ontodoc.record import Author, Record
from ontodoc.resolve.works.citation_entries import Entry, keys_of

TITLE = "Adaptive skip lists for compressed inverted indexes"
BARE = Record(
    title=TITLE.title(),
    authors=[Author("Helena Marwick"), Author("Tomás Quiroga")],
    year=2009,
    venue="Journal of Sample Retrieval",
)
FULL = replace(BARE, volume="12", pages="345-360", doi="10.5555/jsr-2009.77", arxiv="0901.01234")


def cites(text, record):
    entry = Entry(text)
    return bool(entry.lookup_keys() & keys_of(record) and entry.fit(record))


@pytest.mark.parametrize("record", [BARE, FULL])
@pytest.mark.parametrize(
    "text",
    [
        f"H. Marwick and T. Quiroga, “{TITLE},” J. Sample Retr., vol. 12, no. 3, pp. 345–360, 2009.",
        f"Marwick, H., Quiroga, T.: {TITLE}. Journal of Sample Retrieval 12(3), 345–360 (2009)",
        f"Marwick H, et al. {TITLE}. J Sample Retr. 2009;12:345-60.",
        f"Marwick, H. & Quiroga, T. (2009a), ‘{TITLE}’, Journal of Sample Retrieval.",
        f"MARWICK, H.; QUIROGA, T. {TITLE.upper()}. 2009.",
        f"Marwick H and Quiroga T 2009 {TITLE} J. Sample Retr. 12 345",
        f"H. Mar-wick et al. {TITLE.replace('compressed', 'compresed')}. 2009.",
        "H. Marwick and T. Quiroga. Adaptive skip lists: for compressed inverted indexes. 2009.",
        "H. Marwick and T. Quiroga. Adaptive skip lists for compressed inverted file indexes. 2009.",
        f"H. Marwick and T. Quiroga. {TITLE} (extended abstract). 2009.",
        f"H. Marwick and T. Quiroga. {TITLE}: theory and practice. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. {TITLE}. arXiv preprint, 2007.",
        f"H. Marwick and T. Quiroga. {TITLE}. Journal of Sample Retrieval, to appear.",
    ],
)
def test_entries_with_a_title(text, record):
    assert cites(text, record)


@pytest.mark.parametrize(
    "text",
    [
        "H. Marwick and T. Quiroga, J. Sample Retr. 12, 345 (2009).",
        "H. Marwick and T. Quiroga, J. Sample Retr., 2009, 12, 345–360.",
        "Marwick H., et al., 2009, JSR, 12, 345",
        "H. Marwick and T. Quiroga, arXiv:0901.01234.",
        "Marwick et al. https://doi.org/10.5555/ JSR2009.77",
    ],
)
def test_entries_without_a_title_need_pages_or_an_identifier(text):
    assert cites(text, FULL)
    assert not cites(text, BARE)


def test_a_doi_may_give_the_volume_and_page():
    record = replace(BARE, doi="10.5555/JSampleRetr.12.345")
    assert cites("H. Marwick and T. Quiroga, J. Sample Retr. 12, 345 (2009).", record)
    assert not cites("H. Marwick and T. Quiroga, J. Sample Retr. 12, 346 (2009).", record)


@pytest.mark.parametrize("record", [BARE, FULL])
@pytest.mark.parametrize(
    "text",
    [
        f"H. Marwick and T. Quiroga. {TITLE}: Part II. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. {TITLE}. II. Results. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. {TITLE} revisited. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. {TITLE} in sensor networks. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. Erratum: {TITLE} [J. Sample Retr. 12, 345 (2009)]. 2010.",
        f"T. Quiroga. Comment on “{TITLE}”. Journal of Sample Retrieval, 2009.",
        f"G. Ashgrove. {TITLE}. Journal of Sample Retrieval, 2009.",
        f"H. Marwick and T. Quiroga. {TITLE}. In Proceedings of the Workshop on Indexing, 2008.",
        f"H. Marwick and T. Quiroga. {TITLE}. 2015.",
        f"G. Ashgrove. Waiting. In H. Marwick, editor, Essays on {TITLE}. 2009.",
        "G. Ashgrove, J. Sample Retr. 12, 345 (2009).",
        "H. Marwick and T. Quiroga, J. Sample Retr. 12, 330–345 (2009).",
    ],
)
def test_other_works_that_look_alike(text, record):
    assert not cites(text, record)


@pytest.mark.parametrize("ending", ["12:700–712, 2009.", "2009. doi:10.5555/other.1", "2009. arXiv:0901.09999"])
def test_other_pages_or_another_identifier_speak_against_a_title(ending):
    assert not cites(f"H. Marwick and T. Quiroga. {TITLE}. Journal of Sample Retrieval, {ending}", FULL)


def test_only_pages_tell_one_editorial_from_the_next():
    text = "H. Marwick. Editorial. Journal of Sample Retrieval, 12:345–360, 2009."
    assert cites(text, replace(FULL, title="Editorial"))
    assert not cites(text, replace(BARE, title="Editorial"))


def test_a_short_title_needs_much_the_same_authors():
    record = replace(BARE, title="Recollections of Skip Lists", authors=[Author("H. Marwick")])
    assert cites("Helena Marwick. Recollections of skip lists. 2009.", record)
    assert not cites("G. Ashgrove, H. Marwick and O. Varnier. Recollections of skip lists. 2009.", record)


def test_the_version_that_is_cited_fits_best():
    preprint = replace(BARE, venue=None, arxiv="0901.01234")
    early, late = (Entry(f"H. Marwick. {TITLE}. {where}, 2009.") for where in ("arXiv preprint", BARE.venue))
    assert early.fit(preprint) > early.fit(BARE) > 0
    assert late.fit(BARE) > late.fit(preprint) > 0


@given(st.text("Ab 19.,:(“'–/é²", max_size=60), st.text("Ab 19.:", max_size=12))
def test_no_text_names_a_paper_by_strangers(text, title):
    assert not cites(text, replace(FULL, title=title))
