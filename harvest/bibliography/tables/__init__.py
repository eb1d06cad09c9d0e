"""Tables with a row for each paper, as text or in a workbook."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

LINES_ABOVE_HEADER = 100


class Row(NamedTuple):
    """`error` is set if the cells cannot be told apart."""

    place: str
    cells: list[str]
    error: str = ""


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]


HeaderTest = Callable[[list[str]], int]  # how well some cells would do as the header: 0 for not at all


def column_name(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())
