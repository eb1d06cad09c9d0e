import json

import pytest

from ontodoc import Author, Record
from tests.pdfs import EXAMPLES
from tests.web.serving import RECORDS, serving


@pytest.fixture
def served(tmp_path):
    """The `library` fixture's folder, served with the default settings."""
    with serving(tmp_path / "library") as running:
        yield running


@pytest.fixture(scope="session")
def public(tmp_path_factory):
    """Served with --public, for tests that only read: RECORDS, a PDF, a draft and a removed paper."""
    folder = tmp_path_factory.mktemp("private-folder")
    (records := folder / "records.jsonl").write_text("\n".join(map(json.dumps, RECORDS)), encoding="utf-8")
    with serving(folder / "library", public=True, query_seconds=20) as running:
        library = running.library
        running.ids = library.add(records, EXAMPLES / "papers" / "ontology-alignment.pdf").papers
        secret = Record(title="Unannounced Skip Lists", authors=[Author("Zelda Unannounced"), Author("Helena Marwick")])
        (running.draft,) = library.add(secret, draft=True).papers
        (running.removed,) = library.add(Record(title="Unannounced Retraction", authors=[Author("Yuri Gone")])).papers
        library.remove(running.removed)
        library.find_topics(k=2)
        yield running
