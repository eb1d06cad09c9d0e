"""Uploading, the queue and the review form."""

from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from fastapi import APIRouter, Form, Response
from starlette.datastructures import UploadFile

from ontodoc import workers
from ontodoc.doubt import certainty, doubts, reasons
from ontodoc.errors import ConflictError, InputError
from ontodoc.ingest.uploads import Upload
from ontodoc.record import Box, Paper
from ontodoc.web import jobs
from ontodoc.web.pages import form
from ontodoc.web.pages.form import Entries, Submission
from ontodoc.web.selection import PAGE_SIZE, Page
from ontodoc.web.site import JOB_SECONDS
from ontodoc.web.visit import Member, Posted, Visit

router = APIRouter()
upload_router = APIRouter()  # apart, for its larger limit on bodies


async def receive(visit: Visit) -> list[Upload]:
    """Add the files of a multipart request."""
    async with visit.request.form() as sent:
        files = [(part.filename, part.file) for _, part in sent.multi_items() if isinstance(part, UploadFile)]
        added: list[Upload] = []
        for name, file in (each for each in files if each[0]):
            step = next((upload.step for upload in added if upload.step), None)  # one request is one step
            added += await visit.site.run("reading", _add, visit.site.folder, name, file, step)
    if not added:
        raise InputError("choose one or more files")
    return added


def _add(folder: Path, name: str, file: BinaryIO, step: int | None) -> list[Upload]:
    return workers.run(jobs.upload, folder, name, file.read(), step, seconds=JOB_SECONDS)


@router.get("/upload")
def upload_page(visit: Member) -> Response:
    return visit.page("upload", outcomes=[])


@upload_router.post("/upload")
async def upload(visit: Member) -> Response:
    """For a browser without scripts. The page's script sends each file to the API."""
    return visit.page("upload", outcomes=await receive(visit))


@router.get("/review")
def queue(visit: Member, page: Page = 1) -> Response:
    found = visit.library.queue(PAGE_SIZE, (page - 1) * PAGE_SIZE)
    disputed = {paper.id: visit.library.disagreements(paper) for paper in found.papers}
    return visit.page("queue", queue=found, page=page, disputed=disputed, certainty=certainty, reasons=reasons)


@router.get("/review/removed")
def removed(visit: Member, page: Page = 1) -> Response:
    papers = visit.library.removed(PAGE_SIZE, (page - 1) * PAGE_SIZE)
    return visit.page("removed", papers=papers, total=visit.library.count("removed"), page=page)


@router.post("/review/confident")
async def confirm_confident(visit: Member) -> Response:
    _, step = await visit.site.delegate(jobs.publish_confident, visit.site.folder)
    return visit.redirect("/review", done="published", step=step)


@router.post("/review/undo")
async def undo(visit: Member, step: Annotated[int, Form(ge=1, le=2**62)]) -> Response:
    await visit.site.delegate(jobs.undo, visit.site.folder, step)
    return visit.redirect("/review", done="undone")


@router.get("/paper/{id_}/edit")
def edit_page(visit: Member, id_: str) -> Response:
    with visit.library.snapshot():
        return _form_page(visit, visit.paper(id_))


@router.post("/paper/{id_}/edit")
def edit(visit: Member, id_: str, posted: Posted) -> Response:
    library, sent, paper = visit.library, Submission.of(posted), visit.paper(id_)
    confirming, following = posted.get("action") == "confirm", _following(visit, paper)
    suggested = library.suggestions(paper)
    try:
        changes = sent.changes(library.stated(paper), suggested)
        if confirming or changes:
            paper = (library.confirm if confirming else library.edit)(paper, changes, revision=sent.revision)
    except (ConflictError, InputError) as error:
        with library.snapshot():
            return _form_page(visit, visit.paper(id_), sent, error)
    if confirming:
        return visit.redirect(following or f"/paper/{paper.id}", done="confirmed", paper=paper.id)
    return visit.redirect(f"/paper/{paper.id}/edit", done="saved")


@router.post("/paper/{id_}/reprocess")
async def reprocess(visit: Member, id_: str) -> Response:
    paper = await visit.site.run("reading", visit.library.reprocess, visit.paper(id_))
    return visit.redirect(f"/paper/{paper.id}/edit", done="reprocessed")


@router.post("/paper/{id_}/link")
async def link(visit: Member, id_: str) -> Response:
    paper = visit.paper(id_)
    report = await visit.site.run("reading", partial(visit.library.link, paper, again=True))
    for cause in report.failures.values():
        raise InputError(cause)
    return visit.redirect(f"/paper/{paper.id}", done="unlinked" if report.without_list == report.pdfs else "linked")


@router.post("/paper/{id_}/{action}")
def remove_or_restore(visit: Member, id_: str, action: Literal["remove", "restore"]) -> Response:
    paper = visit.paper(id_)
    if action == "remove":
        following = _following(visit, paper)
        return visit.redirect(following or "/review", done="removed", paper=visit.library.remove(paper).id)
    paper = visit.library.restore(paper)
    return visit.redirect(f"/paper/{paper.id}" + "/edit" * (paper.state == "draft"), done="restored")


@router.get("/paper/{id_}/page/{page}.png")
async def picture(visit: Member, id_: str, page: Page) -> Response:
    png = await visit.site.run("picture", visit.library.picture, visit.paper(id_), page)
    return Response(png, media_type="image/png", headers={"Cache-Control": "private, max-age=600"})


def _following(visit: Visit, paper: Paper) -> str | None:
    """Where the queue goes on after this paper, if it is in the queue."""
    if not visit.library.is_waiting(paper):
        return None
    return f"/paper/{id_}/edit" if (id_ := visit.library.next_waiting(paper)) else "/review"


def _input(field: str) -> str:
    return "date" if field == "year" else field


def _regions(visit: Visit, paper: Paper) -> dict[int, dict[str, list[Box]]]:
    """Where the extractor read each field, by page."""
    if not (pdf := visit.library.pdf_path(paper)):
        return {}
    pages: dict[int, dict[str, list[Box]]] = {}
    for claim in visit.library.claims(paper):
        for field, found in claim.record.evidence.items() if claim.pdf == pdf.stem else ():
            for box in found.boxes:
                pages.setdefault(box.page, {}).setdefault(_input(field), []).append(box)
    return dict(sorted(pages.items())) or {1: {}}


def _form_page(visit: Visit, paper: Paper, sent: Submission | None = None, error: Exception | None = None) -> Response:
    """After a refusal, the form has the record as it now stands, with the editor's own changes kept on top."""
    record, suggested = visit.library.stated(paper), visit.library.suggestions(paper)
    current = form.entries_of(record)
    edits: Entries = sent.edits() if sent else {}
    theirs = sorted(sent.differing(current)) if sent else []
    is_conflict = bool(sent and sent.revision != paper.revision)
    return visit.page(
        "edit",
        409 if is_conflict else 400 if error else 200,
        paper=paper,
        entries={field: value for field, value in (current | edits).items() if value},
        shown=form.fingerprints(current),
        error=None if isinstance(error, ConflictError) else error,
        is_conflict=is_conflict,
        theirs=theirs,
        clashes={field: current.get(field) for field in theirs if field in edits},
        labels={subject.key: subject.label for subject in suggested + record.subjects},
        suggested={subject.key: subject.score for subject in suggested},
        unsure={_input(field): chance for field, chance in doubts(record).items()},
        disagreements=visit.library.disagreements(paper),
        regions=_regions(visit, paper),
        following=_following(visit, paper),
        form=form,
    )
