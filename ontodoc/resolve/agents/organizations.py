"""Which organization each affiliation, publisher and group author is."""

import math
from collections.abc import Container, Iterable

from ontodoc.ledger import AMONG, Ledger, among, digest, mint
from ontodoc.resolve.agents import roster
from ontodoc.resolve.agents.institutions import institution, organization_key

Printed = tuple[str, bool]  # a name, and whether it is an affiliation, of which only the institution counts


def identify(ledger: Ledger, names: Iterable[Printed], public: Container[Printed]) -> dict[Printed, int]:
    """An organization's id comes from its key, so every spelling finds it, also after a merge.

    Only a `public` spelling may rename it.
    """
    described = {
        (text, is_affiliation): institution(text)[:2] if is_affiliation else (organization_key(text), text)
        for text, is_affiliation in names
    }
    ids = {key: mint(f"organization {key}") for key, _ in described.values()}
    sql = f"SELECT id, coalesce(merged_into, number), merged_into IS NULL, name FROM agents WHERE id {AMONG}"
    known = {id_: rest for id_, *rest in ledger.db.execute(sql, [among(ids.values())])}
    for printed, (key, name) in described.items():
        if (id_ := ids[key]) not in known:
            known[id_] = [_enrol(ledger, key, name), True, name]
        number, is_standing, shown = known[id_]
        if is_standing and printed in public and _fullness(name) > _fullness(shown):
            roster.describe(ledger, number, name, None)
            known[id_][2] = name
    return {printed: known[ids[key]][0] for printed, (key, _) in described.items()}


def _fullness(name: str) -> tuple[bool, int]:
    return not name.isupper(), -name.count(".")


def _enrol(ledger: Ledger, key: str, name: str) -> int:
    number = roster.next_number(ledger)
    roster.enrol(ledger, [(number, f"organization {key}", name, None, True, False)])
    words = key.split()
    is_acronym = len(words) == 1 and name.isupper()
    initials = "".join(word[0] for word in words) if len(words) > 2 else ""
    _note(ledger, number, f"words {sorted(words)}", f"words {sorted(words)}", "the same words in another order")
    if is_acronym or initials:
        own, wanted = (f"short {key}", f"long {key}") if is_acronym else (f"long {initials}", f"short {initials}")
        _note(ledger, number, own, wanted, "one name is the other's initials")
    return number


def _note(ledger: Ledger, number: int, own: str, wanted: str, reason: str) -> None:
    """Leave a clue for later organizations, and doubt the earlier ones that left the wanted clue."""
    others = ledger.column("SELECT agent FROM clues WHERE clue = ? LIMIT 3", -abs(digest(wanted)))
    roster.doubt(ledger, [(other, number, math.inf, reason) for other in others])
    ledger.db.execute("INSERT OR IGNORE INTO clues VALUES (?, ?)", (-abs(digest(own)), number))
