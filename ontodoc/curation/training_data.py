"""The papers from which a library's extractor learns."""

from collections.abc import Iterator

from ontodoc.extraction.training.scoring import FRONT_FIELDS
from ontodoc.extraction.training.truth import TruthEntry
from ontodoc.ledger import Ledger
from ontodoc.record import HEADER, Record


def trusted_papers(ledger: Ledger) -> Iterator[TruthEntry]:
    """Live papers with a PDF, and those of their fields that did not come from the extractor itself."""
    for paper in ledger.records.papers(ledger.papers.numbers()):
        trusted = {name for source in paper.sources if source.method != "extraction" for name in source.fields}
        fields = {name: getattr(paper.record, name) for name in trusted.intersection(HEADER + FRONT_FIELDS)}
        if trusted.intersection(HEADER) and (pdf := ledger.pdf_of(paper)):
            name = next(source.name for source in paper.sources if source.pdf)
            yield TruthEntry(Record(file=name, **fields), paper.record.venue or paper.id, pdf)
