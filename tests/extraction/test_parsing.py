import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontodoc.extraction.references.bylines import parse_byline
from ontodoc.extraction.references.parsing import parse_reference

TITLE = "Cost models for storage that forgets"


@pytest.mark.parametrize(
    "text",
    [
        f"Varnier O, van der Vliet PJ. {TITLE}. J Sample Res. 2003;8(2):14-39.",
        f"Varnier, O., & van der Vliet, P. J. (2003). {TITLE}. J Sample Res, 8(2), 14–39.",
        f"O. Varnier and P. J. van der Vliet, “{TITLE},” J Sample Res, vol. 8, no. 2, pp. 14–39, 2003.",
        f'Varnier, Odile, and Piet van der Vliet. 2003. "{TITLE}." J Sample Res 8 (2): 14-39.',
    ],
)
def test_fields_in_the_usual_styles(text):
    record = parse_reference(text)
    assert [author.family for author in record.authors] == ["Varnier", "van der Vliet"]
    assert (record.title, record.venue, record.year, record.text) == (TITLE, "J Sample Res", 2003, text)
    assert (record.volume, record.issue, record.pages, record.kind) == ("8", "2", "14-39", "article-journal")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Smith AB, O'Neil C Jr, et al", ["A. B. Smith", "C. O'Neil"]),
        ("Smith, A.B.; García López, J.-M.", ["A.B. Smith", "J.-M. García López"]),
        ("LI, Wei; DA SILVA, Ana", ["Wei Li", "Ana Da Silva"]),
        ("Helena Marwick, Tomás Quiroga, and Wei Li", ["Helena Marwick", "Tomás Quiroga", "Wei Li"]),
        ("Food and Agriculture Organization", ["Food and Agriculture Organization"]),
    ],
)
def test_bylines(text, names):
    assert [author.name for author in parse_byline(text)] == names


def test_a_doi_is_mended_where_a_line_broke_it():
    assert parse_reference(f"Varnier O. {TITLE}. 2003. doi:10.5555/j. sample.2003.01.002").doi == (
        "10.5555/j.sample.2003.01.002"
    )
    assert parse_reference("Varnier O. Notes. doi:10.5555/notes. Accessed 3 May 2020.").doi == "10.5555/notes"


def test_web_of_sciences_form():
    record = parse_reference("Varnier OP, 2003, J SAMPLE RES, V8, pA14, DOI [10.5555/X1, 10.5555/x1]")
    assert (record.authors[0].name, record.year, record.venue) == ("O. P. Varnier", 2003, "J SAMPLE RES")
    assert (record.volume, record.pages, record.doi, record.title) == ("8", "A14", "10.5555/x1", None)


@given(st.text(st.sampled_from("Aab1 .,;()-&“?") | st.characters(), max_size=40))
@settings(max_examples=200, deadline=None)
def test_any_text_is_parsed_into_pieces_of_itself(text):
    record = parse_reference(text)
    assert (record.title or "") in record.text
    assert all(author.name for author in parse_byline(record.text))


def test_the_command_gives_a_record_for_each_line(run, tmp_path):
    (path := tmp_path / "list.txt").write_text(f"[1] Varnier O. {TITLE}. J Sample Res. 2003;8:14.\n\n2. Ibid.\n")
    records = list(map(json.loads, run("extract", "--citations", path, "--format", "jsonl").stdout.splitlines()))
    assert [record.get("text", "")[:7] for record in records] == ["Varnier", "", "Ibid."]
    assert records[0]["title"] == TITLE
    assert run("extract", "--citations", tmp_path / "missing.txt").exit_code == 1
