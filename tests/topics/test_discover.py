import math
import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from ontodoc.errors import InputError
from ontodoc.topics.assign import SMOOTHING, Assigner
from ontodoc.topics.corpus import Corpus
from ontodoc.topics.discover import Collection
from ontodoc.topics.methods import clusters
from ontodoc.topics.run import Settings
from ontodoc.topics.top_words import topic_name
from ontodoc.topics.words import content_words
from tests.topics.samples import assert_finds_the_themes, text_on, texts, theme_of


@pytest.fixture(scope="module")
def collection():
    return Collection(texts())


def test_preprocessing():
    assert content_words("The 3 Café-owners don't use an X11 API, in 2008!") == ["café", "owners", "api"]
    assert content_words("cafe\u0301 \ufb01ber hy\xadphen") == ["café", "fiber", "hyphen"]


@pytest.mark.parametrize("method", ["clusters", "tfidf", "lda", "cluwords"])
def test_methods_with_no_download_find_the_themes(collection, method):
    assert_finds_the_themes(collection.discover(Settings(method=method, k=3)))


def test_the_number_of_topics_comes_from_the_data(collection):
    assert_finds_the_themes(collection.discover(Settings()))


def test_neighbours_from_a_sample_do_as_well(collection, monkeypatch):
    monkeypatch.setattr(clusters, "MAX_CANDIDATES", 25)
    assert_finds_the_themes(collection.discover(Settings(k=3)))


def test_a_run_does_not_depend_on_the_order_of_the_documents(collection):
    backwards = Collection(dict(reversed(texts().items())))
    assert backwards.discover(Settings(k=7, seed=5)) == collection.discover(Settings(k=7, seed=5))


@pytest.mark.parametrize("seed", range(25))
def test_any_collection_gets_the_topics_asked_for(seed):
    chance = random.Random(seed)
    vocabulary = " ".join(texts().values()).split()
    size = chance.randint(8, 40)
    documents = {str(number): " ".join(chance.sample(vocabulary, chance.randint(20, 60))) for number in range(size)}
    k = chance.randint(2, size // 2)
    run = Collection(documents).discover(Settings(k=k, seed=seed))
    assert set(run.main_topics.values()) == set(range(k))
    assert [topic.size for topic in run.topics] == sorted((topic.size for topic in run.topics), reverse=True)
    for weights in run.weights.values():
        assert list(weights.values()) == sorted(weights.values(), reverse=True)
        assert 0 < sum(weights.values()) <= 1.002


def test_a_document_that_shares_no_word_gets_no_topic():
    run = Collection(texts() | {"empty": "", "alone": "xylophone 42"}).discover(Settings(k=3))
    assert_finds_the_themes(run)


def test_copies_make_no_more_topics_than_there_are_originals():
    copies = {f"{theme}{number}": text_on(theme) for theme in ("bees", "stars") for number in range(10)}
    run = Collection(copies).discover(Settings(k=5))
    assert [topic.size for topic in run.topics] == [10, 10]


@pytest.mark.parametrize("documents", [[], ["", "1 2"], ["one text"], ["same words"] * 9, ["aaa", "bbb", "ccc", "ddd"]])
def test_too_little_to_go_on(documents):
    with pytest.raises(InputError, match="at least 4 documents"):
        Collection(dict(enumerate(documents)))


def test_more_topics_than_documents(collection):
    with pytest.raises(InputError, match="at most 36 topics, not 40"):
        collection.discover(Settings(k=40))


@pytest.mark.parametrize("settings", [{"k": 1}, {"method": "magic"}, {"cut": 1}, {"seed": -1}])
def test_bad_settings_fail_at_once(settings):
    with pytest.raises(InputError):
        Settings(**settings)


def test_a_topic_shows_one_form_of_a_word():
    plural = {name: f"{text} hives hive" if name.startswith("bees") else text for name, text in texts().items()}
    words = [word for topic in Collection(plural).discover(Settings(k=3)).topics for word in topic.words]
    assert words.count("hive") + words.count("hives") == 1


def test_names_keep_phrases_and_capitals():
    written = ["Neural networks on an FPGA. The FPGA runs neural networks in Python.", "Fast neural networks, Python."]
    assert topic_name(["neural", "networks", "fpga", "python", "fast"], written) == "Neural networks, FPGA, Python"


def test_npmi():
    corpus = Corpus(["cat dog", "cat dog", "cat eel", "eel fox", "fox gnu"])
    assert corpus.coherence(["cat", "dog"]) == pytest.approx(math.log(0.4 / (0.6 * 0.4)) / -math.log(0.4))
    assert corpus.coherence(["dog", "fox"]) == corpus.coherence(["cat", "##ing"]) == -1


def test_held_out_scores_equal_training_without_the_document():
    tfidf = np.random.default_rng(0).random((9, 6)).round(1) * (np.random.default_rng(1).random((9, 6)) < 0.7)
    labels = np.arange(9) % 3
    scores = clusters.held_out_scores(csr_array(tfidf), labels, 3)
    for row in range(9):
        mass = (
            np.array([tfidf[(labels == topic) & (np.arange(9) != row)].sum(axis=0) for topic in range(3)]) + SMOOTHING
        )
        assert scores[row] == pytest.approx(np.log(mass / mass.sum(axis=1, keepdims=True)) @ tfidf[row])


@pytest.mark.parametrize("method", ["clusters", "tfidf"])
def test_a_saved_run_assigns_new_texts(collection, tmp_path, method):
    run = collection.discover(Settings(method=method, k=3))
    collection.assigner(run).save(tmp_path / "run.npz")
    assigner = Assigner.load(tmp_path / "run.npz")
    assert [theme_of(run.topics[topic].words) for topic in assigner.assign("Telescopes and comets")] == ["stars"]
    assert len(assigner.assign("hive pollen dough yeast")) == 2
    assert assigner.assign("A study of medieval Flemish tapestry guilds and their apprentices") == {}
    assert assigner.assign("") == {}
