"""Which organization each affiliation, publisher and group author is."""

from collections.abc import Container, Iterable

from ontodoc.ledger import Ledger, digest, mint
from ontodoc.ledger.events import Mention
from ontodoc.ledger.tables.agents import CERTAIN, NewAgent
from ontodoc.normalize.emails import without_emails
from ontodoc.resolve.agents.institutions import institution, organization_key

Printed = tuple[str, bool]  # a name, and whether it is an affiliation, of which only the institution counts


def organization_id(key: str) -> str:
    """It comes from the key, so every spelling finds the organization, also after a merge."""
    return mint(f"organization {key}")


def identify(ledger: Ledger, names: Iterable[Printed], public: Container[Printed]) -> dict[Printed, int]:
    """Only a `public` spelling may rename an organization."""
    described = {printed: _key_and_name(*printed) for printed in names}
    known = ledger.agents.by_ids(organization_id(key) for key, _ in described.values())
    shown, found = ledger.agents.names(known.values()), {}
    for printed, (key, name) in described.items():
        if (id_ := organization_id(key)) not in known:
            known[id_] = _add(ledger, key, name)
            shown[known[id_]] = name
        found[printed] = number = known[id_]
        if printed in public and name != shown[number]:
            if _fullness(name) > _fullness(shown[number]) and ledger.agents.id(number) == id_:
                ledger.agents.rename(number, name, None)
                shown[number] = name
            elif not next(ledger.mentions.of_agent(number), None):  # its name may be a draft's
                ledger.stale_agents.add(number)
    return found


def best_name(shown: str, mentions: Iterable[Mention]) -> str:
    """The name that an organization has, as long as some paper gives it, and else the fullest that any gives."""
    names = []
    for mention in mentions:
        readings = [
            _key_and_name(mention.printed, is_affiliation)[1] for is_affiliation in (not mention.position, False)
        ]
        if shown in readings:
            return shown
        names.append(readings[0])
    return max(names, key=_fullness, default=shown)


def _key_and_name(printed: str, is_affiliation: bool) -> tuple[str, str]:
    text = without_emails(printed)
    return institution(text)[:2] if is_affiliation else (organization_key(text), text)


def _fullness(name: str) -> tuple[bool, int]:
    return not name.isupper(), -name.count(".")


def _add(ledger: Ledger, key: str, name: str) -> int:
    number = ledger.agents.next_number()
    ledger.agents.add([NewAgent(number, f"organization {key}", name, is_organization=True)])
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
    others = [other for _, other in ledger.agents.holders([-abs(digest(wanted))])]
    ledger.agents.doubt((other, number, CERTAIN, reason) for other in others[:3])
    ledger.agents.add_clues({number: [-abs(digest(own))]})
