"""Stored queries: .rq files whose leading comment gives their purpose and parameters."""

import re
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ontodoc.errors import NotFoundError

_PARAMETER = re.compile(r"\$(\w+) (text|integer|decimal|iri|paper|person|area)(?: = (.*?))?: (.*)")


class Parameter(NamedTuple):
    name: str
    type: str
    default: str | None
    help: str


class StoredQuery(NamedTuple):
    name: str
    purpose: str
    parameters: list[Parameter]
    text: str


def read_query(name: str, text: str) -> StoredQuery:
    comments = [line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), text.lstrip().splitlines())]
    parameters = [Parameter(*match.groups()) for line in comments if (match := _PARAMETER.fullmatch(line.strip()))]
    return StoredQuery(name, comments[0] if comments else "", parameters, text)


@cache
def stored_queries() -> dict[str, StoredQuery]:
    found = sorted(Path(str(files("ontodoc.sparql"))).glob("*.rq"), key=lambda file: file.stem)
    return {file.stem: read_query(file.stem, file.read_text(encoding="utf-8")) for file in found}


def find_query(query: str | Path) -> StoredQuery:
    """A string is a stored query's name or SPARQL, and never a file's name: it may come from the web."""
    if isinstance(query, Path):
        from harvest.text import decode

        return read_query(query.name, decode(query.read_bytes()))
    if not re.fullmatch(r"[\w./-]*", name := query.strip()):
        return read_query("the query", query)
    if found := stored_queries().get(name.removesuffix(".rq").replace("_", "-").lower()):
        return found
    alike = get_close_matches(name, stored_queries(), n=3, cutoff=0.5)
    hint = f"did you mean {' or '.join(alike)}?" if alike else "'ontodoc query' lists them"
    raise NotFoundError(f"no stored query or file is called '{name}': {hint}")
