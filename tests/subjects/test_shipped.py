import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.corpus import read_lines
from ontodoc.normalize.text import fold
from ontodoc.record import Record
from ontodoc.subjects import suggest
from ontodoc.subjects.classifiers import SubjectClassifiers
from ontodoc.subjects.model.classifier import SHIPPED, choose, shipped
from ontodoc.subjects.model.terms import Vocabulary
from ontodoc.subjects.model.tree import Tree
from ontodoc.subjects.schemes import areas
from ontodoc.subjects.training.svm import fit_svms, packed
from ontodoc.subjects.vectors import SHIPPED_VECTORS
from ontodoc.subjects.words import stems, words
from tests.subjects.samples import FRENCH, LOGIC, MEDICINE, RETRIEVAL


def codes(subjects):
    return [subject.code for subject in subjects]


def test_computing_papers_get_their_areas_with_scores():
    [retrieval], [logic] = suggest([Record(**RETRIEVAL), Record(**LOGIC)])
    assert (retrieval.code[:3], logic.code[:3]) == ("H.3", "F.4")
    assert (logic.origin, logic.label) == ("predicted", areas()[logic.code].label)
    assert 0.7 < logic.score <= 1


@pytest.mark.parametrize("paper", [MEDICINE, FRENCH, {}, {"title": "?"}, {"title": "Xqzt vrrp"}, {"title": "検索"}])
def test_other_papers_get_none(paper):
    assert suggest([Record(**paper)]) == [[]]


def test_a_core_area_outweighs_doubts_about_the_words():
    gate, document = shipped().gate, stems("Upward and downward confluent reductions")
    assert gate.chance(document, core=0.9) > 10 * gate.chance(document, core=0)


def test_the_language_of_the_text_counts_rather_than_the_papers():
    assert suggest([Record(**RETRIEVAL, language="fra")]) == suggest([Record(**RETRIEVAL)]) != [[]]
    assert suggest([Record(**FRENCH, language="eng")]) == [[]]


@pytest.mark.parametrize("method", ["svm", "nbow", "both"])
def test_each_method_ranks_leaves_and_explains_them(method):
    classifiers, record = SubjectClassifiers.of(None), Record(**RETRIEVAL)
    [leaves] = classifiers.rank([record], 10, method)
    assert leaves[0].code == "H.3.3"
    assert [leaf.score for leaf in leaves] == sorted((leaf.score for leaf in leaves), reverse=True)
    assert len(set(codes(leaves)) - {area.parent for area in areas().values()}) == 10
    assert {"search", "retrieved", "query", "relevance"} & set(classifiers.explain(record, leaves[0], method))


@given(st.lists(st.text() | st.sampled_from([RETRIEVAL["abstract"], LOGIC["title"], "neural", "network"]), max_size=5))
def test_a_papers_scores_do_not_depend_on_its_batch(texts):
    documents = list(map(stems, texts))
    for document, chances in zip(documents, shipped().chances(documents), strict=True):
        assert np.allclose(chances, shipped().chances([document])[0], atol=1e-4)


@given(st.text(st.characters(max_codepoint=127)))
def test_the_quick_split_agrees_with_fold(text):
    assert words(text) == fold(text).split()


def test_terms_are_stems_and_repeated_pairs_weighted_by_tf_idf():
    documents = [stems(text) for text in ("Neural networks", "a neural network of networks", "graphs")]
    vocabulary = Vocabulary.learn(documents)
    bag = vocabulary.bags([stems("The neural networks, unknown networks")])
    weights = {" ".join(vocabulary.stems_of(term)): weight for term, weight in zip(bag.terms, bag.tfidf, strict=True)}
    raw = {"neural": 1, "network": 1 + np.log(2), "neural network": 1}
    assert weights == pytest.approx({term: value / np.linalg.norm(list(raw.values())) for term, value in raw.items()})


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({"H": 0.99, "H.3": 0.97, "H.3.3": 0.95}, ["H.3.3"]),
        ({"H": 0.95, "H.3": 0.9, "H.3.3": 0.6}, ["H.3"]),
        ({"H": 0.95, "H.3": 0.5, "H.2": 0.45}, ["H"]),
        ({"H": 0.9, "H.3": 0.8, "I": 0.95, "I.2": 0.92}, ["I.2", "H"]),
        ({"H": 0.3, "H.3": 0.3}, []),
    ],
)
def test_it_stops_at_the_deepest_level_that_is_sure(chances, expected):
    tree = Tree.of(areas(), areas())
    assert codes(choose(tree, np.array([chances.get(key, 0.01) for key in tree.keys]))) == expected


def test_predicting_loads_no_heavy_library_and_little_data():
    script = (
        "import sys; from ontodoc.record import Record; from ontodoc.subjects import suggest;"
        "suggest([Record(title='Web search')]); print(*{'scipy', 'sklearn', 'rdflib'} & sys.modules.keys())"
    )
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()
    assert SHIPPED.stat().st_size + SHIPPED_VECTORS.stat().st_size < 20e6


def test_accuracy_and_calibration_on_real_papers(shared):
    papers = read_lines(shared / "subjects/dev.jsonl.xz")
    tree = shipped().tree
    truth = tree.truth([paper["ccs1998"] for paper in papers])
    chances = shipped().chances([stems(f"{paper['title']}. {paper['abstract']}") for paper in papers])
    best = tree.leaves[chances[:, tree.leaves].argmax(axis=1)]
    assert truth[np.arange(len(papers)), tree.cut(1)[best]].mean() > 0.78  # Annif's
    for low in (0.2, 0.4, 0.6, 0.8):
        band = (chances >= low) & (chances < low + 0.2)
        assert truth[band].mean() == pytest.approx(chances[band].mean(), abs=0.06)


def test_packed_svms_score_as_their_weights_do():
    documents = [stems(paper["abstract"]) for paper in (RETRIEVAL, LOGIC, MEDICINE)]
    vocabulary, tree = Vocabulary.learn(documents), Tree.of(areas(), ["H.3", "F.4"])
    bags = vocabulary.bags(documents)
    features = bags.matrix(bags.tfidf, len(vocabulary))
    weights, bias = fit_svms(features, tree.truth([["H.3"], ["F.4"], []]), tree)
    svm, first = packed(weights, bias), vocabulary.bags(documents[:1])
    assert np.allclose(svm.scores(bags), features @ weights.toarray() + bias, atol=0.01)
    assert svm.contributions(first, 1).sum() + bias[1] == pytest.approx(svm.scores(first)[0, 1], abs=1e-5)
