"""Typesets first pages with known fields, for training the extractor. Needs TeX Live and LibreOffice.

python -m benchmarks.typeset ../typeset
"""

import io
import json
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click
import pypdfium2

from benchmarks.typeset import office
from benchmarks.typeset.corpus import Corpus, structured
from benchmarks.typeset.latex import TypesettingError, typeset
from benchmarks.typeset.manuscript import Manuscript
from benchmarks.typeset.templating import TEMPLATES, fill
from benchmarks.typeset.truth import truth_of

# Pages per template. A publisher's class has one look; the templates of our own draw a new one each time.
PAGES = {"free": 130, "office": 70, "journal": 70, "ruled": 24, "acmart": 18, "acm-classic": 14, "ieee-conference": 14}
PAGES |= {"ieee-journal": 10, "llncs": 10, "elsarticle": 10, "revtex": 10, "sbc": 8, "other": 60}
USUAL_PAGES = 4
MULTILINGUAL = {"free": 0.2, "office": 0.35, "journal": 0.1, "sbc": 0.9}
STRUCTURED = {"free": 0.08, "office": 0.15, "journal": 0.35, "ruled": 0.25}
NOT_A_PAPER = {"title": "", "authors": [], "abstract": "", "keywords": [], "doi": ""}


class Job(NamedTuple):
    template: Path
    paper: Manuscript
    source: str
    cover: str | None


def jobs_for(template: Path, corpus: Corpus, seed: int, scale: float) -> Iterator[Job]:
    for number in range(max(1, round(PAGES.get(template.stem, USUAL_PAGES) * scale))):
        name = f"{template.stem}-{number:03}"
        rng = random.Random(f"{seed} {name}")
        is_foreign = rng.random() < MULTILINGUAL.get(template.stem, 0)
        paper = corpus.manuscript(name, rng, rng.choice(["pt", "es", "fr", "de", "it"]) if is_foreign else "en")
        if not is_foreign and rng.random() < STRUCTURED.get(template.stem, 0):
            paper.abstract = structured(paper.abstract, rng)
        source = fill(template.name, paper, rng)
        is_paper = template.stem != "other"
        if is_paper and template.suffix == ".tex":
            source = fill("_stamps.tex", paper, rng) + source
        cover = fill("_cover.tex", paper, rng) if is_paper and rng.random() < 0.06 else None
        yield Job(template, paper, source, cover)


def run_latex(job: Job) -> list[bytes] | TypesettingError:
    sources = [job.cover, job.source if job.template.suffix == ".tex" else None]
    try:
        return [typeset(source) for source in sources if source]
    except TypesettingError as error:
        return error


def first_pages(pdfs: list[bytes]) -> bytes:
    """Two pages of each PDF, one after the other."""
    result = io.BytesIO()
    with pypdfium2.PdfDocument.new() as joined:
        for pdf in pdfs:
            with pypdfium2.PdfDocument(pdf) as part:
                joined.import_pages(part, list(range(min(2, len(part)))))
        joined.save(result)
    return result.getvalue()


def checked(job: Job, pdfs: list[bytes] | TypesettingError) -> tuple[bytes, dict]:
    if isinstance(pdfs, TypesettingError):
        raise pdfs
    pdf = first_pages(pdfs)
    fields = NOT_A_PAPER if job.template.stem == "other" else truth_of(job.paper, pdf)
    return pdf, {"id": job.paper.id, "source": job.template.stem, "cover": job.cover is not None} | fields


@click.command(help=__doc__)
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shared", type=click.Path(exists=True, file_okay=False, path_type=Path), default="../shared")
@click.option("--template", "names", multiple=True, help="Use only this template.")
@click.option("--scale", default=1.0, help="Multiplies the number of pages.")
@click.option("--seed", default=0)
@click.option("--jobs", "workers", default=2)
def main(output: Path, shared: Path, names: tuple[str, ...], scale: float, seed: int, workers: int) -> None:
    corpus = Corpus(shared)
    templates = [path for path in sorted(TEMPLATES.glob("[!_]*")) if not names or path.stem in names]
    jobs = [job for template in templates for job in jobs_for(template, corpus, seed, scale)]
    documents = [job for job in jobs if job.template.suffix == ".fodt"]
    converted = dict(zip((j.paper.id for j in documents), office.convert([j.source for j in documents]), strict=True))
    (output / "pdf").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(workers) as pool, (output / "truth.jsonl").open("w", 1, "utf-8") as truth:
        for job, pdfs in zip(jobs, pool.map(run_latex, jobs), strict=True):
            if job.paper.id in converted and isinstance(pdfs, list):
                pdfs.append(converted[job.paper.id])
            try:
                pdf, line = checked(job, pdfs)
            except TypesettingError as error:
                print(f"Left out {job.paper.id}: {error}", file=sys.stderr)
                continue
            (output / "pdf" / f"{job.paper.id}.pdf").write_bytes(pdf)
            print(json.dumps(line, ensure_ascii=False), file=truth)


if __name__ == "__main__":
    main()
