"""The subject side of `train` and `evaluate`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ontodoc.cli.commands.classify import method_option, scheme_option
from ontodoc.cli.common import open_library, say
from ontodoc.subjects.settings import MAX_HIDDEN, Activation, Settings, Weighting

if TYPE_CHECKING:
    from ontodoc.subjects.training.evaluation import Evaluation

_TRAINING_OPTIONS = {
    "scheme": scheme_option,
    "method": method_option,
    "vectors": click.option(
        "--vectors",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A GloVe, word2vec or LexVec file for the network.  [default: built in, and learned from the papers]",
    ),
    "weighting": click.option(
        "--weighting",
        type=click.Choice(get_args(Weighting)),
        default=Settings.weighting,
        help="Weigh the words' vectors by their mean TF-IDF in training, not at all, or by their TF-IDF in the paper.",
    ),
    "word_dropout": click.option(
        "--word-dropout",
        type=click.FloatRange(0, 1, max_open=True),
        default=Settings.word_dropout,
        help="The share of words that each training step hides.",
    ),
    "hidden": click.option(
        "--hidden", type=click.IntRange(1, MAX_HIDDEN), default=Settings.hidden, help="The network's hidden units."
    ),
    "activation": click.option(
        "--activation", type=click.Choice(get_args(Activation)), default=Settings.activation, help="Their function."
    ),
    "epochs": click.option(
        "--epochs", type=click.IntRange(min=1), help="Passes over the papers.  [default: as needed]"
    ),
}


def subject_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--subjects` with its options, which reach it as one: `subjects`, a dict or None."""

    @wraps(command)
    def gathered(*arguments: Any, subjects: bool, **options: Any) -> None:
        chosen = {name: options.pop(name) for name in _TRAINING_OPTIONS}
        source = click.get_current_context().get_parameter_source
        typed = [name for name in chosen if source(name) != click.core.ParameterSource.DEFAULT]
        command(*arguments, subjects=chosen if subjects or typed else None, **options)

    flag = click.option("--subjects", is_flag=True, help="Work on subjects, as do the eight options that follow.")
    decorated: Callable[..., None] = gathered
    for option in [*reversed(_TRAINING_OPTIONS.values()), flag]:
        decorated = option(decorated)
    return decorated


def train_subjects(folder: Path, options: dict[str, Any]) -> None:
    for trained in open_library(folder).train_subjects(**options):
        say(f"Learned {trained.concepts:,} concepts of {trained.title} from {trained.papers:,} papers: {trained.path}")
    say("New papers will get these subjects. 'ontodoc classify' brings them to the papers that are here already.")


def evaluate_subjects(folder: Path, options: dict[str, Any], *, folds: int = 5) -> None:
    evaluations = open_library(folder).evaluate_subjects(folds=folds, **options)
    click.echo("\n\n".join(map(_report, evaluations)))


def _report(evaluation: "Evaluation") -> str:
    def row(name: str, papers: int, *shares: float | None) -> str:
        cells = "".join(f"{'-' if share is None else f'{100 * share:.1f}':>10}" for share in shares)
        return f"{name[:44]:<44}{papers:>8,}{cells}"

    head = f"{'':<44}{'papers':>8}{'precision':>10}{'recall':>10}{'F1':>10}"
    lines = [f"{evaluation.title}: {evaluation.papers:,} papers in {evaluation.folds} folds"]
    lines.append(f"{head}{'first':>10}{'top 3':>10}")
    lines += (row(s.label, s.papers, s.precision, s.recall, s.f1, s.first, s.top3) for s in evaluation.levels)
    lines += "", head
    for area in evaluation.areas:
        name = area.label if ":" in area.name else f"{area.name} {area.label}"
        lines.append(row(name, area.papers, area.precision, area.recall, area.f1))
    return "\n".join(lines)
