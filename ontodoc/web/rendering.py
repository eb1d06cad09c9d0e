"""Templates, and the helpers that they call."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode
from zlib import crc32

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from ontodoc.export import FORMATS
from ontodoc.graph.query.results import IRI
from ontodoc.graph.vocabulary import AREA, RECORD_FIELDS, TERMS, prefixed
from ontodoc.normalize.identifiers import doi_url
from ontodoc.normalize.languages import languages
from ontodoc.record import AMENDMENTS, fields_of, gist
from ontodoc.subjects.schemes import Area, areas
from ontodoc.web import charts
from ontodoc.web.selection import PAGE_SIZE
from ontodoc.web.site import Site

STATIC = Path(__file__).with_name("static")
VERSION = version("ontodoc")
METHODS = {
    "extraction": "Read from the PDF",
    "page": "Web page",
    "oai-pmh": "OAI-PMH record",
    "bibliography": "Bibliography",
    "lookup": "Registry lookup",
    "jsonl": "JSON record",
    "rdf": "RDF",
    "manual": "Entered by a person",
    "correction": "Corrected by a person",
    "confirmation": "Confirmed by a person",
}
_FIELD_LABELS = {name: name.upper() for name in ("doi", "url", "isbn", "issn")} | {
    "arxiv": "arXiv id",
    "pdf_url": "PDF address",
    "kind": "Type of item",
}


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    site, visit = request.app.state.site, getattr(request.state, "visit", None)
    common = {"request": request, "site": site, "root": site.root, "user": visit and visit.user, "waiting": 0}
    page = _templates.get_template(f"{template}.html").render(common | values, csrf=visit and visit.csrf)
    return HTMLResponse(page, status, {"Vary": "Accept"})


def path_of(site: Site, iri: str) -> str:
    """The page of a resource. The library's own IRIs are its pages' addresses, on whatever port it is served."""
    if iri.startswith(site.base):
        return "/" + iri.removeprefix(site.base).lstrip("/")
    if iri.startswith(AREA) and iri.removeprefix(AREA) in areas():
        return f"/area/{iri.removeprefix(AREA)}"
    return f"/resource?iri={quote(iri, safe='')}"


def _label(name: str) -> str:
    if name.startswith("terms.") and (term := TERMS.get(name.removeprefix("terms."))):
        return f"Further {term.label.lower()}" if term.name in RECORD_FIELDS else term.label
    return _FIELD_LABELS.get(name, name.capitalize())


@pass_context
def _href(context: Context, iri: str) -> str:
    return str(context["root"]) + path_of(context["site"], iri)


@pass_context
def _here(context: Context, **changes: Any) -> str:
    """This page's address with some parameters changed. Any change but of `page` leads to the first page."""
    request = context["request"]
    kept = {
        name: value for name, value in request.query_params.items() if name not in ("page", "done", "paper", "step")
    }
    query = urlencode({name: value for name, value in (kept | changes).items() if value})
    return f"{context['root']}{quote(request.scope['path'])}?{query}"


@pass_context
def _static(context: Context, name: str) -> str:
    return f"{context['root']}/static/{name}?{_checksum(name):x}"


@cache
def _checksum(name: str) -> int:
    return crc32((STATIC / name).read_bytes())


@cache
def _subareas() -> dict[str | None, list[Area]]:
    below: dict[str | None, list[Area]] = {}
    for area in areas().values():
        below.setdefault(area.parent, []).append(area)
    return below


def _is_web_address(text: str | None) -> bool:
    """Only these become links: an address of another scheme could be a script."""
    return str(text).lower().startswith(("http://", "https://"))


def _count(number: int, noun: str = "", plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 or not noun else plural or noun + 's'}".strip()


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(here=_here, static=_static, charts=charts, areas=areas, subareas=_subareas)
_templates.globals.update(
    languages=languages, stated=fields_of, gist=gist, TERMS=TERMS, METHODS=METHODS, AMENDMENTS=AMENDMENTS
)
_templates.globals.update(EXPORTS=FORMATS, PAGE_SIZE=PAGE_SIZE, VERSION=VERSION)
_templates.filters.update(href=_href, number=_count, label=_label, prefixed=prefixed, doi_url=doi_url, query=urlencode)
_templates.tests.update(iri=lambda value: isinstance(value, IRI), web_address=_is_web_address)
