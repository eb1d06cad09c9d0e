"""An OAI-PMH client."""

import re
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from harvest.addresses import web_address
from harvest.entry import HarvestError
from harvest.oai import Batch, ProtocolError, read_response
from harvest.web import Fetcher, Response
from harvest.xml import Element, local_name, parse_xml, text_of

_ARGUMENTS = ("verb", "metadataPrefix", "set", "from", "until", "resumptionToken", "identifier")
_LIKE_AN_ENDPOINT = re.compile(r"[?&]verb=|[/._-]oai(?:2d?|-?pmh|-?handler|-?provider)?(?:[/._?]|$)", re.IGNORECASE)
_MOST_RESTARTS = 2
_MOST_EMPTY_BATCHES = 100


def looks_like_endpoint(url: str) -> bool:
    return bool(_LIKE_AN_ENDPOINT.search(url))


def is_oai_response(response: Response) -> bool:
    return bool(re.search(rb"<(?:\w+:)?OAI-PMH[\s>]", response.body[:4000]))


class Repository:
    def __init__(self, fetcher: Fetcher, url: str) -> None:
        """`url` is the endpoint, or any request to it: `arguments` then holds what that request asked for."""
        self._fetcher = fetcher
        address = web_address(url)
        self.arguments = {
            name: address.params[name] for name in ("metadataPrefix", "set", "from", "until") if name in address.params
        }
        for name in _ARGUMENTS:
            address = address.copy_remove_param(name)
        self.endpoint = str(address).rstrip("?")

    def answers(self) -> bool:
        return is_oai_response(self._fetcher.get(self._url({"verb": "Identify"})))

    def counts_seconds(self) -> bool:
        """Whether `from` may have a time of day. A bare day always works."""
        return "hh" in text_of(self._ask({"verb": "Identify"}).find(".//{*}granularity"))

    def batches(self, arguments: dict[str, str], token: str = "") -> Iterator[tuple[str, Batch]]:
        """Each batch with the token that asked for it, until the list ends. Whatever else ends it is an error."""
        seen: set[int] = set()
        restarts = empty = 0
        while True:
            try:
                batch = self._list({"resumptionToken": token} if token else arguments)
            except ProtocolError as error:
                if error.code != "badResumptionToken" or not token or (restarts := restarts + 1) > _MOST_RESTARTS:
                    raise self._translate_error(error) from error
                token, seen = "", set()
                continue
            contents = hash(tuple(entry.identifier for entry in batch.entries) or batch.token)
            empty = 0 if batch.entries else empty + 1
            if batch.token and (contents in seen or empty > _MOST_EMPTY_BATCHES):
                raise HarvestError(f"the repository repeats its pages, at resumption token {token}")
            seen.add(contents)
            yield token, batch
            if not (token := batch.token):
                return

    def _list(self, arguments: dict[str, str]) -> Batch:
        return read_response(self._ask({"verb": "ListRecords", **arguments}))

    def _url(self, arguments: dict[str, str]) -> str:
        return self.endpoint + ("&" if "?" in self.endpoint else "?") + urlencode(arguments, quote_via=quote)

    def _ask(self, arguments: dict[str, str]) -> Element:
        """Protocol errors come with any HTTP status, and a body that was cut off may be whole the next time."""
        url, waits = self._url(arguments), list(self._fetcher.limits.waits[:2])
        while True:
            response = self._fetcher.get(url)
            if not is_oai_response(response):
                response.checked()
            try:
                root = parse_xml(response.body.decode(errors="replace"))  # the protocol allows only UTF-8
                if local_name(root) == "OAI-PMH":
                    return root
                raise HarvestError("not an OAI-PMH response")
            except HarvestError as error:
                if not waits:
                    raise HarvestError(f"{response.url}: {error}") from error
                self._fetcher.pause(waits.pop(0), str(error))

    def _translate_error(self, error: ProtocolError) -> HarvestError:
        if error.code != "cannotDisseminateFormat":
            return error
        prefixes = self._ask({"verb": "ListMetadataFormats"}).iter("{*}metadataPrefix")
        return HarvestError(f"{error}. Its formats are: {', '.join(map(text_of, prefixes))}")
