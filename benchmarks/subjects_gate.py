"""Fit the shipped classifier's test of whether a text is about computing. benchmarks.subjects_model calls it."""

import json
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from ontodoc.record import Record
from ontodoc.subjects.model.gate import DAMPING, Gate
from ontodoc.subjects.training.fitting import Example
from ontodoc.subjects.vectors import shipped_vectors

# Sources of papers/train, which has no subjects of its own. The other sources publish papers of both kinds.
COMPUTING = (
    "aaai", "acl", "acm", "adcs", "aistats", "ceurart", "colt", "iclr", "icml", "icsc", "ieee-icra", "jcon",
    "jmlr", "lac", "lipics", "midl", "neurips", "pmlr", "ppig", "usenix", "vldb",
)  # fmt: skip
OTHER_FIELDS = (
    "acs", "agu", "aip", "apa", "aps", "bio", "bm", "copernicus", "cshl", "elife", "frontiers", "iop", "jneurosci",
    "nature", "optica", "plos", "pmc", "pnas", "rsc", "sage", "salsa", "science", "workingpaper",
)  # fmt: skip
COST = 30
OWN_WEIGHT = 0.5  # how far a stem's weight may stray from what its vector says
REFUSED = 0.02  # the share of arXiv's computing abstracts that may be turned away


def sorted_papers(shared: Path) -> dict[bool | None, list[Example]]:
    """By whether their source shows them to be English writing about computing."""
    papers: dict[bool | None, list[Example]] = {True: [], False: [], None: []}
    for line in (shared / "papers/train/truth.jsonl").read_text(encoding="utf-8").splitlines():
        paper = json.loads(line)
        other = paper["language"] != "en" or paper["source"].startswith(OTHER_FIELDS)
        example = Example.of(Record(title=paper["title"], abstract=paper["abstract"]), [])
        papers[False if other else paper["source"].startswith(COMPUTING) or None].append(example)
    return papers


def fit_gate(arxiv: list[Example], papers: dict[bool | None, list[Example]]) -> Gate:
    """A first fit goes by the sources, and a second learns from the papers of which the first is sure."""
    learning, unseen = arxiv[::2], arxiv[1::2]
    first = _fit(learning + papers[True], papers[False])
    computing = [example for example in papers[None] if first.log_odds(example.document) > 1]
    others = [example for example in papers[None] + papers[False] if first.log_odds(example.document) < -1]
    gate = _fit(learning + papers[True] + computing, others)
    gate.bias -= float(np.quantile([gate.log_odds(example.document) for example in unseen], REFUSED))
    return gate


def _fit(computing: list[Example], others: list[Example]) -> Gate:
    """Few papers of other fields are at hand, so a stem's weight comes mostly from its vector and its rarity."""
    vectors = shipped_vectors()
    rarity = np.log10(vectors.frequencies + 1e-5)[:, None] / 4 + 0.5
    traits = np.pad(np.hstack([vectors.matrix(vectors.stems), rarity]), ((0, 1), (0, 1)))
    traits[-1, -1] = 1  # the last row is any unknown stem's
    texts = [text for example in computing + others for text in (example.document, example.title)]
    columns = vectors.find([stem for text in texts for stem in text]) % len(traits)
    lengths = np.array([len(text) for text in texts])
    means = csr_matrix(
        ((1 / (lengths + DAMPING)).repeat(lengths), columns, [0, *lengths.cumsum()]), (len(texts), len(traits))
    )
    model = LogisticRegression(C=COST, class_weight="balanced", max_iter=300)
    model.fit(hstack([means @ traits, OWN_WEIGHT * means], format="csr"), np.arange(len(texts)) < 2 * len(computing))
    shared, own = np.split(model.coef_[0], [traits.shape[1]])
    weights = (traits @ shared + OWN_WEIGHT * own).astype(np.float32)
    return Gate(vectors.stems, weights[:-1], float(weights[-1]), float(model.intercept_[0]))
