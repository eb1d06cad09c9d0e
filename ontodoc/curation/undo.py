"""Taking a step back, and bringing it back. Both reverse its events, and leave the events that reverse that."""

from contextlib import suppress

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ingest.writing import Given, settle
from ontodoc.ledger import Ledger
from ontodoc.ledger import events as e
from ontodoc.ledger.tables.inferences import SUBJECTS
from ontodoc.ledger.tables.steps import Step
from ontodoc.record import Subject
from ontodoc.resolve.agents.decisions import objection
from ontodoc.resolve.agents.naming import relearn
from ontodoc.resolve.papers import placing


def undo(ledger: Ledger, number: int | None, *, redo: bool = False) -> Step:
    """The step with this number, or the latest. What later steps did stands."""
    if ledger.steps.current:
        raise InputError("a step cannot be undone or redone inside another")
    with ledger.transaction():
        step = ledger.steps.latest(undone=redo) if number is None else ledger.steps.get(number)
        if bool(step.undone) != redo:
            raise NotFoundError(f"step {step.number} {'has not been' if redo else 'is already'} undone")
        if step.kind in ("merge", "split") and (later := ledger.matches.later_decision(step.number)):
            raise InputError(f"step {later} builds on step {step.number}: undo that one first")
        is_exact = ledger.steps.is_last_word(step.number)
        with ledger.steps.open(step.kind, step.summary, step.number):
            _Reversal(ledger, step).run(is_exact=is_exact)
        return ledger.steps.get(step.number)


class _Reversal:
    """An event is reversed only where later steps have left things as it made them."""

    def __init__(self, ledger: Ledger, step: Step) -> None:
        self.ledger, self.step = ledger, step
        self.changed_keys = set(ledger.claims.keys_of_step(step.number))  # whose current version may be another now
        self.moved: dict[int, int] = {}  # the papers that claims went back from, each with one that they went to
        self.parted: set[int] = set()  # agents
        self.predictions: dict[int, list[Subject]] = {}

    def run(self, *, is_exact: bool) -> None:
        """`is_exact`: nothing else has happened since, so what the reversed events leave needs no matching again."""
        ledger, number, is_undone = self.ledger, self.step.number, not self.step.undone
        events = ledger.steps.take_events(number)
        ledger.steps.set_undone(number, is_undone)
        ledger.statements.set_undone(number, is_undone)
        if self.step.kind == "harvest" and is_undone:
            ledger.drop_checkpoints()
        for event in events:
            self._reverse(event)
        concerned = placing.reelect(ledger, self.changed_keys).union(ledger.matches.tied_in(number))
        for paper, home in self.moved.items():
            if ledger.papers.survivor(paper) == paper != (
                home := ledger.papers.survivor(home)
            ) and not ledger.claims.source_keys(paper):
                ledger.papers.merge(paper, home, is_alias=False)
        papers = list(ledger.stale_records)
        settle(ledger, Given(may_merge=False))
        relearn(ledger, {ledger.agents.survivor(agent) for agent in self.parted})
        if is_exact:
            ledger.inferences.set(SUBJECTS, self.predictions)
        else:
            placing.regroup(ledger, ledger.claims.papers_of(concerned.union(ledger.claims.source_keys(*papers))))
        settle(ledger)

    def _reverse(self, event: e.Event) -> None:
        ledger, papers, agents = self.ledger, self.ledger.papers, self.ledger.agents
        match event:
            case e.Concerned():
                ledger.steps.log(event)
            case e.Flagged(_, claim, flag, value):
                keys = ledger.claims.set_flag([claim], flag, not value)
                self.changed_keys.update(keys if flag == "is_retracted" else ())
            case e.Removed(paper, value):
                papers.set_removed(papers.survivor(paper), not value)
            case e.Moved(paper, key, former) if ledger.claims.paper_of(key, current=False) == papers.survivor(paper):
                ledger.claims.move(key, papers.survivor(former))
                self.moved[paper] = former
            case e.Merged(paper) if papers.survivor(paper) != paper:
                papers.unmerge(paper, self._returning(paper))
            case e.Unmerged(paper, survivor, was_alias, was_chosen) if (
                papers.survivor(paper) == paper != papers.survivor(survivor)
            ):
                papers.merge(paper, papers.survivor(survivor), is_alias=was_alias, chosen_in=was_chosen)
            case e.Mentioned():
                self._restore_mentions(event)
            case e.Predicted(paper, before):
                self.predictions[paper] = before
            case e.Renamed(agent, name, orcid):
                agents.rename(agent, name, orcid)
                ledger.stale_agents.add(agent)
            case e.AgentMerged(agent):
                self.parted.update(filter(None, (agent, agents.unmerge(agent))))
            case e.AgentUnmerged(agent, survivor, was_alias):
                self._merge_again(agents.survivor(agent), agents.survivor(survivor), was_alias)

    def _returning(self, paper: int) -> list[str]:
        """A merged paper's own claims, and the later ones that match none but those."""
        keys = self.ledger.papers.keys_merged_from(paper)
        if self.step.kind == "merge":
            present = self.ledger.claims.source_keys(self.ledger.papers.survivor(paper))
            scores = self.ledger.matches.scores(set(present).difference(self.ledger.matches.tied_in(self.step.number)))
            keys += {key for key, _ in scores} - {key for key, other in scores if other not in keys}
        return keys

    def _restore_mentions(self, event: e.Mentioned) -> None:
        """A name that the step left with its agent keeps the one that it has now."""
        present = {mention[1:3]: mention for mention in self.ledger.mentions.of_papers([event.paper])[event.paper]}
        with suppress(KeyError):
            now = [present[mention[1:3]] for mention in event.after]
            since = {was.agent: mention.agent for was, mention in zip(event.after, now, strict=True)}
            before = [
                m._replace(agent=since.get(m.agent) or self.ledger.agents.survivor(m.agent)) for m in event.before
            ]
            self.ledger.mentions.replace(event.paper, now, before)

    def _merge_again(self, agent: int, survivor: int, is_alias: bool) -> None:
        if agent == survivor:
            return
        if not (reason := objection(self.ledger, agent, survivor)) or self.step.kind not in ("merge", "split"):
            self.ledger.agents.merge(agent, survivor, is_alias=is_alias)
            self.ledger.stale_agents.add(survivor)
        else:
            raise InputError(f"step {self.step.number} cannot be reversed any more: {reason}")
