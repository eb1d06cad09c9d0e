"""An OAI-PMH 2.0 provider. Records are the papers that are or once were live, and sets are their ACM areas."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Annotated
from xml.sax.saxutils import escape, quoteattr

import msgspec
from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from ontodoc.export.dublin_core import OAI_DC, QDC, QDC_SCHEMA, RECORDS
from ontodoc.ledger.database import now
from ontodoc.normalize.text import clean
from ontodoc.record import Paper
from ontodoc.subjects.schemes import areas, codes_with_ancestors
from ontodoc.web.visit import Reader, Visit

router = APIRouter()

BATCH = 100
OAI = "http://www.openarchives.org/OAI/2.0/"
SCHEMAS = {"oai_dc": (OAI_DC, f"{OAI}oai_dc.xsd"), "qdc": (QDC, "/oai/qdc.xsd")}  # with their namespaces
_LIST = {"metadataPrefix"}, {"from", "until", "set"}
_ARGUMENTS: dict[str, tuple[set[str], set[str]]] = {  # required, optional
    "Identify": (set(), set()),
    "ListMetadataFormats": (set(), {"identifier"}),
    "ListSets": (set(), set()),
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
    "ListIdentifiers": _LIST,
    "ListRecords": _LIST,
}
_NAME = r"[A-Za-z0-9_.!~*'()-]+"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)?"
_URI_PART = r"([^\s<>\"{}|\\^`%#\[\]]|%[0-9A-Fa-f]{2})*"
_SYNTAX = {  # a response repeats its request, so the schema's rules hold for that too
    "metadataPrefix": _NAME,
    "set": f"{_NAME}(:{_NAME})*",
    "from": _DATE,
    "until": _DATE,
    "identifier": rf"([A-Za-z][A-Za-z0-9+.-]*:|(?!.*:)){_URI_PART}(#{_URI_PART})?",
}
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class ProtocolError(Exception):
    """One of the protocol's error codes, and a message."""


class Listing(msgspec.Struct, array_like=True):
    """All that a resumption token holds, so that one never expires."""

    prefix: str
    since: str
    until: str
    area: str
    after: Count = 0
    cursor: Count = 0


@router.api_route("/oai", methods=["GET", "POST"])
async def oai(visit: Reader) -> Response:
    sent = await visit.form() if visit.request.method == "POST" else visit.request.query_params
    pairs = [(clean(name), clean(str(value))) for name, value in sent.multi_items()]
    return Response(await run_in_threadpool(_response, visit, pairs), media_type="text/xml")


@router.get("/oai/qdc.xsd")
def qdc_schema(_: Reader) -> Response:
    return Response(QDC_SCHEMA.read_bytes(), media_type="application/xml")


def _response(visit: Visit, pairs: list[tuple[str, str]]) -> str:
    time, arguments = now(), {}
    try:
        arguments = _checked(pairs)
        body = _wrap(arguments["verb"], "".join(_answer(visit, arguments)))
    except ProtocolError as error:
        body = f'<error code="{error.args[0]}">{escape(error.args[1])}</error>'
    attributes = "".join(f" {name}={quoteattr(value)}" for name, value in arguments.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<OAI-PMH xmlns="{OAI}"'
        f' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="{OAI} {OAI}OAI-PMH.xsd">\n'
        f"<responseDate>{time}</responseDate>\n<request{attributes}>{escape(visit.address)}/oai</request>\n"
        f"{body}</OAI-PMH>\n"
    )


def _checked(pairs: list[tuple[str, str]]) -> dict[str, str]:
    verbs = [value for name, value in pairs if name == "verb"]
    if len(verbs) != 1 or verbs[0] not in _ARGUMENTS:
        raise ProtocolError("badVerb", f"Give one verb: {', '.join(_ARGUMENTS)}.")
    arguments = dict(pairs)
    given = arguments.keys() - {"verb"}
    required, optional = _ARGUMENTS[verbs[0]]
    if "resumptionToken" in given and verbs[0] in ("ListSets", "ListIdentifiers", "ListRecords"):
        required, optional = {"resumptionToken"}, set()
    if len(arguments) < len(pairs):
        raise ProtocolError("badArgument", "An argument is repeated.")
    if missing := required - given:
        raise ProtocolError("badArgument", f"The argument {min(missing)} is missing.")
    if unknown := given - required - optional:
        raise ProtocolError("badArgument", f"The argument {min(unknown)} is not allowed here.")
    for name in given & _SYNTAX.keys():
        if not arguments[name] or not re.fullmatch(_SYNTAX[name], arguments[name]):
            raise ProtocolError("badArgument", f"The value of {name} is not valid.")
    _check_dates([arguments[name] for name in ("from", "until") if name in arguments])
    return arguments


def _check_dates(dates: list[str]) -> None:
    try:
        list(map(datetime.fromisoformat, dates))
    except ValueError:
        raise ProtocolError("badArgument", "There is no such date.") from None
    if len(set(map(len, dates))) > 1 or dates != sorted(dates):
        raise ProtocolError("badArgument", "from and until must be in order, and of the same granularity.")


def _answer(visit: Visit, arguments: dict[str, str]) -> Iterator[str]:
    verb = arguments["verb"]
    paper = visit.library.feed_item(arguments["identifier"]) if "identifier" in arguments else None
    if "identifier" in arguments and not paper:
        raise ProtocolError("idDoesNotExist", "No record has this identifier.")
    if arguments.get("metadataPrefix", "oai_dc") not in SCHEMAS:
        raise ProtocolError("cannotDisseminateFormat", f"The formats are {' and '.join(SCHEMAS)}.")
    if verb == "Identify":
        yield _identity(visit)
    elif verb == "ListMetadataFormats":
        for prefix, (namespace, schema) in SCHEMAS.items():
            schema = schema if "://" in schema else visit.address + schema
            yield _wrap("metadataFormat", _fields(metadataPrefix=prefix, schema=schema, metadataNamespace=namespace))
    elif verb == "ListSets":
        if "resumptionToken" in arguments:
            raise ProtocolError("badResumptionToken", "All the sets come in one response.")
        for code, area in areas().items():
            yield _wrap("set", _fields(setSpec=_set_spec(code), setName=f"{code} {area.label}"))
    elif verb == "GetRecord" and paper:
        yield _record(paper, arguments["metadataPrefix"])
    else:
        yield from _batch(visit, _listing(arguments), headers_only=verb == "ListIdentifiers")


def _identity(visit: Visit) -> str:
    return _fields(
        repositoryName=visit.site.name,
        baseURL=f"{visit.address}/oai",
        protocolVersion="2.0",
        adminEmail=visit.site.admin_email,
        earliestDatestamp=visit.library.earliest_datestamp() or now(),
        deletedRecord="persistent",
        granularity="YYYY-MM-DDThh:mm:ssZ",
    )


def _listing(arguments: dict[str, str]) -> Listing:
    if "resumptionToken" in arguments:
        try:
            listing = msgspec.json.decode(urlsafe_b64decode(arguments["resumptionToken"] + "=="), type=Listing)
            if listing.prefix in SCHEMAS:
                return listing
        except (ValueError, msgspec.DecodeError):
            pass
        raise ProtocolError("badResumptionToken", "This repository did not issue that token.")
    area = arguments.get("set", "").replace(":", ".")
    if area and area not in areas():
        raise ProtocolError("noRecordsMatch", "There is no such set.")
    # "~" sorts after every time of day, so that `until` takes in the whole of its last day.
    return Listing(arguments["metadataPrefix"], arguments.get("from", ""), arguments.get("until", "") + "~", area)


def _batch(visit: Visit, listing: Listing, *, headers_only: bool) -> Iterator[str]:
    found = list(islice(visit.library.feed(listing.after, listing.since, listing.until, listing.area), BATCH + 1))
    if not found:
        raise ProtocolError("noRecordsMatch", "No record matches.")
    for _, paper in found[:BATCH]:
        yield _header(paper) if headers_only else _record(paper, listing.prefix)
    token = ""
    if len(found) > BATCH:
        rest = msgspec.structs.replace(listing, after=found[BATCH][0] - 1, cursor=listing.cursor + BATCH)
        token = urlsafe_b64encode(msgspec.json.encode(rest)).decode().rstrip("=")
    if token or listing.cursor:
        size = "" if listing.area else f' completeListSize="{visit.library.count_feed(listing.since, listing.until)}"'
        yield f'<resumptionToken{size} cursor="{listing.cursor}">{token}</resumptionToken>\n'


def _record(paper: Paper, prefix: str) -> str:
    metadata = _wrap("metadata", RECORDS[prefix](paper)) if paper.state == "live" else ""
    return _wrap("record", _header(paper) + metadata)


def _header(paper: Paper) -> str:
    codes = sorted(codes_with_ancestors(paper.record.subjects))
    lowest = (code for code in codes if not any(other.startswith(f"{code}.") for other in codes))
    sets = "".join(_fields(setSpec=_set_spec(code)) for code in lowest)
    status = "" if paper.state == "live" else ' status="deleted"'
    return f"<header{status}>{_fields(identifier=paper.iri, datestamp=paper.datestamp)}{sets}</header>\n"


def _set_spec(code: str) -> str:
    return code.replace(".", ":")


def _fields(**texts: str) -> str:
    return "".join(f"<{name}>{escape(text)}</{name}>" for name, text in texts.items())


def _wrap(name: str, xml: str) -> str:
    return f"<{name}>{xml}</{name}>\n"
