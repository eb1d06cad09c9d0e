"""Files that are not on this machine's disks: any location that fsspec knows, such as s3://bucket/papers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from ontodoc.errors import InputError, MissingExtraError
from ontodoc.record import Claim
from ontodoc.sources.targets import SUFFIXES, claims_of, unread_pdf


def read_claims(location: str, rules: Path | None) -> Iterator[Claim]:
    """PDFs are only listed here, for workers to fetch."""
    with _explained():
        files, root = _open(location)
        names = [name for name in sorted(files.find(root)) if PurePosixPath(name).suffix.lower() in SUFFIXES]
    if not names:
        raise InputError("no PDFs, pages or bibliographies there")
    for name in names:
        address = _address(location, root, name)
        if name.lower().endswith(".pdf"):
            yield unread_pdf(address)
            continue
        with TemporaryDirectory() as folder:
            copy = Path(folder, PurePosixPath(name).name)
            with _explained():
                files.get_file(name, str(copy))
            yield from (replace(claim, path=address) for claim in claims_of(copy, rules=rules, links=False))


def read_bytes(location: str, limit: int) -> bytes:
    with _explained():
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
def _explained() -> Iterator[None]:
    try:
        yield
    except (MissingExtraError, OSError):
        raise
    except Exception as error:  # each file system has exceptions of its own
        raise InputError(str(error)) from error
