import io

import pytest
from lxml import etree

from ontodoc import Library
from ontodoc.errors import InputError
from ontodoc.export.dublin_core import QDC_SCHEMA
from ontodoc.graph.vocabulary import TERMS
from tests.graph.samples import BARE, EVERY_TERM, PLANNING, RANKING, RECORDS, fill


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("full")) as library:
        fill(library).add(EVERY_TERM)
        yield library


def records(library, name, **options):
    library.export(name, out := io.BytesIO(), **options)
    return list(etree.fromstring(out.getvalue()))


def values(record):
    found = {}
    for element in record:
        found.setdefault(etree.QName(element).localname, []).append(element.text)
    return found


@pytest.mark.parametrize("name", ["oai_dc", "qdc"])
def test_every_record_is_valid(full, shared, name):
    folder = shared / "harvest/schemas"

    class Local(etree.Resolver):
        def resolve(self, url, _, context):
            return (
                self.resolve_filename(str(folder / url.rpartition("/")[2]), context) if url.startswith("http") else None
            )

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Local())
    schema = etree.XMLSchema(etree.parse(QDC_SCHEMA if name == "qdc" else folder / "oai_dc.xsd", parser))
    found = records(full, name)
    assert len(found) == len(RECORDS) + 1
    for record in found:
        schema.assertValid(etree.fromstring(etree.tostring(record)))


def test_a_simple_record(full):
    paper = full.show(RANKING.title)
    found = values(records(full, "oai_dc", papers=[paper])[0])
    assert len(found.pop("relation")) == 2
    assert found == {
        "title": ["Ranking Pages"],
        "creator": ["Quillfeather, Ada", "Ålesund, Bruno"],
        "subject": ["H.3.3 Information Search and Retrieval", "ranking", "Web search"],
        "description": ["How to rank pages."],
        "date": ["2008-03"],
        "publisher": ["Lantern Press"],
        "identifier": [
            "https://doi.org/10.1002/(sici)1097-4571(199806)49:8%3C693::aid-asi4%3E3.0.co;2-0",
            "https://example.org/ranking",
            paper.iri,
        ],
        "language": ["eng"],
        "source": ["Journal of Finding; Vol. 12 No. 3; 1-20"],
        "type": ["article-journal", "Text"],
        "format": ["text"],
    }


def test_a_qualified_record_holds_every_term(full):
    found = values(records(full, "qdc", papers=[EVERY_TERM.title])[0])
    assert found.keys() == TERMS.keys()
    assert (found["type"], found["spatial"], found["title"][0]) == (["Dataset"], ["Lisbon"], "Every Term")


def test_text_stays_text_and_keeps_its_language(full):
    bare, planning = records(full, "oai_dc", papers=[BARE.title, PLANNING.title])
    assert bare[0].text == BARE.title
    assert (planning[1].text, list(planning[1].attrib.values())) == ("Robot Planning", ["en"])


def test_a_folder_gets_a_file_for_each_paper(full, tmp_path):
    full.export("qdc", f"{tmp_path}/records/")
    assert {path.stem for path in (tmp_path / "records").iterdir()} == {paper.id for paper in full.papers()}
    with pytest.raises(InputError, match="is a folder"):
        full.export("turtle", tmp_path)
