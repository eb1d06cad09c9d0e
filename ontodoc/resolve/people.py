"""Which person each author of a batch of papers is. The batch is worked out in memory, and saved at once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ontodoc.ledger import AMONG, Ledger, among
from ontodoc.record import Author
from ontodoc.resolve import evidence, roster
from ontodoc.resolve.evidence import Clue
from ontodoc.resolve.personal_names import Name, compatible, fullness, parse

HOLDERS = 3  # people kept per clue, which bounds the work for "Wei Wang"; a clue that more share tells little
_SHARED_OUT = ("venue", "subject")
_MARGIN = 1.0  # by which the likeliest person must lead a rival


@dataclass(slots=True, eq=False)
class Person:
    number: int
    printed: str
    name: Name
    orcid: str | None
    is_affiliated: bool
    is_new: bool
    seed: str = ""
    papers: set[int] = field(default_factory=set)  # of this batch
    absorbed: list["Person"] = field(default_factory=list)
    other_names: tuple[Name, ...] = ()  # that merges brought, such as a birth name
    is_changed: bool = False
    survivor: "Person | None" = None


class People:
    def __init__(self, ledger: Ledger, clues: Iterable[int], known: Iterable[int]) -> None:
        """Load the people who hold any of these clues, and the known ones."""
        self.ledger = ledger
        self._holders: dict[int, list[int]] = defaultdict(list)
        for clue, agent in ledger.db.execute(f"SELECT clue, agent FROM clues WHERE clue {AMONG}", [among(clues)]):
            self._holders[clue].append(agent)
        self._strangers = roster.strangers(ledger)
        self._next = roster.next_number(ledger)
        self._people: dict[int, Person] = {}
        self._learnt: list[tuple[int, Person]] = []
        self._doubts: list[tuple[Person, Person, float, str]] = []
        self._load({agent for holders in self._holders.values() for agent in holders}.union(known))

    def __getitem__(self, number: int) -> Person:
        person = self._people[number]
        while person.survivor:
            person = person.survivor
        return person

    def identify(
        self, author: Author, name: Name, clues: list[Clue], paper: int, seed: str, *, known: Person | None, learn: bool
    ) -> Person:
        """The person that an author is, old or new. Only with `learn` does the paper teach anything about them."""
        ranking = self._ranking(author, name, clues, paper, known)
        person = known or self._likeliest(ranking)
        if person is None:
            person = Person(self._next, author.name, name, author.orcid, False, True, seed)
            self._people[self._next] = person
            self._next += 1
        person.papers.add(paper)
        if learn:
            self._describe(person, author.name, author.orcid, bool(author.affiliations))
            for odds, other, _ in ranking:
                if odds > evidence.MERGING and self._may_merge(person, other) and self._leads(odds, other, ranking):
                    person = self._merge(person, other)
            self.learn(person, clues)
            if doubt := next((entry for entry in ranking if self[entry[1].number] is not person), None):
                self._doubts.append((person, doubt[1], doubt[0], _reason(doubt[2])))
        return person

    def learn(self, person: Person, clues: list[Clue]) -> None:
        number = person.number
        for clue, _, _ in clues:
            holders = self._holders[clue]
            if not holders or (
                number not in holders and len(holders) < HOLDERS and all(self[h] is not person for h in holders)
            ):
                holders.append(number)
                self._learnt.append((clue, person))

    def save(self) -> None:
        """People who came and were merged within the batch leave no trace."""
        db, standing = (
            self.ledger.db,
            [person for number, person in self._people.items() if self[number].number == number],
        )
        new = [(p.number, p.seed, p.printed, p.orcid, False, p.is_affiliated) for p in standing if p.is_new]
        roster.enrol(self.ledger, new)
        for person in standing:
            for other in person.absorbed:
                if not other.is_new:
                    roster.merge(self.ledger, other.number, person.number)
            if person.is_changed and not person.is_new:
                roster.describe(self.ledger, person.number, person.printed, person.orcid)
                db.execute(
                    "UPDATE agents SET is_affiliated = ? WHERE number = ?", (person.is_affiliated, person.number)
                )
        rows = [
            (clue, self[person.number].number if person.survivor else person.number) for clue, person in self._learnt
        ]
        db.executemany("INSERT OR IGNORE INTO clues VALUES (?, ?)", sorted(rows))
        doubts = [(*sorted((self[a.number].number, self[b.number].number)), *rest) for a, b, *rest in self._doubts]
        roster.doubt(self.ledger, [doubt for doubt in doubts if doubt[0] != doubt[1]])

    def _load(self, numbers: set[int]) -> None:
        rows = self.ledger.db.execute(
            "SELECT asked.number, asked.name, now.number, now.name, now.orcid, now.is_affiliated FROM agents asked"
            " CROSS JOIN agents now ON now.number = coalesce(asked.merged_into, asked.number)"
            f" WHERE asked.number {AMONG}",
            [among(numbers)],
        )
        for asked, former_name, number, name, orcid, is_affiliated in rows:
            if number not in self._people:
                self._people[number] = Person(number, name, parse(name), orcid, bool(is_affiliated), False)
            person = self._people[asked] = self._people[number]
            if asked != number and not compatible(parse(former_name), person.name):
                person.other_names += (parse(former_name),)

    def _ranking(
        self, author: Author, name: Name, clues: list[Clue], paper: int, known: Person | None
    ) -> list[tuple[float, Person, dict[str, float]]]:
        """The people whom an author may be, likeliest first, each with the odds and the clues behind them."""
        shared: dict[Person, dict[str, float]] = {}
        for clue, kind, weight in clues:
            if holders := self._holders.get(clue):
                people = (self[holders[0]],) if len(holders) == 1 else {self[holder] for holder in holders}
                for person in people:
                    kinds = shared.setdefault(person, {})
                    kinds[kind] = kinds.get(kind, 0.0) + (weight / len(people) if kind in _SHARED_OUT else weight)
        ranking = [
            (
                evidence.odds(
                    name, person.name, kinds, are_affiliated=person.is_affiliated and bool(author.affiliations)
                ),
                person,
                kinds,
            )
            for person, kinds in shared.items()
            if person is not known and paper not in person.papers and _fits(name, author.orcid, person)
        ]
        return sorted(ranking, key=lambda entry: (-entry[0], entry[1].number)) if len(ranking) > 1 else ranking

    def _likeliest(self, ranking: list[tuple[float, Person, dict[str, float]]]) -> Person | None:
        odds, person, _ = ranking[0] if ranking else (0, None, None)
        return person if person and odds > 0 and self._leads(odds, person, ranking) else None

    def _leads(self, odds: float, person: Person, ranking: list[tuple[float, Person, dict[str, float]]]) -> bool:
        """A "J. Smith" who fits John as well as Jane is neither."""
        close = (self[other.number] for rival, other, _ in ranking if rival > max(0, odds - _MARGIN))
        return all(other is self[person.number] or self._may_merge(person, other) for other in close)

    def _may_merge(self, one: Person, other: Person) -> bool:
        one, other = self[one.number], self[other.number]
        if one is other or not _fits(one.name, one.orcid, other) or not one.papers.isdisjoint(other.papers):
            return False
        ours, theirs = ([p.number for p in (person, *person.absorbed) if not p.is_new] for person in (one, other))
        return not any(
            (a, b) in self._strangers or roster.wrote_together(self.ledger, a, b) for a in ours for b in theirs
        )

    def _merge(self, one: Person, other: Person) -> Person:
        survivor, loser = sorted((one, self[other.number]), key=lambda person: person.number)
        loser.survivor = survivor
        survivor.papers |= loser.papers
        survivor.absorbed += [loser, *loser.absorbed]
        self._describe(survivor, loser.printed, loser.orcid, loser.is_affiliated)
        return survivor

    def _describe(self, person: Person, printed: str, orcid: str | None, is_affiliated: bool) -> None:
        is_fuller = printed != person.printed and fullness(printed) > fullness(person.printed)
        if is_fuller and compatible(parse(printed), person.name):
            person.printed, person.name, person.is_changed = printed, parse(printed), True
        if (orcid and not person.orcid) or (is_affiliated and not person.is_affiliated):
            person.orcid, person.is_changed = person.orcid or orcid, True
            person.is_affiliated |= is_affiliated


def _fits(name: Name, orcid: str | None, person: Person) -> bool:
    """An ORCID outlasts a change of name, but one beside a wholly other name was given to the wrong author."""
    if orcid and person.orcid:
        words, other_words = ({*each.given[:1], each.surname} for each in (name, person.name))
        is_other_script = name.surname.isascii() != person.name.surname.isascii()
        return orcid == person.orcid and (is_other_script or not words.isdisjoint(other_words))
    return name is person.name or any(compatible(name, other) for other in (person.name, *person.other_names))


def _reason(shared: dict[str, float]) -> str:
    kinds = [kind for kind in shared if kind != "name"]
    return f"like names, and the same {', '.join(kinds)}" if kinds else "like names, and nothing else in common"
