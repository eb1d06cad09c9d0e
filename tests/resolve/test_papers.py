import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontodoc import Library
from ontodoc.errors import InputError, NotFoundError
from ontodoc.record import Author, Claim, Record
from ontodoc.resolve.papers.matching import Verdict, compare
from ontodoc.resolve.papers.sketches import sketch

TITLE = "Sorting Pebbles on a Moving Conveyor Belt"
GERMAN = "Kieselsteine auf dem Band sortieren"
PLACE = {"venue": "Journal of Belts", "volume": "3"}
LETTER = PLACE | {"doi": "10.1/a", "pages": "43-45"}
ABSTRACT = "We sort pebbles while the belt moves, and prove that no slower belt can help the sorter at all. " * 3


def claim(
    key, title=TITLE, authors=("Ines Quental", "Rolf Ubbelohde"), method="bibliography", companion=None, **fields
):
    record = Record(title=title, authors=[Author(name) for name in authors], **{"year": 2008} | fields)
    return Claim(key=key, method=method, source=key, record=record, companion=companion)


def add(library, *claims, **options):
    for one in claims:
        assert not library.add_claims([one], jobs=1, **options).failures


def partition(library, state="live"):
    groups = ([c.key for c in library.claims(p) if c.method != "correction"] for p in library.papers(state))
    return sorted("".join(sorted(keys)) for keys in groups)


def paper_with(library, key):
    return library.ledger.records.paper(library.ledger.claims.paper_of(key))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"title": "SORTING PEBBLES ON A MOVING CONVEYOR-BELT.", "authors": ["R. Ubbelohde", "I. Quental"]}),
        ({}, {"title": "Sorting Pebles on a Moving Conveyor Belt (Extended Abstract)"}),
        ({}, {"title": f"{TITLE}: A Case Study", "year": None}),
        ({"venue": "ACM Trans. Database Syst."}, {"venue": "TODS", "year": 2009}),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": GERMAN}),
        ({"abstract": ABSTRACT}, {"abstract": ABSTRACT, "title": "Journal of Belts", "method": "extraction"}),
        ({"title": f"{TITLE}, Part II"}, {"title": f"{TITLE}: part 2"}),
        ({"title": "Editorial", "volume": "3", "pages": "5-6"}, {"title": "Editorial", "volume": "3", "pages": "5"}),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": GERMAN, "authors": []}),
        ({"arxiv": "0801.00001"}, {"arxiv": "0801.00001", "doi": "10.1/a", "method": "extraction"}),
        ({"arxiv": "0801.00001"}, {"doi": "10.48550/arxiv.0801.00001"}),
        ({"title": "Randomised Sorting of Coloured Pebbles"}, {"title": "Randomized sorting of colored pebbles"}),
        ({}, {"title": f"{TITLE}. [Review] [34 refs] [Spanish]"}),
        ({}, {"title": f"{TITLE}.[Erratum appears in Belts. 2009 Jan;15(1):187]"}),
        (PLACE | {"pages": "S55-S61"}, PLACE | {"pages": "Suppl-61"}),
        (PLACE | {"pages": "969-972"}, PLACE | {"pages": "a1754"}),
        (PLACE | {"issue": "2", "pages": "362-363"}, PLACE | {"issue": "4", "pages": "362-3"}),
        (PLACE | {"pages": "20-31"}, PLACE | {"pages": "20-31", "year": 2018}),
        (PLACE | {"pages": "20-31"}, PLACE | {"pages": "20-31", "title": "[How stones are put in order in transit]"}),
    ],
)
def test_one_paper(one, other):
    a, b = sketch(claim("a", **one)), sketch(claim("b", **other))
    assert compare(a, b) == compare(b, a)
    assert compare(a, b).verdict is Verdict.SAME


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": f"{TITLE}, Part I"}, {"title": f"{TITLE}, Part II"}),
        ({}, {"title": f"{TITLE} II"}),
        ({}, {"title": f"{TITLE} 2"}),
        ({}, {"title": f"{TITLE}: 2"}),
        ({}, {"title": f"{TITLE} Revisited"}),
        ({}, {"title": f"{TITLE}: Revisited"}),
        ({}, {"title": f"Erratum: {TITLE}"}),
        ({}, {"title": f"Publisher Correction: {TITLE}"}),
        ({}, {"title": f"Erratum zu: {TITLE}"}),
        ({"doi": "10.1/a"}, {"title": f"Corrigendum to “{TITLE}”", "doi": "10.1/a", "method": "extraction"}),
        ({"title": "Editorial"}, {"title": "Editorial", "year": 2009}),
        ({"title": "Editorial"}, {"title": "Editorial"}),
        ({"title": "Annual Pebble Survey of Belts 2007"}, {"title": "Annual Pebble Survey of Belts 2008"}),
        ({"doi": "10.1/a"}, {"doi": "10.1/b"}),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": "Clouds over Lisbon", "authors": ["Uma Voss"]}),
        ({}, {"authors": ["Uma Voss"]}),
        ({}, {"year": 2011}),
        ({"venue": "VLDB"}, {"venue": "VLDB Journal"}),
        ({"volume": "3", "issue": "1"}, {"volume": "3", "issue": "2"}),
        ({"title": "Supervised Sorting of Pebbles on Belts"}, {"title": "Unsupervised Sorting of Pebbles on Belts"}),
        ({"title": "Upper Bounds for Sorting Pebbles"}, {"title": "Lower Bounds for Sorting Pebbles"}),
        ({"title": "Sorting Pebbles Quickly in C"}, {"title": "Sorting Pebbles Quickly in C++"}),
        ({"title": "Vitamin A in Pebble Eaters of Peru"}, {"title": "Vitamin D in Pebble Eaters of Peru"}),
        ({"title": "Translating English to French"}, {"title": "Translating French to English"}),
        ({"title": f"{TITLE} in Gambia"}, {"title": f"{TITLE} in Zambia"}),
        ({"title": f"{TITLE} by County"}, {"title": f"{TITLE} by Country"}),
        ({"title": f"{TITLE} to Porto"}, {"title": f"{TITLE} from Porto"}),
        ({"venue": "Belts"}, {"venue": "Belts", "title": f"{TITLE} in Winter"}),
        ({"title": f"{TITLE}: a trial"}, {"title": f"{TITLE}: protocol for a cluster trial"}),
        ({}, {"title": f"Expression of Concern: {TITLE}"}),
        ({"kind": "thesis"}, {"kind": "article-journal"}),
        ({"url": "https://example.org/NCT01000001"}, {"url": "https://example.org/NCT01000002"}),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": "What the Clouds over Lisbon Tell Us"}),
        ({"doi": "10.1145/nnnnnnn.nnnnnnn"}, {"doi": "10.1145/nnnnnnn.nnnnnnn", "year": 2015}),
        (
            PLACE | {"doi": "10.1/s", "pages": "S12", "title": f"{TITLE} by Hand"},
            PLACE | {"doi": "10.1/s", "pages": "S12", "title": f"{TITLE} by Robot"},
        ),
        (LETTER, LETTER | {"authors": ["Uma Voss"]}),
        (PLACE | {"pages": "6-7"}, PLACE | {"pages": "6-7", "title": "What the Clouds over Lisbon Tell Us"}),
        (PLACE | {"pages": "1-12"}, PLACE | {"pages": "1-12", "title": "Sorting Stones on a Moving Conveyor Belt"}),
    ],
)
def test_two_papers(one, other):
    a, b = sketch(claim("a", **one)), sketch(claim("b", **other))
    assert compare(a, b) == compare(b, a)
    assert compare(a, b).verdict is not Verdict.SAME


VARIANTS = st.fixed_dictionaries(
    {
        "title": st.sampled_from([TITLE, TITLE.upper(), f"{TITLE}: A Case Study", f"{TITLE} II", "Editorial"]),
        "authors": st.sampled_from([("Ines Quental", "Rolf Ubbelohde"), ("I. Quental",), ()]),
        "year": st.sampled_from([2008, 2008, 2009, 2010, None]),
        "doi": st.sampled_from([None, None, "10.1000/a", "10.1000/b"]),
        "arxiv": st.sampled_from([None, None, None, "0801.00001"]),
        "venue": st.sampled_from([None, "VLDB", "VLDB Journal"]),
        "method": st.sampled_from(["extraction", "page"]),
    }
)


@settings(max_examples=40)
@given(st.lists(VARIANTS, min_size=3, max_size=7), st.integers(0, 99))
def test_the_order_of_adding_does_not_matter(tmp_path_factory, variants, seed):
    claims = [claim("abcdefg"[index], **variant) for index, variant in enumerate(variants)]
    with Library(tmp_path_factory.mktemp("all")) as at_once, Library(tmp_path_factory.mktemp("each")) as singly:
        at_once.add_claims(claims, jobs=1)
        handed_out = set()
        for one in random.Random(seed).sample(claims, len(claims)):
            add(singly, one)
            handed_out.add(paper_with(singly, one.key).iri)
        assert partition(singly) == partition(at_once)
        assert all(singly.show(iri).state == "live" for iri in handed_out)


@pytest.mark.parametrize(
    "bylines",
    [(["Rolf Mück"], ["R. Mueck"]), (["Wang Wei"], ["Wei Wang"]), (["?"], ["Uma Voss"]), (["Pebble Team"], [])],
)
def test_blocking_lets_other_spellings_of_a_byline_through(library, lines, bylines):
    library.add(lines(*({"title": TITLE, "authors": authors} for authors in bylines)))
    assert library.count() == 1


@pytest.mark.parametrize(("other", "year", "papers"), [("WHO", 2008, 1), ("WHO", 2009, 2), ("Pebble Board", 2008, 2)])
def test_an_organization_counts_as_an_author(library, other, year, papers):
    library.add(Record(title=TITLE, authors=[Author("World Health Organization", is_organization=True)], year=2008))
    library.add(Record(title=TITLE, authors=[Author(other, is_organization=True)], year=year))
    assert library.count() == papers


def test_an_unsure_merge_is_listed_with_the_command_that_parts_it(library, lines, run):
    paper = {"title": TITLE, "authors": ["Ines Quental"], "year": 2008}
    library.add(lines(paper, paper | {"title": TITLE.upper()}, {"title": "Clouds over Lisbon"}, name="a.jsonl"))
    assert run("duplicates", "--merged").stdout == ""
    library.add(lines(paper | {"title": f"{TITLE}: A Case Study"}, name="b.jsonl"))
    assert [line.split() for line in run("duplicates", "--sources").stdout.splitlines()] == [
        ["3", "records", "1", "merged", "a.jsonl"],
        ["1", "records", "1", "merged", "b.jsonl"],
    ]
    reason, _, _, advice = run("duplicates", "--merged").stdout.splitlines()
    assert reason.endswith("only one title has a subtitle, same authors, same year")
    assert run(*advice.partition("ontodoc ")[2].split()).exit_code == 0
    assert (library.count(), library.unsure_merges()) == (3, [])


def test_two_items_of_one_repository_stay_two(library):
    photographs = [claim(key, method="oai-pmh", abstract=ABSTRACT) for key in "ab"]
    photographs[1].source = photographs[0].source
    add(library, *photographs)
    assert [pair.reason for pair in library.duplicates("paper")] == ["alike, but one repository holds both"]


def test_a_late_doi_parts_a_guess(library):
    add(library, claim("a", doi="10.1000/a"), claim("x"))
    assert partition(library) == ["ax"]
    add(library, claim("b", doi="10.1000/b"))
    assert partition(library) == ["a", "b", "x"]
    assert "different identifiers" in " ".join(pair.reason for pair in library.duplicates("paper"))


@pytest.mark.parametrize("step", [1, -1])
def test_a_preprint_is_a_version_of_its_published_form(library, step):
    add(library, *[claim("p", arxiv="0801.00001", year=2006), claim("j", doi="10.1000/a", venue="Belts")][::step])
    preprint, published = paper_with(library, "p"), paper_with(library, "j")
    assert [value.iri for value in preprint.record.terms["isVersionOf"]] == [published.iri]
    assert [value.iri for value in published.record.terms["hasVersion"]] == [preprint.iri]


def test_a_companion_joins_however_it_was_read_but_fuses_no_two_papers(library):
    add(library, claim("a", doi="10.1000/a"), claim("p", "Masthead", [], "extraction", "a", doi="10.1000/z"))
    add(library, claim("b"), claim("c", "Clouds over Lisbon"), claim("p", "Masthead!", [], "extraction", "c"))
    assert partition(library) == ["ab", "c", "p"]


def test_pdfs_that_were_misread_alike_do_not_fuse_their_pages(library):
    pages = claim("a"), claim("b", "Clouds over Lisbon")
    add(
        library,
        *pages,
        *(claim(key, "Notes in Belt Science", method="extraction", companion=page) for key, page in ("pa", "qb")),
    )
    assert partition(library) == ["ap", "bq"]


def test_a_translated_title_is_no_objection(library):
    add(library, claim("a", doi="10.1000/a"), claim("b", GERMAN, doi="10.1000/a"), claim("c"))
    assert partition(library) == ["abc"]


def test_a_companion_may_come_before_its_entry(library):
    add(library, claim("p", "Masthead", [], "extraction", "a"), claim("a"))
    assert partition(library) == ["ap"]


def test_merges_never_change_what_is_public(library):
    add(library, claim("d", abstract="Secret."), draft=True)
    add(library, claim("a"))
    assert (partition(library), partition(library, "draft")) == (["a"], ["d"])
    with pytest.raises(InputError, match="confirm or restore"):
        library.merge(paper_with(library, "a"), paper_with(library, "d"))
    library.publish(paper_with(library, "d"))
    library.remove(TITLE)
    add(library, claim("e"))
    assert (partition(library), partition(library, "removed")) == ([], ["ade"])


def test_a_correction_finds_the_twin(library):
    add(library, claim("a"), claim("b", "Journal of Belts", method="extraction"))
    library.edit("Journal of Belts", title=TITLE)
    assert partition(library) == ["ab"]


def test_a_merge_is_remembered_and_undone_with_its_iri_and_corrections(library):
    add(library, claim("a"), claim("b", "Sorting Stones on a Moving Conveyor Belt"))
    first, second = paper_with(library, "a"), library.edit(paper_with(library, "b"), title="Stones in Motion")
    merge = library.merge(second, first)
    add(library, claim("a", venue="Belts"), claim("c"))
    assert partition(library) == ["abc"]
    assert (library.show(first.iri).iri, library.show(second.iri).aliases) == (second.iri, [first.iri])
    library.undo(merge.number)
    assert partition(library) == ["ac", "b"]
    assert [library.show(paper.iri).record.title for paper in (first, second)] == [TITLE, "Stones in Motion"]
    with pytest.raises(NotFoundError):
        library.undo(merge.number)


def test_a_merge_overrules_dois_for_later_sources_too(library):
    add(library, claim("a", doi="10.1000/a"), claim("b", doi="10.1000/b"), claim("z", "Clouds over Lisbon"))
    first = library.merge("10.1000/a", "10.1000/b").number
    add(library, claim("c", doi="10.1000/b"), claim("d", doi="10.1000/d"))
    assert partition(library) == ["abc", "d", "z"]
    second = library.merge(paper_with(library, "z"), paper_with(library, "a")).number
    with pytest.raises(InputError, match="undo that one first"):
        library.undo(first)
    library.undo(second)
    library.undo(first)
    assert partition(library) == ["a", "bc", "d", "z"]


def test_a_split_is_remembered_and_undone(library):
    add(library, claim("a"), claim("b"), claim("c"))
    original = library.show(TITLE).iri
    split = library.split(TITLE, sources=["b"])
    add(library, claim("b", venue="Belts"))
    assert (partition(library), library.duplicates("paper")) == (["ac", "b"], [])
    parted = paper_with(library, "b").iri
    library.undo(split.number)
    assert (partition(library), library.show(parted).iri) == (["abc"], original)


def test_commands_settle_a_doubtful_pair(library, run):
    add(library, claim("a"), claim("b", "Sorting Stones on a Moving Conveyor Belt"))
    ids = [paper.id for paper in library.papers()]
    listed = run("duplicates").stdout
    assert "titles differ" in listed and all(id_ in listed for id_ in ids)
    assert run("merge", *ids).exit_code == 0
    assert run("merge", *ids).exit_code == 1
    assert run("split", *ids).exit_code == 0
    assert ([paper.id for paper in library.papers()], run("duplicates").stdout) == (ids, "")
    assert len(run("undo", "--list").stdout.splitlines()) == 4
    run("undo", 4)
    assert partition(library) == ["ab"]
    assert "not among its sources" in run("split", ids[0], "--source", "z").stderr


def test_a_crowded_block_stays_bounded(library):
    names = ["".join(letters).title() for letters in itertools.product("bdgkpt", "aiou", "lmnr")]
    library.add_claims([claim(name, "Machine Learning", [f"Uma {name}x"]) for name in names], jobs=1)
    add(library, claim("again", "Machine learning", [f"U. {names[-1]}x"]))
    assert library.count() == len(names)
    assert library.ledger.value("SELECT max(n) FROM (SELECT count(*) n FROM blocks GROUP BY block)") == 32
