import json

import pytest

from ontodoc.errors import InputError
from ontodoc.sources.items import Deletion, Failure
from tests.harvest.files import items_in
from tests.harvest.servers import ABSTRACT, in_turn, oai_error, oai_list, oai_record, oai_response


@pytest.fixture
def repository(site):
    """Nine records in three batches. `batches` gives each token's answer."""
    site.granularity, site.asked = "YYYY-MM-DD", []
    site.batches = {
        token: oai_list(map(oai_record, range(start, start + 3)), following)
        for token, start, following in [("", 0, "a%2F+1"), ("a%2F+1", 3, "b"), ("b", 6, "")]
    }

    def answer(query):
        if query.get("verb") != "ListRecords":
            return oai_response(f"<Identify><granularity>{site.granularity}</granularity></Identify>")
        site.asked.append(query)
        batch = site.batches[query.get("resumptionToken", "")]
        return batch(query) if callable(batch) else batch

    site.routes["/oai"] = site.routes["/feed"] = answer
    site.endpoint = f"{site.url}/oai"
    return site


def tokens(repository):
    return [query.get("resumptionToken", "") for query in repository.asked]


def test_the_command_sends_its_arguments_once_and_stops_at_the_empty_token(run, repository, library):
    result = run("harvest", repository.endpoint, "--set", "a:b", "--from", "1 March 2020", "--until", "2021-01-01")
    assert (result.exit_code, library.count()) == (0, 9)
    assert repository.asked == [
        {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "a:b", "from": "2020-03-01", "until": "2021-01-01"},
        {"verb": "ListRecords", "resumptionToken": "a%2F+1"},
        {"verb": "ListRecords", "resumptionToken": "b"},
    ]


def test_an_endpoint_is_known_by_its_answer(library, repository):
    assert library.harvest(f"{repository.url}/feed", delay=0).counts == {"added": 9}


def test_dates_are_sent_at_one_precision(library, repository):
    library.harvest(repository.endpoint, from_="2020-03-01", until="2020-04-01T10:00:00Z", limit=1)
    assert repository.asked[0]["from"] == "2020-03-01T00:00:00Z"
    with pytest.raises(InputError, match="not a day"):
        library.harvest(repository.endpoint, from_="03/04/2020")


@pytest.mark.parametrize(
    ("granularity", "since"), [("YYYY-MM-DD", "2024-05-06"), ("YYYY-MM-DDThh:mm:ssZ", "2024-05-06T07:08:09Z")]
)
def test_a_second_run_asks_for_what_changed_and_applies_it(library, repository, granularity, since):
    repository.granularity = granularity
    library.harvest(repository.endpoint)
    corrected = oai_record(2).replace("<dc:title>", "<dc:title>More on ")
    repository.batches[""] = oai_list([oai_record(1, deleted=True), corrected])
    report = library.harvest(repository.endpoint)
    assert repository.asked[-1]["from"] == since
    assert (report.counts, report.deleted, library.count()) == ({"updated": 1}, 1, 8)


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        ((500, {}, ""), "answered 500"),
        (oai_list([oai_record(7)])[:-60], "resumptionToken=b: the XML is cut off"),
        ("<html><body>Down for the night</body></html>", "not an OAI-PMH response"),
        ((422, {}, oai_error("badArgument")), "badArgument"),
        (oai_list(map(oai_record, range(3, 6)), "b"), "repeats its pages"),
    ],
)
def test_a_harvest_that_stops_keeps_its_pages_says_so_and_resumes(run, library, repository, broken, message):
    whole, repository.batches["b"] = repository.batches["b"], broken
    result = run("harvest", repository.endpoint)
    assert (result.exit_code, library.count()) == (1, 6)
    assert message in result.stderr
    assert "Stopped before the end" in result.stderr
    repository.batches["b"], repository.asked = whole, []
    assert library.harvest(repository.endpoint).complete
    assert (tokens(repository), library.count()) == (["b"], 9)


def test_a_limit_resumes_in_the_middle_of_a_batch(library, repository):
    reports = [library.harvest(repository.endpoint, limit=4) for _ in range(3)]
    assert [(r.counts, r.complete) for r in reports] == [({"added": n}, n == 1) for n in (4, 4, 1)]


def test_an_expired_token_restarts_the_list_without_duplicates(library, repository, pauses):
    busy = (503, {"Retry-After": "30"}, "")
    repository.batches["b"] = in_turn(busy, oai_error("badResumptionToken"), repository.batches["b"])
    assert library.harvest(repository.endpoint).complete
    assert (library.count(), tokens(repository).count(""), 30 in pauses) == (9, 2, True)


def test_an_empty_answer_is_said_plainly(run, repository):
    repository.batches[""] = oai_error("noRecordsMatch")
    assert "No records matched" in run("harvest", repository.endpoint, "--set", "gone").stderr


def test_what_is_safe_to_mend_is_mended(library, repository):
    record = oai_record(1, "<dc:title>Salt\x0b & Sand&#11;bars BAD</dc:title>")
    noisy = f"<b>Warning</b>: deprecated\n{oai_list([record])}\n<br />Notice: undefined index"
    repository.batches[""] = noisy.encode().replace(b"BAD", b"\xff")
    assert library.harvest(repository.endpoint).complete
    assert next(iter(library.papers())).record.title == "Salt & Sand bars \ufffd"


def test_a_saved_response_cannot_read_local_files(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hush")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]><OAI-PMH'
    with pytest.raises(InputError, match="Entity 'e' not defined"):
        read("a.xml", oai_list([oai_record(1, "<dc:title>A &e;</dc:title>")]).replace("<OAI-PMH", doctype))


@pytest.mark.parametrize(
    ("dates", "issued"),
    [
        (["2015-10-22T08:04:27Z", "2015-10-22T08:04:27Z", "2009-06", "2015-10-22"], "2009-06"),
        (["2015-10-22T08:04:27Z"], None),
        (["2015-01-01T08:00:00Z"], "2015"),
        (["info:eu-repo/date/embargoEnd/2001-01-01", "Spring term, 2004"], "2004"),
        ([], None),
    ],
)
def test_a_deposit_time_is_not_the_issue_date(read, dates, issued):
    elements = "<dc:title>T</dc:title>" + "".join(f"<dc:date>{date}</dc:date>" for date in dates)
    assert read("a.xml", oai_list([oai_record(1, elements)]))[0].date == issued


def test_qualified_dublin_core(read):
    elements = f"""<dc:title>Tides</dc:title><dc:title xml:lang="de">Gezeiten</dc:title>
        <dc:description>Funded by the harbour board.</dc:description><dcterms:abstract>{ABSTRACT}</dcterms:abstract>
        <dc:date>2020-01-01</dc:date><dcterms:issued>2018-03</dcterms:issued><dcterms:spatial>Brest</dcterms:spatial>
        <dc:subject>H.3.3</dc:subject><dc:subject>tides; trees</dc:subject><dc:identifier>doi:10.5555/T1</dc:identifier>
        <dc:relation>https://doi.org/10.5555/other</dc:relation><dc:source>Ports; Vol 3 No 2 (2018); 5-9</dc:source>"""
    (record,) = read("a.xml", oai_list([oai_record(1, elements)]))
    assert (record.abstract, record.date, record.doi) == (ABSTRACT, "2018-03", "10.5555/t1")
    assert (record.venue, record.volume, record.issue, record.pages) == ("Ports", "3", "2", "5-9")
    assert (record.keywords, record.subjects[0].code) == (["tides", "trees"], "H.3.3")
    assert [(value.text, value.language) for value in record.terms["alternative"]] == [("Gezeiten", "deu")]
    assert record.terms["spatial"][0].text == "Brest"


def test_real_responses_give_their_counts(shared):
    listed = map(json.loads, (shared / "harvest/oai.jsonl").read_text().splitlines())
    for line in listed:
        if line["prefix"] == "oai_dc" and line["records"] and line["verb"] != "ListIdentifiers":
            kinds = list(map(type, items := items_in(shared / "harvest/oai" / line["file"])))
            assert (len(kinds), kinds.count(Deletion)) == (line["records"], line["deleted"])
            assert all(item.cause.endswith(": the record has no title") for item in items if isinstance(item, Failure))
