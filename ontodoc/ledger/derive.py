"""From a paper's claims to its record, field by field."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ontodoc.normalize.text import fold
from ontodoc.record import Author, Claim, Record, Source, Subject

_BOOKKEEPING = {"file", "error", "terms", "evidence", "doubtful"}
FIELDS = tuple(name for name in Record.__struct_fields__ if name not in _BOOKKEEPING)
HEADER = ("title", "authors", "abstract")
# Every source's values count, until a person says what the list is.
_UNITED = {
    "subjects", "terms.identifier", "terms.source", "terms.relation", "terms.references", "terms.isReferencedBy",
    "terms.isPartOf", "terms.hasPart", "terms.isVersionOf", "terms.hasVersion", "terms.isFormatOf", "terms.hasFormat",
    "terms.replaces", "terms.isReplacedBy", "terms.requires", "terms.isRequiredBy", "terms.conformsTo",
}  # fmt: skip
_TRUST = {"correction": 3, "extraction": 0, "oai-pmh": 1}  # a feed's flat Dublin Core loses detail; the rest are 2


def fields_of(record: Record) -> dict[str, Any]:
    """The values that a record states, by field. A Dublin Core term's field is "terms.NAME"."""
    stated = {name: value for name in FIELDS if (value := getattr(record, name))}
    for term, values in record.terms.items():
        if values:
            stated[f"terms.{term}"] = values
    return stated


def record_of(fields: dict[str, Any]) -> Record:
    """The inverse of `fields_of`."""
    terms = {name[6:]: values for name, values in sorted(fields.items()) if name.startswith("terms.")}
    return Record(**{name: value for name, value in fields.items() if "." not in name}, terms=terms)


def derive(claims: Sequence[Claim]) -> tuple[Record, list[Source]]:
    """The record that claims add up to, given oldest first, and the fields that each of them won."""
    if len(claims) == 1 and not claims[0].cleared:
        return claims[0].record, [_source(claims[0], list(fields_of(claims[0].record)))]
    ranked = sorted(claims, key=lambda claim: (_TRUST.get(claim.method, 2), claim.time))[::-1]  # of equals, the newest
    chosen: dict[str, Any] = {}
    corrected: set[str] = set()
    sources = []
    for claim in ranked:
        stated = fields_of(claim.record) | dict.fromkeys(claim.cleared)
        won = [name for name, value in stated.items() if name not in corrected and _take(chosen, name, value, stated)]
        if claim.method == "correction":
            corrected.update(stated)
        sources.append(_source(claim, won))
    record = record_of({name: value for name, value in chosen.items() if value})
    for claim, source in zip(ranked, sources, strict=True):
        record.evidence |= {name: found for name, found in claim.record.evidence.items() if name in source.fields}
        record.doubtful |= claim.record.doubtful and any(name in source.fields for name in HEADER)
    return record, [source for source in sources if source.fields or source.method != "correction"]


def _source(claim: Claim, won: list[str]) -> Source:
    return Source(claim.source, claim.method, claim.time, tuple(sorted(won)), claim.pdf)


def _take(chosen: dict[str, Any], name: str, value: Any, stated: dict[str, Any]) -> bool:
    """Let a less trusted claim add what the chosen values lack. True if it won the field, or a share of it."""
    if name == "date" and chosen.get("year", stated.get("year")) != stated.get("year"):
        return False
    if name not in chosen:
        chosen[name] = value
        return True
    if name == "authors":
        chosen[name] = with_details(chosen[name], value)
    elif name in _UNITED:
        known = set(map(_identity, chosen[name]))
        new = [item for item in value if _identity(item) not in known]
        chosen[name] = chosen[name] + new
        return bool(new)
    return False


def _identity(item: Any) -> Any:
    return (item.code or item.iri or item.label) if isinstance(item, Subject) else item


def with_details(authors: list[Author], others: list[Author]) -> list[Author]:
    """The authors, with the affiliations, e-mails and ORCIDs that another list has for the same people."""
    keys, other_keys = list(map(_name_key, authors)), list(map(_name_key, others))
    if keys != other_keys:
        counts, other_counts = Counter(keys), Counter(other_keys)
        unique = {key: other for key, other in zip(other_keys, others, strict=True) if other_counts[key] == 1}
        others = [
            unique.get(key, author) if counts[key] == 1 else author for key, author in zip(keys, authors, strict=True)
        ]
    return [_filled(author, other) for author, other in zip(authors, others, strict=True)]


def _name_key(author: Author) -> tuple[str, str]:
    words = fold(author.name).split() or [""]
    return words[0][:1], words[-1]


def _filled(author: Author, other: Author) -> Author:
    first, second = (fold(person.name).partition(" ")[0] for person in (author, other))
    if not (first.startswith(second) or second.startswith(first)):
        return author  # Wei Wang and Wen Wang share an initial, and nothing else
    return replace(
        author,
        affiliations=author.affiliations or other.affiliations,
        email=author.email or other.email,
        orcid=author.orcid or other.orcid,
    )
