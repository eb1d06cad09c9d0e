"""The Tantivy index of a library's live papers. It is derived from the ledger, and catches up when it is read."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread

import tantivy

from ontodoc import workers
from ontodoc.errors import LibraryError, OntoDocError
from ontodoc.files import locked, replacing
from ontodoc.ledger import Ledger
from ontodoc.search.documents import ANALYZERS, SCHEMA, VERSION, document

WAIT_SECONDS = 3  # for another writer; after that, a search answers from what has been indexed so far
HEAP_BYTES = 50_000_000


class Index:
    def __init__(self, ledger: Ledger, *, anew: bool = False) -> None:
        self.ledger = ledger
        self.folder = ledger.derived_folder / "search" / str(VERSION)
        self._identity = ledger.setting("identity")
        self._loaded = -1
        if anew:
            shutil.rmtree(self.folder.parent, ignore_errors=True)
        with self._translate_errors():
            try:
                self._index = self._open()
            except ValueError:  # damaged, or written by a Tantivy that this one cannot read
                shutil.rmtree(self.folder)
                self._index = self._open()

    def searcher(self) -> tantivy.Searcher:
        with self._translate_errors():
            self.catch_up()
            if (position := self._position()) != self._loaded:
                self._index.reload()
                self._loaded = position
            return self._index.searcher()

    def catch_up(self) -> None:
        """Index what has changed. After a crash some of it is indexed twice, to the same result."""
        with self._translate_errors():
            if not (self.folder / "meta.json").exists():  # a purge has deleted it
                self._index, self._loaded = self._open(), -1
            if self._position() != self.ledger.sequence and (writer := self._writer()):
                try:
                    self._write(writer)
                finally:
                    writer.wait_merging_threads()

    def _open(self) -> tantivy.Index:
        if not (self.folder / "meta.json").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with locked(self.folder / "lock"):  # a second process must not empty what the first has filled
                if not (self.folder / "meta.json").exists():
                    (self.folder / "position").unlink(missing_ok=True)
                    tantivy.Index(SCHEMA, str(self.folder))
        index = tantivy.Index(SCHEMA, str(self.folder))
        index.config_reader("manual")
        for name, analyzer in ANALYZERS.items():
            index.register_tokenizer(name, analyzer)
        return index

    def _position(self) -> int:
        """The ledger's sequence when it was last indexed; 0 if that was another ledger, or a state that it has lost."""
        file = self.folder / "position"
        identity, _, sequence = file.read_text("utf-8").partition(" ") if file.exists() else ("", "", "")
        return int(sequence) if identity == self._identity and self.ledger.has_passed(int(sequence)) else 0

    def _writer(self) -> tantivy.IndexWriter | None:
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            try:
                return self._index.writer(HEAP_BYTES, num_threads=1)
            except ValueError as error:
                if "LockBusy" not in str(error):
                    raise
                time.sleep(0.02)
        return None

    def _write(self, writer: tantivy.IndexWriter) -> None:
        with self.ledger.snapshot():
            position, sequence = self._position(), self.ledger.sequence
            numbers = self.ledger.papers.changed_since(position)
            if position:
                writer.delete_documents_by_query(tantivy.Query.term_set_query(SCHEMA, "number", numbers))
            else:
                writer.delete_all_documents()
            has_texts = self.ledger.texts.exist()
            for number, paper in zip(numbers, self.ledger.records.public(numbers), strict=True):
                if paper.state == "live":
                    writer.add_json(document(number, paper, self.ledger.texts.of_paper(number) if has_texts else []))
        writer.commit()
        with replacing(self.folder / "position") as stream:
            stream.write(f"{self._identity} {sequence}".encode())

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:  # the one kind that Tantivy raises
            raise LibraryError(f"{self.folder}: {error} ('ontodoc search --rebuild' makes the index anew)") from error


class BackgroundIndexer:
    """Indexes on another core while a large `add` goes on."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._thread: Thread | None = None

    def start(self) -> None:
        if not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=_catch_up_in_worker, args=[self._ledger.folder], daemon=True)
            self._thread.start()

    def finish(self) -> None:
        if self._thread:
            self._thread.join()
        Index(self._ledger).catch_up()


def _catch_up_in_worker(folder: Path) -> None:
    """What fails here is met again, and reported, by the next `catch_up`."""
    with suppress(OntoDocError, OSError):
        workers.run(_catch_up, folder, seconds=3600)


def _catch_up(folder: Path) -> None:
    with closing(Ledger(folder, create=False)) as ledger:
        Index(ledger).catch_up()
