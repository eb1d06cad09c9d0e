"""The shipped classifier's accuracy, speed, size and loading time, beside Annif's if it is given.

    python -m benchmarks.subjects --annif annif-venv/bin/python

Annif's environment needs 'annif[omikuji]' and NLTK's punkt_tab. Its first run trains a model, which is kept.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.corpus import read_lines, shared_option
from ontodoc.normalize.records import normalize
from ontodoc.record import Record
from ontodoc.subjects import suggest
from ontodoc.subjects.classifiers import SubjectClassifiers
from ontodoc.subjects.model.classifier import SHIPPED, shipped
from ontodoc.subjects.vectors import SHIPPED_VECTORS

OTHER_FIELDS = ("pmc-", "aps", "accents-asia", "eajess")
ROUND = 128  # papers; the two programs take turns
COLD_START = """
import time, numpy, msgspec, ontodoc.record as record
start = time.process_time()
from ontodoc.subjects import suggest
suggest([record.Record(title="Ranking web pages", language="eng")])
print(time.process_time() - start)
"""


class Annif:
    def __init__(self, python: Path, shared: Path, folder: Path) -> None:
        command = [python, "-P", Path(__file__).with_name("subjects_annif.py"), shared / "subjects", folder]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.folder = folder

    def ask(self, records: list[Record], batch: int = 32) -> tuple[list[list[str]], float]:
        print(json.dumps([[f"{r.title}. {r.abstract}" for r in records], batch]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def size(self) -> int:
        files = (self.folder / "projects").rglob("*")
        return sum(file.stat().st_size for file in files if file.is_file() and "train" not in file.name)


def records_of(papers: list[dict]) -> list[Record]:
    return [normalize(Record(title=paper["title"], abstract=paper["abstract"])) for paper in papers]


def scored(shared: Path, name: str, papers: list[dict], codes: list[list[str]]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as out:
        for paper, found in zip(papers, codes, strict=True):
            print(json.dumps({"id": paper["id"], "subjects": [{"code": code} for code in found]}), file=out, flush=True)
        command = [sys.executable, shared / "tools/score_subjects.py", shared / f"subjects/{name}.jsonl.xz", out.name]
        return subprocess.check_output(command, text=True).strip()


def accuracy(shared: Path, name: str, annif: Annif | None) -> None:
    papers = read_lines(shared / f"subjects/{name}.jsonl.xz")
    records = records_of(papers)
    runs = {method: (records, method) for method in ("both", "svm", "nbow")}
    runs["titles"] = [Record(title=record.title) for record in records], "both"
    for label, (texts, method) in runs.items():
        codes = [[subject.code for subject in row] for row in SubjectClassifiers.of(None).rank(texts, 10, method)]
        print(f"{name:8}{label:8}{scored(shared, name, papers, codes)}")
    if annif:
        print(f"{name:8}{'Annif':8}{scored(shared, name, papers, annif.ask(records)[0])}")
    stored = suggest(records)
    truth = shipped().tree.truth([paper["ccs1998"] for paper in papers])
    shares = {
        "right": [own[shipped().tree.numbers[s.code]] for own, row in zip(truth, stored, strict=True) for s in row],
        "papers with any": list(map(bool, stored)),
        "below the top": [any("." in subject.code for subject in row) for row in stored],
        "third level": [any(subject.code.count(".") == 2 for subject in row) for row in stored],
    }
    print(f"{name:8}stored ", ", ".join(f"{label} {sum(hits) / len(hits):.1%}" for label, hits in shares.items()))


def other_fields(shared: Path) -> None:
    papers = map(json.loads, (shared / "papers/dev/truth.jsonl").read_text(encoding="utf-8").splitlines())
    stored = suggest(records_of([paper for paper in papers if paper["source"].startswith(OTHER_FIELDS)]))
    print(f"{sum(map(bool, stored))} of {len(stored)} papers from other fields get a subject")


def speed(records: list[Record], annif: Annif | None) -> None:
    """Both programs meet each paper once, after a round to load their models."""
    times = defaultdict(list)
    for turn, first in enumerate(range(0, len(records) - ROUND + 1, ROUND)):
        papers = records[first : first + ROUND]
        size, manner = (1, "alone") if turn % 2 else (ROUND, "in batches")
        start = time.process_time()
        for offset in range(0, ROUND, size):
            suggest(papers[offset : offset + size])
        times[manner, "OntoDoc"].append(time.process_time() - start)
        if annif:
            times[manner, "Annif"].append(annif.ask(papers, min(size, 32))[1])
    for (manner, program), seconds in times.items():
        print(f"{program:8}{manner:11}{statistics.median(seconds) / ROUND * 1000:.3f} ms of CPU a paper")


@click.command(help=__doc__)
@shared_option
@click.option("--annif", "python", type=click.Path(exists=True, path_type=Path), help="The Python that has Annif.")
@click.option("--annif-data", type=click.Path(path_type=Path), default="build/annif", help="Where its model is kept.")
def main(shared: Path, python: Path | None, annif_data: Path) -> None:
    annif = Annif(python, shared, annif_data) if python else None
    speed(records_of(read_lines(shared / "subjects/dev.jsonl.xz")), annif)
    for name in ("dev", "dev-acm"):
        accuracy(shared, name, annif)
    other_fields(shared)
    starts = [float(subprocess.check_output([sys.executable, "-c", COLD_START])) for _ in range(5)]
    print(f"importing, loading and a first paper: {statistics.median(starts):.3f} s of CPU")
    print(f"model {SHIPPED.stat().st_size / 1e6:.1f} MB, word vectors {SHIPPED_VECTORS.stat().st_size / 1e6:.1f} MB")
    if annif:
        print(f"Annif's model {annif.size() / 1e6:.0f} MB")
        annif.process.communicate()


if __name__ == "__main__":
    main()
