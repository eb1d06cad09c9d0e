"""Try each limit of docs/limits.md, at its real value, under a cap on memory and time.

    python -m benchmarks.limits            # about six minutes, most of it spent waiting for time-outs
    python -m benchmarks.limits --quick    # without those that take long or write large files

Each input must be refused with a message that names the limit. A good file after each bad one must arrive.
"""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.limits_cases import Case, Setting, cases
from benchmarks.running import command, serving
from ontodoc import Library, Record

MEMORY_BYTES = 2 << 30
SECONDS = 20  # beyond what a case must wait


def capped(arguments: list[str]) -> list[str]:
    return ["prlimit", f"--data={MEMORY_BYTES}", *arguments]


def refusal(case: Case, setting: Setting) -> str:
    """What a command or the server says."""
    if case.request:
        with serving(setting.library, wrap=capped) as (client, _):
            answer = case.request(client)
            client.get("/api/papers").raise_for_status()
        assert answer.status_code != 500, answer.text
        return f"{answer.status_code} {answer.text}"
    arguments = case.arguments(setting)
    is_batch = arguments[0] == "add" and not case.is_fatal
    good = setting.write("good.jsonl", '{"title": "The Next File"}')
    line = command(setting.library, *arguments, *[good] * is_batch)
    done = subprocess.run(capped(line), capture_output=True, text=True, timeout=case.waits + SECONDS)
    assert done.returncode in (1, 2) and "Traceback" not in done.stderr, done
    if is_batch:
        with Library(setting.library) as library:
            library.show("The Next File")
    return done.stderr


def attempt(case: Case) -> tuple[float, str]:
    # A stopped server's worker takes a moment to follow it.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        setting = Setting(Path(folder), stack)
        with Library(setting.library) as library:
            library.add(Record(title="Already Here"))
        started = time.perf_counter()
        said = refusal(case, setting)
        return time.perf_counter() - started, said


@click.command(help=__doc__)
@click.option("--quick", is_flag=True)
def main(quick: bool) -> None:
    chosen = [case for case in cases() if not (quick and case.is_slow)]
    with ThreadPoolExecutor(len(chosen)) as threads:
        waiting = {case.name: threads.submit(attempt, case) for case in chosen if case.waits}
        for case in sorted(chosen, key=lambda case: case.waits):
            seconds, said = waiting[case.name].result() if case.waits else attempt(case)
            named = re.search(case.message, said)
            assert named, f"{case.name}: {said[:500]}"
            click.echo(f"{case.name:20}{seconds:7.1f} s  {named[0]}")
    click.echo(f"All {len(chosen)} inputs were refused.")


if __name__ == "__main__":
    main()
