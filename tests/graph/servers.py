"""Real SPARQL servers, and stand-ins, on loopback."""

import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx

PASSWORD = "a-test-password"
MAX_ROWS = 500  # Virtuoso cuts results here

VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {rows}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(command, folder, url):
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _answers(url):
                assert process.poll() is None, f"{command[0]} did not start"
                time.sleep(0.1)
            yield
        finally:
            process.kill()


def _answers(url):
    try:
        return httpx.post(url, data={"query": "ASK {}"}).is_success
    except httpx.TransportError:
        return False


@contextmanager
def oxigraph(folder):
    """Gives the addresses for queries and for updates."""
    address = f"127.0.0.1:{free_port()}"
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or "oxigraph"
    with _running([program, "serve", "--bind", address], folder, f"http://{address}/query"):
        yield f"http://{address}/query", f"http://{address}/update"


@contextmanager
def virtuoso(folder):
    """Updates need the user dba with PASSWORD."""
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=sql, http=http, rows=MAX_ROWS))
    with _running(["virtuoso-t", "+foreground"], folder, f"http://127.0.0.1:{http}/sparql"):
        change = f"exec=user_set_password('dba', '{PASSWORD}');"
        subprocess.run(["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", change], check=True, capture_output=True)
        yield f"http://127.0.0.1:{http}/sparql", f"http://127.0.0.1:{http}/sparql-auth"


@contextmanager
def stand_in(reply):
    """Answers every request with `reply(headers)`: a status, headers and a body. Gives its URL and the paths asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = reply(self.headers)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", asked
        server.shutdown()
