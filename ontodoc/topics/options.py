"""The methods and the defaults, apart so that `--help` loads nothing else."""

from typing import Literal, get_args

Method = Literal[
    "clusters", "embedding", "standard", "global-cut", "intersection", "whole-word", "tfidf", "lda", "cluwords"
]
METHODS: tuple[Method, ...] = get_args(Method)
DEFAULT_METHOD: Method = "clusters"
SPLADE_METHODS: tuple[Method, ...] = ("standard", "global-cut", "intersection", "whole-word")
EXTRA_METHODS: tuple[Method, ...] = ("embedding", *SPLADE_METHODS)
SPLADE_MODEL = "prithivida/Splade_PP_en_v1"
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOPICS = 500
CUT = 0.4
SIGNIFICANCE = 0.05
