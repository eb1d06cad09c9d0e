import json
import os
import shutil
import zipfile

import pytest

from ontodoc import Library, Record
from ontodoc.errors import InputError
from ontodoc.record import Claim
from tests.pdfs import AUTHORS, EXAMPLES, TITLE, paper_pdf


def feed_claim(title, key="oai:1", **fields):
    return Claim(key=key, method="oai-pmh", source="https://example.org/oai", record=Record(title=title, **fields))


def test_a_pdf_becomes_a_paper_with_its_source_and_a_copy(library, tmp_path):
    pdf = paper_pdf(tmp_path / "a.pdf")
    assert library.add(pdf).counts == {"added": 1}
    paper = library.show(pdf)
    assert (paper.record.title, tuple(author.name for author in paper.record.authors)) == (TITLE, AUTHORS)
    assert [(source.name, source.method) for source in paper.sources] == [("a.pdf", "extraction")]
    assert library.pdf_path(paper).read_bytes() == pdf.read_bytes()


def test_adding_again_or_from_elsewhere_changes_nothing(library, tmp_path, lines):
    files = [paper_pdf(tmp_path / "a.pdf"), lines({"title": "Editorial"})]
    library.add(*files)
    before = list(library.papers()), library.ledger.sequence
    copies = [shutil.copy(file, file.with_stem("copy")) for file in files]
    assert library.add(*files, *copies).counts == {"unchanged": 4}
    assert (list(library.papers()), library.ledger.sequence) == before


def test_a_file_overwritten_by_another_paper_loses_neither(library, tmp_path):
    library.add(paper_pdf(tmp_path / "download.pdf"))
    library.add(paper_pdf(tmp_path / "download.pdf", "Routing with Unreliable Links", ["Wei Wang"]))
    assert [paper.record.title for paper in library.papers()] == [TITLE, "Routing with Unreliable Links"]


def test_a_changed_line_replaces_its_earlier_claim(library, lines):
    library.add(lines({"title": "On Indexes", "keywords": ["typo"], "abstract": "Old."}))
    assert library.add(lines({"title": "On Indexes", "abstract": "New."})).counts == {"updated": 1}
    (paper,) = library.papers()
    assert (paper.record.abstract, paper.record.keywords) == ("New.", [])


def test_lines_that_share_a_title_do_not_replace_each_other(library, lines):
    library.add(lines({"title": "Editorial", "abstract": "Spring."}, {"title": "Editorial", "abstract": "Autumn."}))
    abstracts = [claim.record.abstract for paper in library.papers() for claim in library.claims(paper)]
    assert sorted(abstracts) == ["Autumn.", "Spring."]


@pytest.mark.parametrize(("old", "new"), [(["A"], ["B", "A"]), (["A", "B"], ["B", "C"])])
def test_lines_that_share_a_title_can_change_places(library, lines, old, new):
    for abstracts in (old, new):
        library.add(lines(*({"title": "Editorial", "abstract": abstract} for abstract in abstracts)))
    kept = [claim.record.abstract for paper in library.papers() for claim in library.claims(paper)]
    assert sorted(kept) == sorted(new)


def test_bad_files_are_named_with_their_cause_and_the_rest_goes_on(library, tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    paper_pdf(folder / "good.PDF")
    paper_pdf(folder / "locked.pdf", password="secret")
    (folder / "empty.pdf").touch()
    (folder / "junk.pdf").write_bytes(b"not a PDF at all")
    (folder / "notes.docx").write_bytes(b"passed over")
    report = library.add(folder, tmp_path / "missing.pdf")
    causes = {os.path.basename(failure.source): failure.error for failure in report.failures}  # noqa: PTH119
    assert report.counts == {"added": 1, "failed": 4}
    assert "encrypted" in causes["locked.pdf"] and "empty" in causes["empty.pdf"]
    assert "PDF" in causes["junk.pdf"] and "No such file" in causes["missing.pdf"]


def test_a_file_name_that_is_not_unicode(library, tmp_path):
    shutil.copy(EXAMPLES / "papers/skip-lists.pdf", tmp_path / os.fsdecode(b"caf\xe9.pdf"))
    assert library.add(tmp_path).counts == {"added": 1}
    assert library.add(tmp_path).counts == {"unchanged": 1}  # and the library's own copy was passed over


def test_an_empty_folder_is_a_failure(library, tmp_path):
    (tmp_path / "nothing").mkdir()
    assert "no PDFs" in library.add(tmp_path / "nothing").failures[0].error


def test_many_records_go_through_workers_in_order(library, lines):
    records = [{"title": f"Paper {number}", "doi": f"10.5555/{number}"} for number in range(1100)]
    assert library.add(lines(*records)).counts == {"added": 1100}
    assert [paper.record.doi for paper in library.papers()] == [record["doi"] for record in records]


def test_drafts_wait_and_come_back_as_drafts(library):
    (paper,) = library.add(Record(title="Waiting"), draft=True).papers
    library.remove(paper)
    assert (library.restore(paper).state, library.count()) == ("draft", 0)
    assert library.confirm(paper).state == "live"


def test_a_withdrawn_record_removes_its_paper_until_it_returns(library):
    (paper,) = library.add_claims([feed_claim("Withdrawn")]).papers
    assert library.withdraw(["oai:1", "oai:unknown"]) == 1
    assert library.show(paper).state == "removed"
    library.add_claims([feed_claim("Withdrawn")])
    assert library.show(paper).state == "live"


def test_a_withdrawn_record_leaves_a_paper_that_has_another_source(library):
    library.add(Record(title="Kept", doi="10.5555/1"))
    library.add_claims([feed_claim("Kept", doi="10.5555/1", venue="From the feed")])
    library.withdraw(["oai:1"])
    paper = library.show("10.5555/1")
    assert (paper.state, paper.record.venue) == ("live", None)


def test_the_base_is_chosen_once(tmp_path):
    with Library(tmp_path, base="https://example.org/lib") as library:
        library.add(Record(title="Mine"))
        assert library.show("mine").iri.startswith("https://example.org/lib/paper/")
    with pytest.raises(InputError, match="already mints"):
        Library(tmp_path, base="https://example.org/other/")


@pytest.mark.heavy
def test_any_fsspec_location(library, tmp_path, lines):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(paper_pdf(tmp_path / "a.pdf"), "deep/a.pdf")
        archive.write(lines({"title": "Listed"}), "records.jsonl")
    assert library.add(f"zip://::{tmp_path}/all.zip").counts == {"added": 2}
    assert library.show(TITLE).sources[0].name == "a.pdf"


def test_sister_papers_with_one_abstract_stay_two(library, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf"), paper_pdf(tmp_path / "b.pdf", "Routing Packets over Unreliable Links"))
    assert library.count() == 2


def test_a_folder_gives_its_tagged_text_and_not_its_notes(library, tmp_path):
    (tmp_path / "export.txt").write_text("TY  - JOUR\nTI  - On Indexes\nER  - \n")
    (tmp_path / "notes.txt").write_text("Read these soon.")
    assert library.add(tmp_path).counts == {"added": 1}


def test_a_control_character_in_an_entrys_identifier(library, tmp_path):
    (tmp_path / "a.ris").write_text("TY  - JOUR\nTI  - On Indexes\nAU  - Silva, Ana\nDO  - 10.5555/a\0b\nER  - \n")
    assert library.add(tmp_path / "a.ris").counts == {"added": 1}
    assert library.show("10.5555/ab").record.title == "On Indexes"


def test_an_authorless_paper_from_rdf_joins_its_twin(library, tmp_path):
    library.add(Record(title="Sorting Pebbles", doi="10.5555/1"))
    facts = "a d:BibliographicResource ; d:title 'Sorting Pebbles' ; d:identifier '10.5555/1'"
    (tmp_path / "a.ttl").write_text(f"@prefix d: <http://purl.org/dc/terms/> . <https://example.org/1> {facts} .")
    assert library.add(tmp_path / "a.ttl").counts == {"joined": 1}


def test_a_lone_surrogate_in_a_large_file_costs_nothing(library, tmp_path):
    items = [{"title": f"Paper\ud800 {n}", "DOI": f"10.5555/{n}"} for n in range(600)]
    (tmp_path / "items.json").write_text(json.dumps(items))
    assert library.add(tmp_path / "items.json").counts == {"added": 600}
    assert library.show("10.5555/7").record.title == "Paper 7"
