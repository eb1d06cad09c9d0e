"""Precision and recall of citation links and of cited works, on typeset papers that cite known ones. Needs TeX Live.

    python -m benchmarks.citations

The library holds the ACM side of the DBLP-ACM set, and the citing papers spell each work as DBLP does, so titles,
names and venues differ as they do in life. A quarter of the works are cited but kept out of the library, and every
tenth one has a decoy beside it, such as its "Part II" or its erratum. Volumes and pages are invented.
"""

import csv
import html
import json
import random
import re
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from msgspec.structs import replace
from rapidfuzz import fuzz

from benchmarks.corpus import records as filler_records
from benchmarks.corpus import shared_option
from benchmarks.typeset.latex import bibtex, typeset
from ontodoc import Library
from ontodoc.normalize.text import squeeze
from ontodoc.record import Author, Claim, Record

ARTICLE = r"\documentclass[%s]{article}\usepackage[T1]{fontenc}\usepackage{times,url}\pagestyle{myheadings}"
NATBIB = ARTICLE + r"\usepackage[%s]{natbib}"
PREAMBLES = {
    "plain": ARTICLE % "",
    "alpha": ARTICLE % "twocolumn",
    "amsplain": r"\documentclass{amsart}",
    "siam": ARTICLE % "11pt",
    "IEEEtran": r"\documentclass[conference]{IEEEtran}",
    "ACM-Reference-Format": r"\documentclass[sigconf]{acmart}",
    "splncs04": r"\documentclass[runningheads]{llncs}",
    "elsarticle-num": r"\documentclass[5p,twocolumn]{elsarticle}",
    "vancouver": ARTICLE % "twocolumn",
    "naturemag": ARTICLE % "twocolumn",
    "plainnat": NATBIB % ("twocolumn", "round"),
    "apalike": NATBIB % ("12pt", "round"),
    "chicago": NATBIB % ("", "round"),
    "agsm": NATBIB % ("twocolumn", "round"),
    # These print no titles, and the first two no heading either.
    "apsrev4-1": r"\documentclass[aps,prb,twocolumn]{revtex4-1}",
    "aipnum4-1": r"\documentclass[aip,jcp,reprint]{revtex4-1}",
    "rsc": NATBIB % ("twocolumn", "numbers") + r"\usepackage{mciteplus}\mciteErrorOnUnknownfalse",
    "iopart-num": ARTICLE % "",
    "mnras": r"\documentclass[usenatbib]{mnras}\usepackage{mathptmx}",
}
UNTITLED = {"apsrev4-1", "aipnum4-1", "rsc", "iopart-num", "mnras"}
PROSE = (
    "Earlier systems treat this as a batch problem, and pay for the whole collection when a part of it changes. " * 6
)
DECOYS = ["{}: Part II", "Erratum: {}", "{} Revisited", "Comments on ``{}''", "{} in Wireless Sensor Networks"]


def read_works(shared: Path, rng: random.Random) -> list[tuple[dict, Record | None]]:
    """Each work as it is cited, with the library's record of it, if the library has one."""
    tables = {}
    for name in ("dblp", "acm", "dblp-acm"):
        with (shared / "harvest" / "matching" / f"{name}.csv").open(encoding="utf-8") as file:
            tables[name] = list(csv.DictReader(file))
    acm = {row["id"]: row for row in tables["acm"]}
    twins = {row["idDBLP"]: acm[row["idACM"]] for row in tables["dblp-acm"]}
    works = []
    for row in tables["dblp"]:
        if (
            all(ord(sign) < 0x100 and sign not in "ÞþÐð«»" for sign in row["title"] + row["authors"])
            and len(row["authors"]) > 3
        ):
            work = _work(row["title"], row["authors"].split(", "), row["venue"], int(row["year"]), rng)
            twin = twins.get(row["id"]) if rng.random() < 0.75 else None
            works.append(
                (work, twin and _record(work, *(html.unescape(twin[k]) for k in ("title", "authors", "venue"))))
            )
    for work, _ in works[::10]:
        title, names = rng.choice(DECOYS).format(work["title"]), work["author"].split(" and ")
        decoy = _work(
            title, names, venue := work.get("journal") or work["booktitle"], work["year"] + rng.randint(0, 1), rng
        )
        works.append((decoy, _record(decoy, title, ", ".join(names), venue) if rng.random() < 0.5 else None))
    return works


def _work(title: str, names: list[str], venue: str, year: int, rng: random.Random) -> dict:
    page = rng.randint(1, 900)
    place = {"volume": year - 1970, "pages": f"{page}--{page + rng.randint(2, 14)}", "year": year}
    names = [name.removesuffix(" Jr.") for name in names if name != "Jr."]
    kind = "booktitle" if venue in ("VLDB", "SIGMOD Conference") else "journal"
    return {"title": title, "author": " and ".join(names), kind: venue} | place


def _record(work: dict, title: str, names: str, venue: str) -> Record:
    authors = [Author(name) for name in names.split(", ") if name]
    place = {"volume": str(work["volume"]), "pages": work["pages"].replace("--", "-")}
    return Record(title=title, authors=authors, venue=venue, year=work["year"], **place)


def citing_paper(style: str, number: int, works: list[dict]) -> bytes:
    if style in UNTITLED:  # as in the fields that use these styles, everything is a journal article
        works = [{"journal" if field == "booktitle" else field: value for field, value in w.items()} for w in works]
    body = "\n\n".join([PROSE] * (3 + 4 * number))
    words = re.findall(r"[A-Z][a-z]{4,}", " ".join(work["title"] for work in works))
    title = " ".join(words[::7][:8])  # these are unlike any others, so that the library keeps the citing papers apart
    author, opening = f"Helena {words[1]}son", " ".join(words[:80]).lower()
    source = (
        rf"{PREAMBLES[style]}\begin{{document}}\title{{{title}}}\date{{}}"
        rf"\author{{{author}}}\maketitle\section{{Introduction}}{opening}\par {body}\nocite{{*}}"
        + ("" if "revtex" in PREAMBLES[style] else rf"\bibliographystyle{{{style}}}")
        + rf"\bibliography{{works}}\appendix\section{{Proofs}}{PROSE}\end{{document}}"
    )
    source = r"\PassOptionsToPackage{expansion=false}{microtype}" + source  # so that bitmap fonts will do
    return typeset(source, bibliography=bibtex(works))


def measure(folder: Path, records: list[Record | None], cites: dict[Path, list[int]], filler: list[Path]) -> dict:
    """Half of the cited papers are in the library when it is linked, and the other half arrive afterwards."""
    records = [record and replace(record, url=f"https://example.org/{i}") for i, record in enumerate(records)]
    claims = [
        Claim(key=str(i), method="jsonl", source="ACM", record=record) for i, record in enumerate(records) if record
    ]
    counts: dict[str, Counter] = {}
    with Library(folder) as library:
        library.add_claims(claims[::2])
        library.add(*filler, *cites, header_only=True)
        started = time.process_time()  # the PDFs are read in other processes
        entries = library.link().entries
        print(f"{(time.process_time() - started) / entries * 1000:.2f} CPU ms an entry, {library.count():,} papers")
        library.add_claims(claims[1::2])
        for pdf, cited in cites.items():
            references = library.references(pdf)
            papers = library.ledger.claims.papers_of(str(i) for i in cited if records[i])
            true = set(library.ledger.papers.ids(papers.values()).values())
            found = {reference.paper.id for reference in references if reference.paper}
            count = counts.setdefault(pdf.stem.rpartition("_")[0], Counter())
            count.update(
                printed=len(cited), read=len(references), true=len(true), found=len(found), right=len(true & found)
            )
    return counts


def pairs_of_outside_works(folder: Path, works: tuple[dict, ...], cites: dict[Path, list[int]]) -> None:
    """With no cited paper in the library: of the pairs of entries for one work, how many have one node."""
    nodes: list[tuple[int, str]] = []
    with Library(folder) as library:
        library.add(*cites)
        for pdf, cited in cites.items():
            entries = library.references(pdf)
            printed = pair_up([works[index] for index in cited], [entry.text for entry in entries])
            found = {place: entries[at].work for place, at in printed.items()}
            nodes += [(index, w.id if (w := found.get(at)) else f"{pdf} {at}") for at, index in enumerate(cited)]
    right, true, given = (
        sum(count * (count - 1) // 2 for count in Counter(keys).values())
        for keys in (nodes, (work for work, _ in nodes), (node for _, node in nodes))
    )
    scores = f"precision {right / given:.3f}, recall {right / true:.3f}, F1 {2 * right / (true + given):.3f}"
    print(f"\nOutside works: {true:,} pairs of entries, {scores}")


def pair_up(works: list[dict], texts: list[str]) -> dict[int, int]:
    """Each work's entry, told by its invented first page, its year and its first author."""

    def fit(work: dict, text: str) -> float:
        surname = squeeze(work["author"].split(" and ")[0].rpartition(" ")[2])
        marks = {work["pages"].partition("-")[0], str(work["year"])} <= set(re.findall(r"\d+", text))
        return marks and (
            1 + (surname in squeeze(text)) + fuzz.partial_ratio(squeeze(work["title"]), squeeze(text)) / 99
        )

    pairs: dict[int, int] = {}
    fits = ((fit(work, text), place, at) for place, work in enumerate(works) for at, text in enumerate(texts))
    for score, place, at in sorted(fits, reverse=True):
        if score and place not in pairs and at not in pairs.values():
            pairs[place] = at
    return pairs


def report(counts: dict[str, Counter]) -> None:
    groups = {"with titles": counts.keys() - UNTITLED, "without titles": counts.keys() & UNTITLED, "all": counts}
    totals = {name: sum((counts[style] for style in styles), Counter()) for name, styles in groups.items()}
    print(f"{'style':22}{'entries':>8}{'read':>6}{'links':>7}{'precision':>11}{'recall':>8}")
    for name, count in (counts | totals).items():
        precision, recall = (count["right"] / max(1, count[key]) for key in ("found", "true"))
        print(f"{name:22}{count['printed']:8}{count['read']:6}{count['true']:7}{precision:11.3f}{recall:8.3f}")


@click.command(help=__doc__)
@shared_option
@click.option("--papers", default=2, help="Citing papers per style, with 60 references each.")
@click.option("--filler", default=0, help="Other records to put in the library.")
@click.option("--seed", default=0)
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep and reuse the PDFs here.")
def main(shared: Path, papers: int, filler: int, seed: int, keep: Path | None) -> None:
    rng = random.Random(seed)
    works, records = zip(*read_works(shared, rng), strict=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (pdfs := (keep or scratch) / str(seed)).mkdir(parents=True, exist_ok=True)
        cites = {pdfs / f"{s}_{n}.pdf": rng.sample(range(len(works)), 60) for n in range(papers) for s in PREAMBLES}

        def write(pdf: Path) -> None:
            style, _, number = pdf.stem.rpartition("_")
            pdf.write_bytes(citing_paper(style, int(number), [works[index] for index in cites[pdf]]))

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(write, [pdf for pdf in cites if not pdf.exists()]))
        pairs_of_outside_works(scratch / "outside", works, cites)
        others = scratch / "others.jsonl"
        others.write_text("".join(json.dumps(r) + "\n" for r in filler_records(filler, shared)) if filler else "")
        for condition in ("with", "without"):
            print(f"\nRecords {condition} volume and pages")
            report(measure(scratch / condition, records, cites, [others] * bool(filler)))
            for record in filter(None, records):
                record.volume = record.pages = None


if __name__ == "__main__":
    main()
