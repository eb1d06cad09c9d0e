"""What matching needs of a claim, worked out once."""

import re

from msgspec import Struct

from ontodoc.normalize.identifiers import find_arxiv
from ontodoc.record import Claim, Record
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.resolve.titles import title_words

PREPRINT_SERVER = re.compile(r"rxiv|\bcorr\b|\bssrn\b|preprint|research ?square|eprint\.iacr|eprint archive", re.I)
_PREPRINT_DOI = re.compile(r"10\.(?:48550|2139/ssrn|21203|20944|26434|3123[45]|31219|36227|22541|1101/[\d.]+$)")
_TEMPLATE_DOI = re.compile(r"nnnn|xxxx|/1122445\.1122456$")  # the last is in ACM's sample paper


class Sketch(Struct, gc=False):
    record: Record
    words: tuple[str, ...]
    surnames: list[str]
    doi: str | None  # a publisher's; arXiv's own DOIs count as `arxiv`
    arxiv: str | None
    is_preprint: bool
    is_extracted: bool
    is_harvested: bool
    source: str


def sketch(claim: Claim) -> Sketch:
    record = claim.record
    doi, arxiv, is_extracted = record.doi and record.doi.lower(), record.arxiv, claim.method == "extraction"
    if doi and doi.startswith("10.48550/"):
        doi, arxiv = None, arxiv or find_arxiv(record.doi or "")
    elif doi and _TEMPLATE_DOI.search(doi):
        doi = None
    if on_server := bool(record.url and "rxiv" in record.url):
        arxiv = arxiv or find_arxiv(record.url or "")
    if on_server or (arxiv and is_extracted):
        is_preprint = True
    elif doi:
        is_preprint = bool(_PREPRINT_DOI.match(doi))
    else:
        is_preprint = bool(PREPRINT_SERVER.search(record.venue) if record.venue else arxiv)
    surnames = [
        name for author in record.authors if not author.is_organization and (name := parse(author.name).surname)
    ]
    words, is_harvested = title_words(record.title or ""), claim.method == "oai-pmh"
    return Sketch(record, words, surnames, doi, arxiv, is_preprint, is_extracted, is_harvested, claim.source)
