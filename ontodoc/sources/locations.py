"""Files that are not on this machine's disks: any location that fsspec knows, such as s3://bucket/papers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from ontodoc.errors import InputError, MissingExtraError
from ontodoc.normalize.text import clean
from ontodoc.sources.formats import SUFFIXES, read_file
from ontodoc.sources.items import Item, PdfFile, ReadOptions


def list_location(location: str, options: ReadOptions) -> Iterator[tuple[str, Callable[[], Iterable[Item]]]]:
    """Each file's address, with what reads it. PDFs are left for workers to fetch."""
    with _translate_errors():
        files, root = _open(location)
        found = sorted(files.find(root))
    names = [name for name in found if PurePosixPath(name).suffix.lower() in SUFFIXES]
    if not names:
        raise InputError("no PDFs, pages or bibliographies there")

    if len(found) > len(names) and options.on_notice:
        options.on_notice(f"{location}: files that were passed over for their endings: {len(found) - len(names):,}")

    def read(name: str, address: str) -> Iterator[Item]:
        if name.lower().endswith(".pdf"):
            yield PdfFile.at(address)
            return
        with TemporaryDirectory() as folder:
            copy = Path(folder, PurePosixPath(name).name)
            with _translate_errors():
                files.get_file(name, str(copy))
            yield from read_file(options.file(copy, clean(copy.name), address))

    for name in names:
        yield (address := _address(location, root, name)), partial(read, name, address)


def read_bytes(location: str, limit: int) -> bytes:
    with _translate_errors():
        files, name = _open(location)
        with files.open(name) as stream:
            return bytes(stream.read(limit))


def _address(location: str, root: str, name: str) -> str:
    """Keeps the host and the chain (zip://…::s3://…) that a file system leaves out of its names."""
    outer, chained, inner = location.partition("::")
    below = name.removeprefix(root).lstrip("/")
    return outer + ("/" if below and not outer.endswith("/") else "") + below + chained + inner


def _open(location: str) -> Any:
    try:
        import fsspec
    except ImportError:
        raise MissingExtraError("Reading from such a location", "cluster") from None
    return fsspec.url_to_fs(location)


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except (MissingExtraError, OSError):
        raise
    except Exception as error:  # each file system has exceptions of its own
        raise InputError(str(error)) from error
