"""An RDF file, held on disk by subject, so that its size does not matter."""

import hashlib
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct, msgpack
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontodoc import workers
from ontodoc.errors import InputError
from ontodoc.graph.mapping.terms import literal, resource
from ontodoc.graph.vocabulary import XSD

LINK = "<"
BYTES_A_SECOND = 500_000  # by which a large file lengthens the time limit


class Fact(Struct, array_like=True, frozen=True, gc=False):
    """A predicate with its object. `kind` is LINK, "" for a string, "@" and a language tag, or a datatype's IRI."""

    predicate: str
    value: str
    kind: str

    @property
    def tag(self) -> str | None:
        return self.kind[1:] if self.kind.startswith("@") else None

    def line(self, subject: str) -> str:
        if self.kind == LINK:
            return f"<{subject}> <{self.predicate}> <{self.value}> ."
        suffix = self.kind if not self.kind or self.tag else f"^^<{self.kind}>"
        return f"<{subject}> <{self.predicate}> {literal(self.value)}{suffix} ."


_decode = msgpack.Decoder(list[Fact]).decode


class Subjects:
    """The facts of a file by subject, in the file's order. Blank nodes get IRIs that depend on the file's content."""

    def __init__(self, path: Path, base: str) -> None:
        with path.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()[:16]
        self.blank_prefix = f"{base}.well-known/genid/{content}-"
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # the open file outlives its name
            spool, seconds = Path(folder, "facts.sqlite"), workers.SECONDS + path.stat().st_size // BYTES_A_SECOND
            workers.run(_Spooler(self.blank_prefix).spool, path.absolute(), base, spool, seconds=seconds)
            self._db = sqlite3.connect(f"{spool.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        weakref.finalize(self, self._db.close)

    def facts(self, subject: str) -> list[Fact]:
        rows = self._db.execute("SELECT facts FROM runs WHERE subject = ? ORDER BY rowid", [subject])
        return list(dict.fromkeys(fact for (facts,) in rows for fact in _decode(facts)))

    def having(self, *texts: str) -> list[str]:
        """A quick superset of the subjects that have one of these as a predicate or an object."""
        test = " OR ".join("instr(facts, ?)" for _ in texts)
        rows = self._db.execute(f"SELECT subject FROM runs WHERE {test}", [text.encode() for text in texts])
        return list(dict.fromkeys(subject for (subject,) in rows))

    def __iter__(self) -> Iterator[str]:
        return (subject for (subject,) in self._db.execute("SELECT DISTINCT subject FROM runs"))


class _Spooler:
    """Runs in a worker, since a hostile file can overflow the parser's stack."""

    def __init__(self, blank_prefix: str) -> None:
        self.blank_prefix = blank_prefix
        self._blanks: dict[str, str] = {}

    def spool(self, path: Path, base: str, spool: Path) -> None:
        from ontodoc.sources.rdf.syntax import quads, translate_errors

        try:
            with translate_errors(), closing(sqlite3.connect(spool)) as db, db:
                db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE runs (subject TEXT, facts BLOB)")
                db.executemany("INSERT INTO runs VALUES (?, ?)", self._runs(quads(path, base)))
                db.execute("CREATE INDEX by_subject ON runs (subject)")
        except sqlite3.OperationalError as error:
            raise InputError(f"its temporary copy cannot be written: {error}") from None

    def _runs(self, quads: Iterator[Quad]) -> Iterator[tuple[str, bytes]]:
        rows = ((quad.subject, quad) for quad in quads)
        for subject, run in groupby(rows, itemgetter(0)):
            yield self._iri(subject), msgpack.encode([self._fact(quad) for _, quad in run])

    def _fact(self, quad: Quad) -> tuple[str, str, str]:
        predicate, value = self._iri(quad.predicate), quad.object
        if not isinstance(value, Literal):
            return predicate, self._iri(value), LINK
        if tag := value.language:
            return predicate, value.value, _tag(tag)
        datatype = self._iri(value.datatype)
        return predicate, value.value, "" if datatype == f"{XSD}string" else datatype

    def _iri(self, node: Any) -> str:
        if isinstance(node, NamedNode):
            return _valid(node.value)
        if isinstance(node, BlankNode):
            return self._blanks.setdefault(node.value, f"{self.blank_prefix}{len(self._blanks)}")
        raise ValueError("RDF 1.2 triple terms are not supported")


@lru_cache(4096)
def _valid(iri: str) -> str:
    if (node := resource(iri)) is None:
        raise ValueError(f"<{iri}> is not an IRI")
    return node[1:-1]


def _tag(tag: str) -> str:
    tag = tag.replace("_", "-")
    try:
        return f"@{Literal('', language=tag).language}"
    except ValueError:
        return ""
