"""What the server has its workers do. Workers import this module, so it stays light."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ontodoc

if TYPE_CHECKING:
    from ontodoc.ingest.uploads import Upload
    from ontodoc.ledger.tables.steps import Step


def export(
    folder: Path, format_: str, out: Path, iris: list[str] | None, words: str, filters: Any, is_public: bool
) -> None:
    """Write these papers, or else what a search finds, or with no words and no filters the whole library."""
    with ontodoc.Library(folder, create=False) as library:
        library.set_public(is_public)  # the search must not look into the text of PDFs
        if iris is not None:
            library.export(format_, out, papers=library.lookup_all(iris).values(), pdfs=False)
        else:
            is_search = words or any(filters.values())
            found = library.search_all(words, **filters) if is_search else None
            library.export(format_, out, papers=found, pdfs=False)


def upload(folder: Path, name: str, content: bytes, step: int | None) -> list["Upload"]:
    """In the server, a write would wait for the interpreter behind every reader while it held the ledger."""
    with ontodoc.Library(folder, create=False) as library:
        return library.upload(name, io.BytesIO(content), step=step)


def publish_confident(folder: Path) -> tuple[int, int | None]:
    """How many drafts, and the step that undoes it."""
    with (
        ontodoc.Library(folder, create=False) as library,
        library.step("publish", "published the confident drafts") as step,
    ):
        return library.publish_confident(), step.number


def undo(folder: Path, number: int) -> "Step":
    with ontodoc.Library(folder, create=False) as library:
        return library.undo(number)


def redo(folder: Path, number: int) -> "Step":
    with ontodoc.Library(folder, create=False) as library:
        return library.redo(number)


def find_topics(folder: Path, k: int | None) -> None:
    with ontodoc.Library(folder, create=False) as library:
        library.find_topics(k=k)
        library.search(limit=0)  # the index catches up here, and not in the server


def update_graph(folder: Path) -> None:
    with ontodoc.Library(folder, create=False) as library:
        library.update_graph()
