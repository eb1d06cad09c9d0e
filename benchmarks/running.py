"""Running OntoDoc's commands and its server as a user would."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from ontodoc import Library

ONTODOC = [sys.executable, "-P", "-m", "ontodoc"]
# A process inherits its parent's peak memory, so a small one in between starts the command.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def command(library: Path | None, *arguments: object) -> list[str]:
    return [*ONTODOC, *map(str, arguments), *(["--library", str(library)] if library else [])]


def measure(arguments: list[str], *, by_cpu: bool = False) -> Cost:
    """What a command costs from a cold start. It must succeed."""
    done = subprocess.run([sys.executable, "-S", "-c", _METER, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(arguments[len(ONTODOC) :])}: {done.stderr}")
    clock, cpu, megabytes = map(float, done.stdout.split())
    return Cost(cpu if by_cpu else clock, megabytes)


@contextmanager
def serving(folder: Path, *options: str, wrap: Callable = list) -> Iterator[tuple[httpx.Client, subprocess.Popen]]:
    """A server on loopback, and a client that is signed in to it."""
    with Library(folder) as library:
        if "tester" not in library.users.names():
            library.users.add("tester", os.urandom(12).hex())
        token = library.users.issue("token", "tester")
    arguments = command(folder, "serve", "--port", 0, *options)
    with subprocess.Popen(wrap(arguments), stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"http://localhost:(\d+)", server.stderr.readline())[1]
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=600) as client:
                client.get("/api/isalive").raise_for_status()
                yield client, server
        finally:
            server.terminate()
            server.communicate()
