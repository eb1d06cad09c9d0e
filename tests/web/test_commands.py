import re
import signal
import socket
import subprocess
import sys

import httpx
from click.testing import CliRunner

from ontodoc.cli import main
from tests.web.serving import PASSWORD


def test_users(library):
    def users(*arguments, password=""):
        return CliRunner().invoke(main, ["users", "--library", str(library.path), *arguments], f"{password}\n")

    assert "from 8 to" in users("add", "ana", password="short").output
    assert users("add", "ana", password="pássword one").exit_code == 0
    assert library.users.verify("Ana", "pa\u0301ssword one")
    assert "already" in users("add", "ANA", password=PASSWORD).output
    users("password", "ana", password=PASSWORD)
    assert library.users.verify("ana", PASSWORD)
    first, second = (users("token", "ana", "--label", "harvest").stdout.strip() for _ in range(2))
    assert first not in users().stdout
    users("revoke", re.search(r"token (\w+) .* harvest", users().stdout)[1])
    assert {library.users.holder("token", secret) for secret in (first, second)} == {None, "ana"}
    users("remove", "ana")
    assert {library.users.holder("token", secret) for secret in (first, second)} == {None}
    assert users("token", "ana").exit_code == 1


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "already in use" in result.output) == (1, True)


def test_serve_invites_and_commands_work_beside_it(tmp_path, run, lines):
    command = [sys.executable, "-m", "ontodoc", "serve", "--port", "0", "--library", tmp_path / "library"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            server.stderr.readline()
            port, key = re.search(r"http://localhost:(\d+)/setup\?key=(\S+)", server.stderr.readline()).groups()
            with httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
                client.post("/setup", data={"key": key, "name": "ana", "password": PASSWORD, "again": PASSWORD})
                assert client.get("/api/papers").json()["total"] == 0
                assert run("add", lines({"title": "Added Meanwhile"})).exit_code == 0
                assert "Added Meanwhile" in client.get("/search?q=meanwhile").text
                assert run("search", "--rebuild").exit_code == run("add", lines({"title": "Rebuilt"})).exit_code == 0
                assert client.get("/api/papers").json()["total"] == 2
                assert "Added Meanwhile" in run("query", "papers").output
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
