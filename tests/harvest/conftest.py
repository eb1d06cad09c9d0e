import pytest

from harvest.web import Fetcher
from tests.harvest.servers import serving


@pytest.fixture
def site():
    with serving() as served:
        yield served


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that fetchers would have waited before trying again."""
    asked = []
    monkeypatch.setattr(Fetcher, "sleep", staticmethod(asked.append))
    monkeypatch.setattr(Fetcher, "_left_alone", {})
    return asked


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives the records that are read from it."""
    from ontodoc.normalize.records import normalize
    from tests.harvest.files import records_in

    def records(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [normalize(record, detect=False) for record in records_in(path, **options)]

    return records
