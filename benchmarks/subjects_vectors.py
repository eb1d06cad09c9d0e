"""Rebuild the shipped word vectors: all-MiniLM-L6-v2's embedding of each word alone, cut down by PCA.

    python -m benchmarks.subjects_vectors

Needs onnxruntime, tokenizers and huggingface_hub, and downloads the encoder (90 MB).
"""

from collections import Counter
from itertools import groupby
from pathlib import Path

import click
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from benchmarks.corpus import read_lines, shared_option
from ontodoc.subjects.model.storage import QuantizedMatrix, save
from ontodoc.subjects.vectors import SHIPPED_VECTORS, WordVectors
from ontodoc.subjects.words import stem, words

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 128
MIN_PAPERS = 4
BATCH = 256


def encode(tokenizer: Tokenizer, texts: list[str]) -> np.ndarray:
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    tokens = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    vectors = {}
    for _, group in groupby(sorted(tokens, key=len), key=len):
        alike = np.array(list(group))
        for ids in np.array_split(alike, -(-len(alike) // BATCH)):
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.update(zip(map(tuple, ids.tolist()), session.run(None, inputs)[0].mean(axis=1), strict=True))
    return np.array([vectors[tuple(ids)] for ids in tokens])


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    papers = read_lines(shared / "subjects/train.jsonl.xz") + read_lines(shared / "subjects/weak.jsonl.xz")
    texts = [set(words(f"{paper['title']} {paper['abstract']}")) for paper in papers]
    word_counts = Counter(word for text in texts for word in text)
    stem_counts = Counter(key for text in texts for key in set(map(stem, text)))
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    ranks = tokenizer.get_vocab()
    english = [word for word in sorted(ranks, key=ranks.get) if word.isascii() and word.isalpha()]
    technical = sorted(
        (w for w in word_counts if stem_counts[stem(w)] >= MIN_PAPERS), key=lambda w: (-word_counts[w], w)
    )
    spellings: dict[str, str] = {}
    for word in filter(stem, english + technical):
        spellings.setdefault(stem(word), word)
    matrix = PCA(DIMENSIONS, svd_solver="full").fit_transform(encode(tokenizer, list(spellings.values())))
    frequencies = np.array([stem_counts[key] / len(papers) for key in spellings], np.float32)
    save(WordVectors(list(spellings), QuantizedMatrix.of(normalize(matrix)), frequencies), SHIPPED_VECTORS)


if __name__ == "__main__":
    main()
