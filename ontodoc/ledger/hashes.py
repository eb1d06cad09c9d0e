"""Short, stable names made from content."""

from functools import lru_cache
from hashlib import blake2b

from msgspec import json

from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.text import fold
from ontodoc.record import Claim, Record, Source


def mint(seed: str) -> str:
    """The id of a paper or an agent: the same seed gives the same id in any library."""
    return blake2b(seed.encode(), digest_size=6).hexdigest()


def digest(content: bytes | str) -> int:
    """A hash that SQLite can index as an integer."""
    content = content.encode() if isinstance(content, str) else content
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


_place_digest = lru_cache(1)(digest)  # a file's entries come together


def claim_digest(claim: Claim) -> int:
    """Of what a claim says, whatever its file, its format and its time."""
    said = claim.record, claim.pdf, claim.cleared
    return digest(json.encode((*said, claim.references) if claim.references else said))


def origin_of(claim: Claim) -> int | None:
    """Of where a claim comes from. Only a claim with the same origin can supersede it."""
    place = claim.path if claim.is_entry else claim.address or claim.key
    return _place_digest(place) if place and claim.is_source else None


def handles(record: Record, sources: list[Source]) -> set[int]:
    """What people call this paper by."""
    files = (source.name for source in sources if source.pdf)
    others = (value.text or value.iri or "" for value in record.terms.get("identifier", ()))
    addresses = (find_doi(text) or find_arxiv(text) or text for text in others if text.startswith("http"))
    names = (record.doi, record.arxiv, record.url, fold(record.title or ""), *files, *addresses)
    return {digest(name) for name in names if name}
