"""The page reader on real pages: its accuracy, and its speed beside trafilatura and a bare lxml parse.

pip install trafilatura
python -m benchmarks.pages
"""

import json
import re
import runpy
import time
from collections.abc import Callable
from pathlib import Path

import click
import lxml.html
import msgspec

from benchmarks.corpus import shared_option
from harvest.entry import HarvestError
from harvest.pages import read_page
from harvest.pages.listing import read_listing
from harvest.pages.page import Page, decode_page
from harvest.pages.rules import load_rules
from ontodoc.record import Record
from ontodoc.sources.records import record_of

FIELDS = ("title", "authors", "abstract", "doi")
TAGS = re.compile(rb'<meta\s(?:[^>"]|"[^"]*")*>|ld\+json', re.IGNORECASE)


def labelled(shared: Path, index: str) -> list[tuple[dict, bytes]]:
    lines = map(json.loads, (shared / "harvest" / index).read_text(encoding="utf-8").splitlines())
    return [(line, (shared / f"harvest/pages/{line['id']}.html").read_bytes()) for line in lines]


def read(data: bytes, rules: bool = True) -> Record:
    """From the bytes of a saved page, without its address."""
    try:
        return record_of(read_page(decode_page(data), rules=load_rules() if rules else []))
    except HarvestError as error:
        return Record(error=str(error))


def accuracy(shared: Path, *, rules: bool, tags: bool = True) -> dict[str, float]:
    scorer = runpy.run_path(str(shared / "tools/score.py"))
    found = (
        (truth, read(data if tags else TAGS.sub(b"", data), rules)) for truth, data in labelled(shared, "pages.jsonl")
    )
    return scorer["summarize"]([scorer["score_paper"](truth, msgspec.to_builtins(record)) for truth, record in found])


def wrong_other_pages(shared: Path, *, rules: bool) -> list[str]:
    """The listings whose links or next page differ, and whatever is taken for a paper."""
    wrong = []
    for truth, data in labelled(shared, "other-pages.jsonl"):
        listing = read_listing(Page(decode_page(data), truth["url"]), load_rules() if rules else [])
        if not read(data, rules).error or ("links" in truth and listing != (truth["links"], truth["next"] or "")):
            wrong.append(truth["id"])
    return wrong


def milliseconds(pages: list[bytes], readers: dict[str, Callable[[bytes], object]]) -> dict[str, float]:
    """CPU time per page. The readers take turns over all the pages, and each counts its best of five rounds."""
    from trafilatura.meta import reset_caches

    best = dict.fromkeys(readers, float("inf"))
    for _ in range(5):
        for name, reader in readers.items():
            reset_caches()  # or trafilatura would remember the last round's dates
            start = time.process_time()
            for data in pages:
                reader(data)
            best[name] = min(best[name], 1000 * (time.process_time() - start) / len(pages))
    return best


@click.command(help=__doc__)
@shared_option
def main(shared: Path) -> None:
    import trafilatura

    for name, options in {
        "with site rules": {"rules": True},
        "without site rules": {"rules": False},
        "without rules, meta tags or JSON-LD": {"rules": False, "tags": False},
    }.items():
        scores = accuracy(shared, **options)
        click.echo(f"{name:38}" + "  ".join(f"{field} {scores[field]:5.1f}" for field in FIELDS))
    click.echo(f"other pages misread: {wrong_other_pages(shared, rules=True) + wrong_other_pages(shared, rules=False)}")
    readers = {"ontodoc": read, "lxml": lxml.html.fromstring, "trafilatura": trafilatura.extract_metadata}
    times = milliseconds([data for _, data in labelled(shared, "pages.jsonl")], readers)
    for name, spent in times.items():
        click.echo(f"{name:12} {spent:6.1f} ms a page; ontodoc takes {times['ontodoc'] / spent:.2f} of that")


if __name__ == "__main__":
    main()
