"""`classify`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ontodoc.batches import batched
from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.subjects.settings import Method

if TYPE_CHECKING:
    from ontodoc.record import Record, Subject
    from ontodoc.subjects.panel import Panel

Text = tuple[Any, "Record"]
BATCH = 512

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
    from ontodoc.subjects.panel import Panel

    if files:
        texts = (text for path in files for text in _texts(path))
    else:
        library = open_library(folder)
        if not (top or scheme):
            done = library.classify(method)
            say(f"Classified {done.papers:,} papers: {done.with_subjects:,} have subjects, {done.changed:,} changed.")
            if not (explain or output):
                return
        texts = ((paper.id, paper.record) for paper in library.papers())
    panel, failed = Panel.of(folder / "models", scheme), False
    for batch in batched(texts, BATCH):
        lines = list(_lines(batch, panel, top, method, explain))
        failed |= any("error" in line for line in lines)
        click.echo("".join(map(_json, lines) if output == "jsonl" else map(_table, lines, batch)), nl=False)
    if failed:
        raise click.exceptions.Exit(1)


def _texts(path: Path) -> Iterator[Text]:
    import shutil
    import tempfile

    import ontodoc
    from ontodoc.json_lines import is_json_lines
    from ontodoc.subjects.texts import read_texts

    if not (path.is_file() or path.is_dir()):  # a pipe can be read only once
        with click.open_file(path, "rb") as stream, tempfile.TemporaryDirectory() as spool:
            with (copy := Path(spool, "input.jsonl")).open("wb") as out:
                shutil.copyfileobj(stream, out)
            yield from _reported(path, read_texts(copy))
    elif is_json_lines(path):
        yield from _reported(path, read_texts(path))
    else:
        yield from _reported(path, ((record.file, record) for record in ontodoc.extract(path)))


def _reported(path: Path, texts: Iterator[Text]) -> Iterator[Text]:
    for name, record in texts:
        if record.error:
            say(f"{record.file or path}: {record.error}")
        yield name, record


def _lines(
    batch: list[Text], panel: "Panel", top: int | None, method: Method, explain: bool
) -> Iterator[dict[str, Any]]:
    def shown(subject: "Subject", record: "Record") -> dict[str, Any]:
        fields: dict[str, Any] = {"code": subject.code, "label": subject.label, "score": subject.score}
        if subject.iri:
            fields["iri"] = subject.iri
        if explain:
            fields["words"] = panel.explain(record, subject, method)
        return fields

    records = [record for _, record in batch]
    found = panel.rank(records, top, method) if top else panel.suggest(records, method)
    for (name, record), subjects in zip(batch, found, strict=True):
        if record.error:
            yield {"id": name, "subjects": [], "error": record.error}
        else:
            yield {"id": name, "subjects": [shown(subject, record) for subject in subjects]}


def _json(line: dict[str, Any]) -> str:
    return json.dumps(line) + "\n"


def _table(line: dict[str, Any], text: Text) -> str:
    from ontodoc.normalize.text import clean

    _, record = text
    if record.error:
        return ""
    rows = []
    for subject in line["subjects"]:
        name = " ".join(filter(None, (subject["code"], subject["label"])))
        reasons = ", ".join(subject.get("words", ()))
        rows.append(f"{subject['score']:.2f}  {name}" + (reasons and f": {reasons}"))
    return "\n  ".join([clean(f"{line['id']}: {record.title or ''}"), *(rows or ["no subject"])]) + "\n"
