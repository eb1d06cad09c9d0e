import json
import shutil

import pytest

from ontodoc import Library
from ontodoc.errors import InputError

PAPERS = [
    {
        "title": "Skip Lists for Concurrent Indexes",
        "authors": ["Zoë Müller", "John A. Smith"],
        "abstract": "We balance lists by tossing coins, in C++.",
        "year": 2008,
        "subjects": [{"code": "H.2.4"}],
    },
    {
        "title": "Balanced Trees on Flash Memory",
        "authors": ["Jane Smith"],
        "abstract": "Trees beat skip lists as concurrent indexes on flash.",
        "keywords": ["wear levelling"],
        "year": 2015,
        "subjects": [{"code": "H.3.3"}],
    },
    {
        "title": "Études sur la Genèse des Nuages",
        "authors": ["Łukasz Nowicki"],
        "year": 2020,
        "subjects": [{"code": "J.2"}],
    },
    {"title": "数据库系统的查询优化", "authors": ["Zoë Müller"], "subjects": [{"code": "J.3"}]},
]
SKIP, TREES, CLOUDS, CHINESE = (paper["title"] for paper in PAPERS)


@pytest.fixture
def filled(library, lines):
    library.add(lines(*PAPERS))
    return library


def titles(library, *words, **options):
    return [hit.paper.record.title for hit in library.search(*words, **options).hits]


def test_words_are_found_in_every_field_and_titles_rank_first(filled):
    expected = {
        "skip list": [SKIP, TREES],
        "ETUDES genese": [CLOUDS],
        "lukasz": [CLOUDS],
        "Müller coins": [SKIP],
        "levelling": [TREES],
        "查询": [CHINESE],
        "the trees of flash": [TREES],
        '"lists as concurrent"': [TREES],
        "skip -flash": [SKIP],
        "nuag*": [CLOUDS],
        "c++": [SKIP],
        "skip nuages": [],
    }
    assert {words: titles(filled, words) for words in expected} == expected


def test_query_syntax_stays_text(filled):
    for words in ['"', "*", "title:(", "x AND OR", "\\", "[1 TO", "-", "'; DROP TABLE papers", "\x00", "\udc80"]:
        assert titles(filled, words) == []
    with pytest.raises(InputError, match="200 words"):
        filled.search("word " * 201)


def test_filters(filled):
    assert titles(filled, year="2008-2015") == [TREES, SKIP]
    assert titles(filled, year="2016-") == titles(filled, year=2020) == [CLOUDS]
    assert (
        titles(filled, area="h") == titles(filled, author="Smith") == titles(filled, author="J Smith") == [TREES, SKIP]
    )
    assert titles(filled, area="Database Management") == titles(filled, author="Smith, John") == [SKIP]
    assert titles(filled, author=filled.show(TREES).creators[0].iri) == [TREES]
    for wrong in ({"year": "recent"}, {"area": "Z.9"}):
        with pytest.raises(InputError):
            filled.search(**wrong)


def test_paging_and_facets(filled):
    found = filled.search(limit=1, offset=1, facets=True)
    assert (found.total, [hit.paper.record.title for hit in found.hits]) == (4, [TREES])
    assert [facet.value for facet in found.facets["year"]] == ["2020", "2015", "2008"]
    assert {facet.value: facet.count for facet in found.facets["area"]} == {"H": 2, "J": 2}
    assert (found.facets["author"][0].label, found.facets["author"][0].count) == ("Zoë Müller", 2)
    assert {facet.value for facet in filled.search(area="H", facets=True).facets["area"]} == {"H.2", "H.3"}
    assert titles(filled, offset=10**12) == []
    assert len(list(filled.search_all("skip"))) == 2


def test_only_live_papers_show_and_edits_count_at_once(filled, lines):
    filled.add(lines({"title": "A Secret Draft on Skip Lists"}, name="draft.jsonl"), draft=True)
    filled.remove(TREES)
    assert filled.search("skip").total == 1
    with Library(filled.path) as other:
        other.edit(SKIP, title="Hopping Chains")
    assert titles(filled, "hopping") == ["Hopping Chains"]
    filled.restore(TREES)
    assert titles(filled, "skip") == [TREES]


def test_like_ranks_by_shared_words_and_leaves_the_paper_out(filled):
    assert titles(filled, like=SKIP) == [TREES]
    assert titles(filled, like=SKIP, year=1999) == []


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: (folder / "meta.json").write_text("{")])
def test_a_lost_index_is_made_again(filled, damage):
    damage(next((filled.path / "search").iterdir()))
    with Library(filled.path) as reopened:
        assert titles(reopened, "skip") == [SKIP, TREES]


def test_command(filled, run):
    assert [json.loads(line)["title"] for line in run("search", "skip", "--format", "jsonl").stdout.splitlines()] == [
        SKIP,
        TREES,
    ]
    assert "Jane Smith" in run("search", "--rebuild", "--year", "2015").stdout
    assert run("search").exit_code == 2
    assert run("search", "--like", "no such paper").exit_code == 1
