"""How well headers are read from scans: real papers rendered to 200 dpi pictures, beside the same papers as text.

python -m benchmarks.ocr --papers 100
"""

import io
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click
import msgspec
import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from tqdm import tqdm

from benchmarks.corpus import shared_option
from ontodoc.errors import OntoDocError
from ontodoc.extraction import extract_pdf

DPI = 200


def scan(pdf: bytes, *, worn: bool) -> bytes:
    """The first two pages as grey JPEG pictures."""
    with pypdfium2.PdfDocument(pdf) as document:
        pages = [document[n].render(scale=DPI / 72, grayscale=True).to_pil() for n in range(min(2, len(document)))]
        first, *rest = [wear(page, np.random.default_rng(len(pdf))) for page in pages] if worn else pages
        first.save(result := io.BytesIO(), "PDF", resolution=DPI, save_all=True, append_images=rest)
    return result.getvalue()


def wear(page: Image.Image, rng: np.random.Generator) -> Image.Image:
    """As an office scanner gives it: up to two degrees askew, a little blurred, with grain, on grey paper."""
    page = page.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, fillcolor=255).filter(
        ImageFilter.GaussianBlur(0.6)
    )
    pixels = 30 + 0.78 * np.asarray(page) + rng.normal(0, 6, page.size[::-1])
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def read(name: str, pdf: bytes) -> tuple[dict, float]:
    started = time.process_time()
    try:
        fields = msgspec.to_builtins(extract_pdf(pdf))
    except OntoDocError as error:
        fields = {"error": str(error)}
    return fields | {"file": f"{name}.pdf"}, time.process_time() - started


@click.command(help=__doc__)
@shared_option
@click.option("--split", type=click.Choice(["train", "dev"]), default="dev")
@click.option("--papers", default=100, help="The size of the random sample.")
@click.option("--worn", is_flag=True, help="Tilt, blur and speckle the pictures.")
@click.option("--misses", multiple=True, help="List the scans that miss this measure.")
def main(shared: Path, split: str, papers: int, worn: bool, misses: tuple[str, ...]) -> None:
    folder = shared / "papers" / split
    truth = (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()
    random.Random(0).shuffle(truth)
    results: dict[str, list[tuple[dict, float]]] = {"text": [], "scan": []}
    for line in tqdm(truth[:papers], disable=None):
        name = json.loads(line)["id"]
        pdf = (folder / "pdf" / f"{name}.pdf").read_bytes()
        results["text"].append(read(name, pdf))
        results["scan"].append(read(name, scan(pdf, worn=worn)))
    with tempfile.TemporaryDirectory() as scratch:
        expected, found = Path(scratch, "truth.jsonl"), Path(scratch, "found.jsonl")
        expected.write_text("\n".join(truth[:papers]), encoding="utf-8")
        score = [sys.executable, shared / "tools" / "score.py", expected, found]
        for kind, readings in results.items():
            found.write_text("\n".join(json.dumps(fields) for fields, _ in readings))
            print(f"{kind}: {median(seconds for _, seconds in readings):.3f} CPU seconds a paper (median)", flush=True)
            subprocess.run(score, check=True)
        for measure in misses:
            subprocess.run([*score, "--misses", measure], check=True)


if __name__ == "__main__":
    main()
