"""What a library's trusted records add to the extractor, on the dev papers.

    python -m benchmarks.advice

The library holds the published metadata of the train and dev papers. Each PDF is advised once with its own record
taken out, so that only other papers can help, and once with it in.
"""

import copy
import importlib.util
import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from benchmarks.corpus import shared_option
from benchmarks.matching import ADDRESS, write_lines
from ontodoc import Library, extract
from ontodoc.extraction.header.byline_region import byline_region
from ontodoc.resolve.header_corrector import HeaderCorrector

FIELDS = ("title", "authors")


def read_truth(shared: Path, part: str) -> list[dict]:
    return [json.loads(line) for line in (shared / f"papers/{part}/truth.jsonl").read_text("utf-8").splitlines()]


def load_scorer(shared: Path):
    spec = importlib.util.spec_from_file_location("score", shared / "tools/score.py")
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    return scorer.score_paper


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    dev, score = read_truth(shared, "dev"), load_scorer(shared)
    known = [{"url": ADDRESS + t["id"], **{key: t[key] for key in FIELDS}} for t in dev + read_truth(shared, "train")]
    readings = {Path(record.file).stem: record for record in extract(shared / "papers/dev/pdf")}
    results = {"alone": [], "other papers known": [], "its own record too": []}
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        numbers = library.add(write_lines(Path(folder, "known.jsonl"), known)).papers
        for truth, own in zip(dev, numbers, strict=False):
            region = partial(byline_region, shared / f"papers/dev/pdf/{truth['id']}.pdf")
            for setting, change in zip(results, (None, library.remove, library.restore), strict=True):
                record = copy.deepcopy(readings[truth["id"]])
                if change:
                    change(own)
                    HeaderCorrector(library.ledger).correct(record, region)
                results[setting].append(score(truth, msgspec.to_builtins(record)))
    for setting, scores in results.items():
        for field in FIELDS:
            pairs = [(a[field], b[field]) for a, b in zip(results["alone"], scores, strict=True) if field in a]
            right, mended, spoilt = sum(b for _, b in pairs), pairs.count((0, 1)), pairs.count((1, 0))
            click.echo(f"{setting:20}{field:8}{right / len(pairs):.1%} right, {mended} mended, {spoilt} spoilt")


if __name__ == "__main__":
    main()
