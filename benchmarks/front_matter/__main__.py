"""Rebuild the models that read front matter, and print their scores on the training sets with sources held out.

python -m benchmarks.front_matter               # the lexicon, the labeller and the networks
python -m benchmarks.front_matter --networks    # only the networks
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # must be set before NumPy loads

from pathlib import Path

import click
import numpy as np

from benchmarks.corpus import shared_option
from benchmarks.front_matter.documents import invent_paper
from benchmarks.front_matter.imprints import train_labeller
from benchmarks.front_matter.labels import SETS, known_papers, truth_lines
from benchmarks.front_matter.lexicon import build_lexicon
from benchmarks.front_matter.stock import Stock
from benchmarks.records import report
from ontodoc.extraction.model import load_model
from ontodoc.extraction.network import SHIPPED, network_arrays
from ontodoc.extraction.training.examples import KnownPaper
from ontodoc.extraction.training.front import readings_of, train_networks
from ontodoc.extraction.training.learning import fold_numbers

INVENTED, FOLDS = 1600, 3
# Sets that are labelled from what their pages print weigh most, and calibrate the confidences.
WEIGHTS = {"wild/train": 3, "grey/train": 3, "full/train": 3}


def set_of(paper: KnownPaper) -> str:
    return (paper.record.file or "").rpartition("/")[0]


def folds_of(papers: list[KnownPaper]) -> list[int]:
    """Sources stay whole. The clean articles are dealt out on their own, or they would fill a fold."""
    folds = {}
    for names in (SETS[:-1], SETS[-1:]):
        group = [paper for paper in papers if set_of(paper) in names]
        folds |= zip(map(id, group), fold_numbers([paper.source for paper in group], FOLDS), strict=True)
    return [int(folds.get(id(paper), -1)) for paper in papers]


@click.command(help=__doc__)
@click.option("--networks", is_flag=True, help="Keep the lexicon and the labeller.")
@shared_option
def main(networks: bool, shared: Path) -> None:
    stock = Stock(shared)
    if not networks:
        build_lexicon(stock)
        train_labeller(stock)
    papers = [*known_papers(shared), *(invent_paper(stock, seed) for seed in range(INVENTED))]
    taught = readings_of(papers, load_model())
    folds = folds_of([paper for paper, _ in taught])
    trained = dict(train_networks(taught, folds, lambda paper: WEIGHTS.get(set_of(paper), 1)))
    np.savez_compressed(SHIPPED, **network_arrays(trained))
    records = {paper.record.file: reading.conclude() for paper, reading in taught}
    report(shared, {name: [records.get(f"{name}/{x['id']}") for x in truth_lines(shared, name)] for name in SETS[:-1]})


if __name__ == "__main__":
    main()
