"""Add the same records in every format to a new library, and compare the cost with that of JSON lines.

python -m benchmarks.formats --size 10000
python -m benchmarks.formats --size 100000 jsonl xlsx bibtex
"""

import json
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from benchmarks.corpus import records, shared_option
from benchmarks.running import command, measure
from ontodoc import Library
from ontodoc.export import FORMATS
from ontodoc.ledger import mint
from ontodoc.normalize.names import inverted_name, name_parts
from ontodoc.normalize.records import normalize
from ontodoc.record import Paper, Record
from ontodoc.sources.jsonl import convert


def tagged(pattern: str, tags: str, first: str, last: str = "") -> Callable[[Record], str]:
    """`tags` are those of the title, an author, the abstract, the year, the venue and the DOI."""
    title, author, abstract, year, venue, doi = tags.split()

    def text(record: Record) -> str:
        values = [(title, record.title), *((author, inverted_name(each)) for each in record.authors)]
        values += [(abstract, record.abstract), (year, record.year), (venue, record.venue), (doi, record.doi)]
        lines = (pattern.format(tag, value) for tag, value in values if value)
        return "\n".join([first.format(int(mint(record.title), 16)), *lines, last, ""])

    return text


def marked(whole: str, author: str) -> Callable[[Record], str]:
    def text(record: Record) -> str:
        people = "".join(author.format(*map(escape, name_parts(each))) for each in record.authors)
        values = {key: escape(str(getattr(record, key) or "")) for key in ("title", "abstract", "year", "venue", "doi")}
        return whole.format(authors=people, **values) + "\n"

    return text


def crossref(record: Record) -> str:
    people = [dict(zip(("given", "family"), name_parts(each), strict=True)) for each in record.authors]
    work = {"type": "journal-article", "title": [record.title], "author": people, "container-title": [record.venue]}
    abstract = f"<jats:p>{escape(record.abstract or '')}</jats:p>"
    return json.dumps(work | {"abstract": abstract, "DOI": record.doi, "issued": {"date-parts": [[record.year]]}})


def openalex(record: Record) -> str:
    index: dict[str, list[int]] = {}
    for position, word in enumerate((record.abstract or "").split()):
        index.setdefault(word, []).append(position)
    work = {"title": record.title, "doi": record.doi, "publication_year": record.year, "abstract_inverted_index": index}
    people = [{"author": {"display_name": each.name}} for each in record.authors]
    return json.dumps(work | {"authorships": people, "primary_location": {"source": {"display_name": record.venue}}})


def marc(tag: str, code: str, value: str) -> str:
    return f'<datafield tag="{tag}"><subfield code="{code}">{value}</subfield></datafield>'


ENDNOTE = marked(
    '<record><ref-type name="Journal Article">17</ref-type><contributors><authors>{authors}</authors></contributors>'
    "<titles><title><style>{title}</style></title><secondary-title>{venue}</secondary-title></titles><dates><year>{year}"
    "</year></dates><abstract>{abstract}</abstract><electronic-resource-num>{doi}</electronic-resource-num></record>",
    "<author><style>{1}, {0}</style></author>",
)
JATS = marked(
    "<article><front><journal-meta><journal-title>{venue}</journal-title></journal-meta><article-meta>"
    '<article-id pub-id-type="doi">{doi}</article-id><title-group><article-title>{title}</article-title></title-group>'
    "<contrib-group>{authors}</contrib-group><pub-date><year>{year}</year></pub-date>"
    "<abstract><p>{abstract}</p></abstract></article-meta></front></article>",
    "<contrib><name><surname>{1}</surname><given-names>{0}</given-names></name></contrib>",
)
MODS = marked(
    "<mods><titleInfo><title>{title}</title></titleInfo>{authors}<abstract>{abstract}</abstract><originInfo><dateIssued>"
    '{year}</dateIssued></originInfo><relatedItem type="host"><titleInfo><title>{venue}</title></titleInfo>'
    '</relatedItem><identifier type="doi">{doi}</identifier></mods>',
    '<name><namePart type="family">{1}</namePart><namePart type="given">{0}</namePart></name>',
)
MARC = marked(
    f"<record>{marc('245', 'a', '{title}')}{{authors}}{marc('520', 'a', '{abstract}')}{marc('264', 'c', '{year}')}"
    f"{marc('773', 't', '{venue}')}</record>",
    marc("700", "a", "{1}, {0}"),
)
ZOTERO = marked(
    "<b:Article><z:itemType>journalArticle</z:itemType><b:title>{title}</b:title><b:isPartOf><b:Journal><b:title>{venue}"
    "</b:title><b:identifier>DOI {doi}</b:identifier></b:Journal></b:isPartOf><b:authors><b:Seq>{authors}</b:Seq>"
    "</b:authors><b:abstract>{abstract}</b:abstract><b:date>{year}</b:date></b:Article>",
    "<b:li><b:Person><b:surname>{1}</b:surname><b:givenName>{0}</b:givenName></b:Person></b:li>",
)
ZOTERO_ROOT = '<b:RDF xmlns:b="http://purl.org/net/biblio#" xmlns:z="http://www.zotero.org/namespaces/export#">'
# The formats that OntoDoc does not write: the file's ending, its start, a record, what parts two, and its end.
FOREIGN = {
    "medline": (".nbib", "", tagged("{:4}- {}", "TI FAU AB DP JT SO", "PMID- {}"), "", ""),
    "wos": (".txt", "VR 1.0\n", tagged("{} {}", "TI AF AB PY SO DI", "PT J", "ER\n"), "", ""),
    "enw": (".enw", "", tagged("%{} {}", "T A X D J R", "%0 Journal Article"), "", ""),
    "endnote-xml": (".xml", "<xml><records>", ENDNOTE, "", "</records></xml>"),
    "jats": (".xml", "<articles>", JATS, "", "</articles>"),
    "mods": (".xml", "<modsCollection>", MODS, "", "</modsCollection>"),
    "marcxml": (".xml", "<collection>", MARC, "", "</collection>"),
    "zotero-rdf": (".rdf", ZOTERO_ROOT, ZOTERO, "", "</b:RDF>"),
    "crossref": (".json", '{"status": "ok", "message": {"items": [', crossref, ",\n", "]}}"),
    "openalex": (".json", '{"meta": {}, "results": [', openalex, ",\n", "]}"),
}
OWN = ("jsonl", "bibtex", "ris", "csl", "csv", "xlsx", "dc-csv", "oai_dc")


def written(name: str, corpus: Iterator[Record], folder: Path) -> Path:
    if name in OWN:
        papers = (Paper(id=mint(str(n)), iri=f"urn:paper:{n}", record=record) for n, record in enumerate(corpus))
        with (path := folder / f"records{FORMATS[name].suffix}").open("wb") as out:
            resolve_name(f"ontodoc.export.{FORMATS[name].writer}")(papers, out)
        return path
    suffix, start, text, between, end = FOREIGN[name]
    with (path := folder / f"records{suffix}").open("w", encoding="utf-8") as out:
        out.write(start)
        out.writelines(between * bool(number) + text(record) for number, record in enumerate(corpus))
        out.write(end)
    return path


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice([*OWN, *FOREIGN]))
@click.option("--size", default=10_000)
@shared_option
def main(names: tuple[str, ...], size: int, shared: Path) -> None:
    click.echo("format        file MB  CPU s  rate of the first  peak MB  papers")
    first = 0.0
    for name in names or (*OWN, *FOREIGN):
        with TemporaryDirectory() as scratch:
            corpus = (normalize(convert(each), detect=False) for each in records(size, shared))
            path = written(name, (replace(each, subjects=[]) for each in corpus), Path(scratch))
            cost = measure(command(folder := Path(scratch, "library"), "add", path), by_cpu=True)
            with Library(folder) as library:
                first, count = first or cost.seconds, library.count()
            megabytes, rate = path.stat().st_size / 1e6, first / cost.seconds
            click.echo(f"{name:13} {megabytes:7.0f} {cost.seconds:6.1f} {rate:18.2f} {cost.megabytes:8.0f} {count:7}")


if __name__ == "__main__":
    main()
