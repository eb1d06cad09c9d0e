"""The library in other forms: files, rdflib and owlready2, and the verdicts of SHACL and HermiT."""

import io
from collections.abc import Iterable, Iterator
from os import PathLike, sep
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, BinaryIO

from ontodoc.errors import InputError
from ontodoc.export import FORMATS
from ontodoc.files import replacing
from ontodoc.ledger import AMONG, among
from ontodoc.library.querying import Parameters, Querying
from ontodoc.record import Paper

if TYPE_CHECKING:
    import rdflib

    from ontodoc.graph.stores.sync import Progress
    from ontodoc.graph.validation import Validation


class Exporting(Querying):
    def export(
        self,
        format: str,
        out: BinaryIO | str | PathLike[str],
        *,
        papers: Iterable[Paper | str] | None = None,
        query: str | Path | None = None,
        params: Parameters = None,
        inferred: bool = False,
        progress: "Progress | None" = None,
    ) -> int:
        """Write all live papers, the given ones, or those among a query's answers. Returns how many.

        `out` is a binary stream or a file. Given a folder, oai_dc and qdc write a file for each paper.
        """
        if format not in FORMATS:
            raise InputError(f"'{format}' is not a format; choose one of {', '.join(FORMATS)}")
        if inferred and FORMATS[format].writer:
            raise InputError(f"only RDF can hold what is inferred, and {format} is not RDF")
        chosen = self._selection(papers, query, params)
        with self.ledger.snapshot():
            numbers = self.ledger.numbers() if chosen is None else self._live(chosen)
            found = progress(self.ledger.papers(numbers), len(numbers)) if progress else self.ledger.papers(numbers)
            if not isinstance(out, str | PathLike):
                self._write(format, found, out, whole=chosen is None, inferred=inferred)
            elif str(out).endswith(("/", sep)) or Path(out).is_dir():
                _write_each(format, found, Path(out))
            else:
                is_device = Path(out).exists() and not Path(out).is_file()
                with Path(out).open("wb") if is_device else replacing(Path(out)) as stream:
                    self._write(format, found, stream, whole=chosen is None, inferred=inferred)
        return len(numbers)

    def to_rdflib(self, *, inferred: bool = False) -> "rdflib.Graph":
        """A copy of the graph, with the ontologies."""
        from ontodoc.graph.bridges import to_rdflib

        with self.ledger.snapshot():
            return to_rdflib(self._everything(inferred=inferred))

    def to_owlready(self, *, inferred: bool = False) -> Any:
        """A copy as an owlready2 Ontology in a World of its own: `onto.Document.instances()` are the papers."""
        from ontodoc.graph.bridges import to_owlready

        self.export("rdfxml", rdfxml := io.BytesIO(), inferred=inferred)
        return to_owlready(rdfxml.getvalue())

    def validate(self, *, reason: bool = False) -> "Validation":
        """Check the graph against the shapes, and with `reason` its consistency by HermiT, which needs Java."""
        from ontodoc.graph.bridges import is_consistent
        from ontodoc.graph.validation import check_shapes

        with self.ledger.snapshot():
            consistent = is_consistent(self._everything()) if reason else None
        with self._graph() as store:
            return check_shapes(store, self.ledger.base)._replace(consistent=consistent)

    def _everything(self, *, inferred: bool = False) -> Iterator[str]:
        from ontodoc.export.rdf import contents

        return contents(self.ledger, self.ledger.papers(), whole=True, inferred=inferred, ontology=True)

    def _selection(
        self, papers: Iterable[Paper | str] | None, query: str | Path | None, params: Parameters
    ) -> list[int] | None:
        from ontodoc.graph.query.results import iris_in
        from ontodoc.graph.query.stored import find_query

        if papers is None and query is None:
            return None
        numbers: list[int | None] = [self._number(paper) for paper in papers or ()]
        if query is not None:
            found = find_query(query)  # a stored query's default limit suits a screen, not an export
            unlimited = {parameter.name: "all" for parameter in found.parameters if parameter.name == "limit"}
            with self._answering(query, {**unlimited, **(params or {})}) as answer:
                numbers += map(self.ledger.by_iri, iris_in(answer))
        return [number for number in dict.fromkeys(numbers) if number is not None]

    def _live(self, numbers: list[int]) -> list[int]:
        live = set(
            self.ledger.column(f"SELECT number FROM papers WHERE +state = 'live' AND number {AMONG}", among(numbers))
        )
        return [number for number in numbers if number in live]

    def _write(self, format: str, papers: Iterable[Paper], out: BinaryIO, *, whole: bool, inferred: bool) -> None:
        if writer := FORMATS[format].writer:
            resolve_name(f"ontodoc.export.{writer}")(papers, out)
            return
        from ontodoc.export import rdf

        texts = rdf.contents(self.ledger, papers, whole=whole, inferred=inferred, ontology=format == "rdfxml")
        rdf.write(texts, format, out)


def _write_each(format: str, papers: Iterable[Paper], folder: Path) -> None:
    from ontodoc.export.dublin_core import DECLARATION, RECORDS

    if format not in RECORDS:
        raise InputError(f"{folder} is a folder, and only {' and '.join(RECORDS)} write a file for each paper")
    folder.mkdir(parents=True, exist_ok=True)
    for paper in papers:
        (folder / f"{paper.id}.xml").write_bytes((DECLARATION + RECORDS[format](paper)).encode())
