import json
import random
from contextlib import suppress

import pytest

from ontodoc.errors import InputError
from tests.harvest.files import items_in, records_in
from tests.pdfs import paper_pdf

TITLE = "Tides & Trees in Besançon"
EXPORTS = {
    "a.bib": r"""A note. @preamble{"\newcommand{\x}{}"}
@string{po = "Ports"}
@Article{key, TITLE = {{Tides} \& Trees in Besan\c{c}on}, Author = "M{\"u}ller, J{\"o}rg and van der Vliet, H.",
  % checked
  Journal = po # " Today", year = 2008, month = mar, pages = {5--9}, doi = {10.5555/T\_1}}
""",
    "a.ris": """Provider: Somebody

1.
TY  - JOUR
T1  - Tides & Trees

in Besançon
A1  - Müller, Jörg
A1  - van der Vliet, H.
JO  - Ports Today
Y1  - 2008/03//
SP  - 5
EP  - 9
DO  - http://dx.doi.org/10.5555/T_1
""",
    "savedrecs.txt": "FN Web of Science\nVR 1.0\nPT J\nAU Muller, J\nAF Müller, Jörg\n   van der Vliet, H.\n"
    "TI Tides & Trees\n   in Besançon\nSO Ports Today\nPD MAR\nPY 2008\nBP 5\nEP 9\nDI 10.5555/T_1\nER\n\nEF\n",
    "zotero.csv": "Key,Author,Title,Publication Title,DOI,Abstract Note,Date,Pages\n"
    f'K1,"Müller, Jörg; van der Vliet, H.",{TITLE},Ports Today,10.5555/T_1,,2008-03,5-9\n',
    "semicolons.csv": "My reading list;;\n\nTITLE;AUTHORS;SOURCE TITLE;DOI;DATE;PAGE START;PAGE END\n;;;\n"
    f'{TITLE};"Jörg Müller, H. van der Vliet";Ports Today;10.5555/T_1;March 2008;5;9\n',
    "dspace.csv": "id,dc.title[en],dc.contributor.author,dc.relation.ispartof,dc.identifier.doi,dc.date.issued,"
    f'oaire.citation.startPage,oaire.citation.endPage\n7,{TITLE},"Müller, Jörg::a-1::600||van der Vliet, H.",'
    "Ports Today,10.5555/T_1,2008-03,5,9\n",
    "a.json": json.dumps(
        {
            "title": "Tides &amp; Trees in Besançon",
            "author": [
                {"family": "Müller", "given": "Jörg"},
                {"family": "Vliet", "given": "H.", "non-dropping-particle": "van der"},
            ],
            "container-title": "Ports Today",
            "issued": {"date-parts": [["2008", 3]]},
            "page": "5–9",
            "DOI": "10.5555/T_1",
        },
        ensure_ascii=False,
    ),
    "a.rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:f="http://xmlns.com/foaf/0.1/"
xmlns:z="http://www.zotero.org/namespaces/export#" xmlns:bib="http://purl.org/net/biblio#"
xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/">
<bib:Article><z:itemType>journalArticle</z:itemType><dcterms:isPartOf rdf:resource="#j"/><bib:authors><rdf:Seq>
<rdf:li><f:Person><f:surname>Müller</f:surname><f:givenName>Jörg</f:givenName></f:Person></rdf:li>
<rdf:li><f:Person><f:surname>van der Vliet</f:surname><f:givenName>H.</f:givenName></f:Person></rdf:li></rdf:Seq>
</bib:authors><dc:title>Tides &amp; Trees in Besançon</dc:title><dc:date>03/2008</dc:date><bib:pages>5-9</bib:pages>
</bib:Article><z:Attachment><z:itemType>attachment</z:itemType><dc:title>PDF</dc:title></z:Attachment>
<bib:Journal rdf:about="#j"><dc:title>Ports Today</dc:title><dc:identifier>DOI 10.5555/T_1</dc:identifier></bib:Journal>
</rdf:RDF>""",
    "a.xml": """<?xml version="1.0" encoding="UTF-8"?><all xmlns:dc="http://purl.org/dc/elements/1.1/"><one>
<dc:title>Tides &amp; Trees in Besançon</dc:title><dc:creator>Müller, Jörg</dc:creator><dc:date>2008-03</dc:date>
<dc:creator>van der Vliet, H.</dc:creator><dc:source>Ports Today; Vol 1; 5-9</dc:source>
<dc:identifier>doi:10.5555/T_1</dc:identifier></one></all>""",
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("utf-16-le", "\n"), ("cp1252", "\n")],
)
def test_every_format_gives_the_same_record_however_it_was_saved(read, name, encoding, newline):
    (record,) = read(name, EXPORTS[name].replace("\n", newline).encode(encoding))
    assert (record.title, record.venue, record.pages) == (TITLE, "Ports Today", "5-9")
    assert (record.date, record.doi) == ("2008-03", "10.5555/t_1")
    assert [author.name for author in record.authors] == ["Jörg Müller", "H. van der Vliet"]


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.bib", "@misc{a, title={One}}\n@misc{b, title={Tw{o}}\n@misc{c, title={Three}}", "line 2: @misc{b"),
        ("a.bib", "@misc{a, title={One}}\n@misc{b, title={Two\\}}\n@misc{a, title={Three}}", "line 2: @misc{b"),
        ("a.csv", 'Title,Year\nOne,2001\n"Two,2002\n"Three",2003\n', "line 3: a quotation mark"),
        ("a.json", '[{"title": "One"}, 7, {"title": "Three"}]', "item 2"),
    ],
)
def test_one_broken_entry_costs_only_itself(read, name, text, error):
    first, broken, last = read(name, text)
    assert (first.title, last.title) == ("One", "Three")
    assert broken.error.startswith(error)


def test_a_ris_record_without_its_end_does_not_swallow_the_next(read):
    assert [r.title for r in read("a.ris", "TY  - JOUR\nTI  - One\nty  - jour\nti  - Two\nER  -")] == ["One", "Two"]


def test_macros_that_double_each_other_are_refused(read):
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(40))
    with pytest.raises(InputError, match="limit"):
        read("a.bib", f'@string{{m0 = "ha"}}\n{macros}')


@pytest.mark.parametrize("name", EXPORTS)
def test_a_damaged_file_gives_records_or_a_message(read, name):
    pick, text = random.Random(1), EXPORTS[name]
    for _ in range(30):
        at = pick.randrange(len(text))
        with suppress(InputError):
            assert read(name, text[:at] + pick.choice('{}"\\,\n<$@') + text[at + pick.randrange(20) :])


def test_bibtex_groups_crossrefs_prices_and_formulas(read):
    text = r"""@inproceedings{a, crossref={P}, author={{Barnes and Noble} and others}, title={$\alpha$-Trees at 5%},
    abstract={From $5 to $10 in \emph{AT&T}.}} @proceedings{p, title={Ports}, year=2008}"""
    record = read("a.bib", text)[0]
    assert (record.title, record.abstract) == ("α-Trees at 5%", "From $5 to $10 in AT&T.")
    assert [(a.name, a.is_organization) for a in record.authors] == [("Barnes and Noble", True)]
    assert (record.venue, record.year) == ("Ports", 2008)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "x,y\n1,2", "Title column"),
        ("a.bib", "% none", "no entries"),
        ("a.ris", "", "empty"),
        ("a.xml", "<a>", "cut off"),
    ],
)
def test_a_file_that_is_no_bibliography_is_named(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.parametrize(
    "link", [":pdfs/a.pdf:PDF", "Text:C\\:\\\\Users\\\\ada\\\\pdfs\\\\a.pdf:application/pdf", "pdfs/a.pdf"]
)
def test_a_linked_pdf_comes_along(library, tmp_path, link):
    (tmp_path / "pdfs").mkdir()
    paper_pdf(tmp_path / "pdfs/a.pdf")
    (path := tmp_path / "a.bib").write_text(f"@misc{{a, title={{Ours}}, file={{{link};:gone.pdf:PDF}}}}")
    assert not library.add(path, jobs=1).failures
    (paper,) = library.papers()
    assert (paper.record.title, bool(library.pdf_path(paper))) == ("Ours", True)
    with path.open("rb") as content:
        assert len(library.upload(path.name, content)) == 1


def test_an_edit_replaces_its_entry_but_a_namesake_does_not(library, tmp_path):
    def add(folder, title, author):
        (tmp_path / folder).mkdir(exist_ok=True)
        (path := tmp_path / folder / "refs.bib").write_text(
            f"@misc{{wang2020, title={{{title}}}, author={{{author}}}}}"
        )
        return library.add(path).counts

    assert add("first", "Tides", "Wang, Li and Okafor, Ada") == {"added": 1}
    assert add("first", "Tides and Trees", "Wang, Li and Okafor, Ada") == {"updated": 1}
    assert add("other", "Salt Mines", "Wang, Mei and Brandt, Eva") == {"added": 1}


def test_real_exports_give_their_counts(shared):
    for line in map(json.loads, (shared / "harvest/records.jsonl").read_text().splitlines()):
        claims = items_in(shared / "harvest/records" / line["file"])
        assert (len(claims), claims[0].record.title) == (line["records"], line["first_title"])
        assert all(claim.record.title for claim in claims)
        assert len({claim.key for claim in claims}) == len(claims)


def test_macros_cross_references_and_line_numbers_reach_across_a_long_bibtex_file(tmp_path):
    filler = "".join(f"@misc{{k{n},\ntitle={{Note {n}}}, note={{{'word ' * 2000}}}}}\n" for n in range(250))
    (path := tmp_path / "long.bib").write_text(
        f"@string{{po = {{Ports}}}}\n@inproceedings{{a, title={{First}}, crossref={{z}}}}\n{filler}"
        "@article{broken, title={Oops\n@proceedings{z, title=po, year=2008}\n"
    )
    first, *notes, broken, _ = records_in(path)
    assert (first.venue, first.date) == ("Ports", "2008")
    assert [note.title for note in notes] == [f"Note {n}" for n in range(250)]
    assert broken.error.startswith("line 503:")


def test_a_long_dublin_core_file_is_read_whole_or_refused_whole(tmp_path):
    records = "".join(f"<r><dc:title>Café {n}</dc:title><dc:date>2008</dc:date></r>" for n in range(3000))
    opening, path = '<all xmlns:dc="http://purl.org/dc/elements/1.1/">', tmp_path / "long.xml"
    path.write_text(f"{opening}{records}<r><dc:title>R & D</dc:title></r></all>", encoding="utf-8")
    assert [record.title for record in records_in(path)] == [*(f"Café {n}" for n in range(3000)), "R & D"]
    path.write_text(opening + records, encoding="utf-8")
    with pytest.raises(InputError, match="cut off"):
        items_in(path)
