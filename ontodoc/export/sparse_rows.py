"""Tables whose columns are known only after their last row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from ontodoc.batches import Spool


def dense_rows(rows: Iterable[dict[str, str]], first: Sequence[str], last: Sequence[str] = ()) -> Iterator[list[str]]:
    """The header and the rows. Between `first` and `last` come the columns that any row has."""
    names: set[str] = set()
    with closing(Spool[dict[str, str]]()) as spool:
        for row in rows:
            names.update(row)
            spool.append(row)
        yield (header := [*first, *sorted(names.difference(first, last)), *last])
        yield from ([row.get(name, "") for name in header] for row in spool)
