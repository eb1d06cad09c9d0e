from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from oaipmh_scythe import Scythe

from ontodoc import Library, Record
from ontodoc.record import Subject
from ontodoc.web.protocols import oai
from tests.web.serving import HOSTILE, RECORDS, serving

LIST = "verb=ListRecords&metadataPrefix=oai_dc"
REFUSALS = {
    "": "badVerb",
    "verb=Identify&verb=Identify": "badVerb",
    "verb=Identify&extra=<": "badArgument",
    "verb=ListRecords": "badArgument",
    f"{LIST}&metadataPrefix=oai_dc": "badArgument",
    f"{LIST}&resumptionToken=x": "badArgument",
    f"{LIST}&from=2020-02-30": "badArgument",
    f"{LIST}&from=2020-01-01&until=2999-01-01T00:00:00Z": "badArgument",
    f"{LIST}&from=2021-01-01&until=2020-01-01": "badArgument",
    f"{LIST}&set=a b": "badArgument",
    f"{LIST}&until=1999-01-01": "noRecordsMatch",
    f"{LIST}&set=Z": "noRecordsMatch",
    f"{LIST}&set=B": "noRecordsMatch",
    "verb=ListRecords&metadataPrefix=marc": "cannotDisseminateFormat",
    "verb=ListRecords&resumptionToken=%00é": "badResumptionToken",
    "verb=ListSets&resumptionToken=x": "badResumptionToken",
    "verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:no:such": "idDoesNotExist",
    "verb=ListMetadataFormats&identifier=oai:no:such": "idDoesNotExist",
}


def ask(client, query):
    response = client.get("/oai", params=parse_qsl(query) if isinstance(query, str) else query)
    assert response.status_code == 200
    return etree.fromstring(response.content)


def texts(root, name):
    return [element.text for element in root.iter(f"{{*}}{name}")]


@pytest.fixture(scope="module")
def schema(shared):
    class Beside(etree.Resolver):
        def resolve(self, url, _id, context):
            return self.resolve_filename(str(shared / "harvest/schemas" / url.rpartition("/")[2]), context)

    parser = etree.XMLParser()
    parser.resolvers.add(Beside())
    return etree.XMLSchema(etree.parse(shared / "harvest/schemas/oai-pmh-with-dc.xsd", parser))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(oai, "BATCH", 2)


@pytest.mark.parametrize(("query", "code"), REFUSALS.items())
def test_errors(public, query, code):
    root = ask(public.client(), query)
    assert root.find("{*}error").get("code") == code
    assert bool(root.find("{*}request").attrib) == (code not in ("badVerb", "badArgument"))


def test_every_response_is_valid(public, schema, small_batches):
    client, iri = public.client(), public.library.show(public.ids[3]).iri
    token = texts(ask(client, LIST), "resumptionToken")[0]
    for query in [
        *REFUSALS,
        *(f"verb={verb}" for verb in ("Identify", "ListSets", "ListMetadataFormats")),
        *(
            LIST,
            f"{LIST}&set=H",
            "verb=ListIdentifiers&metadataPrefix=qdc",
            f"verb=ListRecords&resumptionToken={token}",
        ),
        f"verb=GetRecord&metadataPrefix=oai_dc&identifier={iri}",
        f"verb=GetRecord&metadataPrefix=oai_dc&identifier={public.library.show(public.removed).iri}",
    ]:
        schema.assertValid(ask(client, query))

    names = st.sampled_from(["identifier", "metadataPrefix", "set", "from", "until", "resumptionToken"])

    @given(st.sampled_from(list(oai._ARGUMENTS)), st.dictionaries(names, st.text() | st.just("oai_dc"), max_size=2))
    def whatever_is_sent(verb, arguments):
        schema.assertValid(ask(client, {"verb": verb, **arguments}))

    whatever_is_sent()


def test_sets_and_dates_select(public):
    client, stamp = public.client(), public.library.show(public.removed).datestamp
    assert texts(ask(client, f"{LIST}&set=H:3:3"), "title") == [RECORDS[0]["title"]]
    assert texts(ask(client, f"{LIST}&set=C"), "setSpec") == ["C:2:2"]
    for when in (stamp, stamp[:10]):
        assert stamp in texts(ask(client, f"{LIST}&from={when}&until={when}"), "datestamp")
    posted = client.post(
        "/oai", data={"verb": "GetRecord", "metadataPrefix": "qdc", "identifier": public.library.show(public.draft).iri}
    )
    assert b"idDoesNotExist" in posted.content


def test_scythe_harvests_everything(public, small_batches):
    with Scythe(f"{public.address}/oai") as scythe:
        assert scythe.identify().deletedRecord == "persistent"
        assert {found.metadataPrefix for found in scythe.list_metadata_formats()} == {"oai_dc", "qdc"}
        assert len(list(scythe.list_sets())) == 368
        assert len(list(scythe.list_identifiers())) == 6
        records = list(scythe.list_records())
        assert [record.deleted for record in records] == [False] * 5 + [True]
        assert scythe.get_record(records[3].header.identifier).metadata["title"] == [HOSTILE]


def test_a_token_outlives_changes_and_a_merged_paper_reads_as_deleted(served, small_batches):
    library, client = served.library, served.script()
    library.add(
        *(Record(title=f"About {name}", subjects=[Subject("H.3")]) for name in ("Ants", "Bees", "Cats", "Dogs"))
    )
    papers = list(library.papers())
    (token,) = texts(ask(client, f"{LIST}&set=H"), "resumptionToken")
    library.remove(papers[0])
    last = ask(client, f"verb=ListRecords&resumptionToken={token}")
    assert (texts(last, "title"), texts(last, "resumptionToken")) == (["About Cats", "About Dogs"], [None])
    library.merge(papers[2], papers[3])
    gone = ask(client, f"verb=GetRecord&metadataPrefix=oai_dc&identifier={papers[3].iri}")
    assert (gone.find(".//{*}header").get("status"), texts(gone, "identifier")) == ("deleted", [papers[3].iri])


def test_our_own_harvester_follows_a_library(tmp_path, small_batches):
    with serving(tmp_path / "source", public=True) as source, Library(tmp_path / "mirror") as mirror:
        ids = source.library.add(
            *(Record(title=f"About {name}", year=2008) for name in ("Ants", "Bees", "Cats"))
        ).papers
        mirror.harvest(f"{source.address}/oai", delay=0)
        assert [paper.record.title for paper in mirror.papers()] == ["About Ants", "About Bees", "About Cats"]
        source.library.remove(ids[1])
        mirror.harvest(f"{source.address}/oai", delay=0)
        assert [paper.record.title for paper in mirror.papers()] == ["About Ants", "About Cats"]
