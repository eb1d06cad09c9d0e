"""Doubtful duplicates, settled side by side."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from ontodoc.errors import NotFoundError
from ontodoc.ledger.tables.steps import Step
from ontodoc.normalize.text import clean
from ontodoc.record import Agent, Paper
from ontodoc.resolve.duplicates import Kind
from ontodoc.web.visit import Member, Visit

router = APIRouter(prefix="/review/duplicates")

PAIRS = 10
Verdict = Literal["same", "different"]
Name = Annotated[str, Form()]


def decide(visit: Visit, verdict: Verdict, one: str, other: str) -> Step:
    """Of two papers, people or organizations, named by id or IRI. In a merge the first one survives."""
    settle = visit.library.merge if verdict == "same" else visit.library.split
    return settle(_thing(visit, one), _thing(visit, other))


@router.get("")
def pairs(visit: Member, kind: Kind = "paper", decision: int = 0) -> Response:
    decisions = visit.library.decisions()[::-1][:PAIRS]
    found = visit.library.duplicates(kind, limit=PAIRS)
    return visit.page("duplicates", kind=kind, pairs=found, decisions=decisions, latest=decision)


@router.post("")
def settle(
    visit: Member, kind: Annotated[Kind, Form()], verdict: Annotated[Verdict, Form()], one: Name, other: Name
) -> Response:
    return visit.redirect(router.prefix, kind=kind, decision=decide(visit, verdict, one, other).number)


@router.post("/undo")
def undo(visit: Member, kind: Annotated[Kind, Form()], number: Annotated[int, Form(ge=1, le=2**62)]) -> Response:
    visit.library.undo(number)
    return visit.redirect(router.prefix, kind=kind)


def _thing(visit: Visit, name: str) -> Paper | Agent:
    if (name := clean(name)).startswith(f"{visit.address}/"):  # a page's address, which ends in the id
        name = name.partition("?")[0].rpartition("/")[2]
    try:
        return visit.paper(name)
    except NotFoundError:
        return visit.library.profile(name, limit=0).agent
