"""Kill add, harvest, merge and serve at seeded random moments, or fill the disk under them, and check what is left.

    python -m benchmarks.kills --runs 200
    python -m benchmarks.kills --runs 40 --small-disk FOLDER

After each run the library must open, be sound and validate, and hold whole every paper that was reported as added.
Running the command again must give the library that an undisturbed run gives. FOLDER is an otherwise unused file system
of some tens of megabytes: the benchmark fills it to the last byte.
"""

import json
import math
import random
import shutil
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import httpx

from benchmarks.running import command, serving
from ontodoc import Library

EXAMPLES = Path(__file__).parent.parent / "examples/papers"
Harm = Callable[[subprocess.Popen], None]  # called when the work begins
Job = Callable[[Path, Harm], list[str]]  # gives the ids of the papers that it reported


def write_records(path: Path, count: int, generator: random.Random) -> Path:
    def word() -> str:
        return "".join(generator.choices("aeioulmnrst", k=7)).capitalize()

    people = [f"{word()} {word()}" for _ in range(count)]
    records = (
        {"title": " ".join(word() for _ in range(5)), "authors": generator.sample(people, 3), "year": 2000 + n % 20}
        for n in range(count)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def run_command(folder: Path, harm: Harm, *arguments: object) -> str:
    with subprocess.Popen(command(folder, *arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        harm(process)
        output, messages = process.communicate()
    assert b"Traceback" not in messages, messages.decode()
    return output.decode()


@contextmanager
def jobs(scratch: Path) -> Iterator[dict[str, Job]]:
    """Each works on a copy of the library at scratch/start."""
    generator = random.Random(0)
    files = [write_records(scratch / f"{name}.jsonl", 30, generator) for name in ("start", "first", "second", "feed")]
    with Library(scratch / "start") as start, Library(scratch / "repository") as repository:
        twins = start.add(files[0]).papers[:10]
        repository.add(write_records(files[3], 450, generator))
        repository.export("turtle", scratch / "some.ttl", papers=list(repository.papers())[:10])

    def add(folder: Path, harm: Harm) -> list[str]:
        lines = run_command(folder, harm, "add", "-v", files[1], scratch / "some.ttl", EXAMPLES, files[2])
        return [line.split("\t")[1] for line in lines.splitlines(keepends=True) if line.endswith("\n")]

    def harvest(folder: Path, harm: Harm) -> list[str]:
        run_command(folder, harm, "harvest", feed.base_url.join("/oai"), "--delay", 0.55)  # two pages a batch
        return []

    def merge(folder: Path, harm: Harm) -> list[str]:
        run_command(folder, harm, "merge", *twins)
        return twins

    def serve(folder: Path, harm: Harm) -> list[str]:
        reported = []
        with serving(folder) as (client, server), suppress(httpx.TransportError):
            harm(server)
            for file in [*sorted(EXAMPLES.iterdir()), files[1]]:
                answer = client.post("/api/uploads", files={"files": (file.name, file.read_bytes())})
                reported += [row["paper"] for row in answer.json() if "paper" in row] if answer.is_success else []
                client.post("/api/queue/confident")
        return reported

    with serving(scratch / "repository", "--public") as (feed, _):
        yield {job.__name__: job for job in (add, harvest, merge, serve)}


def contents(folder: Path, reported: list[str]) -> dict[str, tuple]:
    """What a library holds, by title, once it has passed every check."""
    with Library(folder, create=False) as library:
        assert library.ledger.column("PRAGMA integrity_check") == ["ok"]
        assert library.validate().conforms
        (row,) = library.query("SELECT (COUNT(*) AS ?papers) { ?paper a od:Document }")
        assert row["papers"] == library.search().total == library.count()
        papers = [*library.papers(), *library.papers("draft")]
        assert {library.show(id_).id for id_ in reported} <= {paper.id for paper in papers}
        assert all(library.pdf_path(paper) for paper in papers if paper.sources[0].pdf)
        assert len({paper.record.title for paper in papers}) == len(papers)
        return {
            paper.record.title: (
                paper.state,
                paper.record,
                [agent.name for agent in paper.creators],
                len(paper.sources),
            )
            for paper in papers
        }


def trial(job: Job, folder: Path, harm: Harm, expected: dict[str, tuple], relieve: Callable[[], None]) -> str:
    """Returns how far the job had got."""
    before = contents(folder, [])
    reported = job(folder, harm)
    relieve()
    left = contents(folder, reported)
    job(folder, lambda _: None)
    final = contents(folder, reported)
    assert final == expected, [title for title in final | expected if final.get(title) != expected.get(title)]
    return "not begun" if left == before else "finished" if left == expected else "midway"


def run(runs: int, seed: int = 0, small_disk: Path | None = None) -> Counter[tuple[str, str]]:
    generator, outcomes = random.Random(seed), Counter()
    with TemporaryDirectory() as temporary, jobs(scratch := Path(temporary)) as all_jobs:
        folder, ballast = (small_disk or scratch) / "library", (small_disk or scratch) / "ballast"

        def fresh() -> Path:
            shutil.rmtree(folder, ignore_errors=True)
            return shutil.copytree(scratch / "start", folder)

        def fill(room: int) -> None:
            ballast.write_bytes(bytes(max(shutil.disk_usage(folder).free - room, 0)))

        contents(scratch / "start", [])  # builds its graph and its index
        for name, job in all_jobs.items():
            seconds, begun = math.inf, []
            for _ in range(3):  # one slow run would put every kill after the end
                reported = job(fresh(), lambda _, begun=begun: begun.append(time.monotonic()))
                seconds = min(seconds, time.monotonic() - begun[-1])
            expected = contents(folder, reported)
            for _ in range(runs // len(all_jobs)):
                moment, room = seconds * generator.uniform(0.3, 1), int(2 ** generator.uniform(12, 21))
                kill = lambda process, moment=moment: threading.Timer(moment, process.kill).start()  # noqa: E731
                harm = (lambda _, room=room: fill(room)) if small_disk else kill
                outcomes[name, trial(job, fresh(), harm, expected, lambda: ballast.unlink(missing_ok=True))] += 1
        shutil.rmtree(folder)
    return outcomes


@click.command(help=__doc__)
@click.option("--runs", default=200)
@click.option("--seed", default=0)
@click.option("--small-disk", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(runs: int, seed: int, small_disk: Path | None) -> None:
    if small_disk and shutil.disk_usage(small_disk).total > 10**9:
        raise click.UsageError(f"{small_disk} is no small file system")
    for (name, stage), count in sorted(run(runs, seed, small_disk).items()):
        click.echo(f"{name:8} {stage:10} {count}")
    click.echo("Every check passed.")


if __name__ == "__main__":
    main()
