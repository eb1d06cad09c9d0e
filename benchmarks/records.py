"""Score whole records on unfiltered folders, theses, reports and journal articles, with the flag and the confidences.

python -m benchmarks.records
"""

import sys
from collections import defaultdict
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from statistics import mean

import click
import msgspec

from benchmarks.corpus import shared_option
from benchmarks.extraction import read
from benchmarks.front_matter.labels import truth_lines
from ontodoc.extraction import extract_pdf
from ontodoc.record import Record

BANDS = (0, 0.5, 0.7, 0.9, 1.001)
CHECKED = ("title", "authors", "kind", "year")


def report(shared: Path, records: dict[str, list[Record | None]]) -> None:
    """Each set's records are in the order of its truth, with None for a file that could not be read."""
    sys.path.insert(0, str(shared / "tools"))
    scorer = import_module("score_record")
    unfiltered, bands = [], defaultdict(list)
    for name, found in records.items():
        found = [record or Record(doubtful=True) for record in found]
        verdicts = list(map(scorer.judge, truth_lines(shared, name), msgspec.to_builtins(found)))
        click.echo(f"{name:12}" + "  ".join(f"{key} {value}" for key, value in scorer.summarize(verdicts).items()))
        for record, fields in zip(found, verdicts, strict=True):
            if name.startswith(("wild", "grey")) and name != "grey/series":
                checked = [fields[field] for field in CHECKED if field in fields]
                unfiltered.append(
                    (record.doubtful, all(right or not (printed or given) for printed, given, right in checked))
                )
            for field, (_, given, right) in fields.items():
                if given and (evidence := record.evidence.get("pages" if field == "first_page" else field)):
                    band = next(low for low, high in pairwise(BANDS) if evidence.confidence < high)
                    bands[band].append((evidence.confidence, right))
    trusted = [right for flagged, right in unfiltered if not flagged]
    click.echo(
        f"wild and grey: {1 - len(trusted) / len(unfiltered):.1%} flagged, {mean(trusted):.1%} of the rest right"
    )
    for low, band in sorted(bands.items()):
        said, right = (mean(column) for column in zip(*band, strict=True))
        click.echo(f"confidence from {low}: {len(band)} fields, said {said:.1%}, right {right:.1%}")


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    def records(name: str) -> list[Record | None]:
        pdfs = [shared / f"papers/{name}/pdf/{line['id']}.pdf" for line in truth_lines(shared, name)]
        return [read(lambda path: extract_pdf(path.read_bytes()), pdf) for pdf in pdfs]

    report(shared, {name: records(name) for name in ("full/dev", "wild/dev", "grey/dev")})


if __name__ == "__main__":
    main()
