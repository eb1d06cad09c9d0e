import json

import pytest
from lxml import etree

import ontodoc
from ontodoc import workers
from ontodoc.export.tei import TEI
from ontodoc.extraction.body.reading import assemble
from ontodoc.extraction.body.rows import Row
from ontodoc.pdf.words import Font
from ontodoc.sources.preparing import pdfs
from tests.pdfs import BODY, EXAMPLES, TITLE, paper_pdf

ENTRY = "O. Varnier and P. Hoogland. Cost models for storage that forgets. Sample Transactions, 8:14-39, 2003."


@pytest.fixture
def pdf(tmp_path):
    return paper_pdf(tmp_path / "paper.pdf", references=[ENTRY], year=2020)


def assembled(*lines):
    rows = [Row(text, 1, 50, 300, 100 + 12 * at, size, Font()) for at, (_, text, size) in enumerate(lines)]
    return assemble(rows, [label for label, *_ in lines])


def test_a_paragraph_goes_on_past_a_float_with_its_hyphen_mended():
    body = assembled(
        ("text", "Archives grow with-", 10),
        ("other", "0.5 0.7", 6),
        ("caption", "Figure 2: Growth of well-", 8),
        ("caption+", "known archives.", 8),
        ("text+", "out bounds.", 10),
    )
    assert body.sections[0].paragraphs == ["Archives grow without bounds."]
    assert body.captions == ["Growth of well-known archives."]


@pytest.mark.parametrize(
    "headings",
    [
        [("1 Methods", 10), ("1.1 Data", 10), ("1.1.1 Sites", 10), ("1.2 Tools", 10), ("2 Results", 10)],
        [("Methods", 14), ("Data", 12), ("Sites", 10), ("Tools", 12), ("Results", 14)],
    ],
)
def test_levels_follow_numbers_or_else_looks(headings):
    sections = assembled(*(("heading", *heading) for heading in headings)).sections
    assert [section.level for section in sections] == [1, 2, 3, 2, 1]


def test_extract_reads_the_body_only_when_asked(pdf, run):
    assert "sections" not in json.loads(run("extract", pdf, "--format", "jsonl").stdout)
    line = json.loads(run("extract", "--full", pdf, "--format", "jsonl").stdout)
    assert line["sections"] == [{"heading": "1 Introduction", "level": 1, "paragraphs": [BODY.strip()] * 2}]
    assert [(entry["text"], entry["year"]) for entry in line["references"]] == [(ENTRY, 2003)]


def test_markdown_and_tei(pdf, run):
    markdown = run("extract", "--full", pdf, "--format", "markdown").stdout
    assert markdown.startswith(f"# {TITLE}\n")
    assert f"## 1 Introduction\n\n{BODY.strip()}\n\n" in markdown and f"## References\n\n1. {ENTRY}\n" in markdown
    for targets, root in (([pdf], "TEI"), ([pdf, EXAMPLES / "papers/skip-lists.pdf"], "teiCorpus")):
        tree = etree.fromstring(run("extract", "--full", *targets, "--format", "tei").stdout_bytes)
        assert tree.tag == f"{{{TEI}}}{root}"
        assert len(tree.xpath("//t:body/t:div[1]/t:head", namespaces={"t": TEI})) == len(targets)


def test_a_crash_in_the_body_never_costs_the_header(pdf, library, run, monkeypatch):
    def crashing(function, *arguments, real=workers.run, **options):
        if function is pdfs.read_body:
            raise workers.WorkerError("crashed or ran out of memory")
        return real(function, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(workers, "run", crashing)
        assert ontodoc.extract(pdf, full=True)[0].title == TITLE
        result = run("add", pdf)
    assert (result.exit_code, "only the header was read (crashed" in result.stderr) == (0, True)
    assert library.link().entries == 1


def test_link_names_the_papers_without_a_list(library, run, tmp_path):
    library.add(paper_pdf(tmp_path / "bare.pdf"), header_only=True)
    assert "(bare.pdf): no reference list was found" in run("link").stderr
