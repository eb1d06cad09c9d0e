"""Methods side by side, by the coherence of their topics."""

import warnings
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace
from scipy.stats import ttest_ind
from tqdm import tqdm

from ontodoc.errors import OntoDocError
from ontodoc.topics.discover import Collection
from ontodoc.topics.options import METHODS, SIGNIFICANCE, Method
from ontodoc.topics.run import Run, Settings, Topic
from ontodoc.topics.top_words import TOP_WORDS


class Score(Struct):
    """`npmi` is the mean over the topics, and `diversity` the share of their top words that are distinct."""

    method: Method
    model: str | None
    npmi: float
    diversity: float
    topics: list[Topic]

    @property
    def coherences(self) -> list[float]:
        return [topic.npmi for topic in self.topics]


class Difference(Struct):
    """Welch's t-test on two methods' per-topic NPMI, with Bonferroni's correction of `p` for the number of pairs."""

    better: Method
    worse: Method
    gap: float
    t: float
    p: float

    @property
    def is_significant(self) -> bool:
        return self.p < SIGNIFICANCE


class Comparison(Struct):
    scores: list[Score]  # best first
    differences: list[Difference]
    left_out: dict[Method, str] = {}  # with the cause


def compare(collection: Collection, methods: Sequence[Method], settings: Settings) -> Comparison:
    """Run each method with the same number of topics. With none named, run all, and leave out those that cannot."""
    k = settings.k or collection.choose_k(settings.seed)
    runs, left_out = [], {}
    for method in tqdm(dict.fromkeys(methods or METHODS), desc="Comparing", unit="method", disable=None):
        try:
            runs.append(collection.discover(replace(settings, method=method, k=k)))
        except OntoDocError as error:
            if methods or not runs:
                raise
            left_out[method] = str(error)
    return replace(compare_runs(runs), left_out=left_out)


def compare_runs(runs: Iterable[Run]) -> Comparison:
    scores = sorted(map(_score, runs), key=lambda score: -score.npmi)
    pairs = list(combinations(scores, 2))
    return Comparison(scores, [_difference(better, worse, len(pairs)) for better, worse in pairs])


def _score(run: Run) -> Score:
    distinct = {word for topic in run.topics for word in topic.words}
    diversity = len(distinct) / (TOP_WORDS * len(run.topics))
    npmi = fmean(topic.npmi for topic in run.topics)
    return Score(run.method, run.model, round(npmi, 3), round(diversity, 3), run.topics)


def _difference(better: Score, worse: Score, tests: int) -> Difference:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # equal values have no variance
        t, p = map(float, ttest_ind(better.coherences, worse.coherences, equal_var=False))
    return Difference(better.method, worse.method, round(better.npmi - worse.npmi, 3), round(t, 2), min(1.0, p * tests))
