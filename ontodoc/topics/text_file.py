"""The topics of a file of JSON lines, each with an `id` and a `text`."""

from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from harvest.text import decode
from ontodoc.errors import InputError
from ontodoc.json_lines import numbered, object_on, unpacked
from ontodoc.topics.options import Method
from ontodoc.topics.run import Run, Settings

if TYPE_CHECKING:
    from ontodoc.topics.compare import Comparison

MAX_BYTES = 1_000_000_000


class TextFile(NamedTuple):
    """It is asked for topics as a Library is, but stores nothing."""

    by_id: dict[str, str]
    problems: list[str]  # one for each line that was left out

    def find_topics(self, **settings: Any) -> Run:
        from ontodoc.topics.discover import Collection

        return Collection(self.by_id).discover(Settings(**settings))

    def compare_topics(self, *methods: Method, **settings: Any) -> "Comparison":
        from ontodoc.topics.compare import compare
        from ontodoc.topics.discover import Collection

        return compare(Collection(self.by_id), methods, Settings(**settings))


def read_texts(path: Path) -> TextFile:
    """A line with no `text` gives its `title` and `abstract`; one with no `id`, its `file` or its line number."""
    texts = TextFile({}, [])
    for number, line in numbered(_content(path)):
        try:
            name, text = _document(line, number)
            if texts.by_id.setdefault(name, text) != text:
                raise InputError(f"an earlier line has the id {name!r}")
        except InputError as error:
            texts.problems.append(f"{path}: line {number}: {error}")
    if not texts.by_id:
        cause = texts.problems[0] if texts.problems else f"{path} is empty"
        raise InputError(f'{cause}. Each line should look like {{"id": "a1", "text": "..."}}')
    return texts


def _content(path: Path) -> TextIO:
    with unpacked(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} holds more than the limit of {MAX_BYTES:,} bytes")
    return TextIOWrapper(BytesIO(decode(data).encode()), "utf-8")


def _document(line: str, number: int) -> tuple[str, str]:
    fields = object_on(line)
    parts = [fields.get(key) for key in (["text"] if "text" in fields else ["title", "abstract"])]
    if not any(isinstance(part, str) for part in parts):
        raise InputError("no text, title or abstract")
    name = next(value for value in (fields.get("id"), fields.get("file"), number) if value not in (None, ""))
    return str(name), ". ".join(part for part in parts if isinstance(part, str))
