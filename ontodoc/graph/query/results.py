"""Answers as Python values, and in the W3C's formats."""

import csv
import io
from collections.abc import Iterable
from typing import Any, BinaryIO

from pyoxigraph import BlankNode, Literal, NamedNode, QueryResultsFormat, QuerySolutions, RdfFormat, serialize
from pyoxigraph import parse_query_results as parse_results

from ontodoc.errors import InputError
from ontodoc.graph.store import Answer, Solutions, Triples, answer_of
from ontodoc.graph.vocabulary import PREFIXES, XSD

RESULT_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
RDF_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "rdfxml": RdfFormat.RDF_XML,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
}
_NUMBERS = {f"{XSD}integer": int, f"{XSD}decimal": float, f"{XSD}double": float, f"{XSD}float": float}


class IRI(str):
    """A value that names a resource. As a parameter, it is bound as one."""

    __slots__ = ()


class Rows(list[dict[str, Any]]):
    """A dict for each solution or triple. Values are IRI, str, int, float, bool, or None where unbound."""

    def __init__(self, columns: list[str], rows: Iterable[Iterable[Any]]) -> None:
        super().__init__(dict(zip(columns, map(python_value, row), strict=True)) for row in rows)
        self.columns = columns


def python_value(term: Any) -> Any:
    """Dates stay strings, which keeps their precision."""
    if not isinstance(term, Literal):
        return IRI(term.value) if isinstance(term, NamedNode) else term and str(term)
    datatype = term.datatype.value
    if datatype == f"{XSD}boolean":
        return term.value == "true"
    try:
        return _NUMBERS.get(datatype, str)(term.value)
    except ValueError:
        return term.value


def as_python(answer: Answer) -> Rows | bool:
    return answer if isinstance(answer, bool) else Rows(*_as_table(answer))


def from_json(document: bytes) -> Rows | bool:
    return as_python(answer_of(parse_results(document, QueryResultsFormat.JSON)))


def iris_in(answer: Answer) -> list[str]:
    if isinstance(answer, bool):
        raise InputError("an ASK query selects no papers")
    terms = (term for row in _as_table(answer).rows for term in row)
    return list(dict.fromkeys(term.value for term in terms if isinstance(term, NamedNode)))


def write(answer: Answer, formats: Iterable[str], out: BinaryIO) -> str:
    """Write in the first of these formats that suits the query's form, and return its media type."""
    formats = list(formats)
    for name in formats:
        if isinstance(answer, Triples) and name in RDF_FORMATS:
            serialize(answer.triples, out, RDF_FORMATS[name], prefixes=PREFIXES)
            return RDF_FORMATS[name].media_type
        if name in RESULT_FORMATS and not (isinstance(answer, Triples) and RDF_FORMATS.keys() & formats):
            _write_results(answer, name, out)
            return RESULT_FORMATS[name].media_type
    raise InputError(f"SELECT and ASK give no triples: choose one of {', '.join(RESULT_FORMATS)}")


def _as_table(answer: Solutions | Triples) -> Solutions:
    return answer if isinstance(answer, Solutions) else Solutions(["subject", "predicate", "object"], answer.triples)


def _write_results(answer: Answer, name: str, out: BinaryIO) -> None:
    if isinstance(answer, bool):
        parse_results(str(answer).lower(), QueryResultsFormat.TSV).serialize(out, RESULT_FORMATS[name])
        return
    columns, rows = _as_table(answer)
    if name == "csv":
        _write_csv(columns, rows, out)
        return
    if not isinstance(rows, QuerySolutions):  # Oxigraph writes only solutions of its own, and makes them from TSV
        table = [[f"?{column}" for column in columns], *([str(term or "") for term in row] for row in rows)]
        rows = parse_results("".join("\t".join(row) + "\n" for row in table), QueryResultsFormat.TSV)  # type: ignore[assignment]
    rows.serialize(out, RESULT_FORMATS[name])  # type: ignore[attr-defined]


def _write_csv(columns: list[str], rows: Iterable[Iterable[Any]], out: BinaryIO) -> None:
    line = io.StringIO()
    writer = csv.writer(line)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(map(_cell, row))
        if line.tell() > 1 << 16:
            out.write(line.getvalue().encode())
            line.seek(0)
            line.truncate()
    out.write(line.getvalue().encode())


def _cell(term: Any) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(term, Literal):
        return "" if term is None else str(term) if isinstance(term, BlankNode) else getattr(term, "value", str(term))
    is_formula = term.value.startswith(("=", "+", "-", "@", "\t", "\r")) and isinstance(python_value(term), str)
    return f"'{term.value}" if is_formula else term.value
