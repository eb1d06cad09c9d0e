import os
import re
import select
import subprocess
import sys

import pytest

from ontodoc import workers


def test_a_hang_inside_c_is_stopped_and_the_next_call_works():
    with pytest.raises(workers.TimeLimitError, match=r"time limit of 0\.3 s"):
        workers.run(re.match, r"(a+)+$", "a" * 60 + "!", seconds=0.3)
    assert workers.run(abs, -2) == 2


def test_a_crash_costs_only_its_own_call():
    def call(number):
        try:
            return workers.run(os.abort) if number == 2 else workers.run(abs, -number)
        except workers.WorkerError as error:
            return str(error)

    assert list(workers.in_order(call, range(5), jobs=2)) == [0, 1, "crashed or ran out of memory", 3, 4]


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit is Linux's")
def test_memory_is_limited():
    with pytest.raises(workers.WorkerError, match="memory"):
        workers.run(bytearray, workers.MEMORY_BYTES)


def test_exceptions_come_back_and_printing_does_no_harm():
    assert workers.run(os.write, 1, b"noise") == 5
    with pytest.raises(ValueError, match="invalid literal"):
        workers.run(int, "x")


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from ontodoc import workers\nprint(workers.run(abs, -7))")
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "7\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a busy worker watch its parent")
def test_a_busy_worker_ends_with_its_parent(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    work = f"import time; held = open({str(pipe)!r}, 'w'); time.sleep(30)"
    script = f"from ontodoc import workers; workers.run(exec, {work!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as parent, pipe.open() as held:
        parent.kill()
        assert select.select([held], [], [], 10)[0] and held.read() == ""
