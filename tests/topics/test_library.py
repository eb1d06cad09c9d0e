import pytest
from click.testing import CliRunner

from ontodoc import Library
from ontodoc.cli import main
from ontodoc.record import Record, Subject
from ontodoc.topics import discover
from ontodoc.topics.run import Settings
from tests.topics.samples import text_on, theme_of

PAPERS = {"bees": 8, "stars": 6, "bread": 5}
AREAS = {"bees": "J.3", "stars": "J.2", "bread": "J.7"}


def record(theme, number):
    return Record(
        title=f"{theme} {number}",
        abstract=text_on(theme, number),
        year=2000 + number % 2,
        doi=f"10.1000/{theme}.{number}",
        subjects=[Subject(code=AREAS[theme])],
    )


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as library:
        library.add(*(record(theme, number) for theme, count in PAPERS.items() for number in range(count)), jobs=1)
        library.find_topics(k=3)
        yield library


def topics_of(library, paper):
    return [subject.iri for subject in library.show(paper).record.subjects if subject.origin == "topic"]


def test_topics_are_stored_largest_first(library):
    run = library.topics()
    assert [(theme_of(topic.words), topic.size) for topic in run.topics] == list(PAPERS.items())
    assert library.topics(with_papers=False).topics == run.topics
    assert topics_of(library, "stars 2") == [run.topics[1].iri]


def test_new_and_edited_papers_are_assigned_without_refitting(library):
    run = library.topics()
    with Library(library.path) as later:
        later.add(record("bread", 50), jobs=1)
        later.edit("bees 0", {"title": "Comets", "abstract": text_on("stars", 51)})
    assert topics_of(library, "bread 50") == [run.topics[2].iri]
    assert topics_of(library, "Comets") == [run.topics[1].iri]
    assert [(topic.iri, topic.size) for topic in library.topics().topics] == [
        (topic.iri, size) for topic, size in zip(run.topics, (7, 7, 6), strict=True)
    ]


def test_a_new_run_replaces_the_old_everywhere(library):
    old = library.topics()
    library.query("topics")
    removed = library.remove("bees 0")
    new = library.find_topics(k=2)
    library.restore(removed)
    assert set(topics_of(library, removed)) <= {topic.iri for topic in new.topics}
    assert not library.query(f'SELECT * {{ ?s ?p ?o FILTER (CONTAINS(CONCAT(STR(?s), STR(?o)), "{old.iri}")) }}')
    assert len(library.query("topics")) == 2
    assert len(list(library.models.glob("topics-*"))) == 1


def test_the_same_run_again_has_the_same_iris(library):
    assert library.topics().topics == library.find_topics(k=3).topics


def test_drafts_do_not_shape_topics(library):
    secrets = [Record(title=f"Zeppelin airship hangar {number}", doi=f"10.1000/z.{number}") for number in range(6)]
    library.add(*secrets, draft=True, jobs=1)
    assert not any("zeppelin" in topic.words for topic in library.find_topics(k=4).topics)


def test_a_lost_model_does_not_stop_papers_from_coming_in(library, caplog):
    next(library.models.glob("topics-*")).write_bytes(b"damaged")
    with Library(library.path) as later:
        later.add(record("bread", 50), jobs=1)
    assert topics_of(library, "bread 50") == []
    assert "until 'ontodoc topics' runs" in caplog.text


def test_show_and_clear(library):
    def topics(*arguments):
        return CliRunner().invoke(main, ["topics", "--library", str(library.path), *arguments])

    assert topics("--show").stdout == topics("-k", "3").stdout != ""
    assert topics("--clear").exit_code == 0
    assert "no topics yet" in topics("--show").stderr
    assert topics_of(library, "bees 1") == library.query("topics") == list(library.models.glob("topics-*")) == []


def answer(library, query, columns, **parameters):
    return [tuple(row[column] for column in columns.split()) for row in library.query(query, **parameters)]


def test_the_graph_is_valid_and_names_the_run(library):
    assert library.validate().violations == []
    query = (
        "SELECT ?method ?seed { ?topic a od:Subject ; prov:wasGeneratedBy [ od:topicMethod ?method ; od:seed ?seed ] }"
    )
    assert answer(library, query, "method seed") == [("clusters", 0)] * 3


def test_query_topics(library):
    assert answer(library, "topics", "number name words papers") == [
        (number, topic.name, ", ".join(topic.words), papers)
        for number, topic, papers in zip((1, 2, 3), library.topics().topics, (8, 6, 5), strict=True)
    ]


def test_query_topic_papers(library):
    papers = answer(library, "topic-papers", "weight title", number=3)
    assert sorted(title for _, title in papers) == [f"bread {number}" for number in range(5)]
    assert [weight for weight, _ in papers] == sorted((weight for weight, _ in papers), reverse=True)
    assert answer(library, "topic-papers", "weight title", number=3, limit=2) == papers[:2]


def test_query_topic_trend(library):
    assert answer(library, "topic-trend", "number year papers share") == [
        *[(1, 2000, 4, 0.4), (1, 2001, 4, 0.444)],
        *[(2, 2000, 3, 0.3), (2, 2001, 3, 0.333)],
        *[(3, 2000, 3, 0.3), (3, 2001, 2, 0.222)],
    ]


def test_query_topic_areas(library):
    library.edit("bees 0", {"subjects": ["H.3.3"]})
    whole = [(2, "J.2", 6, 1), (3, "J.7", 5, 1)]
    assert answer(library, "topic-areas", "number code papers share") == [
        *[(1, "J.3", 7, 0.875), (1, "H.3.3", 1, 0.125)],
        *whole,
    ]
    assert answer(library, "topic-areas", "number code papers share", least=0.9) == whole


def test_a_run_replaces_topics_that_came_with_an_export(library, tmp_path):
    library.export("turtle", tmp_path / "export.ttl")
    with Library(tmp_path / "copy") as copy:
        copy.add(tmp_path / "export.ttl", jobs=1)
        assert len(copy.query("topics")) == 3
        new = copy.find_topics(k=2)
        assert len(copy.query("topics")) == 2
        assert set(topics_of(copy, "bees 1")) <= {topic.iri for topic in new.topics}


def test_a_large_library_is_fitted_on_a_sample_and_all_of_it_gets_topics(library, monkeypatch):
    monkeypatch.setattr(discover, "MAX_FITTED", 15)
    run = library.find_topics(k=3)
    assert {theme_of(topic.words): topic.size for topic in run.topics} == PAPERS
    assert library.topics(with_papers=False).topics == run.topics
    texts = {paper.id: paper.record.abstract for paper in library.papers()}
    collection = discover.Collection(texts)
    assert len(collection.ids) == 15
    assert {theme_of(topic.words): topic.size for topic in collection.discover(Settings(k=3)).topics} == PAPERS
