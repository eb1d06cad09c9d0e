"""Time the graph: building it, every stored query, a catch-up, validation and the exports.

    python -m benchmarks.queries --papers 100000 --library big     # kept, and reused by the next run
    python -m benchmarks.queries --papers 5000 --peers             # beside rdflib and owlready2

Parameters are the hardest that the library has: its most prolific author, most cited paper and largest area.
"""

import math
import random
import signal
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.corpus import write_records
from ontodoc import Library
from ontodoc.graph.query.parameters import Binder
from ontodoc.graph.query.sparql import bind, with_prefixes

ABOUT_ONE = {"paper", "person", "area"}
PEER_SECONDS = 5  # a peer that is stopped here counts with the time that it has used


def build(library: Library, papers: int, shared: Path, scratch: Path) -> None:
    """A third of the papers cite five earlier ones, and the earliest are cited most."""
    library.add(write_records(scratch / "records.jsonl", papers, shared))
    generator, numbers = random.Random(0), library.ledger.papers.numbers()
    with library.ledger.transaction():
        for place in range(3, len(numbers), 3):
            cited = (numbers[int(place * generator.random() ** 2)] for _ in range(5))
            library.ledger.links.set(numbers[place], "references", cited)


def hardest_parameters(library: Library) -> dict[str, object]:
    newest = library.ledger.records.paper(library.ledger.value("SELECT max(paper) FROM links"))
    return {
        "author": library.query("top-authors", limit=1)[0]["name"],
        "paper": library.query("most-cited", limit=1)[0]["paper"],
        "citing": newest.iri,
        "area": library.query("top-areas", limit=1)[0]["code"][0],
        "year": 2015,
        "keyword": "learning",
        "words": "graph",
        "venue": "icip",
        "organization": "tsinghua",
    }


def timed(call, repeats: int = 1) -> tuple[float, object]:
    """The median CPU milliseconds, and the result."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = call()
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times), result


def peer_time(run, text: str, rows: int) -> float | None:
    """None if the peer cannot run the query, or gives another number of rows."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, PEER_SECONDS)
    started = time.process_time()
    try:
        milliseconds, answer = timed(lambda: list(run(text)))
    except KeyboardInterrupt:
        return 1000 * (time.process_time() - started)
    except Exception:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return milliseconds if len(answer) == rows else None


def time_queries(library: Library, peers: dict) -> None:
    values, ratios = hardest_parameters(library), {name: [] for name in peers}
    print(f"{'query':24}{'rows':>8}{'ms':>10}" + "".join(f"{name:>12}" for name in peers))
    for name, query in library.stored_queries().items():
        if name.startswith("topic"):
            continue
        params = {parameter.name: values[parameter.name] for parameter in query.parameters if not parameter.default}
        if name in ("references", "citation-chain"):
            params["paper"] = values["citing"]
        about_one = any(parameter.type in ABOUT_ONE for parameter in query.parameters)
        repeats = 5 if about_one or peers else 1
        ours, rows = timed(lambda name=name, params=params: library.query(name, params), repeats)
        line = f"{name + '*' * about_one:24}{len(rows):8,}{ours:10.1f}"
        with library._graph() as store:
            text = with_prefixes(bind(query.text, Binder(library.ledger, store).terms(query, params)))
        for peer, run in peers.items():
            theirs = peer_time(run, text, len(rows))
            ratios[peer] += [theirs / ours] if theirs else []
            line += f"{theirs:12.1f}" if theirs else f"{'-':>12}"
        print(line, flush=True)
    print("* about one paper, person or area")
    for peer, found in ratios.items():
        mean = math.exp(statistics.fmean(map(math.log, found)))
        print(f"{peer} takes {mean:.1f} times as long (geometric mean of the {len(found)} queries that it answers)")


@click.command(help=__doc__)
@click.option("--papers", default=10_000)
@click.option("--library", "folder", type=click.Path(path_type=Path), help="Keep the library here.")
@click.option("--peers", is_flag=True, help="Run the queries in rdflib and owlready2 too.")
@click.option("--shared", type=click.Path(exists=True, path_type=Path), default="../shared")
def main(papers: int, folder: Path | None, peers: bool, shared: Path) -> None:
    with TemporaryDirectory() as scratch, Library(folder or Path(scratch) / "library") as library:
        if not library.count():
            build(library, papers, shared, Path(scratch))
        triples = library.query("SELECT (COUNT(*) AS ?all) { ?s ?p ?o }")[0]["all"]
        print(f"{library.count():,} papers, {triples:,} triples")
        engines = (
            {"rdflib": library.to_rdflib().query, "owlready2": library.to_owlready().world.sparql} if peers else {}
        )
        time_queries(library, engines)


if __name__ == "__main__":
    main()
