"""The server under load: page times, GROBID throughput, and readers during a bulk upload.

    python -m benchmarks.web --papers 100000 --library big-library [pages] [grobid] [upload]

The library is filled on the first run, and kept. The upload adds some 2,000 papers to it.
"""

import http.client
import itertools
import json
import os
import random
import resource
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click
import httpx

from benchmarks.corpus import records, shared_option, write_records
from benchmarks.running import command, measure, serving
from ontodoc import Library

RUNS = 40
READERS = 20
GROBID_CLIENTS = 10  # as grobid-client-python sends them
PARTS = ("pages", "grobid", "upload")


def addresses(library: Library) -> dict[str, list[str]]:
    """For each kind of page, addresses that differ as visitors' would."""
    pick = random.Random(0)
    papers = list(library.ledger.records.papers(pick.sample(library.ledger.papers.numbers(), RUNS)))
    facets = library.search(limit=0, facets=True).facets
    words = [word for paper in papers for word in paper.record.title.split() if word.isalpha()]
    areas = [facet.value for facet in facets["subject"] if "://" not in facet.value]
    people = [facet.value for facet in facets["author"]] + [paper.creators[0].iri for paper in papers if paper.creators]
    places = [place.iri for paper in papers for place in paper.organizations.values()]
    topics = [topic.iri for topic in library.topics(with_papers=False).topics]

    def own(iris: list[str]) -> list[str]:
        return [iri.replace(library.ledger.base, "/") for iri in iris]

    kinds = {
        "overview": ["/"],
        "all papers": [f"/search?page={page}" for page in range(1, 200, 5)],
        "search": [f"/search?q={'+'.join(pick.sample(words, pick.choice([1, 1, 2, 3])))}" for _ in papers],
        "search with filters": [f"/search?q={pick.choice(words)}&year=2015-&area={pick.choice(areas)}" for _ in papers],
        "paper": own([paper.iri for paper in papers]),
        "reviewers": [f"/paper/{paper.id}/reviewers" for paper in papers],
        "person": own(people),
        "organization": own(places),
        "areas": ["/areas"],
        "area": [f"/area/{code}" for code in areas],
        "topics": ["/topics"],
        "topic": own(topics),
        "review queue": ["/review"],
        "review form": [f"/paper/{paper.id}/edit" for paper in papers],
        "duplicates": [f"/review/duplicates?kind={kind}" for kind in ("paper", "person", "organization")],
        "stored query": [f"/query/co-authors?author={iri}" for iri in people],
        "OAI-PMH batch": ["/oai?verb=ListRecords&metadataPrefix=oai_dc"],
    }
    return {kind: list(itertools.islice(itertools.cycle(paths), RUNS)) for kind, paths in kinds.items() if paths}


def cpu_seconds(pid: int) -> float:
    """Of a running process and its children. Unlike wall time, this holds on a busy machine."""
    children = map(int, subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split())
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def time_pages(client: httpx.Client, pid: int, kinds: dict[str, list[str]]) -> None:
    click.echo(f"{'ms':22}{'median':>8}{'p95':>8}{'CPU':>8}")
    everything = []
    for kind, paths in kinds.items():
        client.get(paths[-1])  # templates compile on first use
        cpu = cpu_seconds(pid)
        times = [1000 * client.get(path).raise_for_status().elapsed.total_seconds() for path in paths]
        click.echo(f"{kind:22}{median(times):8.0f}{p95(times):8.0f}{1000 * (cpu_seconds(pid) - cpu) / RUNS:8.0f}")
        everything += times
    click.echo(f"{'all':22}{median(everything):8.0f}{p95(everything):8.0f}")


def post_headers(port: int, pdfs: list[Path]) -> Counter[int]:
    """By the plainest client, since it shares the cores with the server."""

    def post(pdf: Path) -> int:
        start = b'--edge\r\nContent-Disposition: form-data; name="input"; filename="a.pdf"\r\n\r\n'
        connection = http.client.HTTPConnection("127.0.0.1", port)
        body, kind = start + pdf.read_bytes() + b"\r\n--edge--\r\n", "multipart/form-data; boundary=edge"
        connection.request("POST", "/api/processHeaderDocument", body, {"Content-Type": kind})
        with connection.getresponse() as response:
            response.read()
        connection.close()
        return response.status

    with ThreadPoolExecutor(GROBID_CLIENTS) as threads:
        return Counter(threads.map(post, pdfs))


def compare_grobid(port: int, pid: int, folder: Path) -> None:
    def children_cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    pdfs = sorted(folder.glob("*.pdf"))
    post_headers(port, pdfs[:20])
    for _ in range(3):
        cli_cpu = children_cpu()
        cli = measure(command(None, "extract", folder, "--format", "jsonl")).seconds
        cli_cpu, server_cpu, started = children_cpu() - cli_cpu, cpu_seconds(pid), time.perf_counter()
        statuses = post_headers(port, pdfs)
        served, server_cpu = time.perf_counter() - started, cpu_seconds(pid) - server_cpu
        click.echo(
            f"PDFs a second: CLI {len(pdfs) / cli:.0f}, GROBID endpoint {len(pdfs) / served:.0f} = {cli / served:.0%}"
            f" (by CPU time, {cli_cpu / server_cpu:.0%}); statuses {dict(statuses)}"
        )


def read_during_upload(client: httpx.Client, paths: list[str], shared: Path) -> None:
    bibliography = "\n".join(map(json.dumps, records(2000, shared, seed=time.time_ns())))
    files = [(pdf.name, pdf.read_bytes()) for pdf in sorted((shared / "papers/dev/pdf").glob("*.pdf"))[:100]]
    files.insert(50, ("records.jsonl", bibliography.encode()))
    done = threading.Event()

    def read(seed: int) -> list[int]:
        pick = random.Random(seed)
        return [client.get(pick.choice(paths), follow_redirects=True).status_code for _ in iter(done.is_set, True)]

    def upload(file: tuple[str, bytes]) -> list[str]:
        return [one["status"] for one in client.post("/api/uploads", files={"files": file}).raise_for_status().json()]

    with ThreadPoolExecutor(READERS) as readers, ThreadPoolExecutor(3) as uploaders:
        reads = readers.map(read, range(READERS))
        try:
            outcomes = Counter(itertools.chain.from_iterable(uploaders.map(upload, files)))
            published = client.post("/api/queue/confident").raise_for_status().json()["published"]
            time.sleep(3)  # the index and the graph catch up under the readers too
        finally:
            done.set()
    statuses = Counter(itertools.chain.from_iterable(reads))
    click.echo(f"Uploaded {dict(outcomes)}, published {published}; {READERS} readers meanwhile got {dict(statuses)}")
    if statuses.keys() != {200}:
        raise click.ClickException("readers saw errors")


@click.command(help=__doc__)
@click.argument("parts", type=click.Choice(PARTS), nargs=-1)
@shared_option
@click.option("--papers", default=100_000)
@click.option("--library", "folder", type=click.Path(path_type=Path), required=True)
def main(parts: tuple[str, ...], shared: Path, papers: int, folder: Path) -> None:
    parts = parts or PARTS
    with Library(folder) as library, TemporaryDirectory() as scratch:
        if not library.count():
            library.add(write_records(Path(scratch, "records.jsonl"), papers, shared))
        if not library.topics(with_papers=False):
            library.find_topics(k=20)
        library.update_graph()
        click.echo(f"{library.count():,} papers")
        kinds = addresses(library)
    with serving(folder) as (client, server):
        if "pages" in parts:
            time_pages(client, server.pid, kinds)
        if "grobid" in parts:
            compare_grobid(client.base_url.port, server.pid, shared / "papers/dev/pdf")
        if "upload" in parts:
            read_during_upload(client, [path for paths in kinds.values() for path in paths], shared)


if __name__ == "__main__":
    main()
