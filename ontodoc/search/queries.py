"""From what people type to Tantivy's queries. Nothing typed is ever parsed by Tantivy, so it all stays text."""

import re
from collections.abc import Iterable

from tantivy import FieldType, Occur, Query, Searcher

from ontodoc.errors import InputError
from ontodoc.resolve.titles import SMALL_WORDS
from ontodoc.search.documents import SCHEMA, terms

MAX_WORDS = 200
_BOOSTS = {"title": 3.0, "keywords": 2.0, "names": 2.0, "abstract": 1.0, "body": 1.0}
_BODY_WEIGHT = 1e-12  # below the score of a word that every record has
_CLAUSE = re.compile(r'(?<!\S)(-?)["“„]([^"“”]*)["”“]?|(-?)([^\s"]+)')
_COMPLETIONS = 100


everything = Query.all_query


def term(field: str, value: str | int) -> Query:
    return Query.term_query(SCHEMA, field, value, index_option="freq")


def phrase(field: str, words: Iterable[str]) -> Query:
    return Query.phrase_query(SCHEMA, field, list(words))


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def filtered(query: Query, filters: Iterable[Query]) -> Query:
    """Filters narrow the results and leave their order alone."""
    clauses = [(Occur.Must, Query.const_score_query(condition, 0.0)) for condition in filters]
    return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def between(first: int | None, last: int | None) -> Query:
    return Query.range_query(SCHEMA, "year", FieldType.Integer, first or 0, last or 9999)


def words(text: str, searcher: Searcher, *, in_body: bool = False) -> Query:
    """Papers with every word and "quoted phrase", some word for each prefix*, and no -word.

    With `in_body`, those that need their PDF's text to match follow all the others.
    """
    if len(terms(text, "names")) > MAX_WORDS:
        raise InputError(f"a search may have {MAX_WORDS} words; for a longer text, look for papers like it")
    in_record = _matching(text, [field for field in _BOOSTS if field != "body"], searcher)
    if not in_body:
        return in_record
    anywhere = Query.boost_query(_matching(text, list(_BOOSTS), searcher), _BODY_WEIGHT)
    return any_of([in_record, Query.boolean_query([(Occur.Must, anywhere), (Occur.MustNot, in_record)])])


def sought(text: str) -> list[str]:
    """The stems of each word and phrase that a search asks for, between spaces. A prefix has none after it."""
    clauses = [quoted or word for no, quoted, not_, word in _CLAUSE.findall(text) if not (no or not_)]
    telling = [clause for clause in clauses if clause.lower() not in SMALL_WORDS] or clauses
    stems = ((" ".join(terms(clause, "body")), clause.endswith("*")) for clause in telling)
    return [f" {found.removesuffix('i')}" if is_prefix else f" {found} " for found, is_prefix in stems if found]


def _matching(text: str, fields: list[str], searcher: Searcher) -> Query:
    clauses = []
    for quoted_sign, quoted, sign, word in _CLAUSE.findall(text):
        if options := [query for field in fields if (query := _in_field(quoted or word, field, searcher))]:
            is_optional = word.lower() in SMALL_WORDS
            occur = Occur.MustNot if quoted_sign or sign else Occur.Should if is_optional else Occur.Must
            clauses.append((occur, any_of(options)))
    if clauses and all(occur == Occur.MustNot for occur, _ in clauses):
        clauses.append((Occur.Must, everything()))
    return Query.boolean_query(clauses)


def _in_field(text: str, field: str, searcher: Searcher) -> Query | None:
    found = terms(text, field)
    if not found:
        return None
    if len(found) > 1:
        query = phrase(field, found)
    elif text.endswith("*"):  # unstemmed too, since "analy" is stemmed to "anali"
        prefixes = {found[0], *terms(text, "names")}
        completions = {
            word for prefix in prefixes for word, _ in searcher.terms_with_prefix(field, prefix, limit=_COMPLETIONS)
        }
        query = Query.const_score_query(Query.term_set_query(SCHEMA, field, list(completions)), 1.0)
    else:
        query = term(field, found[0])
    return Query.boost_query(query, _BOOSTS[field])
