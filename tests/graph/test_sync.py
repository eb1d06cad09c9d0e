import random
import shutil
import subprocess
import sys

import pytest

from ontodoc.errors import NotFoundError
from ontodoc.graph.query.sparql import with_prefixes
from ontodoc.graph.stores import embedded
from ontodoc.record import Author, Record
from tests.graph.samples import EVERY_TERM, INDEXING, PLANNING, RANKING, RECORDS, fill, triples

COUNT = "SELECT (COUNT(*) AS ?papers) { ?paper a od:Document }"


def state(library, lines):
    with library.ledger.transaction():
        library.ledger.statements.add("user", lines)


def assert_same_as_rebuilt(library):
    caught_up = triples(library)
    library.update_graph(rebuild=True)
    assert caught_up == triples(library)


def test_a_query_sees_every_write_and_no_losing_value(stored):
    fill(stored).update_graph()
    stored.edit(RANKING.title, title="Ranking Sites", venue="Finding Letters")
    assert stored.query("ASK { ?paper dcterms:title 'Ranking Sites' }")
    assert not stored.query("ASK { ?s ?p 'Ranking Pages' }")
    assert not stored.query("ASK { ?issue a od:Issue ; rdfs:label 'Journal of Finding 12(3)' }")


def test_shared_nodes_go_with_their_last_paper(stored):
    empty = triples(stored)
    fill(stored).add(EVERY_TERM)
    full = triples(stored)
    stored.remove(INDEXING.title)
    assert not stored.query("ASK { ?person foaf:name 'Chika Obafemi' }")
    assert stored.query("ASK { ?person foaf:name 'Ada Quillfeather' }")
    for paper in list(stored.papers()):
        stored.remove(paper)
    assert triples(stored) == empty
    for paper in list(stored.papers("removed")):
        stored.restore(paper)
    assert triples(stored) == full


def test_drafts_stay_out(stored):
    empty = triples(stored)
    stored.add(RANKING, draft=True)
    state(stored, [f'<{stored.show(RANKING.title).iri}> <urn:x:note> "not yet" .'])
    assert triples(stored) == empty
    with pytest.raises(NotFoundError):
        stored.query("paper-authors", paper=RANKING.title)


def test_statements_outlive_edits_and_spare_the_records(stored):
    paper = fill(stored).show(RANKING.title)
    stored.update_graph()
    nodes = [paper.iri, paper.creators[0].iri, f"{paper.iri}#author-1", "https://w3id.org/ontodoc/area/H", "urn:x:y"]
    state(stored, [f'<{node}> <urn:x:note> "kept" .' for node in nodes])
    stored.update_graph()
    stored.edit(paper, year=2009)
    assert {row["node"] for row in stored.query("SELECT ?node { ?node <urn:x:note> 'kept' }")} == set(nodes)
    with stored.ledger.transaction():
        stored.ledger.statements.drop("user")
    assert not stored.query("ASK { ?node <urn:x:note> ?note }")
    assert stored.query("ASK { area:H skos:notation 'H' }")
    assert_same_as_rebuilt(stored)


def test_catching_up_equals_building_again(stored):
    generator = random.Random(7)
    papers = list(fill(stored).papers())
    names = ["Ada Quillfeather", "Dag Nyström", "Eun-ji Marlowe"]
    changes = [
        stored.remove,
        stored.restore,
        lambda paper: stored.edit(
            paper, authors=[Author(name, [f"{name} Labs"]) for name in generator.sample(names, 2)]
        ),
        lambda paper: stored.edit(paper, venue=generator.choice(["Letters", "Annals", None]), volume="2"),
        lambda paper: stored.edit(paper, subjects=[generator.choice(["H.3.3", "I.2"])], spatial="Porto"),
        lambda paper: stored.edit(paper, year=generator.randrange(2007, 2011), spatial=None),
    ]
    for _ in range(8):
        stored.update_graph()
        for change in generator.sample(changes, 2):
            change(generator.choice(papers))
    assert_same_as_rebuilt(stored)


def test_a_reader_keeps_its_generation_and_the_rest_are_swept(library):
    library.add(RANKING)
    held = embedded.current(library.path / "graph", library.ledger)
    for number in range(4):
        library.add(Record(title=f"Another Paper on Subject {'ABCD'[number] * 9}"))
        library.update_graph()
    assert held.path.exists()
    assert [count.value for (count,) in held.query(with_prefixes(COUNT)).rows] == ["1"]
    assert len(list((library.path / "graph").glob("*-*"))) <= 4


def test_a_lost_damaged_or_half_written_graph_is_built_again(library):
    fill(library).update_graph()
    folder = library.path / "graph"
    (generation,) = folder.glob("*-*")
    embedded.open_generation.cache_clear()
    shutil.copytree(generation, folder / "draft")
    (generation / "CURRENT").write_text("nonsense")
    assert library.query(COUNT) == [{"papers": len(RECORDS)}]
    embedded.open_generation.cache_clear()
    shutil.rmtree(folder)
    assert library.query(COUNT) == [{"papers": len(RECORDS)}]


def test_two_processes_query_at_once(library):
    library.add(RANKING, PLANNING)
    command = [sys.executable, "-m", "ontodoc", "query", COUNT, "--format", "tsv", "--library", library.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other:
        assert library.query(COUNT) == [{"papers": 2}]
        assert other.communicate()[0].split() == [b"?papers", b"2"]
