import json

import pytest

from ontodoc.errors import InputError
from tests.harvest.files import items_in
from tests.harvest.formats.samples import ABSTRACT, CROSSREF, EXPORTS, OPENALEX, ORCID, TITLE, marc

WITH_DETAILS = ["pubmed.nbib", "savedrecs.txt", "savedrecs.tsv", "jats.nxml", "crossref.json", "openalex.json"]


def names(people):
    return [person.name for person in people]


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_format_gives_the_whole_record(read, name, encoding, newline):
    (record,) = read(name, EXPORTS[name].replace("\n", newline).encode(encoding))
    assert (record.title, record.abstract, record.doi) == (TITLE, ABSTRACT, "10.5555/t_1")
    assert (record.venue, record.volume, record.issue, record.pages) == ("Ports Today", "3", "2", "215-219")
    assert (record.date, record.kind, record.issn) == ("2008-03", "article-journal", ["0000-0019"])
    assert (names(record.authors), record.editors) == (["Jörg Müller", "H. van der Vliet"], [])


def test_a_folder_is_searched_for_all_of_them(library, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    for name, text in (EXPORTS | {"notes.txt": "To read", "cover.png": ""}).items():
        (folder / name).write_text(text, encoding="utf-8")
    report = library.add(folder)
    assert (len(report.papers), report.failures, library.count()) == (len(EXPORTS), [], 1)
    assert [path.name for path in report.passed_over] == ["cover.png", "notes.txt"]
    assert "2 other files passed over" in str(report)


@pytest.mark.parametrize("name", WITH_DETAILS)
def test_addresses_and_orcids_go_to_their_authors(read, name):
    first, second = read(name, EXPORTS[name])[0].authors
    assert (first.affiliations, first.orcid) == (["Harbour Institute, Brest"], ORCID)
    assert (second.affiliations, second.orcid) == ([], None)


def test_scopus_addresses_and_funding_texts_beyond_the_header(read):
    header = "Authors,Title,Affiliations,Authors with affiliations,Funding Text 1,Editors,Publisher,EID\n"
    row = '"Pell N., Li W.",Salt,"Fen Inst, Ely; Fen Inst","Pell, N., Fen Inst, Ely, Fen Inst; Li, W., Fen Inst",a,b,'
    (record,) = read("scopus.csv", f"{header}{row}Okafor A.Al-Hadi H.,Marsh Press,2-s2.0-1\n")
    assert [author.affiliations for author in record.authors] == [["Fen Inst, Ely", "Fen Inst"], ["Fen Inst"]]
    assert (names(record.editors), record.publisher) == (["A. Okafor", "H. Al-Hadi"], "Marsh Press")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bib", "@mastersthesis{a, title={Gates}, school={Dunmere University}, advisor={Pell, Norris}}"),
        (
            "a.bib",
            "@phdthesis{a, title={Gates}, type={M.Sc. thesis}, school={Dunmere University}, supervisor={Norris Pell}}",
        ),
        (
            "a.ris",
            "TY  - THES\nTI  - Gates\nA3  - Pell, Norris\nM3  - Master's Thesis\nPB  - Dunmere University\nER  -",
        ),
        ("a.enw", "%0 Thesis\n%T Gates\n%Y Pell, Norris\n%V MSc\n%I Dunmere University"),
        (
            "a.xml",
            marc(
                ("245", "a", "Gates."),
                ("502", "b", "M.A.", "c", "Dunmere University"),
                ("700", "a", "Pell, Norris,", "4", "ths"),
            ),
        ),
        (
            "a.csv",
            "dc.title,dc.type,dc.contributor.advisor,thesis.degree.level,thesis.degree.grantor\n"
            'Gates,Thesis,"Pell, Norris",Masters,Dunmere University',
        ),
    ],
)
def test_a_thesis_keeps_its_degree_its_advisor_and_its_university(read, name, text):
    (record,) = read(name, text)
    assert (record.title, record.kind, record.degree) == ("Gates", "thesis", "master")
    assert (names(record.advisors), record.authors, record.publisher) == (["Norris Pell"], [], "Dunmere University")


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("TY  - JOUR\nTI  - T\nL3  - 10.5555/a\nER  -", "doi", "10.5555/a"),
        ("TY  - CONF\nTI  - T\nT2  - Ports 2008\nC3  - Proceedings of Ports\nER  -", "venue", "Proceedings of Ports"),
        ("TY  - RPRT\nTI  - T\nSN  - 2019-0012\nER  -", "number", "2019-0012"),
        ("TY  - JOUR\nTI  - T\nAB  - [No abstract available]\nER  -", "abstract", None),
        ("AU  - Pell, N.\nTI  - T\nTY  - JOUR\nPY  - 2008\nER  -", "year", 2008),
        (r"@article{a, title={T}, journal={\mnras}}", "venue", "Monthly Notices of the Royal Astronomical Society"),
        (r"@article{a, title={The \ourtool{} way {\em in} $<$5 days}}", "title", "The ourtool way in <5 days"),
        ("@misc{a, title={T}, eprint={math.GT/0309136}}", "arxiv", "math/0309136"),
        ('{"title": "Weir: a lookup", "subtitle": ["A Lookup"]}', "title", "Weir: a lookup"),
        ('{"title": "T", "license": [{"URL": "http://a.example/tdm", "content-version": "tdm"}]}', "license", None),
        (
            '{"title": "T", "license": [{"URL": "http://a.example/", "content-version": "vor"}]}',
            "license",
            "http://a.example/",
        ),
        ('{"title": "T", "copyright": "CC BY 4.0"}', "license", "CC BY 4.0"),
        (
            '{"title": "A <jats:tex-math>$x$</jats:tex-math><mml:math><mml:mi>x</mml:mi></mml:math> b"}',
            "title",
            "A x b",
        ),
        ('{"title": "<mml:math><mml:mi>x</mml:mi><mml:annotation>$x$</mml:annotation></mml:math>"}', "title", "x"),
        ("Title,Type\nT,Case Reports", "kind", "article-journal"),
        ("Title,Type\nT,Book Review", "kind", "review-book"),
        ("Title,Source\nT,PubMed", "venue", None),
        ("Authors,Title,Publication,Volume,Number\nPell N,T,Ports,3,2", "issue", "2"),
        ("Title,Keywords\nT,\"['a, b', 'c']\"", "keywords", ["a, b", "c"]),
        ("Title,Pages\nT,9-May", "pages", None),
        ('Title,Year\nT,"2,008"', "year", 2008),
        ("Title,Volume\nT,1.20E+01", "volume", "12"),
        ("Title,Year,Date\nT,2008,39524", "date", "2008-03-17"),
    ],
)
def test_one_field(read, text, field, value):
    assert getattr(read("export", text)[0], field) == value


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("TY  - JOUR\nTI  - T\nAU  - Pell, Norris; Li, Wei\nER  -", ["Norris Pell", "Wei Li"]),
        ("TY  - JOUR\nTI  - T\nAU  - 林, 晓棠\nAU  - 欧阳峻；苏明远\nER  -", ["林晓棠", "欧阳峻", "苏明远"]),
        ('Title,Authors\nT,"王伟, 李娜"', ["王伟", "李娜"]),
        ('Title,Authors\nT,"山田, 太郎"', ["山田太郎"]),
        ("Title,Authors\nT,N/A", []),
        (
            "@book{a, title={T}, author={family=Halder, given=Wim, prefix=van and Li, Wei}}",
            ["Wim van Halder", "Wei Li"],
        ),
        ('dc.title,dc.contributor.author\nT,"Li, Wei::virtual::12::600"', ["Wei Li"]),
        ('[{"title": "T", "authors": [{"name": "Wei Li"}, "Pell, Norris"]}]', ["Wei Li", "Norris Pell"]),
    ],
)
def test_bylines(read, text, people):
    assert names(read("export", text)[0].authors) == people


def test_datacites_literal_names_may_be_people(read):
    item = {"id": "https://doi.org/10.5555/d", "title": "T", "author": [{"literal": "Wei Li"}, {"literal": "CERN"}]}
    assert [author.is_organization for author in read("a.json", json.dumps(item))[0].authors] == [False, True]


def test_lines_of_crossref_and_openalex(read):
    records = read("works.jsonl", "\n".join(map(json.dumps, (CROSSREF, OPENALEX))))
    assert [names(record.authors) for record in records] == [["Jörg Müller", "H. van der Vliet"]] * 2


def test_a_line_of_ones_own_is_not_taken_for_a_services(read):
    (record,) = read("a.jsonl", json.dumps({"title": "T", "results": ["good"], "issued": "soon", "subjects": ["H.3"]}))
    assert [subject.code for subject in record.subjects] == ["H.3"]


def test_long_json_is_read_whole_or_refused_whole(tmp_path):
    page = json.dumps({"results": [{"title": f'Note "items": [{n}', "note": "é" * 900} for n in range(300)]}, indent=0)
    (path := tmp_path / "pages.json").write_text(page + page)
    assert len(items_in(path)) == 600
    path.write_text(page + page[:-50])
    with pytest.raises(InputError, match=r"not valid JSON.*line 24\d\d"):
        items_in(path)


def test_an_accent_far_down_a_file_decides_its_encoding(read):
    rows = f"{'Plain title ' * 100}\n" * 200
    assert read("a.csv", f"Title\n{rows}Les marées à Besançon\n".encode("cp1252"))[-1].title == "Les marées à Besançon"
