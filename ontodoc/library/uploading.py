"""Files that other people send."""

import shutil
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from ontodoc import workers
from ontodoc.errors import InputError, OntoDocError
from ontodoc.ledger import AMONG, among
from ontodoc.ledger.intake import Outcome, Status
from ontodoc.library.adding import Adding
from ontodoc.normalize.text import clean
from ontodoc.record import Claim
from ontodoc.sources.targets import claims_of, failure, is_pdf, unread_pdf

UPLOAD_SECONDS = 300


class Upload(Struct):
    """What became of one paper in an uploaded file: its id and title, or the error."""

    source: str
    status: Status
    paper: str | None
    title: str | None
    error: str | None


class Uploading(Adding):
    def upload(self, name: str, content: BinaryIO) -> list[Upload]:
        """Add one file from someone else as drafts. It is parsed in a worker, and its links are never followed."""
        name = clean(PureWindowsPath(name).name).replace("::", ":").lstrip(".")
        name = name.encode()[-200:].decode(errors="ignore") or "upload"
        outcomes: list[Outcome] = []
        with TemporaryDirectory() as folder:
            with (path := Path(folder, name)).open("wb") as copy:
                shutil.copyfileobj(content, copy)
            self.add_claims(self._uploaded(path), draft=True, on_outcome=outcomes.append)
        title = "json_extract(CAST(record AS TEXT), '$.title')"
        sql = f"SELECT id, {title} FROM papers JOIN records ON paper = number WHERE id {AMONG}"
        titles = dict(self.ledger.db.execute(sql, [among(outcome.paper or "" for outcome in outcomes)]))
        return [Upload(name, status, paper, titles.get(paper), error) for _, status, paper, error in outcomes]

    def _uploaded(self, path: Path) -> list[Claim]:
        if is_pdf(path):
            return [unread_pdf(path)]
        try:
            return workers.run(_entries, path, self.path / "rules", seconds=UPLOAD_SECONDS)
        except OntoDocError as error:
            return [failure(path, error)]
        except Exception as error:  # whatever a file does to its reader, the next file goes on
            return [failure(path, InputError(f"the reader failed on it ({type(error).__name__}: {error})"))]


def _entries(path: Path, rules: Path) -> list[Claim]:
    return [replace(claim, path=None) for claim in claims_of(path, rules=rules, links=False)]
