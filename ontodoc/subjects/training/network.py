"""Fitting the neural bag of words. scikit-learn's network has no word dropout, soft targets or trainable vectors."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ontodoc.subjects.model.scorers import Network, activate, sigmoid, slope, word_weights
from ontodoc.subjects.model.storage import Floats, Indexes, QuantizedMatrix
from ontodoc.subjects.model.terms import Bags, Vocabulary
from ontodoc.subjects.settings import Settings, Weighting
from ontodoc.subjects.vectors import WordVectors, shipped_vectors

MAX_VECTORS = 24_000
PAIR_WORTH = 0.25  # much of what a pair says, its stems say too
LATENT, STATIC = 96, 64  # dimensions of the default vectors: from the corpus, and from the shipped vectors
STATIC_SHARE = 0.7
BATCH = 256
EPOCHS = 5
MIN_STEPS = 300
RATE = 3e-3
VECTOR_RATE = 600  # plain gradient descent, in which a word moves as far as its documents push it
DECAY = 0.02
UNIT_DROPOUT = 0.2


def importance(bags: Bags, is_word: Floats, weighting: Weighting) -> Floats | None:
    """I(w): the mean over documents of tf·idf, with tf the word's share of its document and idf -log10(df/|D|)."""
    if weighting != "importance":
        return is_word if weighting == "mean" else None
    shares = word_weights(bags, is_word)
    idf = -np.log10(np.bincount(bags.terms, minlength=len(is_word)).clip(min=1) / bags.size)
    result: Floats = (np.bincount(bags.terms, shares, len(is_word)) * idf / bags.size).astype(np.float32)
    return result


def _term_vectors(vocabulary: Vocabulary, terms: Indexes, vectors: WordVectors) -> Floats:
    """A pair gets the mean of its two stems' vectors."""
    parts = list(map(vocabulary.stems_of, terms))
    return (vectors.matrix([stems[0] for stems in parts]) + vectors.matrix([stems[-1] for stems in parts])) / 2


def _worthiest(vocabulary: Vocabulary, worth: Floats) -> Indexes:
    is_pair = np.arange(len(vocabulary)) >= len(vocabulary.stems)
    return np.sort(np.argsort(-worth * np.where(is_pair, PAIR_WORTH, 1), kind="stable")[:MAX_VECTORS])


def fit_network(
    vocabulary: Vocabulary,
    bags: Bags,
    targets: Floats,
    settings: Settings,
    vectors: WordVectors | None = None,
    worth: Floats | None = None,
) -> Network:
    """Targets may be soft. The user's vectors stay as they are; the default ones go on learning.

    Only the terms of most `worth` get a vector: by default, the commonest.
    """
    terms = _worthiest(vocabulary, np.exp(-vocabulary.idf) if worth is None else worth)
    rows = np.full(len(vocabulary), -1, np.int16)
    rows[terms] = range(len(terms))
    bags = bags.renumbered(rows)
    weights = importance(bags, (terms < len(vocabulary.stems)).astype(np.float32), settings.weighting)
    inputs = bags.matrix(word_weights(bags, weights), len(terms))
    if vectors:
        start = _standardised(_term_vectors(vocabulary, terms, vectors), inputs)
    else:
        latent = randomized_svd(bags.matrix(bags.tfidf, len(terms)), LATENT, n_iter=2, random_state=0)[2].T
        static = normalize(_term_vectors(vocabulary, terms, shipped_vectors())[:, :STATIC])
        start = np.hstack([_standardised(latent, inputs), STATIC_SHARE * _standardised(static, inputs)])
    optimizer = AdamOptimizer(start, inputs, targets, settings, tune_vectors=vectors is None)
    optimizer.run()
    hidden, hidden_bias, output, output_bias = optimizer.layers
    hidden_bias = hidden_bias - optimizer.centre @ hidden
    return Network(
        rows,
        weights,
        QuantizedMatrix.of(optimizer.vectors),
        settings.activation,
        hidden,
        hidden_bias,
        output,
        output_bias,
    )


def _standardised(vectors: Floats, inputs: csr_matrix) -> Floats:
    """Scaled so that documents' vectors vary by about 1 in each dimension."""
    result: Floats = vectors / np.maximum((inputs @ vectors).std(axis=0).mean(), 1e-6)
    return result


class AdamOptimizer:
    """Minimises cross-entropy with Adam, at a rate that falls to nothing."""

    def __init__(
        self, vectors: Floats, inputs: csr_matrix, targets: Floats, settings: Settings, *, tune_vectors: bool
    ) -> None:
        self.vectors, self.inputs, self.targets, self.settings = (
            np.ascontiguousarray(vectors),
            inputs,
            targets,
            settings,
        )
        self.random = np.random.default_rng(settings.seed)
        self.centre = (inputs @ vectors).mean(axis=0)
        mean_square = np.dot(inputs.data, inputs.data) / inputs.shape[0]
        self.vector_rate = tune_vectors * VECTOR_RATE * min(1, inputs.shape[0] / 20_000) / max(mean_square, 1e-6)
        dimensions, units = vectors.shape[1], settings.hidden
        prior = targets.mean(axis=0).clip(1e-4, 1 - 1e-4)
        self.layers = [
            self.random.standard_normal((dimensions, units), np.float32) / np.float32(dimensions**0.5),
            np.zeros(units, np.float32),
            np.zeros((units, len(prior)), np.float32),
            np.log(prior / (1 - prior)),
        ]
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.layers]

    def run(self) -> None:
        size = len(self.targets)
        per_epoch = -(-size // BATCH)
        epochs = self.settings.epochs or max(EPOCHS, MIN_STEPS // per_epoch)
        batches = (rows for _ in range(epochs) for rows in np.array_split(self.random.permutation(size), per_epoch))
        for step, rows in enumerate(batches):
            remaining = 1 - step / (epochs * per_epoch)
            gradients = self._gradients(self._dropped(self.inputs[rows]), self.targets[rows], remaining)
            self._update(gradients, RATE * remaining * (1 - 0.99 ** (step + 1)) ** 0.5)

    def _kept(self, shape: tuple[int, ...], dropout: float) -> Floats:
        return np.divide(self.random.random(shape, np.float32) >= dropout, 1 - dropout, dtype=np.float32)

    def _dropped(self, batch: csr_matrix) -> csr_matrix:
        batch.data *= self._kept(batch.data.shape, self.settings.word_dropout)
        batch.eliminate_zeros()
        return batch

    def _gradients(self, batch: csr_matrix, targets: Floats, remaining: float) -> list[Floats]:
        """The layers' gradients. The word vectors, of which a batch touches few, are moved at once."""
        hidden, hidden_bias, output, output_bias = self.layers
        documents = batch @ self.vectors - self.centre
        activated = activate(documents @ hidden + hidden_bias, self.settings.activation)
        kept = self._kept(activated.shape, UNIT_DROPOUT if self.settings.activation == "relu" else 0)
        units = activated * kept
        errors = (sigmoid(units @ output + output_bias) - targets) / len(targets)
        inner = errors @ output.T * kept * slope(activated, self.settings.activation)
        if self.vector_rate:
            terms, columns = np.unique(batch.indices, return_inverse=True)
            touched = csr_matrix((batch.data, columns, batch.indptr), (len(targets), len(terms)))
            self.vectors[terms] -= touched.T @ (inner @ hidden.T * np.float32(self.vector_rate * remaining))
        return [documents.T @ inner, inner.sum(axis=0), units.T @ errors, errors.sum(axis=0)]

    def _update(self, gradients: list[Floats], rate: float) -> None:
        for layer, gradient, (mean, square) in zip(self.layers, gradients, self.moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * layer * (layer.ndim == 2))
