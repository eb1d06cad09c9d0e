"""Reading PDFs on a Dask cluster, with the function that reads them here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ontodoc.errors import InputError, MissingExtraError, OntoDocError
from ontodoc.files import replacing
from ontodoc.sources.items import Failure, PdfFile, absolute
from ontodoc.sources.preparing.classifying import ClassifiedClaim, Settings
from ontodoc.sources.preparing.pdfs import read_in_worker

try:
    import distributed
except ImportError:
    raise MissingExtraError("--scheduler", "cluster") from None

WAIT_SECONDS = 30


class _Client(distributed.Client):
    def start(self, **options: object) -> None:
        """Dask's own time-out does not cover its handshake, which another kind of server never answers."""
        super().start(callback_timeout=WAIT_SECONDS, **options)


@contextmanager
def pdf_reader(
    scheduler: str, settings: Settings
) -> Iterator[tuple[Callable[[PdfFile], ClassifiedClaim | Failure], int]]:
    """A function that reads a PDF, and how many calls keep the cluster busy. Dask runs a lost worker's files again."""
    try:
        client = _Client(scheduler, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {scheduler} has no workers") from None
        models = client.submit(_named, _packed(settings.models), pure=False)  # a task, so that Dask can make it again

        def read(pdf: PdfFile) -> ClassifiedClaim | Failure:
            try:
                result: ClassifiedClaim | Failure = client.submit(
                    _read, pdf, absolute(pdf.location), settings, models
                ).result()
            except distributed.KilledWorker:
                return Failure(pdf.shown, "it took several of the cluster's workers down")
            except distributed.client.FutureCancelledError as error:
                raise OntoDocError(f"lost the Dask scheduler at {scheduler}") from error
            return result

        yield read, 2 * sum(client.nthreads().values())


def _packed(models: Path | None) -> dict[str, bytes]:
    files = sorted(path for path in models.rglob("*") if path.is_file()) if models else []
    return {path.relative_to(models).as_posix(): path.read_bytes() for path in files if models}


def _named(files: dict[str, bytes]) -> tuple[str, dict[str, bytes]]:
    return uuid4().hex, files


def _read(
    pdf: PdfFile, location: str, settings: Settings, models: tuple[str, dict[str, bytes]]
) -> ClassifiedClaim | Failure:
    """Runs on a Dask worker, which cannot see the library's folder and so gets a copy of its models."""
    name, files = models
    folder = Path(distributed.get_worker().local_directory, name)
    for file, content in files.items():
        if not (folder / file).exists():
            with replacing(folder / file) as stream:
                stream.write(content)
    return read_in_worker(pdf, settings._replace(models=folder), location)
