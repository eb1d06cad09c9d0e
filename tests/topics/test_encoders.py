import numpy as np
import pytest

from benchmarks.topics import share_outside
from ontodoc.errors import InputError
from ontodoc.topics.discover import Collection
from ontodoc.topics.methods.encoders import SpladeEncoder
from ontodoc.topics.methods.terms import splade_terms
from ontodoc.topics.run import Settings
from tests.topics.samples import assert_finds_the_themes, texts

pytestmark = pytest.mark.heavy

STAND_IN = "distilbert/distilbert-base-uncased"  # has the masked-language-model head that SPLADE trains further


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def collection():
    return Collection(texts())


@pytest.fixture(scope="module")
def matrix(collection, cache):
    def build(method, **more):
        return splade_terms(collection.corpus, Settings(method=method, splade_model=STAND_IN, cache=cache, **more))

    return build


def test_a_padded_batch_follows_the_formula(cache):
    encoder = SpladeEncoder(STAND_IN, cache)
    short, _ = encoder.encode(["honey bees", "a much longer text about telescopes and the galaxies that they show"])
    logits = encoder.model(**encoder.tokenizer("honey bees", return_tensors="pt").to(encoder.model.device)).logits
    assert short == pytest.approx(np.log1p(logits[0].detach().cpu().numpy().clip(0)).max(axis=0), abs=0.01)


def test_an_interrupted_encoding_resumes(tmp_path, monkeypatch):
    encoder, done = SpladeEncoder(STAND_IN, tmp_path), []
    documents = [f"text {'x' * length}" for length in range(40)]
    run = encoder._run

    def run_once(batch):
        if done:
            raise KeyboardInterrupt
        done.extend(batch)
        return run(batch)

    monkeypatch.setattr(encoder, "_run", run_once)
    with pytest.raises(KeyboardInterrupt):
        list(encoder.encode(documents))
    assert done == documents[::-1][: len(done)]
    monkeypatch.setattr(encoder, "_run", lambda batch: done.extend(batch) or run(batch))
    assert len(list(encoder.encode(documents))) == 40
    assert sorted(done) == documents


def test_global_cut_drops_the_lowest_values(matrix):
    every, cut = matrix("standard").weights, matrix("global-cut", cut=0.7).weights
    assert cut.nnz / every.nnz == pytest.approx(0.3, abs=0.01)
    assert cut.data.min() == pytest.approx(np.quantile(every.data, 0.7), abs=0.01)


def test_intersection_keeps_only_what_a_document_holds(matrix, collection):
    weights, names = matrix("intersection")
    for row, text in enumerate(collection.corpus.texts):
        assert all(name.lstrip("#") in text for name in names[weights[[row]].indices])


def test_whole_words_leave_no_fragment(matrix, collection):
    outside = [
        share_outside(matrix(method), collection.corpus) for method in ("standard", "intersection", "whole-word")
    ]
    assert outside[0] > outside[1] > outside[2] == 0
    assert "beekeeper" in matrix("whole-word").names
    assert "beekeeper" not in matrix("intersection").names


@pytest.mark.parametrize("method", ["embedding", "whole-word"])
def test_methods_with_the_extra_find_the_themes(collection, cache, method):
    assert_finds_the_themes(collection.discover(Settings(method=method, k=3, splade_model=STAND_IN, cache=cache)))


def test_a_model_from_a_folder_keeps_its_path_private(collection, cache, tmp_path):
    from transformers import DistilBertConfig, DistilBertForMaskedLM

    folder = tmp_path / "my-splade"
    DistilBertForMaskedLM(DistilBertConfig(dim=8, n_heads=1, n_layers=1, hidden_dim=8)).save_pretrained(folder)
    SpladeEncoder(STAND_IN).tokenizer.save_pretrained(folder)
    run = collection.discover(Settings(method="whole-word", k=3, splade_model=str(folder), cache=cache))
    assert (run.model, len(run.topics)) == ("my-splade", 3)


def test_models_that_cannot_serve(cache, tmp_path):
    with pytest.raises(InputError, match="cannot load the model"):
        list(SpladeEncoder(str(tmp_path), cache).encode(["bees"]))
    with pytest.raises(InputError, match="no masked-language-model head"):
        list(SpladeEncoder("sentence-transformers/all-MiniLM-L6-v2", cache).encode(["bees"]))
