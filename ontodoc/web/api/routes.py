"""The JSON API: what the pages do, for scripts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, BinaryIO

import msgspec
from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from ontodoc.curation.history import Entry
from ontodoc.errors import InputError
from ontodoc.export import FORMATS
from ontodoc.ingest.reference_lists import LinkReport
from ontodoc.ingest.uploads import Upload
from ontodoc.ledger.tables.steps import Step
from ontodoc.record import Agent, Claim, Paper
from ontodoc.resolve.duplicates import Duplicate, Kind
from ontodoc.search.browsing import Reference
from ontodoc.search.results import Results, Reviewer
from ontodoc.subjects.schemes import areas
from ontodoc.topics.run import Run
from ontodoc.web import jobs
from ontodoc.web.openapi import files, gives
from ontodoc.web.pages.duplicates import Verdict, decide
from ontodoc.web.pages.review import receive
from ontodoc.web.protocols.sparql import formats_for, iris_found, stored_with_parameters
from ontodoc.web.selection import Selected
from ontodoc.web.visit import Member, Reader, attachment

router = APIRouter(prefix="/api")
upload_router = APIRouter(prefix="/api")

Limit = Annotated[int, Query(ge=0, le=1000)]
Number = Annotated[int, Field(ge=1, le=2**62)]
Offset = Annotated[int, Query(ge=0, le=10_000_000)]


class Correction(BaseModel):
    """`changes` goes by field or Dublin Core property, and null empties one. Give the `revision` that you read."""

    changes: dict[str, Any]
    revision: int | None = None


class Pair(BaseModel):
    """Two ids or IRIs. In a merge, `one` survives."""

    verdict: Verdict
    one: str
    other: str


class Listing(msgspec.Struct):
    total: int
    papers: list[Paper]


class Profile(Listing):
    agent: Agent


class Published(msgspec.Struct):
    published: int
    step: int | None


def answer(value: Any) -> Response:
    return Response(msgspec.json.encode(_whole(value)), media_type="application/json")


def _whole(value: Any) -> Any:
    """With every key present, so that scripts need not know the defaults that storage leaves out."""
    if isinstance(value, msgspec.Struct) and not value.__struct_config__.array_like:
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    return list(map(_whole, value)) if isinstance(value, list) else value


@router.get("/papers", **gives(Results))
def search(visit: Reader, selection: Selected, limit: Limit = 20, offset: Offset = 0, facets: bool = False) -> Response:
    """Search the live papers, or list them, newest first."""
    filters = selection.filters(visit.library)
    return answer(visit.library.search(selection.q, limit=limit, offset=offset, facets=facets, **filters))


@router.get("/papers/{id}", **gives(Paper))
def paper(visit: Reader, id: str) -> Response:
    """A paper, with the sources of its fields."""
    return answer(visit.paper(id))


@router.post("/papers", **gives(Paper))
def create(visit: Member, paper: Correction) -> Response:
    """Make a draft with no file, from values like those of a correction."""
    return answer(visit.library.create(paper.changes, draft=True))


@router.patch("/papers/{id}", **gives(Paper))
def correct(visit: Member, id: str, correction: Correction) -> Response:
    """Correct fields or Dublin Core properties. Answers 409 if the paper has changed since `revision`."""
    return answer(visit.library.edit(visit.paper(id), correction.changes, revision=correction.revision))


@router.delete("/papers/{id}", **gives(Paper))
def remove(visit: Member, id: str) -> Response:
    """Delete a paper. It can be restored."""
    return answer(visit.library.remove(visit.paper(id)))


@router.post("/papers/{id}/restore", **gives(Paper))
def restore(visit: Member, id: str) -> Response:
    """Undo a deletion."""
    return answer(visit.library.restore(visit.paper(id)))


@router.post("/papers/{id}/confirm", **gives(Paper))
def confirm(visit: Member, id: str, revision: int | None = None) -> Response:
    """Publish a paper and vouch for it, which makes it training data."""
    return answer(visit.library.confirm(visit.paper(id), revision=revision))


@router.post("/papers/{id}/reprocess", **gives(Paper))
async def reprocess(visit: Member, id: str) -> Response:
    """Read a paper's PDF again. Corrections stand."""
    return answer(await visit.site.run("reading", visit.library.reprocess, visit.paper(id)))


@router.post("/papers/{id}/link", **gives(LinkReport))
async def link(visit: Member, id: str) -> Response:
    """Read the reference list in a paper's PDF, and link it to the library's papers."""
    return answer(await visit.site.run("reading", partial(visit.library.link, visit.paper(id), again=True)))


@router.get("/papers/{id}/references", **gives(list[Reference]))
def references(visit: Reader, id: str) -> Response:
    """A paper's reference list, each entry with its fields and the paper or the outside work that it cites."""
    return answer(visit.library.references(visit.paper(id)))


@router.get("/papers/{id}/claims", **gives(list[Claim]))
def claims(visit: Member, id: str) -> Response:
    """What each source says about a paper, losing values included."""
    return answer(list(map(_without_path, visit.library.claims(visit.paper(id)))))


@router.get("/papers/{id}/history", **gives(list[Entry]))
def history(visit: Member, id: str) -> Response:
    """Every claim, correction and decision about a paper, superseded ones too."""
    entries = visit.library.history(visit.paper(id))
    return answer(
        [msgspec.structs.replace(entry, claim=entry.claim and _without_path(entry.claim)) for entry in entries]
    )


@router.post("/papers/{id}/history/{claim}/take-back", **gives(Paper))
def take_back(visit: Member, id: str, claim: Number) -> Response:
    """Stop counting a claim or a correction."""
    return answer(visit.library.take_back(visit.paper(id), claim))


@router.post("/papers/{id}/history/{claim}/bring-back", **gives(Paper))
def bring_back(visit: Member, id: str, claim: Number) -> Response:
    """Count a superseded claim, or one that was taken back, again."""
    return answer(visit.library.bring_back(visit.paper(id), claim))


def _without_path(claim: Claim) -> Claim:
    return msgspec.structs.replace(claim, path=None, extra={})  # which may hold paths too


@router.get("/papers/{id}/reviewers", **gives(list[Reviewer]))
def reviewers(visit: Reader, id: str, limit: Annotated[int, Query(ge=0, le=100)] = 10) -> Response:
    """Suggested reviewers, each with the papers behind the suggestion."""
    return answer(visit.library.reviewers(visit.paper(id), limit=limit))


@router.get("/people/{id}", **gives(Profile))
def profile(visit: Reader, id: str, limit: Limit = 20, offset: Offset = 0) -> Response:
    """A person or an organization, with its papers."""
    agent, total, papers = visit.library.profile(id, limit, offset)
    return answer(Profile(total, papers, agent))


@upload_router.post("/uploads", openapi_extra=files("files"), **gives(list[Upload]))
async def upload(visit: Member) -> Response:
    """Add PDFs, bibliographies or saved pages as drafts. Tells what became of each paper."""
    return answer(await receive(visit))


@router.get("/queue", **gives(Listing))
def queue(visit: Member, limit: Limit = 20, offset: Offset = 0) -> Response:
    """The papers that wait for review, least certain first."""
    found = visit.library.queue(limit, offset)
    return answer(Listing(found.total, found.papers))


@router.post("/queue/confident", **gives(Published))
async def confirm_confident(visit: Member) -> Response:
    """Publish every confident draft."""
    return answer(Published(*await visit.site.delegate(jobs.publish_confident, visit.site.folder)))


@router.get("/removed", **gives(Listing))
def removed(visit: Member, limit: Limit = 20, offset: Offset = 0) -> Response:
    """The deleted papers, latest first."""
    return answer(Listing(visit.library.count("removed"), visit.library.removed(limit, offset)))


@router.get("/duplicates", **gives(list[Duplicate]))
def duplicates(visit: Member, kind: Kind | None = None, limit: Limit = 20) -> Response:
    """Pairs of papers, people or organizations that may be one."""
    return answer(visit.library.duplicates(kind, limit=limit))


@router.get("/decisions", **gives(list[Step]))
def decisions(visit: Member) -> Response:
    """The merges and splits that stand."""
    return answer(visit.library.decisions())


@router.post("/decisions", **gives(Step))
def settle(visit: Member, pair: Pair) -> Response:
    """Merge two papers, people or organizations, or say that they differ."""
    return answer(decide(visit, pair.verdict, pair.one, pair.other))


@router.get("/steps", **gives(list[Step]))
def steps(visit: Member, limit: Limit = 20, offset: Offset = 0) -> Response:
    """All that was done to the library, latest first."""
    return answer(visit.library.steps()[::-1][offset : offset + limit])


@router.delete("/decisions/{number}", **gives(Step))
@router.delete("/steps/{number}", **gives(Step))
async def undo(visit: Member, number: Number) -> Response:
    """Take back a step, such as an upload, a merge or a split."""
    return answer(await visit.site.delegate(jobs.undo, visit.site.folder, number))


@router.post("/steps/{number}/redo", **gives(Step))
async def redo(visit: Member, number: Number) -> Response:
    """Bring back a step that was undone."""
    return answer(await visit.site.delegate(jobs.redo, visit.site.folder, number))


@router.get("/areas", **gives(dict[str, str]))
def all_areas(_: Reader) -> Response:
    """The label of each ACM CCS 1998 area, by its code."""
    return answer({code: area.label for code, area in areas().items()})


@router.get("/topics", **gives(Run | None))
def topics(visit: Reader) -> Response:
    """The library's topics, with each paper's weights."""
    return answer(visit.library.topics())


@router.post("/topics", **gives(Run | None))
async def find_topics(visit: Member, k: int | None = None) -> Response:
    """Find `k` topics, or a fitting number, in place of the present ones."""
    await visit.site.delegate(jobs.find_topics, visit.site.folder, k)
    return await visit.site.run("query", topics, visit)


@router.get("/queries", **gives(list[dict[str, Any]]))
def queries(visit: Reader) -> Response:
    """The stored queries, with their parameters."""
    stored = visit.library.stored_queries().values()
    return answer([one._asdict() | {"parameters": [each._asdict() for each in one.parameters]} for one in stored])


@router.get("/queries/{name}", response_class=Response)
async def run_query(visit: Reader, name: str, format: str | None = None) -> Response:
    """Run a stored query, its parameters given in the address. Answers as /sparql does."""
    media, body = await visit.ask(name, stored_with_parameters(visit, name)[1], formats_for(visit, format))
    return Response(body, media_type=media)


@router.get("/export", response_class=Response)
async def export(
    visit: Reader,
    selection: Selected,
    format: Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})] = "turtle",
    id: Annotated[list[str], Query(max_length=1000)] = [],  # noqa: B006 (FastAPI copies it)
    query: Annotated[str, Query(description="SPARQL, or a stored query's name")] = "",
) -> Response:
    """Download the papers with these ids, those in a query's answer, those that a search finds, or else all."""
    if format not in FORMATS:
        raise InputError(f"'{format}' is not a format; choose one of {', '.join(FORMATS)}")
    papers = await iris_found(visit, query) if query else [visit.library.lookup(id_).iri for id_ in id] or None
    filters = selection.filters(visit.library)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # the open file outlives its name
        path = Path(folder, f"papers{FORMATS[format].suffix}")
        await visit.site.delegate(
            jobs.export, visit.site.folder, format, path, papers, selection.q, filters, not visit.user
        )
        headers = attachment(path.name) | {"Content-Length": str(path.stat().st_size)}
        return StreamingResponse(_chunks(path.open("rb")), 200, headers, FORMATS[format].media_type)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(1 << 20), b"")
