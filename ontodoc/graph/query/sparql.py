"""The text of a query: its prefixes, its parameters, and what it must not do."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

import pyoxigraph

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import DCTERMS, PREFIXES

MAX_LENGTH = 100_000  # characters
MAX_DEPTH = 64  # of brackets
MAX_OPERATORS = 2_000  # Oxigraph recurses on each, and a far longer chain overflows its stack
NO_LIMIT = ""  # as the term after LIMIT, takes the clause out

_PREFIXES = PREFIXES | {"dct": DCTERMS}
# Open strings match too, and prefixes are bounded, so that no text takes quadratic time.
_TOKEN = re.compile(
    r"""\#[^\n\r]*
    | (?:\"{3}(?:\\.|[^\\])*?(?:\"{3}|\\?\Z)) | (?:'{3}(?:\\.|[^\\])*?(?:'{3}|\\?\Z))
    | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?
    | <[^<>"{}|^`\\\s]*>
    | [?$]\w+
    | (?:[^\W\d][\w.-]{0,63})?:(?:[\w.:%-]|\\.)* | \w+
    | \S""",
    re.VERBOSE | re.DOTALL,
)
_TWO_DOTS = re.compile(r":[\w-]+\.[\w-]+\.\w")
_DOTTED_NAME = re.compile(r"([\w.-]*):([\w-]+(?:\.[\w-]+){2,})(\.?)")
_OPERATORS = {*"+-*/|&!{.;,", "BIND", "FILTER", "VALUES"}
_CLAUSES = {"SELECT", "WHERE", "BY", "HAVING", "LIMIT", "OFFSET", "{", "}"}
_POSITION = re.compile(r"error at (\d+):(\d+)")


def bind(text: str, terms: Mapping[str, str]) -> str:
    """The query with these variables replaced by terms. Terms come serialised, so no value can become syntax."""
    pieces: list[str] = []
    end, unused = 0, set(terms)
    for token, clause, depth in _variables(text):
        if (term := terms.get(name := token[0][1:])) is None:
            continue
        unused.discard(name)
        before = text[end : token.start()]
        if re.search(r"(?i)\bBOUND\s*\(\s*$", before[-20:]):
            raise InputError(f"BOUND({token[0]}) is always true of a parameter: take it out of the query")
        if term == NO_LIMIT:
            before = re.sub(r"(?i)LIMIT\s*$", "", before)
        elif clause == "SELECT":
            term = f"({term} AS ?{name}{'_' * depth})"
        elif clause == "BY":
            term = f"STR({term})"  # a bare number would be a column to Virtuoso
        pieces += before, f" {term} "
        end = token.end()
    if unused:
        raise InputError(f"the query has no variable ?{min(unused)}")
    return "".join(pieces) + text[end:]


def _variables(text: str) -> Iterator[tuple[re.Match[str], str | None, int]]:
    """Each variable, with the clause in which it stands bare (None inside an expression) and its depth in braces."""
    clause, braces, brackets = "", 0, 0
    for token in _TOKEN.finditer(text):
        word = token[0].upper()
        if word in _CLAUSES and not (brackets and clause == "SELECT"):
            clause = word
        braces += (word == "{") - (word == "}")
        brackets = 0 if word == "SELECT" else brackets + (word == "(") - (word == ")")
        if word[0] in "?$":
            yield token, None if brackets else clause, braces


def with_prefixes(text: str) -> str:
    """On the first line, so that errors keep their line numbers. The query's own declarations come later and win."""
    used = {name[:-1] for name in re.findall(r"[a-z]{1,8}:", text)}
    text = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in _PREFIXES.items() if prefix in used) + text
    return _with_dotted_names_spelt_out(text) if _TWO_DOTS.search(text) else text


def _with_dotted_names_spelt_out(text: str) -> str:
    """Oxigraph's parser takes only one dot in a local name, and most areas have two: area:H.3.3."""
    namespaces = dict(re.findall(r"(?i)PREFIX\s*([\w.-]{0,64}):\s*<([^<>\s]*)>", text))

    def spelt_out(token: re.Match[str]) -> str:
        name = _DOTTED_NAME.fullmatch(token[0])
        return f"<{namespaces[name[1]]}{name[2]}>{name[3]}" if name and name[1] in namespaces else token[0]

    return _TOKEN.sub(spelt_out, text)


def check_size(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the query is longer than {MAX_LENGTH:,} characters")
    depth, tokens = 0, _TOKEN.findall(text)
    if sum(token.upper() in _OPERATORS for token in tokens) > MAX_OPERATORS:
        raise InputError(f"the query has more than {MAX_OPERATORS:,} operators and patterns: list values in VALUES")
    for token in tokens:
        depth += (token in "({[") - (token in ")}]")
        if depth > MAX_DEPTH:
            raise InputError(f"the query nests brackets more than {MAX_DEPTH} deep")


def refuse(text: str, reasons: Mapping[str, str]) -> None:
    """Raise if the query uses one of these keywords.

    The real parser decides: a query still parses with the word misspelt everywhere only if it is never a keyword.
    """
    words = re.compile("|".join(reasons), re.IGNORECASE)
    try:
        pyoxigraph.Store().query(words.sub(lambda word: word[0][:-1] + ("Z" if word[0].isupper() else "z"), text))
    except (SyntaxError, RuntimeError) as error:
        for token in _TOKEN.findall(text):
            if ":" not in token and (word := words.match(token)):
                raise InputError(reasons[word[0].upper()]) from None
        raise query_error(text, error) from None


def query_error(text: str, error: Exception) -> InputError:
    """Oxigraph lists every character class that it would accept; the place and a hint serve people better."""
    message = str(error)
    if not (place := _POSITION.match(message)):
        return InputError(f"the query cannot be run: {message}")
    tokens = _TOKEN.findall(text)
    declared = {name for before, name in pairwise(tokens) if before.upper() == "PREFIX"}
    used = (token.partition(":")[0] + ":" for token in tokens if ":" in token and token[0] not in "\"'<#_")
    if unknown := next((prefix for prefix in used if prefix not in declared), None):
        return InputError(f"the query uses the prefix '{unknown}', which is not declared")
    if {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE"} & {token.upper() for token in tokens}:
        return InputError("queries only read: change a library with 'add', 'edit' and 'remove'")
    line, column = int(place[1]), int(place[2])
    near = "".join(text.splitlines()[line - 1 : line])[: column + 10]
    near = re.sub(r"^(PREFIX \w+: <[^>]*> )*", "", near).strip()[-50:]
    expected = " ".join(message[place.end() + 2 :].split())
    hint = f": {expected}" if len(expected) < 100 else ""
    return InputError(f"the query is not valid SPARQL at line {line}, near '{near}'{hint}")


def form_of(text: str) -> str:
    """SELECT, ASK, CONSTRUCT or DESCRIBE."""
    return found[0].upper() if (found := _form(text)) else ""


def paged(text: str, columns: list[str], limit: int, offset: int) -> str:
    """One page of a SELECT's rows."""
    start = found.start() if (found := _form(text)) else 0
    variables = " ".join(f"?{column}" for column in columns)
    return f"{text[:start]} SELECT {variables} {{ {{ {text[start:]}\n}} }} LIMIT {limit} OFFSET {offset}"


def _form(text: str) -> re.Match[str] | None:
    forms = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
    return next((token for token in _TOKEN.finditer(text) if token[0].upper() in forms), None)
