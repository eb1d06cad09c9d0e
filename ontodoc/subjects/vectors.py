"""Static word vectors, by stem: the shipped ones, and GloVe, word2vec and LexVec files."""

import gzip
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, repeat
from pathlib import Path
from typing import IO

import numpy as np
from msgspec import Struct

from ontodoc.errors import InputError
from ontodoc.subjects.model.storage import Floats, Indexes, QuantizedMatrix, load
from ontodoc.subjects.schemes import DATA
from ontodoc.subjects.words import stem, words

SHIPPED_VECTORS = DATA / "words.vectors"
MAX_LINE = 1_000_000  # bytes
MAX_DIMENSIONS = 10_000

Entry = tuple[bytes, Callable[[], Floats]]  # a word, and a way to parse its numbers should it be wanted


class WordVectors(Struct, dict=True):
    """`frequencies` is each stem's share of 76,000 arXiv abstracts; a user's file has none."""

    stems: list[str]
    rows: QuantizedMatrix
    frequencies: Floats | None = None

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.stems, range(len(self.stems)), strict=True))

    def find(self, stems: Sequence[str]) -> Indexes:
        """Each stem's row, or -1."""
        return np.fromiter(map(self.numbers.get, stems, repeat(-1)), np.int64, len(stems))

    def matrix(self, stems: Sequence[str]) -> Floats:
        """A row per stem, of zeros for one that is unknown."""
        rows = self.find(stems)
        result: Floats = self.rows.take(rows) * (rows >= 0)[:, None]
        return result


@cache
def shipped_vectors() -> WordVectors:
    """Unit vectors for common English and for the language of computing, distilled from all-MiniLM-L6-v2."""
    return load(WordVectors, SHIPPED_VECTORS)


def read_vectors(path: Path, wanted: Collection[str]) -> WordVectors:
    """The wanted stems' vectors, from a file that may be gzipped. A stem takes its first, so commonest, word's."""
    found: dict[str, Floats] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            for word, vector in _entries(stream):  # type: ignore[arg-type]
                parts = words(word.decode(errors="replace"))
                if len(parts) == 1 and (key := stem(parts[0])) in wanted and key not in found:
                    found[key] = vector()
        matrix = np.array(list(found.values()))
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is not a whole GloVe, word2vec or LexVec file: {error}") from None
    if not found:
        raise InputError(f"{path} has a vector for none of the papers' words")
    if not np.isfinite(matrix).all():
        raise InputError(f"{path} has vectors that are not finite")
    return WordVectors(list(found), QuantizedMatrix.of(matrix))


def _entries(stream: IO[bytes]) -> Iterator[Entry]:
    """Word2vec and LexVec start with the counts of words and dimensions; GloVe starts with its first word."""
    lines = filter(bytes.strip, iter(partial(stream.readline, MAX_LINE), b""))
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
    dimensions = int(fields[1]) if has_header else len(fields) - 1
    if not 0 < dimensions <= MAX_DIMENSIONS or not (has_header or _is_text(first, dimensions)):
        raise ValueError(f"it does not start with two counts, or a word and up to {MAX_DIMENSIONS:,} numbers")
    if not has_header:
        return _text_entries(chain([first], lines), dimensions)
    start = stream.tell()
    is_text = _is_text(next(lines, b""), dimensions)
    stream.seek(start)
    return _text_entries(lines, dimensions) if is_text else _binary_entries(stream, int(fields[0]), dimensions)


def _is_text(line: bytes, dimensions: int) -> bool:
    try:
        return len([float(field) for field in line.split()[1:]]) == dimensions
    except ValueError:
        return False


def _text_entries(lines: Iterator[bytes], dimensions: int) -> Iterator[Entry]:
    for line in lines:
        word, *fields = line.rsplit(None, dimensions)  # some of GloVe's words hold spaces
        if len(fields) < dimensions - 1:  # one short is a word made of white space
            raise ValueError(f"a line has {len(fields)} numbers, not {dimensions}")
        yield word * (len(fields) == dimensions), partial(np.array, fields, np.float32)


def _binary_entries(stream: IO[bytes], count: int, dimensions: int) -> Iterator[Entry]:
    for number in range(count):
        word = bytearray()
        while (letter := stream.read(1)) not in b" ":  # or the end of the file
            word += letter
        numbers = stream.read(4 * dimensions)
        if len(numbers) < 4 * dimensions:
            raise ValueError(f"it ends after {number:,} of its {count:,} words")
        yield bytes(word), partial(np.frombuffer, numbers, np.float32)  # type: ignore[misc]
