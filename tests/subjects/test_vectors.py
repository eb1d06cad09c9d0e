import gzip

import numpy as np
import pytest

from ontodoc.errors import InputError
from ontodoc.subjects.model.scorers import word_weights
from ontodoc.subjects.model.terms import Vocabulary
from ontodoc.subjects.training.network import importance
from ontodoc.subjects.vectors import read_vectors, shipped_vectors

TABLE = {"the": [1, 1, 1], "Networks": [0.5, -1, 0], "network": [9, 9, 9], ". . .": [2, 2, 2], "café": [0, 1, 0.25]}
GLOVE = "".join(f"{word} {' '.join(map(str, numbers))}\n" for word, numbers in TABLE.items()).encode()
TEXT = b"5 3\n" + GLOVE.replace(b"\n", b" \n")


def binary(end):
    rows = (
        f"{word.replace(' ', '')} ".encode() + np.array(numbers, "<f4").tobytes() for word, numbers in TABLE.items()
    )
    return b"5 3\n" + end.join(rows) + end


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("windows.txt", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n\r\n")),
        ("word2vec.txt", TEXT),
        ("word2vec.bin", binary(b"\n")),
        ("gensim.bin.gz", gzip.compress(binary(b""))),
        ("lexvec.vectors.gz", gzip.compress(TEXT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    matrix = read_vectors(tmp_path / name, {"network", "cafe", "absent"}).matrix(["network", "cafe", "absent"])
    assert np.allclose(matrix, [TABLE["Networks"], TABLE["café"], [0, 0, 0]], atol=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "does not start"),
        (b"PK\x03\x04 some zip", "does not start"),
        (binary(b"\n")[:-9], "ends after 4 of its 5"),
        (GLOVE + b"graph 1", "a line has 1 numbers"),
        (b"graph 1 2\n", "none of the papers' words"),
        (b"network nan 2\n", "not finite"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.txt.*{cause}"):
        read_vectors(tmp_path / "bad.txt", {"network"})


def test_shipped_vectors_put_related_words_together():
    cipher, encrypt, hockey = shipped_vectors().matrix(["cipher", "encrypt", "hockey"])
    assert cipher @ encrypt > 0.5 > cipher @ hockey


def test_a_words_weight_is_its_mean_tf_idf_over_the_sum():
    documents = [["cat", "cat", "dog", "all"], ["dog", "all"], ["all"]]
    vocabulary = Vocabulary.learn(documents)
    is_word = np.arange(len(vocabulary)) < len(vocabulary.stems)
    weights = importance(vocabulary.bags(documents), is_word, "importance")
    cat, dog = 2 / 4 * -np.log10(1 / 3) / 3, (1 / 4 + 1 / 2) * -np.log10(2 / 3) / 3
    assert [weights[vocabulary.numbers[word]] for word in ("cat", "dog", "all")] == pytest.approx([cat, dog, 0])
    bag = vocabulary.bags([["cat", "dog", "dog"]])
    assert sorted(word_weights(bag, weights)) == pytest.approx(sorted([cat, 2 * dog]) / (cat + 2 * dog))
