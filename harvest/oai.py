"""OAI-PMH responses."""

from msgspec import Struct

from harvest.dublin_core import ELEMENTS, entry_from, statements_in
from harvest.entry import Entry, HarvestError
from harvest.xml import Element, local_name, text_of

_DUBLIN_CORE = [*ELEMENTS, "{http://www.dspace.org/xmlns/dspace/dim}field"]


class ProtocolError(HarvestError):
    """The repository answered with one of the protocol's error codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"the repository answered {code}" + (f": {message}" if message else ""))
        self.code = code


class Batch(Struct, kw_only=True):
    """One response's records. `token` asks for the next batch, and is empty after the last."""

    entries: list[Entry] = []
    token: str = ""
    total: int | None = None
    time: str = ""  # the repository's clock
    endpoint: str = ""


def read_response(root: Element) -> Batch:
    """The records of a ListRecords or GetRecord response. `noRecordsMatch` is an empty batch."""
    if local_name(root) != "OAI-PMH":
        raise HarvestError("not an OAI-PMH response")
    batch = Batch(time=text_of(root.find("{*}responseDate")), endpoint=text_of(root.find("{*}request")))
    if (error := root.find("{*}error")) is not None:
        if error.get("code") == "noRecordsMatch":
            return batch
        raise ProtocolError(error.get("code", "an error"), " ".join(text_of(error).split()))
    answer = next(root.iterchildren("{*}ListRecords", "{*}GetRecord"), None)
    if answer is None:
        raise HarvestError("an OAI-PMH response without records: only ListRecords and GetRecord have them")
    batch.entries = [_entry(record) for record in answer.iterchildren("{*}record")]
    if (token := answer.find("{*}resumptionToken")) is not None:
        size = token.get("completeListSize", "")
        batch.token, batch.total = text_of(token), int(size) if size.isdecimal() else None
    return batch


def _entry(record: Element) -> Entry:
    identifier = text_of(record.find("{*}header/{*}identifier"))
    header, metadata = record.find("{*}header"), record.find("{*}metadata")
    if header is not None and header.get("status") == "deleted":
        return Entry(identifier=identifier, deleted=True)
    first = None if metadata is None else next(metadata.iter(*_DUBLIN_CORE), None)
    if first is None or (container := first.getparent()) is None:
        return Entry(identifier=identifier, error=f"{identifier} is not in Dublin Core: ask for the prefix oai_dc")
    entry = entry_from(statements_in(container))
    entry.identifier = identifier
    return entry
