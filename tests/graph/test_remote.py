import base64
import socket

import pytest

from ontodoc import Library
from ontodoc.errors import InputError, LibraryError
from ontodoc.graph.stores.remote import RemoteStore
from tests.graph.samples import PLANNING, RANKING
from tests.graph.servers import stand_in

TITLES = "SELECT ?title { ?paper a od:Document ; dcterms:title ?title }"
CUT_OFF = b'{"head":{"vars":["s"]},"results":{"bindings":[{"s":{"type":"uri","value":"urn:a"}}The query was cancelled'


@pytest.fixture
def server(addresses):
    if not addresses[0]:
        pytest.skip("needs a server")
    return addresses


def test_libraries_share_a_server_and_touch_no_other_graph(server, library, tmp_path):
    neighbour = RemoteStore(*server, "urn:x:neighbour")
    neighbour.add('<urn:x:a> <http://purl.org/dc/terms/title> "Not ours" .\n')
    library.use_store(*server)
    library.add(RANKING)
    with Library(tmp_path / "other") as other:
        other.use_store(*server)
        other.add(PLANNING)
        assert other.query(TITLES) == [{"title": PLANNING.title}]
        other.update_graph(rebuild=True)
    assert library.query("SELECT ?title { ?any dcterms:title ?title }") == [{"title": RANKING.title}]
    assert len(neighbour.query("SELECT * { ?s ?p ?o }").rows) == 1
    assert not list((library.path / "graph").glob("*-*"))


def test_a_server_that_lost_the_graph_gets_it_again(server, library):
    library.add(RANKING)
    library.use_store(*server)
    RemoteStore(**library.store).drop()
    assert library.query(TITLES) == [{"title": RANKING.title}]


def test_the_store_command(server, library, run):
    library.add(RANKING)
    assert "urn:uuid:" in run("store", server[0], "--update-url", server[1]).stdout
    assert RANKING.title in run("query", "papers").stdout
    assert run("store", "--embedded").stdout.strip().endswith("graph")
    assert RANKING.title in run("query", "papers").stdout


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, {}, CUT_OFF), "broken answer"),
        ((200, {"X-SQL-State": "S1TAT"}, b"{}"), "only part of the answer"),
        ((200, {}, b"<html>a home page</html>"), "broken answer"),
        ((200, {}, b'{"head":{"vars":["stamp"]},"results":{"bindings":[]}}'), "does not show what was written"),
        ((401, {}, b""), "ONTODOC_STORE_USER"),
        ((500, {}, b"Out of disk\nat line 1"), "500: Out of disk"),
    ],
)
def test_a_server_that_misbehaves_is_reported_and_not_remembered(library, reply, words):
    with stand_in(lambda _: reply) as (url, _), pytest.raises(LibraryError, match=words):
        library.use_store(url)
    assert library.store is None


def test_addresses_are_checked(library):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(LibraryError, match="cannot reach"):
            library.use_store(f"http://{address}/")
        with pytest.raises(InputError, match="keep credentials out"):
            library.use_store(f"http://me:secret@{address}/")
    with pytest.raises(InputError, match="not the http"):
        library.use_store("sparql")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [({"USER": "me", "PASSWORD": "pw"}, "Basic " + base64.b64encode(b"me:pw").decode()), ({"TOKEN": "t"}, "Bearer t")],
)
def test_credentials_come_from_the_environment(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(f"ONTODOC_STORE_{name}", value)

    def reply(headers):
        if headers.get("Authorization") == expected:
            return 200, {}, b'{"head":{},"boolean":true}'
        return 401, {"WWW-Authenticate": 'Basic realm="store"'}, b""

    with stand_in(reply) as (url, _):
        assert RemoteStore(url, url, "urn:x:graph").query("ASK {}") is True
