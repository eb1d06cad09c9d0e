"""Score the extractor on real papers, and check that its confidences mean what they say.

python -m benchmarks.extraction                      # ../shared/papers/dev
python -m benchmarks.extraction --reader pdfminer
python -m benchmarks.extraction --baseline           # the plain method, trained on ../shared/papers/train
"""

import json
import runpy
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import mean

import click
import msgspec

from benchmarks.corpus import shared_option
from ontodoc.errors import OntoDocError
from ontodoc.extraction import extract_pdf
from ontodoc.pdf import READERS
from ontodoc.record import Record

BANDS = (0, 0.5, 0.9, 0.97, 1.001)


def read(extract: Callable[[Path], Record], pdf: Path) -> Record:
    try:
        return extract(pdf)
    except OntoDocError as error:
        click.echo(f"{pdf.name}: {error}", err=True)
        return Record(doubtful=True)


def report_confidence(records: list[Record], scores: list[dict]) -> None:
    pairs = list(zip(records, scores, strict=True))
    trusted = [score["all_three"] for record, score in pairs if "all_three" in score and not record.doubtful]
    click.echo(f"flagged {mean(r.doubtful for r in records):.1%}; all three right in {mean(trusted):.1%} of the others")
    fields = [
        (record.evidence[field].confidence, score[field])
        for record, score in pairs
        for field in ("title", "authors", "abstract")
        if field in score and field in record.evidence
    ]
    for low, high in pairwise(BANDS):
        if band := [field for field in fields if low <= field[0] < high]:
            said, right = (mean(column) for column in zip(*band, strict=True))
            click.echo(f"confidence from {low}: {len(band)} fields, said {said:.1%}, right {right:.1%}")


@click.command(help=__doc__)
@click.option("--reader", type=click.Choice(READERS), default="pdfium")
@click.option("--baseline", is_flag=True, help="Score the plain method instead.")
@click.option("--papers", "name", default="dev", help="The folder under papers/ to score.")
@shared_option
def main(reader: str, baseline: bool, name: str, shared: Path) -> None:
    def extract(pdf: Path) -> Record:
        return plain.extract(pdf) if baseline else extract_pdf(pdf.read_bytes(), reader=reader)

    folder, scorer = shared / "papers" / name, runpy.run_path(str(shared / "tools/score.py"))
    if baseline:
        from benchmarks.extraction_baseline import Baseline

        plain = Baseline(shared / "papers/train/truth.jsonl")
        click.echo(plain.paragraph_scores(folder / "truth.jsonl"))
    truth = scorer["read_lines"](folder / "truth.jsonl")
    records = [read(extract, folder / f"pdf/{line['id']}.pdf") for line in truth]
    scores = list(map(scorer["score_paper"], truth, msgspec.to_builtins(records)))
    click.echo(json.dumps(scorer["summarize"](scores)))
    if not baseline:
        report_confidence(records, scores)


if __name__ == "__main__":
    main()
