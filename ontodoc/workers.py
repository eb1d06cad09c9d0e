"""Running a function in another process, so that a hang or a crash costs only that call.

Workers are plain child interpreters. Unlike multiprocessing's, they are safe to start from a threaded server,
need no `__main__` guard in the user's script, and end by themselves when their parent is killed.
"""

import atexit
import faulthandler
import os
import pickle
import select
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from ontodoc.errors import OntoDocError

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS = 60
MEMORY_BYTES = 4 << 30
_LOOKAHEAD = 4  # items per job that may wait behind a slow one

_idle: list["_Worker"] = []


class WorkerError(OntoDocError):
    """The call did not return: it ran out of time or memory, or took its process down."""


class TimeLimitError(WorkerError):
    """The call ran out of time."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(function: Callable[..., Result], *arguments: Any, seconds: float = SECONDS) -> Result:
    """Call an importable function in an idle worker, or in a new one. Safe from any thread; give absolute paths."""
    worker = _take_worker()
    try:
        result, error = worker.call(function, arguments, seconds)
    except BaseException:
        worker.stop()
        raise
    _idle.append(worker)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def in_order(function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None) -> Iterator[Result]:
    """Map a function that calls `run` over items, several at a time, reading only a little ahead."""
    jobs = jobs or cores()
    threads = ThreadPoolExecutor(jobs)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(threads.submit(function, item))
            while pending and (len(pending) > jobs * _LOOKAHEAD or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


class _Worker:
    def __init__(self) -> None:
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self.parent = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from ontodoc.workers import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | one_thread | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        assert self.process.stdin and self.process.stdout
        started = time.monotonic()
        try:
            self.process.stdin.write(pickle.dumps((function, arguments, seconds)))
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if time.monotonic() - started >= seconds:
                raise TimeLimitError(f"stopped at the time limit of {seconds:g} s") from None
            raise WorkerError("crashed or ran out of memory") from None

    def stop(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()


def _take_worker() -> _Worker:
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.parent == os.getpid() and worker.process.poll() is None:
                return worker
    return _Worker()


@atexit.register
def stop_idle() -> None:
    """Workers stay warm between calls, until this."""
    while _idle:
        if (worker := _idle.pop()).parent == os.getpid():
            worker.stop()


def serve() -> None:
    """A worker's life: answer calls until the parent's pipe closes."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    if sys.platform == "linux":
        import resource

        threading.Thread(target=_end_with_parent, daemon=True).start()
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    calls = os.fdopen(0, "rb")
    while calls.peek(1):
        function, arguments, seconds = pickle.load(calls)
        faulthandler.dump_traceback_later(seconds, exit=True)  # a C thread, so it ends a hang inside C too
        try:
            reply: tuple[Any, Exception | None] = function(*arguments), None
        except MemoryError:
            return
        except Exception as error:
            reply = None, error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, replies)
        replies.flush()


def _end_with_parent() -> None:
    """Also in the middle of a call, which might go on writing to a library for minutes."""
    pipe = select.poll()
    pipe.register(0, select.POLLHUP)
    pipe.poll()
    os._exit(1)
