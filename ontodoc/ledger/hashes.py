"""Short, stable names made from content."""

from hashlib import blake2b

from ontodoc.normalize.text import fold
from ontodoc.record import Record, Source


def mint(seed: str) -> str:
    """The id of a paper or an agent: the same seed gives the same id in any library."""
    return blake2b(seed.encode(), digest_size=6).hexdigest()


def digest(content: bytes | str) -> int:
    """A hash that SQLite can index as an integer."""
    content = content.encode() if isinstance(content, str) else content
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


def handles(record: Record, sources: list[Source]) -> set[int]:
    """What people call this paper by."""
    files = (source.name for source in sources if source.pdf)
    names = (record.doi, record.arxiv, record.url, fold(record.title or ""), *files)
    return {digest(name) for name in names if name}
