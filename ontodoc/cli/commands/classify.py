"""`classify`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

import ontodoc
from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.subjects.settings import Method

if TYPE_CHECKING:
    from ontodoc.record import Record
    from ontodoc.subjects.classifiers import Prediction

method_option = click.option(
    "--method",
    type=click.Choice(get_args(Method)),
    default="both",
    help="The hierarchical SVM, the neural bag of words, or both fused.",
)
scheme_option = click.option("--scheme", help="Only this scheme: ccs1998, ccs2012, or a vocabulary's IRI or title.")


@main.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option("--top", type=click.IntRange(min=1), help="List this many leaves, best first, however unlikely.")
@click.option("--explain", is_flag=True, help="Show the words that decided each subject.")
@click.option("--format", "output", type=click.Choice(["table", "jsonl"]), help="[default: table]")
@method_option
@scheme_option
@library_option
def classify(
    files: tuple[Path, ...],
    top: int | None,
    explain: bool,
    output: str | None,
    method: Method,
    scheme: str | None,
    folder: Path,
) -> None:
    """Predict the subjects of the library's papers, or print those of the papers in FILES.

    Subjects that a source gave or a person chose are left alone. FILES are JSON lines with id, title and abstract (-
    is standard input), or anything that 'extract' reads. With FILES, --top or --scheme, nothing is stored.

    \b
      ontodoc classify
      ontodoc classify abstracts.jsonl --top 10 --format jsonl
      ontodoc classify paper.pdf --explain
    """
    from ontodoc.subjects.classifiers import SubjectClassifiers
    from ontodoc.subjects.texts import read_texts

    if files:
        texts = (text for path in files for text in read_texts(path, _extract))
    else:
        library = open_library(folder)
        if not (top or scheme):
            done = library.classify(method)
            say(f"Classified {done.papers:,} papers: {done.with_subjects:,} have subjects, {done.changed:,} changed.")
            if not (explain or output):
                return
        texts = ((paper.id, paper.record) for paper in library.papers())
    classifiers, failed = SubjectClassifiers.of(folder / "models", scheme), False
    for prediction in classifiers.predict(texts, top=top, method=method, explain=explain):
        if error := prediction.record.error:
            say(f"{prediction.record.file}: {error}")
            failed = True
        if output == "jsonl":
            click.echo(_json(prediction))
        elif not error:
            click.echo(_table(prediction))
    if failed:
        raise click.exceptions.Exit(1)


def _extract(path: Path) -> list["Record"]:
    return ontodoc.extract(path)  # looked up here, so that JSON lines do not wait for the readers to load


def _json(prediction: "Prediction") -> str:
    subjects: list[dict[str, Any]] = [
        {"code": subject.code, "label": subject.label, "score": subject.score}
        | ({"iri": subject.iri} if subject.iri else {})
        | ({"words": prediction.words[index]} if prediction.words else {})
        for index, subject in enumerate(prediction.subjects)
    ]
    error = {"error": prediction.record.error} if prediction.record.error else {}
    return json.dumps({"id": prediction.id, "subjects": subjects} | error)


def _table(prediction: "Prediction") -> str:
    from ontodoc.normalize.text import clean

    rows = []
    for index, subject in enumerate(prediction.subjects):
        name = " ".join(filter(None, (subject.code, subject.label)))
        reasons = ", ".join(prediction.words[index] if prediction.words else ())
        rows.append(f"{subject.score:.2f}  {name}" + (reasons and f": {reasons}"))
    return "\n  ".join([clean(f"{prediction.id}: {prediction.record.title or ''}"), *(rows or ["no subject"])])
