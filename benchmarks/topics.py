"""Score topic methods, and BERTopic, on the labelled collections.

python -m benchmarks.topics --method clusters --method tfidf
python -m benchmarks.topics --sample 2000 --method standard --method whole-word --splade-model NAME
python -m benchmarks.topics --method clusters --method embedding --bertopic /path/to/its/python
"""

import json
import lzma
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from ontodoc.topics.compare import compare_runs
from ontodoc.topics.corpus import Corpus
from ontodoc.topics.discover import Collection
from ontodoc.topics.methods.encoders import SentenceEncoder
from ontodoc.topics.methods.terms import Terms, splade_terms
from ontodoc.topics.options import METHODS, SPLADE_METHODS, SPLADE_MODEL
from ontodoc.topics.run import Run, Settings, Topic
from ontodoc.topics.words import STOP_WORDS, WORD

TIMED_SHARE = 100  # one text in this many is encoded afresh, to time the encoder when the cache is warm


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared")
@click.option("--collection", "names", multiple=True, default=["arxiv33", "20ng"])
@click.option("--method", "methods", type=click.Choice(METHODS), multiple=True, default=["clusters"])
@click.option("--sample", type=int, help="Use this many documents, drawn at random.")
@click.option("--seed", "seeds", type=int, multiple=True, default=[0])
@click.option("--splade-model", default=SPLADE_MODEL)
@click.option("--cache", type=click.Path(path_type=Path), envvar="ONTODOC_CACHE")
@click.option("--bertopic", "peer", type=click.Path(exists=True), help="A Python that has BERTopic installed.")
@click.option("--held-out", is_flag=True, help="Fit on four fifths, and assign the rest without refitting.")
def main(data, names, methods, sample, seeds, peer, held_out, **options):
    for name in names:
        with lzma.open(data / "subjects" / "topics" / f"{name}.jsonl.xz") as lines:
            documents = list(map(json.loads, lines))
        documents = random.Random(0).sample(documents, sample) if sample else documents
        k = len({document["label"] for document in documents})
        print(f"{name}: {len(documents):,} documents, k = {k}")
        for seed in seeds:
            jobs = [Settings(method=method, k=k, seed=seed, **options) for method in methods]
            if held_out:
                for settings in jobs:
                    assign_held_out(documents, settings)
                continue
            runs = [ours(documents, settings) for settings in jobs]
            runs += [bertopic(documents, jobs[0], peer)] if peer else []
            for pair in compare_runs(runs).differences:
                print(f"    {pair.better} over {pair.worse}: {pair.gap:.3f}, p = {pair.p:.4f}")


def collection_of(documents) -> Collection:
    return Collection({document["id"]: document["text"] for document in documents})


def ours(documents, settings: Settings) -> Run:
    started = time.process_time()
    collection = collection_of(documents)
    run = collection.discover(settings)
    note = f"{time.process_time() - started:.1f} CPU s"
    if settings.method in SPLADE_METHODS:
        outside = share_outside(splade_terms(collection.corpus, settings), collection.corpus)
        note += f"; {outside:.1%} of the top 50 terms are outside the vocabulary"
    report(documents, run, note)
    return run


def share_outside(terms: Terms, corpus: Corpus, top: int = 50) -> float:
    """The mean share of a document's heaviest terms that are no word of the collection."""
    outside = np.array([name not in corpus.column for name in terms.names])
    rows = (terms.weights[row] for row in range(terms.weights.shape[0]))
    return float(np.mean([outside[row.coords[0][np.argsort(-row.data)[:top]]].mean() for row in rows if row.nnz]))


def bertopic(documents, settings: Settings, python: str) -> Run:
    """It is given the same sentence vectors, stop words and seed as the `embedding` method."""
    collection = collection_of(documents)
    texts = collection.corpus.texts
    job = {"texts": texts, "k": settings.k, "seed": settings.seed, "word": WORD.pattern, "stop_words": [*STOP_WORDS]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "job.json").write_text(json.dumps(job))
        np.save(folder / "vectors.npy", list(SentenceEncoder(settings.sentence_model, settings.cache).encode(texts)))
        encoding = encoding_seconds(SentenceEncoder(settings.sentence_model, folder), texts)
        started = os.times()
        script = Path(__file__).with_name("topics_bertopic.py")
        command = [python, "-P", script, folder / "job.json", folder / "vectors.npy"]
        found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        fitting = sum(os.times()[2:4]) - sum(started[2:4])
    topics = [Topic("", words, 0, collection.corpus.coherence(words)) for words in found["words"]]
    weights = {name: {label: 1.0} for name, label in zip(collection.ids, found["labels"], strict=True)}
    run = Run("bertopic", settings.seed, topics, weights)
    report(documents, run, f"{encoding:.0f} CPU s to encode (scaled from 1 in {TIMED_SHARE}) + {fitting:.0f} to fit")
    return run


def encoding_seconds(encoder: SentenceEncoder, texts) -> float:
    list(encoder.encode(["The model loads first."]))
    started = time.process_time()
    list(encoder.encode(texts[::TIMED_SHARE]))
    return (time.process_time() - started) * TIMED_SHARE


def assign_held_out(documents, settings: Settings) -> None:
    later = documents[::5]
    earlier = [document for position, document in enumerate(documents) if position % 5]
    collection = collection_of(earlier)
    run = collection.discover(settings)
    assigner = collection.assigner(run)
    started = time.process_time()
    assigned = {document["id"]: found for document in later if (found := assigner.assign(document["text"]))}
    each = (time.process_time() - started) / len(later)
    print(
        f"  {settings.method:12} nmi {nmi(earlier[::4], run):.3f} on as many fitted documents,"
        f" {nmi(later, Run(run.method, run.seed, run.topics, assigned)):.3f} on held-out ones;"
        f" {len(assigned) / len(later):.1%} get a topic, in {each * 1000:.2f} ms each"
    )


def nmi(documents, run: Run) -> float:
    main_topics = run.main_topics
    found = [main_topics.get(document["id"], -1) for document in documents]
    return normalized_mutual_info_score([document["label"] for document in documents], found)


def report(documents, run: Run, note: str) -> None:
    (score,) = compare_runs([run]).scores
    figures = f"npmi {score.npmi:.3f}  diversity {score.diversity:.2f}  nmi {nmi(documents, run):.3f}"
    print(f"  {run.method:12} {figures}  {note}", flush=True)


if __name__ == "__main__":
    main()
