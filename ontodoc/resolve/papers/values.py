"""From a paper's claims to its record and its state. For each field, the better value wins and not the newer."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ontodoc.ledger.tables.claims import Standing
from ontodoc.ledger.tables.records import Derived
from ontodoc.normalize.identifiers import doi_url
from ontodoc.normalize.text import fold
from ontodoc.record import HEADER, Claim, Record, Source, Subject, Value, fields_of, record_with
from ontodoc.resolve.papers.bylines import is_shortened, is_within, with_details
from ontodoc.resolve.papers.sketches import PREPRINT_SERVER, sketch

_TRUST = {"correction": 6, "manual": 6, "confirmation": 5, "oai-pmh": 2, "extraction": 0}  # a feed loses detail
_ORDINARY, _MERGED_CONFIRMATION = 3, 1
# Every source's values count, until a person says what the list is.
_UNITED = {
    "subjects", "terms.identifier", "terms.source", "terms.relation", "terms.references", "terms.isReferencedBy",
    "terms.isPartOf", "terms.hasPart", "terms.isVersionOf", "terms.hasVersion", "terms.isFormatOf", "terms.hasFormat",
    "terms.replaces", "terms.isReplacedBy", "terms.requires", "terms.isRequiredBy", "terms.conformsTo",
}  # fmt: skip
_IMPRINT = {"kind", "year", "date", "venue", "volume", "issue", "pages", "publisher", "number", "issn"}
_DISPUTABLE = ("title", "authors", "abstract", "doi", "date", "venue", "volume", "issue", "pages", "publisher")


class Disagreement(NamedTuple):
    """A draft that joined a live paper says `offered` where the paper has `shown`."""

    field: str
    shown: Any
    offered: Any
    source: str


def derive(claims: Sequence[Standing]) -> Derived:
    """What claims add up to, given oldest first."""
    if len(claims) == 1 and (only := claims[0].claim).is_source and not claims[0].is_deleted:
        return Derived(only.record, [_source(only, list(fields_of(only.record)))], "draft" if only.is_draft else "live")
    if not any(each.claim.is_source for each in claims):
        return Derived(Record(), [], "empty")
    standing = [each.claim for each in claims if each.claim.is_source and not each.is_deleted]
    state = "removed" if not standing else "draft" if all(claim.is_draft for claim in standing) else "live"
    choice = _Choice(state == "live")
    ranked = _ranked([each for each in claims if not (standing and each.is_deleted)])
    won = [choice.consider(claim, skipped) for claim, skipped in ranked]
    record = record_with({name: value for name, value in choice.values.items() if value})
    sources = []
    for (claim, _), fields in zip(ranked, won, strict=True):
        fields = [name for name in fields if name in _UNITED or choice.winners[name] is claim]
        record.evidence |= {name: found for name, found in claim.record.evidence.items() if name in fields}
        record.doubtful |= claim.record.doubtful and any(name in fields for name in HEADER)
        if fields or claim.is_source:
            sources.append(_source(claim, fields))
    record.doubtful |= state == "draft" and not record.title
    return Derived(record, sources, state, state == "live" and bool(disagreements(record, standing)))


def disagreements(record: Record, claims: Sequence[Claim]) -> list[Disagreement]:
    """Between a live paper's record and the drafts among its claims."""
    return [
        Disagreement(field, getattr(record, field), offered, claim.source)
        for claim in claims
        if claim.is_draft
        for field in _DISPUTABLE
        if (offered := getattr(claim.record, field)) and not _adds_nothing(field, offered, getattr(record, field))
    ]


def moment(time: str) -> datetime:
    """A claim's time. One from RDF may be written in any way, or be missing."""
    try:
        parsed = datetime.fromisoformat(time)
    except ValueError:
        parsed = datetime.min
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _ranked(claims: list[Standing]) -> list[tuple[Claim, set[str]]]:
    """Best first, each with the fields in which it has no say."""
    preprints = {each.claim.key for each in claims if _is_preprint(each.claim)}
    published = [
        each.lost_merges
        for each in claims
        if preprints and each.claim.key not in preprints and not each.claim.is_draft and each.claim.is_source
        if each.claim.record.venue or each.claim.record.doi
    ]

    def is_superseded_preprint(each: Standing) -> bool:
        return each.claim.key in preprints and any(other <= each.lost_merges for other in published)

    def rank(entry: tuple[int, Standing]) -> tuple[Any, ...]:
        place, each = entry
        trust = _TRUST.get(each.claim.method, _ORDINARY)
        if each.claim.method == "confirmation" and each.is_merged_in:  # it vouched for less than this paper shows
            trust = _MERGED_CONFIRMATION
        if _is_typed(each.claim):
            order: tuple[Any, ...] = (False, False, -moment(each.claim.time).timestamp(), -place)
        else:
            order = (is_superseded_preprint(each), each.is_merged_in, each.seniority, place)
        return each.claim.is_draft, each.lost_merges, -trust, order

    ranking = [each for _, each in sorted(enumerate(claims), key=rank)]
    return [(each.claim, _IMPRINT if is_superseded_preprint(each) else set()) for each in ranking]


class _Choice:
    """The values chosen so far, as claims are considered from the best down."""

    def __init__(self, is_live: bool) -> None:
        self.values: dict[str, Any] = {}
        self.winners: dict[str, Claim] = {}
        self._is_live = is_live

    def consider(self, claim: Claim, skipped: set[str]) -> list[str]:
        """Returns the fields that the claim won, or has a share in."""
        stated = {name: value for name, value in fields_of(claim.record).items() if name not in skipped}
        stated |= dict.fromkeys(claim.cleared)
        for term, address in self._other_addresses(claim):
            stated[term] = [*(stated.get(term) or ()), address]
        return [name for name, value in stated.items() if self._take(claim, name, value, stated)]

    def _take(self, claim: Claim, name: str, value: Any, stated: dict[str, Any]) -> bool:
        if name == "date" and self.values.get("year", stated.get("year")) != stated.get("year"):
            return False
        if name not in self.values:
            self.values[name], self.winners[name] = value, claim
            return True
        winner, chosen = self.winners[name], self.values[name]
        if not (value and chosen):
            return False
        is_final = _is_typed(winner) or (claim.is_draft and self._is_live and not winner.is_draft)
        if name in _UNITED:
            known = set(map(_identity, chosen))
            is_closed = _is_typed(winner) or (is_final and name == "subjects")
            new = [] if is_closed else [item for item in dict.fromkeys(value) if _identity(item) not in known]
            self.values[name] = chosen + new
            return bool(new)
        is_better = not is_final and _is_better(name, claim, winner, chosen)
        if is_better:
            self.values[name], self.winners[name] = value, claim
        if name == "authors" and not winner.is_exact:
            self.values[name] = with_details(*((value, chosen) if is_better else (chosen, value)), names=not is_final)
        return is_better

    def _other_addresses(self, claim: Claim) -> list[tuple[str, Value]]:
        """A source's identifiers and addresses are kept where another's won, unless they were corrected or misread."""
        record, kept = claim.record, []
        for name, term, address in (
            ("doi", "terms.identifier", record.doi and Value(doi_url(record.doi))),
            ("arxiv", "terms.identifier", Value(f"https://arxiv.org/abs/{record.arxiv}")),
            ("url", "terms.identifier", Value(record.url)),
            ("pdf_url", "terms.hasFormat", Value(iri=record.pdf_url)),
        ):
            own = getattr(record, name)
            if own and address and self.values.get(name, own) != own and not _is_typed(self.winners[name]):
                kept.append((term, address))
        return [] if claim.method == "extraction" else kept


def _is_better(name: str, claim: Claim, winner: Claim, chosen: Any) -> bool:
    """Whether a claim has the whole of a value that the winner so far has only in part."""
    value: Any = getattr(claim.record, name, None)
    if name == "authors":  # a PDF's reading may have a name too many, and a preprint an author more
        is_sound = winner.has_more_authors or not (claim.method == "extraction" or _is_preprint(claim))
        return is_sound and is_shortened(chosen, value)
    if name == "date":
        return claim.method != "extraction" and len(value) > len(chosen) and value.startswith(chosen)
    if name == "abstract" and chosen.endswith(("...", "…")):
        return len(value) > len(chosen) and fold(value).startswith(fold(chosen).rpartition(" ")[0])
    return name == "title" and chosen.isupper() and not value.isupper() and fold(value) == fold(chosen)


def _adds_nothing(field: str, offered: Any, shown: Any) -> bool:
    if not shown:
        return False
    if field == "authors":
        return is_within(offered, shown)
    if field == "date":
        return bool(shown.startswith(offered))
    return fold(offered) == fold(shown) or (field == "abstract" and fuzz.ratio(offered[:2000], shown[:2000]) > 95)


def _is_typed(claim: Claim) -> bool:
    return claim.method in ("correction", "confirmation", "manual")


def _is_preprint(claim: Claim) -> bool:
    """Whether its date and venue are a preprint server's. A journal's record may link to arXiv too."""
    record = claim.record
    if _is_typed(claim):
        return False
    return record.kind == "article" or bool(
        PREPRINT_SERVER.search(record.venue) if record.venue else sketch(claim).is_preprint
    )


def _source(claim: Claim, won: list[str]) -> Source:
    return Source(claim.source, claim.method, claim.time, tuple(sorted(won)), claim.pdf)


def _identity(item: Any) -> Any:
    return (item.code or item.iri or item.label) if isinstance(item, Subject) else item
