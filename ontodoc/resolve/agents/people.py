"""Which person each author of a batch of papers is. The batch is worked out in memory, and saved at once."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.agents import NewAgent
from ontodoc.record import Author
from ontodoc.resolve.agents import evidence
from ontodoc.resolve.agents.evidence import Clues
from ontodoc.resolve.agents.personal_names import Name, compatible, fullness, parse

HOLDERS = 3  # people kept per clue, which bounds the work for "Wei Wang"; a clue that more share tells little
_MARGIN = 1.0  # by which the likeliest person must lead a rival


class Person(Struct, gc=False):
    number: int
    printed: str
    name: Name
    orcid: str | None
    is_affiliated: bool
    seed: str | None = None  # of a new person's id
    papers: set[int] = set()  # of this batch
    absorbed: tuple[int, ...] = ()
    other_names: tuple[Name, ...] = ()  # that merges brought, such as a birth name
    is_changed: bool = False


class Candidate(NamedTuple):
    odds: float
    number: int
    shared: dict[str, float]  # weights by kind of clue


class People:
    """People go by number. A number whose person was merged, earlier or in this batch, leads to the survivor."""

    def __init__(self, ledger: Ledger, clues: Iterable[int], known: Iterable[int]) -> None:
        """Load the people who hold any of these clues, and the known ones."""
        self.ledger = ledger
        self._holders: dict[int, tuple[int, ...]] = {}
        for clue, agent in ledger.agents.holders(clues):
            self._holders[clue] = (*self._holders.get(clue, ()), agent)
        self._strangers = ledger.agents.told_apart()
        self._next = ledger.agents.next_number()
        self._people: dict[int, Person] = {}
        self._aliases: dict[int, list[int]] = {}
        self._learnt: dict[int, list[int]] = {}
        self._doubts: list[tuple[int, Candidate]] = []
        self._load(set(known).union(*self._holders.values()))

    def __getitem__(self, number: int) -> Person:
        return self._people[number]

    def candidates(self, author: Author, name: Name, clues: Clues, paper: int) -> list[Candidate]:
        """The people whom an author may be, likeliest first. Nobody is two authors of one paper."""
        people, shared = self._people, dict[int, dict[str, float]]()
        for clue, (kind, weight, is_shared_out) in clues.items():
            if holders := self._holders.get(clue):
                numbers = {people[holder].number for holder in holders} if holders[1:] else (people[holders[0]].number,)
                for number in numbers:
                    kinds = shared.setdefault(number, {})
                    kinds[kind] = kinds.get(kind, 0.0) + (weight / len(numbers) if is_shared_out else weight)
        found = []
        for number, kinds in shared.items():
            person = people[number]
            if paper not in person.papers and _fits(name, author.orcid, person):
                odds = evidence.odds(name, person.name, kinds, person.is_affiliated and bool(author.affiliations))
                found.append(Candidate(odds, number, kinds))
        found.sort(reverse=True)
        return found

    def choose(self, author: Author, name: Name, candidates: list[Candidate], seed: str) -> Person:
        """The likeliest candidate, or a new person."""
        if candidates and candidates[0].odds > 0 and self._leads(candidates[0], candidates):
            return self[candidates[0].number]
        person = self._people[self._next] = Person(self._next, author.name, name, author.orcid, False, seed)
        self._next += 1
        return person

    def connect(self, person: Person, candidates: list[Candidate]) -> None:
        """Merge the others whom an author of this person fits well, and note the likeliest one that is left."""
        number = person.number
        for other in candidates:
            if (
                other.odds > evidence.MERGING
                and self._may_merge(number, other.number)
                and self._leads(other, candidates)
            ):
                self._merge(*sorted((self[number].number, self[other.number].number)))
        for other in candidates:
            if self[other.number] is not self[number]:
                self._doubts.append((number, other))
                break

    def describe(self, person: Person, printed: str, orcid: str | None, is_affiliated: bool) -> None:
        is_fuller = printed != person.printed and fullness(printed) > fullness(person.printed)
        if is_fuller and compatible(parse(printed), person.name):
            person.printed, person.name, person.is_changed = printed, parse(printed), True
        if (orcid and not person.orcid) or (is_affiliated and not person.is_affiliated):
            person.orcid, person.is_changed = person.orcid or orcid, True
            person.is_affiliated |= is_affiliated

    def learn(self, person: Person, clues: Clues) -> None:
        number, holding, new = person.number, self._holders, self._learnt.setdefault(person.number, [])
        for clue in clues:
            holders = holding.get(clue, ())
            if not holders or (
                number not in holders and len(holders) < HOLDERS and all(self[each] is not person for each in holders)
            ):
                holding[clue] = (*holders, number)
                new.append(clue)

    def save(self) -> None:
        """People who came and were merged within the batch leave no trace."""
        agents, people = self.ledger.agents, self._people
        standing = [person for number, person in people.items() if person.number == number]
        agents.add([NewAgent(p.number, p.seed, p.printed, p.orcid, False, p.is_affiliated) for p in standing if p.seed])
        changed = [person for person in standing if person.is_changed and not person.seed]
        for person in standing:
            for loser in person.absorbed:
                agents.merge(loser, person.number)
        for person in changed:
            agents.rename(person.number, person.printed, person.orcid)
        agents.set_affiliated(person.number for person in changed if person.is_affiliated)
        learnt: dict[int, list[int]] = {}
        for number, clues in self._learnt.items():
            learnt.setdefault(people[number].number, []).extend(clues)
        agents.add_clues(learnt)
        pairs = ((sorted((people[one].number, people[other.number].number)), other) for one, other in self._doubts)
        agents.doubt((a, b, other.odds, _reason(other.shared)) for (a, b), other in pairs if a != b)

    def _load(self, numbers: set[int]) -> None:
        for asked, former_name, number, name, orcid, is_affiliated in self.ledger.agents.people(numbers):
            if number not in self._people:
                self._people[number] = Person(number, name, parse(name), orcid, bool(is_affiliated))
            if asked != number:
                person = self._people[asked] = self._people[number]
                self._aliases.setdefault(number, []).append(asked)
                if not compatible(parse(former_name), person.name):
                    person.other_names += (parse(former_name),)

    def _leads(self, candidate: Candidate, candidates: list[Candidate]) -> bool:
        """A "J. Smith" who fits John as well as Jane is neither."""
        return len(candidates) == 1 or all(
            self[rival.number] is self[candidate.number] or self._may_merge(candidate.number, rival.number)
            for rival in candidates
            if rival.odds > max(0, candidate.odds - _MARGIN)
        )

    def _may_merge(self, number: int, other_number: int) -> bool:
        one, other = self[number], self[other_number]
        if one is other or not _fits(one.name, one.orcid, other) or not one.papers.isdisjoint(other.papers):
            return False
        ours, theirs = (() if person.seed else (person.number, *person.absorbed) for person in (one, other))
        return not any(
            (a, b) in self._strangers or self.ledger.mentions.share_a_byline(a, b) for a in ours for b in theirs
        )

    def _merge(self, older: int, newer: int) -> None:
        survivor, loser = self[older], self[newer]
        moved = [newer, *self._aliases.pop(newer, ())]
        self._people.update(dict.fromkeys(moved, survivor))
        self._aliases.setdefault(older, []).extend(moved)
        survivor.papers |= loser.papers
        if not loser.seed:
            survivor.absorbed += (newer, *loser.absorbed)
        self.describe(survivor, loser.printed, loser.orcid, loser.is_affiliated)


def _fits(name: Name, orcid: str | None, person: Person) -> bool:
    """An ORCID outlasts a change of name, but one beside a wholly other name was given to the wrong author."""
    if orcid and person.orcid:
        words, other_words = ({*each.given[:1], each.surname} for each in (name, person.name))
        is_other_script = name.surname.isascii() != person.name.surname.isascii()
        return orcid == person.orcid and (is_other_script or not words.isdisjoint(other_words))
    if name is person.name or compatible(name, person.name):
        return True
    return bool(person.other_names) and any(compatible(name, other) for other in person.other_names)


def _reason(shared: dict[str, float]) -> str:
    kinds = [kind for kind in shared if kind != "name"]
    return f"like names, and the same {', '.join(kinds)}" if kinds else "like names, and nothing else in common"
