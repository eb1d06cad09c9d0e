from hypothesis import given
from hypothesis import strategies as st

from ontodoc.ledger.tables.claims import Standing
from ontodoc.record import Author, Claim, Evidence, Record, Subject, Value
from ontodoc.resolve.papers import values


def derive(claims):
    return values.derive([Standing(claim) for claim in claims])[:2]


def claim(method, time="2027-01-01T00:00:00Z", cleared=(), **fields):
    return Claim(key=method, method=method, source=method, record=Record(**fields), time=time, cleared=list(cleared))


@given(st.permutations(range(4)))
def test_each_field_comes_from_the_most_trusted_claim_in_any_order(order):
    claims = [
        claim("extraction", title="Read", abstract="Read", venue="Read", keywords=["read"]),
        claim("oai-pmh", title="Feed", abstract="Feed", venue="Feed"),
        claim("page", title="Page", abstract="Page"),
        claim("correction", title="Typed"),
    ]
    record, sources = derive([claims[place] for place in order])
    assert record == Record(title="Typed", abstract="Page", venue="Feed", keywords=["read"])
    assert [source.fields for source in sources] == [("title",), ("abstract",), ("venue",), ("keywords",)]


def test_the_later_of_two_corrections_in_one_second_wins():
    record, sources = derive([claim("page"), claim("correction", title="First"), claim("correction", title="Second")])
    assert record.title == "Second"
    assert len(sources) == 2


def test_a_cleared_field_stays_empty():
    record, _ = derive([claim("correction", cleared=["venue"]), claim("page", title="T", venue="Wrong")])
    assert record.venue is None


def test_identifiers_and_subjects_are_united_until_corrected():
    first = claim("page", terms={"identifier": [Value("a")]}, subjects=[Subject("H.3")])
    second = claim("extraction", terms={"identifier": [Value("b"), Value("a")]}, subjects=[Subject("E.1")])
    record, _ = derive([first, second, claim("correction", subjects=[Subject("I.2")])])
    assert record.terms["identifier"] == [Value("a"), Value("b")]
    assert record.subjects == [Subject("I.2")]


def test_a_date_is_never_taken_from_another_year():
    record, _ = derive([claim("correction", year=2008), claim("page", year=2009, date="2009-03")])
    assert (record.year, record.date) == (2008, None)


def test_a_trusted_byline_gains_the_affiliations_read_off_the_page():
    page = claim("page", authors=[Author("Ana Silva"), Author("Wei Wang")])
    pdf = claim("extraction", authors=[Author("A. Silva", ["Porto"]), Author("Wen Wang", ["Oslo"]), Author("No One")])
    assert derive([pdf, page])[0].authors == [Author("Ana Silva", ["Porto"]), Author("Wei Wang")]


def test_doubt_ends_when_a_better_source_gives_the_header():
    pdf = claim("extraction", title="Ttle", doubtful=True, evidence={"title": Evidence(0.3)})
    assert derive([pdf, claim("page", venue="V")])[0].doubtful
    record, _ = derive([pdf, claim("page", title="Title")])
    assert (record.doubtful, record.evidence) == (False, {})
