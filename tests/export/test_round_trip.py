"""Random records of every kind go through each export and back, and lose only what the format cannot hold."""

import io
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontodoc import Library
from ontodoc.export import FORMATS
from ontodoc.normalize.kinds import KINDS
from ontodoc.normalize.languages import languages
from ontodoc.normalize.records import normalize
from ontodoc.record import DEGREES, ROLES, Author, Paper, Record, Subject, Value, fields_of
from tests.harvest.files import records_in

WORDS = ["tide", "Salt", "DNA", "Bézier", "α2", "潮汐", "50%", "$5", "a_b", "x<y", "R&D", "C#", "{x}", "std::vector"]
WORDS += ["a||b", "=1+1", "-1", "@home", "'68", '"so"', "3.0", "one,", "and", "--", "~", "\\n"]
phrases = st.lists(st.sampled_from(WORDS), max_size=3).map(lambda words: " ".join([*words, "mills"]))
people = st.builds(
    replace,
    st.sampled_from([
        Author("Jörg M. Müller", family="Müller"), Author("Guy L. Steele Jr.", family="Steele"),
        Author("Wim van der Vliet", family="van der Vliet"), Author("Ana Gil Sempoal", family="Gil Sempoal"),
        Author("林晓棠", family="林"), Author("Barnes and Noble", is_organization=True),
        Author("Centre for Tides, Ports and Salt", is_organization=True),
    ]),
    affiliations=st.lists(phrases, max_size=1),
)  # fmt: skip


def maybe(*values):
    return st.sampled_from((None, *values))


def some(*values):
    return st.lists(st.sampled_from(values), unique=True)


records = st.builds(
    Record,
    title=phrases,
    **{role: st.lists(people, max_size=3, unique_by=lambda person: person.name) for role in ROLES},
    **dict.fromkeys(("abstract", "venue", "publisher"), st.none() | phrases),
    keywords=st.lists(phrases, max_size=3),
    doi=maybe("10.5555/a_b<1>", "10.5555/x"),
    arxiv=maybe("2101.00010", "cs/0112017"),
    date=maybe("2008", "2008-03", "2008-03-07"),
    volume=maybe("3", "12A"),
    issue=maybe("2", "3-4"),
    pages=maybe("5-9", "e123", "iv-xii"),
    degree=maybe(*DEGREES),
    number=maybe("TR-7", "2019-0012"),
    isbn=some("9780306406157", "080442957X"),
    issn=some("0000-0019", "2049-3630"),
    language=maybe(*languages()),
    license=maybe("https://creativecommons.org/licenses/by/4.0/"),
    url=maybe("https://example.org/a%20b?x=1&y=~2"),
    pdf_url=maybe("https://example.org/a.pdf"),
    subjects=some(Subject("H.3.3", "Information Search and Retrieval"), Subject("I.2.9", "Robotics")),
    terms=st.dictionaries(
        st.sampled_from(["alternative", "audience", "spatial"]), phrases.map(lambda text: [Value(text)])
    ),
).map(lambda record: normalize(record, detect=False))

DETAILS = {"affiliations"}
# Dublin Core has no word for an editor, an advisor, an organization or a degree outside a thesis.
DUBLIN_CORE = DETAILS | {"editors", "advisors", "is_organization", "degree"}
CANNOT_HOLD = {
    "jsonl": set(),
    "csl": {"terms"},
    "csv": DETAILS,
    "xlsx": DETAILS,
    "bibtex": DETAILS | {"terms"},
    "ris": DETAILS | {"terms"},
    "dc-csv": DETAILS | {"degree"},
    "saf": DETAILS | {"degree"},
    "qdc": DUBLIN_CORE | {"numbering"},
    "oai_dc": DUBLIN_CORE | {"numbering", "terms", "abstract", "venue", "pages", "pdf_url"},
}


def held(record, lost):
    """Its fields, without those that are lost. A thesis always keeps its degree."""
    fields = fields_of(record)
    for role in fields.keys() & ROLES:
        people = [replace(each, affiliations=[]) if "affiliations" in lost else each for each in fields[role]]
        fields[role] = [each for each in people if not ("is_organization" in lost and "Barnes" in each.name)]
    lost = lost | ({"volume", "issue", "pages"} if "numbering" in lost and not record.venue else set())
    lost -= {"degree"} if record.kind == "thesis" else set()
    return {name: value for name, value in fields.items() if name.partition(".")[0] not in lost and value}


def through(name, originals):
    papers = [Paper(id=f"{n:012x}", iri=f"urn:paper:{n}", record=record) for n, record in enumerate(originals)]
    resolve_name(f"ontodoc.export.{FORMATS[name].writer}")(papers, out := io.BytesIO())
    with TemporaryDirectory() as folder:
        if name == "saf":
            ZipFile(out).extractall(folder)
        else:
            Path(folder, f"export{FORMATS[name].suffix}").write_bytes(out.getvalue())
        files = sorted(Path(folder).glob("*/dublin_core.xml" if name == "saf" else "*"))
        return [normalize(record, detect=False) for file in files for record in records_in(file)]


@settings(max_examples=15, phases=[Phase.generate])  # shrinking takes minutes
@given(record=records, kinds=st.lists(maybe(*KINDS), min_size=3, max_size=3))
def test_no_field_is_lost_that_the_format_can_hold(record, kinds):
    originals = [replace(record, kind=kind) for kind in (*kinds, "thesis", "report", "chapter")]
    for name, lost in CANNOT_HOLD.items():
        for original, copy in zip(originals, through(name, originals), strict=True):
            expected, found = held(original, lost), held(copy, lost)
            if name in ("qdc", "oai_dc"):  # which also hold what no field of a record does
                found = {field: value for field, value in found.items() if field in expected}
            assert (name, found) == (name, expected)


@pytest.mark.parametrize("name", CANNOT_HOLD)
def test_every_kind_reads_back(name):
    assert [record.kind for record in through(name, [Record(title="T", kind=kind) for kind in KINDS])] == list(KINDS)


@settings(max_examples=2, phases=[Phase.generate])
@given(originals=st.lists(st.builds(replace, records, kind=maybe(*KINDS)), min_size=4, max_size=4))
def test_rdf_loses_nothing_and_no_export_changes_its_own_library(originals):
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        library.add(*originals)
        before = list(library.papers())
        for name, format_ in FORMATS.items():
            library.export(name, path := Path(folder, name + format_.suffix * (name != "saf")))
            assert (name, library.add(path).counts) == (name, {"unchanged": len(before)})
        assert list(library.papers()) == before
        with Library(Path(folder, "copy")) as copy:
            copy.add(Path(folder, "turtle.ttl"))
            assert [paper.record for paper in copy.papers()] == [paper.record for paper in before]
