"""The commands that train and measure models."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodoc.cli.commands.subject_training import evaluate_subjects, subject_options, train_subjects
from ontodoc.cli.common import jobs_option, library_option, main, open_library, say

if TYPE_CHECKING:
    from ontodoc.extraction.training.evaluation import TrainingResult
    from ontodoc.extraction.training.training_set import TrainingSet

_FOLDER = click.Path(file_okay=False, path_type=Path)


def _training_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("truth", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)),
        click.option(
            "--kernel",
            type=click.Choice(["gaussian", "linear"]),
            help="Train from scratch with this kernel.  [default: adapt the shipped model]",
        ),
        click.option(
            "--similarity",
            type=click.FloatRange(0.5, 1),
            default=0.814,
            help="How closely a known value must match the page to label it.",
        ),
        jobs_option,
        library_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _training_set(truth: tuple[Path, ...], folder: Path, **options: Any) -> "TrainingSet":
    from ontodoc.extraction.training.training_set import TrainingSet

    options["on_skip"] = say
    return TrainingSet.from_truth(truth, **options) if truth else open_library(folder).training_set(**options)


@main.command()
@_training_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Learn from all the papers, and write the model here instead.",
)
@click.option("--svmlight", type=_FOLDER, help="Also write the training sets to this folder, in SVM-light format.")
@subject_options
def train(
    truth: tuple[Path, ...],
    folder: Path,
    output: Path | None,
    svmlight: Path | None,
    subjects: dict[str, Any] | None,
    **options: Any,
) -> None:
    """Teach the extractor the layouts of your papers, or train a subject classifier.

    It learns from the library's papers that have a PDF and trusted metadata (harvested, imported, corrected or
    confirmed), or from TRUTH files: JSON lines with each PDF's file and its record. Some papers are held out,
    and the library adopts the new model only if it reads those no worse.

    \b
    ontodoc train
    ontodoc train truth.jsonl --kernel gaussian -o extractor.npz
    ontodoc train --subjects
    """
    if subjects:
        _refuse_extractor_options(truth, output, svmlight, options["kernel"])
        train_subjects(folder, subjects)
        return
    training_set = _training_set(truth, folder, **options)
    if svmlight:
        training_set.write_svmlight(svmlight)
    if output:
        training_set.learn().save(output)
        say(f"Wrote {output}, learned from {len(training_set.examples):,} pages.")
    else:
        _report(training_set.improve(open_library(folder, create=True).extractor_path))


def _refuse_extractor_options(*given: object) -> None:
    if any(given):
        raise click.UsageError(
            "TRUTH, --kernel, --output, --svmlight and --by-source are for the extractor, not --subjects"
        )


def _report(result: "TrainingResult") -> None:
    click.echo(f"{'right':10}{'before':>8}{'after':>8}{'papers':>8}")
    for field, after in result.after.items():
        click.echo(f"{field:10}{result.before[field].accuracy:8.1%}{after.accuracy:8.1%}{after.papers:8}")
    verdict = (
        "The library now uses the new model." if result.adopted else "The new model is worse, so it was not adopted."
    )
    say(f"Learned from {result.learned_from:,} papers and tested on {result.held_out:,} others. {verdict}")


@main.command()
@_training_options
@click.option("--folds", type=click.IntRange(min=2), default=10, help="Folds, which never split a paper.")
@click.option("--by-source", is_flag=True, help="Hold out whole sources: a truth line's source, or a paper's venue.")
@subject_options
def evaluate(
    truth: tuple[Path, ...], folder: Path, folds: int, by_source: bool, subjects: dict[str, Any] | None, **options: Any
) -> None:
    """Cross-validate the extractor's training, or a subject classifier's.

    It uses the same papers as train does, and changes nothing. Precision and recall count paragraphs; accuracy is the
    share of papers whose whole value is right. For papers that the shipped model was trained on, give --kernel.

    \b
    ontodoc evaluate
    ontodoc evaluate truth.jsonl --kernel linear --folds 5
    """
    if subjects:
        _refuse_extractor_options(truth, by_source, options["kernel"])
        evaluate_subjects(folder, subjects, folds=folds)
        return
    scores = _training_set(truth, folder, **options).cross_validate(folds, by_source=by_source)
    click.echo(f"{'field':10}{'precision':>10}{'recall':>10}{'accuracy':>10}{'papers':>8}")
    for field, score in scores.items():
        click.echo(f"{field:10}{score.precision:10.1%}{score.recall:10.1%}{score.accuracy:10.1%}{score.papers:8}")
