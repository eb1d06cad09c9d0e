"""An RDF file read as a bibliography, as `extract` and uploads do: one claim for each paper, and nothing else."""

from collections.abc import Iterator

from ontodoc.errors import InputError
from ontodoc.ledger.database import DEFAULT_BASE
from ontodoc.sources.items import Item, SourceFile
from ontodoc.sources.rdf.papers import read_rdf


def read_claims(file: SourceFile) -> Iterator[Item]:
    position = 0
    for position, paper in enumerate(read_rdf(file.path, DEFAULT_BASE).papers, 1):
        yield file.entry(position, "rdf", paper.record, label=paper.iri)
    if not position:
        raise InputError("no papers found in it")
