import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontodoc
from ontodoc.json_lines import MAX_LINE
from ontodoc.normalize.records import normalize
from ontodoc.record import Author, Record
from ontodoc.sources import jsonl

CLEAN = {"title": "Études", "authors": ["Ana Silva", "Wei Wang"], "year": 2008, "keywords": ["a b", "c"]}


def essentials(path):
    return [(r.title, [a.name for a in r.authors], r.year, r.keywords, r.error) for r in ontodoc.extract(path)]


@pytest.mark.parametrize(
    "typed",
    [
        {"authors": "Silva, Ana; Wang, Wei"},
        {"authors": [{"name": "Silva, Ana", "affiliations": None}, {"name": "Wei Wang", "email": None}]},
        {"year": "2008"},
        {"year": 2008.0},
        {"keywords": "a b; c"},
        {"title": " Études\n", "abstract": None, "unknown": 1},
    ],
)
def test_values_as_people_type_them(lines, typed):
    assert essentials(lines(CLEAN | typed)) == [("Études", ["Ana Silva", "Wei Wang"], 2008, ["a b", "c"], None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_files_as_windows_saves_them(lines, tmp_path, encoding):
    saved = tmp_path / "SAVED.JSONL"
    line = json.dumps({key.title(): value for key, value in CLEAN.items()}, ensure_ascii=False)
    saved.write_bytes(f"\r\n{line}\r\n\r\n".encode(encoding))
    assert essentials(saved) == essentials(lines(CLEAN))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"title": "cut', "not one JSON object"),
        (b"[1]", "not a JSON object"),
        (b'{"year": 2008}', "no title"),
        (b'{"title": "T", "year": "soon"}', "'soon' is not a year"),
        (b'{"title": "T", "authors": 3}', "$.authors"),
        (b'{"title": "T", "subjects": [{"code": "Z.9"}]}', "'Z.9' is not an ACM"),
        (b'{"title": "\xc9tudes"}', "not UTF-8"),
        (b'{"title": "T", "x": ' + b"[" * 100_000, "not one JSON object"),
    ],
    ids=range(8),
)
def test_a_bad_line_costs_only_itself(tmp_path, line, cause):
    path = tmp_path / "records.jsonl"
    path.write_bytes(b'{"title": "Before"}\n' + line + b'\n{"title": "After"}\n')
    before, bad, after = ontodoc.extract(path)
    assert (before.title, after.title) == ("Before", "After")
    assert bad.error.startswith("line 2: ") and cause in bad.error


def test_a_line_past_the_limit_is_refused(lines):
    (record,) = ontodoc.extract(lines({"title": "x" * MAX_LINE}))
    assert "longer than the limit" in record.error


@given(st.text(), st.text(), st.lists(st.text(), max_size=3), st.none() | st.integers(0, 4000))
def test_a_printed_record_reads_back_the_same(title, abstract, keywords, year):
    record = normalize(
        Record(title=f"T {title}", abstract=abstract, keywords=keywords, year=year, authors=[Author("Ana Silva")])
    )
    assert normalize(jsonl.record_from(json.loads(jsonl.json_line(record)))) == record


def test_local_paths_are_not_kept_as_addresses(lines):
    (record,) = ontodoc.extract(lines({"title": "T", "url": "file:///home/ana/a.pdf", "pdf_url": "C:\\a.pdf"}))
    assert (record.url, record.pdf_url) == (None, None)


def test_packed_lines_are_read_and_a_cut_off_pack_is_named(tmp_path):
    packed = gzip.compress(b'{"title": "Skip Lists"}\n')
    (tmp_path / "a.jsonl.gz").write_bytes(packed)
    (tmp_path / "b.JSONL.gz").write_bytes(packed[:12])
    whole, cut = ontodoc.extract(tmp_path)
    assert whole.title == "Skip Lists"
    assert "ended before" in cut.error
