"""The values of a JSON list, one at a time, however long the list is."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from harvest.entry import HarvestError
from harvest.text_file import TextFile

_START = re.compile(r'^[^\S\n]*(?=\[\s*[{\]]|\{\s*["}])', re.MULTILINE)
_WRAPPED_LIST = re.compile(r'(?<!\\)"(?:items|results)"\s*:\s*\[')
_NEXT = re.compile(r"[^\s,\ufeff\x1a]")
_DECODER = json.JSONDecoder(strict=False)


def values_in(file: TextFile) -> Iterator[Any]:
    """Of the file's list, of the lists in its replies, or its lone objects. A broken file gives none.

    Words before the JSON and a Markdown fence after it are passed over.
    """
    deque(_values(file), 0)
    return _values(file)


def _values(file: TextFile) -> Iterator[Any]:
    text = _Text(file.chunks())
    text.skip(_START)
    if text.peek() == "{" and _WRAPPED_LIST.search(file.head, 0, 20_000):
        while text.skip(_WRAPPED_LIST):
            yield from text.rest_of_list()
        return
    while (sign := text.peek()) not in ("", "`"):
        if sign == "[":
            text.at += 1
            yield from text.rest_of_list()
        else:
            yield text.value()


class _Text:
    """A window on the file."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks, self._window, self.at, self._lines_above = chunks, "", 0, 0

    def peek(self) -> str:
        """Move to the next sign that is no space or comma, and give it. There is none at the end."""
        while not (match := _NEXT.search(self._window, self.at)):
            if not self._widen():
                return ""
        self.at = match.start()
        return match[0]

    def skip(self, pattern: re.Pattern[str]) -> bool:
        """Move past the next match, if there is one."""
        while not (match := pattern.search(self._window, self.at)):
            if not self._widen():
                return False
        self.at = match.end()
        return True

    def rest_of_list(self) -> Iterator[Any]:
        while self.peek() != "]":
            yield self.value()
        self.at += 1

    def value(self) -> Any:
        while True:
            try:
                value, self.at = _DECODER.raw_decode(self._window, self.at)
            except json.JSONDecodeError as error:
                line = self._lines_above + error.lineno
                may_go_on = error.pos > len(self._window) - 10 or error.msg.startswith("Unterminated")
                if not (may_go_on and self._widen()):
                    raise HarvestError(f"not valid JSON: {error.msg.removesuffix(' at')}: line {line}") from error
            except (ValueError, RecursionError) as error:
                raise HarvestError(f"not valid JSON: {error}") from error
            else:
                return value

    def _widen(self) -> bool:
        """By as much again as is unread, so that a huge value is not parsed over and over."""
        pieces, size = [self._window[self.at :]], 0
        while size <= len(pieces[0]) and (chunk := next(self._chunks, "")):
            pieces.append(chunk)
            size += len(chunk)
        self._lines_above += self._window.count("\n", 0, self.at)
        self._window, self.at = "".join(pieces), 0
        return size > 0
