"""What a library is given, it keeps: which claim supersedes which, and which value wins."""

import io
import shutil

import pytest

from ontodoc import Author, Library, Record
from ontodoc.errors import InputError
from ontodoc.record import Claim
from tests.pdfs import AUTHORS, TITLE, blank_pdf, paper_pdf

PEBBLES = "Sorting Pebbles on a Moving Conveyor Belt"
COLUMNS = "Title,Authors,Year,Journal,Volume,Pages\n"


@pytest.fixture
def write(tmp_path):
    def save(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return save


def entry(key="voss08", title=PEBBLES, author="Voss, Uma and Ubbelohde, Rolf", **fields):
    fields = {"title": title, "author": author, "year": 2008} | fields
    return f"@article{{{key}, {', '.join(f'{name}={{{value}}}' for name, value in fields.items() if value)}}}\n"


def names(paper):
    return [author.name for author in paper.record.authors]


@pytest.mark.parametrize("second", ["theirs/refs.bib", "ours/refs.bib"])
@pytest.mark.parametrize("how", ["add", "draft", "upload"])
def test_a_citation_key_proves_nothing(library, write, second, how):
    library.add(write("ours/refs.bib", entry(author="Voss, Uma")))
    other = write(second, entry(title="Clouds over Lisbon", author="Voss, Ulf"))
    if how == "upload":
        library.upload("refs.bib", io.BytesIO(other.read_bytes()))
    else:
        library.add(other, draft=how == "draft")
    titles = [paper.record.title for state in ("live", "draft") for paper in library.papers(state)]
    assert titles == [PEBBLES, "Clouds over Lisbon"]


def test_next_years_table_in_the_same_file_is_no_edit(library, write):
    for year, volume in ((2019, 7), (2020, 8)):
        library.add(write("export.csv", f'{COLUMNS}Yearly Report on Belts,"Voss, Uma",{year},Belts,{volume},1-9'))
    assert [paper.record.year for paper in library.papers()] == [2019, 2020]


def test_an_inserted_row_moves_no_correction_and_no_removal(library, write):
    rows = [f'Editorial,"Voss, Uma",{2018 + n},Belts,{n},1-2\n' for n in (3, 2, 1)]
    second, first = library.add(write("list.csv", COLUMNS + "".join(rows[1:]))).papers
    library.edit(second, abstract="Special")
    library.remove(first)
    assert library.add(write("list.csv", COLUMNS + "".join(rows))).counts == {"added": 1, "unchanged": 1, "removed": 1}
    assert [(paper.record.year, paper.record.abstract) for paper in library.papers()] == [
        (2020, "Special"),
        (2021, None),
    ]


def test_an_entry_that_is_still_in_its_file_is_not_superseded(library, write):
    conference = entry(journal="Pebble Workshop")
    library.add(write("refs.bib", conference))
    library.add(write("refs.bib", entry(journal="Pebble Workshop", abstract="Longer.") + conference))
    assert [entry.status for entry in library.history(PEBBLES)] == ["standing", "standing"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"doi": "10.5555/a.12"}, {"doi": "10.5555/a.123"}),
        ({"journal": "arXiv preprint", "abstract": "A note."}, {"journal": "Belts", "year": 2010, "doi": "10.5555/a"}),
        ({"title": PEBBLES.replace("bb", "b"), "key": "typo"}, {}),
        ({"year": 2007}, {}),
        ({"author": "Vos, Uma"}, {}),
    ],
)
def test_an_edited_entry_supersedes_itself_and_stays_in_the_history(library, write, before, after):
    (id_,) = library.add(write("refs.bib", entry(**before))).papers
    old = library.stated(id_)
    report = library.add(write("refs.bib", entry(**after)))
    assert (report.counts, report.papers, library.count()) == ({"updated": 1}, [id_], 1)
    assert library.stated(id_) != old
    superseded, _ = library.history(id_)
    assert (superseded.status, superseded.claim.record) == ("superseded", old)
    library.bring_back(id_, superseded.number)
    assert library.add(write("refs.bib", entry(**after))).counts == {"unchanged": 1}
    assert library.stated(id_) == old


def test_a_file_is_the_same_by_any_path_and_after_a_move(library, write, tmp_path):
    library.add(write("ours/refs.bib", entry()))
    (tmp_path / "link").symlink_to(tmp_path / "ours")
    assert library.add(write("link/refs.bib", entry(volume=1))).counts == {"updated": 1}
    shutil.move(tmp_path / "ours", tmp_path / "moved")
    assert library.add(tmp_path / "moved").counts == {"unchanged": 1}
    assert library.add(write("moved/refs.bib", entry(volume=2))).counts == {"updated": 1}


def test_an_identifier_that_a_repository_gives_to_another_work_loses_neither(library):
    def record(title, name):
        record = Record(title=title, authors=[Author(name)])
        return Claim(key="oai:1", method="oai-pmh", source="https://example.org/oai", record=record)

    claims = [
        record(PEBBLES, "Uma Voss"),
        record("Clouds over Lisbon", "Ana Silva"),
        record("Lisbon's Clouds", "Ana Silva"),
    ]
    assert library.add_claims(claims).counts == {"added": 2, "updated": 1}
    assert [paper.record.title for paper in library.papers()] == [PEBBLES, "Lisbon's Clouds"]
    assert library.withdraw(["oai:1"]) == 2


@pytest.mark.parametrize("step", [1, -1])
def test_the_better_value_wins_in_either_order(library, write, step):
    poor = entry(
        title=PEBBLES.upper(), author="Voss, U. and others", abstract="We sort pebb...", url="https://a.example/1"
    )
    rich = entry(abstract="We sort pebbles as they come.", month="mar", journal="Belts", url="https://b.example/2")
    library.add(*[write("poor/refs.bib", poor), write("rich/refs.bib", rich)][::step])
    (paper,) = library.papers()
    record = paper.record
    assert (record.title, record.abstract, record.date) == (PEBBLES, "We sort pebbles as they come.", "2008-03")
    assert names(paper) == ["Uma Voss", "Rolf Ubbelohde"]
    assert {record.url, record.terms["identifier"][0].text} == {"https://a.example/1", "https://b.example/2"}
    assert library.show("https://a.example/1") == library.show("https://b.example/2")


def test_a_pdf_completes_a_byline_that_was_cut_short(library, write, tmp_path):
    library.add(write("refs.bib", entry(title=TITLE, author="Marwick, H. and others")), paper_pdf(tmp_path / "a.pdf"))
    assert names(library.show(TITLE)) == list(AUTHORS)


@pytest.mark.parametrize("step", [1, -1])
def test_a_preprint_never_dates_its_published_form(library, step):
    preprint = Record(
        title=PEBBLES, doi="10.5555/1", arxiv="0601.00001", kind="article", date="2006-01-02", venue="arXiv"
    )
    library.add(*[preprint, Record(title=PEBBLES, doi="10.5555/1", year=2008, venue="Belts")][::step])
    record = library.stated(PEBBLES)
    assert (record.kind, record.date, record.venue, record.arxiv) == (None, "2008", "Belts", "0601.00001")


@pytest.mark.parametrize("step", [1, -1])
def test_in_a_merge_the_survivors_values_win(library, step):
    keep = Record(title=PEBBLES, doi="10.5555/good", year=2008)
    library.add(*[keep, Record(title="Sortinq Pebbles", doi="10.5555/g00d", year=2007, volume="3")][::step])
    library.merge("10.5555/good", "10.5555/g00d")
    record = library.show("10.5555/g00d").record
    assert (record.title, record.doi, record.year, record.volume) == (PEBBLES, "10.5555/good", 2008, "3")


def test_an_upload_of_a_live_paper_fills_its_gaps_and_waits_where_it_disagrees(library, tmp_path):
    library.add(Record(title=TITLE, authors=[Author("H. Marwick")], venue="Streams", year=2011))
    library.edit(TITLE, authors=["Helena J. Marwick"])
    pdf = paper_pdf(tmp_path / "a.pdf", year=2010)
    (upload,) = library.upload("a.pdf", io.BytesIO(pdf.read_bytes()))
    paper = library.show(TITLE)
    assert (upload.status, names(paper), paper.record.year) == ("joined", ["Helena J. Marwick"], 2011)
    assert paper.record.abstract and library.queue().papers == [paper]
    assert {"authors", "date"} <= {each.field for each in library.disagreements(paper)}
    assert library.publish_confident() == 0
    assert library.confirm(paper).record.authors == paper.record.authors
    assert (library.queue().total, library.disagreements(paper), library.stated(paper).year) == (0, [], 2011)


def test_a_draft_displaces_nothing_even_after_the_paper_is_confirmed(library, write, tmp_path):
    library.add(paper_pdf(tmp_path / "a.pdf", year=2010))
    library.add(write("refs.bib", entry(title=TITLE, author="Marwick, H.", year=2011, volume=3)), draft=True)
    record = library.confirm(TITLE).record
    assert (record.year, record.volume, len(record.authors)) == (2010, "3", 2)


def test_a_draft_of_an_edited_file_supersedes_nothing_until_it_is_added_for_good(library, write):
    library.add(write("refs.bib", entry(volume=1)))
    edited = write("refs.bib", entry(volume=1, abstract="New.", pages="2--9").replace("Uma", "Uma B."))
    assert library.add(edited, draft=True).counts == {"joined": 1}
    assert names(library.show(PEBBLES))[0] == "Uma Voss"
    assert library.add(edited).counts == {"updated": 1}
    assert (names(library.show(PEBBLES))[0], library.queue().total) == ("Uma B. Voss", 0)


@pytest.mark.parametrize("action", ["confirm", "publish"])
def test_a_draft_that_came_first_yields_to_its_live_twin(library, tmp_path, action):
    (draft,) = library.add(paper_pdf(tmp_path / "a.pdf"), draft=True).papers
    (live,) = library.add(Record(title=TITLE, authors=[Author("Helena Marwick")], abstract="The publisher's.")).papers
    library.edit(live, authors=["Helena J. Marwick"])
    getattr(library, action)(draft)
    paper = library.show(draft)
    assert (paper.id, names(paper), paper.record.abstract) == (live, ["Helena J. Marwick"], "The publisher's.")


def test_a_draft_joins_no_two_live_papers(library):
    authors = [Author("Uma Voss")]
    library.add(
        Record(title=PEBBLES, authors=authors), Record(title="Kiesel sortieren", authors=authors, doi="10.5555/1")
    )
    library.add(Record(title=PEBBLES, authors=authors, doi="10.5555/1"), draft=True)
    assert library.count() == 2


def test_a_table_of_the_librarys_own_adds_no_paper(library, tmp_path):
    library.add(Record(title="Preface"), Record(title="Editorial", year=2019))
    library.export("dc-csv", tmp_path / "all.csv")
    library.add(tmp_path / "all.csv")
    assert library.count() == 2


def test_a_pdf_with_no_header_is_an_untitled_draft(library, tmp_path, run):
    result = run("add", pdf := blank_pdf(tmp_path / "cover.pdf"))
    (paper,) = library.papers("draft")
    assert result.exit_code == 0 and f"untitled draft {paper.id}" in result.stderr
    assert (library.pdf_path(paper).read_bytes(), library.publish_confident()) == (pdf.read_bytes(), 0)
    with pytest.raises(InputError, match="no title"):
        library.confirm(paper)
    assert library.confirm(pdf, {"title": PEBBLES}).state == "live"


@pytest.mark.parametrize("is_known", [False, True])
def test_a_linked_pdf_with_no_header_joins_its_entry(library, write, tmp_path, is_known):
    pdf, bibliography = blank_pdf(tmp_path / "cover.pdf"), write("refs.bib", entry(file="cover.pdf"))
    library.add(*[pdf] * is_known)
    library.add(bibliography)
    (paper,) = library.papers()
    assert (library.pdf_path(paper).read_bytes(), library.count("draft"), library.queue().total) == (
        pdf.read_bytes(),
        0,
        0,
    )
    assert library.add(bibliography).counts == {"unchanged": 2}


def test_a_paper_made_by_hand_takes_any_pdf(library, tmp_path, run):
    assert run("create", f"title={PEBBLES}", "author=Wei MA").exit_code == 0
    pdf = paper_pdf(tmp_path / "a.pdf")
    assert run("attach", PEBBLES, pdf).exit_code == 0
    paper = library.show(pdf)
    assert (paper.record.title, names(paper), bool(paper.record.abstract)) == (PEBBLES, ["Wei MA"], True)
    assert (library.add(pdf).counts, library.count()) == ({"unchanged": 1}, 1)
    with pytest.raises(InputError, match="already the PDF of"):
        library.attach(library.create(title="Clouds over Lisbon"), pdf)


def test_a_later_export_brings_its_later_corrections(library, tmp_path):
    with Library(tmp_path / "theirs") as theirs:
        theirs.add(Record(title=PEBBLES, authors=[Author("Uma Voss")], venue="Belts"))
        (id_,) = (paper.id for paper in theirs.papers())
        for name, changes in (("1", {"title": "First", "volume": 1}), ("2", {"title": "Second", "venue": None})):
            theirs.edit(id_, changes)
            theirs.export("turtle", tmp_path / f"{name}.ttl")
    library.add(tmp_path / "1.ttl")
    library.edit(id_, volume=9)
    assert library.add(tmp_path / "2.ttl").counts == {"updated": 1}
    assert library.add(tmp_path / "1.ttl", tmp_path / "2.ttl").counts == {"unchanged": 2}
    record = library.stated(id_)
    assert (record.title, record.venue, record.volume, library.count()) == ("Second", None, "9", 1)


def test_two_exports_whose_iris_collide_stay_two_papers(library, tmp_path):
    iris = []
    for name, title in (("Uma Voss", PEBBLES), ("Ana Silva", "Clouds over Lisbon")):
        with Library(tmp_path / name) as other:
            paper = other.show(other.add(Record(title=title, authors=[Author(name)])).papers[0])
            other.export("turtle", text := io.BytesIO())
        iris.append((paper.iri.encode(), paper.creators[0].iri.encode()))
        colliding = text.getvalue().replace(iris[-1][0], iris[0][0]).replace(iris[-1][1], iris[0][1])
        (tmp_path / f"{name}.ttl").write_bytes(colliding + b'<%s> rdfs:comment "%s" .' % (iris[0][0], name.encode()))
    files = sorted(tmp_path.glob("*.ttl"), reverse=True)
    assert (library.add(*files).counts, library.add(*files).counts) == ({"added": 2}, {"unchanged": 2})
    rows = library.query(
        "SELECT ?name ?note { ?p dcterms:creator/foaf:name ?name ; rdfs:comment ?note } ORDER BY ?name"
    )
    assert [tuple(row.values()) for row in rows] == [("Ana Silva",) * 2, ("Uma Voss",) * 2]
