import pytest

from ontodoc import Library
from tests.graph import servers
from tests.graph.samples import fill

REMOTE = [pytest.param(name, marks=pytest.mark.heavy) for name in ("oxigraph", "virtuoso")]


@pytest.fixture(scope="session", params=["embedded", *REMOTE])
def addresses(request, tmp_path_factory):
    """What `use_store` takes, for each kind of store in turn."""
    if request.param == "embedded":
        yield None, None
        return
    start = getattr(servers, request.param)
    with start(tmp_path_factory.mktemp(request.param)) as found, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTODOC_STORE_USER", "dba")
        patch.setenv("ONTODOC_STORE_PASSWORD", servers.PASSWORD)
        yield found


@pytest.fixture(scope="session")
def known(addresses, tmp_path_factory):
    """The sample library in each store. Only read it."""
    with Library(tmp_path_factory.mktemp("known")) as library:
        fill(library).use_store(*addresses)
        yield library


@pytest.fixture
def stored(library, addresses):
    """An empty library in each store."""
    library.use_store(*addresses)
    return library
