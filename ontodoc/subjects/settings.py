"""The choices that go into training a subject classifier."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from ontodoc.errors import InputError

Method = Literal["svm", "nbow", "both"]
Weighting = Literal["importance", "mean", "tfidf"]
Activation = Literal["relu", "sigmoid"]

MAX_HIDDEN = 10_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All but `method` concern the neural bag of words. `vectors` is a GloVe, word2vec or LexVec file."""

    method: Method = "both"
    vectors: Path | None = None
    weighting: Weighting = "tfidf"
    word_dropout: float = 0.3
    hidden: int = 384
    activation: Activation = "relu"
    epochs: int | None = None  # by default, as many as the number of papers calls for
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("method", Method), ("weighting", Weighting), ("activation", Activation)):
            if getattr(self, name) not in get_args(choices):
                raise InputError(f"the {name} must be one of {', '.join(get_args(choices))}")
        if not 0 <= self.word_dropout < 1:
            raise InputError("word dropout must be at least 0 and below 1")
        if not 1 <= self.hidden <= MAX_HIDDEN:
            raise InputError(f"the network must have from 1 to {MAX_HIDDEN:,} hidden units")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("the network needs at least one epoch")
