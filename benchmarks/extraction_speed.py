"""Time the extraction beside pdfalto and beside PDFium's bare text.

    python -m benchmarks.extraction_speed                # CPU per PDF, interleaved file by file
    python -m benchmarks.extraction_speed --command      # cold start, two cores against one, a worker's memory

Ours is all that `ontodoc extract` does to a PDF, subjects included. pdfalto only converts pages 1 and 2, with the
options that GROBID gives it. Needs `pip install pdfalto`.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in OntoDoc's workers; must be set before NumPy loads

import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
import pypdfium2

from benchmarks.corpus import shared_option
from ontodoc.errors import OntoDocError
from ontodoc.sources.items import PdfFile
from ontodoc.sources.preparing import Settings
from ontodoc.sources.preparing.pdfs import read_pdf

PDFALTO = [str(Path(sys.executable).with_name("pdfalto")), "-q", "-fullFontName", "-noLineNumbers", "-skipGraphs"]
BATCH = 25  # files between changes of contender, so that each runs with warm caches under the same load


def bare(path: Path) -> None:
    pdf = pypdfium2.PdfDocument(path.read_bytes())
    pdf[0].get_textpage().get_text_range()
    pdf.close()


def ours(path: Path) -> None:
    try:
        read_pdf(PdfFile.at(path), str(path), Settings())
    except OntoDocError as error:
        click.echo(f"{path.name}: {error}", err=True)


def pdfalto(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*PDFALTO, "-l", "2", path, Path(folder, "out.xml")], capture_output=True, check=False)


def cpu_seconds(children: bool) -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime if children else time.process_time()


def side_by_side(name: str, paths: list[Path]) -> None:
    spent: Counter[str] = Counter()
    for start in range(0, len(paths), BATCH):
        for contender in (bare, ours, pdfalto):
            before = cpu_seconds(contender is pdfalto)
            for path in paths[start : start + BATCH]:
                contender(path)
            spent[contender.__name__] += cpu_seconds(contender is pdfalto) - before
    each = "  ".join(f"{who} {1000 * seconds / len(paths):.1f} ms" for who, seconds in spent.items())
    ratios = f"ours/pdfalto {spent['ours'] / spent['pdfalto']:.2f}  ours/bare {spent['ours'] / spent['bare']:.2f}"
    click.echo(f"{name} ({len(paths)} PDFs): {each}  {ratios}")


def wall_seconds(*arguments: object) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "ontodoc", "extract", "--format", "jsonl", *map(str, arguments)]
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - started


def time_command(papers: Path) -> None:
    first = min((papers / "whole/pdf").glob("*.pdf"))
    click.echo(f"one PDF from a cold start: {sorted(wall_seconds(first) for _ in range(7))[3]:.2f} s")
    one, two = (wall_seconds(papers / "dev/pdf", papers / "train/pdf", "--jobs", jobs) for jobs in (1, 2))
    click.echo(f"dev and train: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")
    click.echo(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


@click.command(help=__doc__)
@click.option("--command", is_flag=True, help="Time the command line by the clock. Needs a quiet machine.")
@shared_option
def main(command: bool, shared: Path) -> None:
    papers = shared / "papers"
    if command:
        time_command(papers)
        return
    for path in sorted((papers / "train/pdf").glob("*.pdf"))[:3]:  # loads the models
        bare(path)
        ours(path)
    for name in ("dev", "whole"):
        side_by_side(name, sorted((papers / name / "pdf").glob("*.pdf")))


if __name__ == "__main__":
    main()
