"""An OAI-PMH harvest from loopback into a library: its memory as it goes. Needs Linux.

python -m benchmarks.oai --records 100000
"""

import json
import subprocess
import sys
from html import escape
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import shared_option
from benchmarks.running import command
from tests.harvest.servers import oai_list, oai_record, oai_response, serving

BATCH = 200


def dublin_core(record: dict) -> str:
    names = [author if isinstance(author, str) else author["name"] for author in record["authors"]]
    values = [("title", record["title"]), ("description", record.get("abstract")), ("date", record.get("year"))]
    values += [("creator", name) for name in names]
    return "".join(f"<dc:{name}>{escape(str(value))}</dc:{name}>" for name, value in values if value)


def write_batches(folder: Path, count: int) -> None:
    with (folder / "records.jsonl").open(encoding="utf-8") as lines:
        for start in range(0, count, BATCH):
            records = [
                oai_record(start + n, dublin_core(json.loads(line))) for n, line in enumerate(islice(lines, BATCH))
            ]
            (folder / str(start)).write_text("".join(records), encoding="utf-8")


def usage(pid: int) -> str:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return f"{int(status['VmRSS'].split()[0]) / 1024:5.0f} MB {sum(map(int, ticks)) / 100:6.1f} CPU s"


@click.command(help=__doc__)
@click.option("--records", "count", default=100_000)
@shared_option
def main(count: int, shared: Path) -> None:
    with TemporaryDirectory() as name, serving() as site:
        folder = Path(name)
        corpus = [sys.executable, "-m", "benchmarks.corpus", str(count), str(folder / "records.jsonl")]
        subprocess.run([*corpus, "--shared", str(shared)], check=True)
        write_batches(folder, count)

        def answer(query: dict[str, str]) -> str:
            if query["verb"] == "Identify":
                return oai_response("<Identify/>")
            start = int(query.get("resumptionToken", 0))
            if start and (start + BATCH) % (count // 10) == 0:
                click.echo(f"{start + BATCH:8,} records {usage(harvest.pid)}")
            token = str(start + BATCH) if start + BATCH < count else ""
            return oai_list([(folder / str(start)).read_text(encoding="utf-8")], token)

        site.routes["/oai"] = answer
        harvest = subprocess.Popen(command(folder / "library", "harvest", f"{site.url}/oai", "--jobs", 1))
        sys.exit(harvest.wait())


if __name__ == "__main__":
    main()
