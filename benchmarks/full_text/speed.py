"""CPU time of `ontodoc extract --full` beside pdfalto and pymupdf4llm, on the same whole files.

    python -m benchmarks.full_text.speed            # needs `pip install pdfalto`
    python -m benchmarks.full_text.speed --peer 5   # pymupdf4llm too, on every fifth file; needs it installed
    python -m benchmarks.full_text.speed --book     # time and memory as a book grows to 1,000 pages

Each contender runs as a command, with its start and its workers counted. pdfalto has GROBID's options.
"""

import resource
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

import click
import pypdfium2

from benchmarks.corpus import shared_option
from benchmarks.extraction_speed import PDFALTO, cpu_seconds

OURS = [sys.executable, "-m", "ontodoc", "extract", "--full", "--jobs", "1", "--format", "jsonl"]
PEER = [sys.executable, "-c", "import sys, pymupdf4llm\nfor pdf in sys.argv[1:]: pymupdf4llm.to_markdown(pdf)"]
ROUNDS = 3


def spent(*commands: list) -> float:
    before = cpu_seconds(children=True)
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return cpu_seconds(children=True) - before


def side_by_side(pdfs: list[Path], scratch: Path, peer: int) -> None:
    seconds: Counter[str] = Counter()
    for _ in range(ROUNDS):
        seconds["ours"] += spent([*OURS, *pdfs]) / ROUNDS / len(pdfs)
        seconds["pdfalto"] += spent(*([*PDFALTO, pdf, scratch / "out.xml"] for pdf in pdfs)) / ROUNDS / len(pdfs)
    if peer:
        seconds["pymupdf4llm"] = spent([*PEER, *pdfs[::peer]]) / len(pdfs[::peer])
    click.echo(f"{len(pdfs)} PDFs: " + "  ".join(f"{name} {1000 * each:.0f} ms" for name, each in seconds.items()))


def books(pdfs: list[Path], scratch: Path) -> None:
    book, chapters = pypdfium2.PdfDocument.new(), cycle(pdfs)
    for pages in (250, 500, 1000):
        while len(book) < pages:
            book.import_pages(pypdfium2.PdfDocument(next(chapters)))
        book.save(path := scratch / "book.pdf")
        seconds, peak = spent([*OURS, path]), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        click.echo(f"{len(book)} pages: {seconds:.1f} s, {peak:.0f} MB in the largest process")


@click.command(help=__doc__)
@shared_option
@click.option("--peer", default=0, metavar="N", help="Run pymupdf4llm on every Nth file.")
@click.option("--book", is_flag=True, help="Read books made of the papers.")
def main(shared: Path, peer: int, book: bool) -> None:
    papers = shared / "papers"
    with tempfile.TemporaryDirectory() as scratch:
        if book:
            books(sorted((papers / "full/train/pdf").glob("*.pdf")), Path(scratch))
            return
        for folder in ("full/dev", "whole"):
            side_by_side(sorted((papers / folder / "pdf").glob("*.pdf")), Path(scratch), peer)


if __name__ == "__main__":
    main()
