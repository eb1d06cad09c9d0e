"""What a step can change in what was there before it. Each event holds what it takes to reverse it.

The claims, ties and statements that a step brings need no events: they carry its number.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from ontodoc.record import Subject

Flag = Literal["is_draft", "is_retracted", "is_deleted"]


class Mention(NamedTuple):
    """Who a printed name is."""

    paper: int
    position: int  # from 1 in the byline; 0 for an affiliation or the publisher
    printed: str
    agent: int
    orcid: str | None


class _Event(Struct, tag=True, array_like=True, frozen=True):
    pass


class Concerned(_Event, frozen=True):
    """Changes nothing, and puts the step in the paper's history."""

    paper: int


class Flagged(_Event, frozen=True):
    paper: int
    claim: int
    flag: Flag
    value: bool


class Removed(_Event, frozen=True):
    paper: int
    value: bool


class Moved(_Event, frozen=True):
    paper: int
    key: str
    former: int


class Merged(_Event, frozen=True):
    paper: int


class Unmerged(_Event, frozen=True):
    paper: int
    survivor: int
    was_alias: bool
    chosen_in: int | None


class Mentioned(_Event, frozen=True):
    paper: int
    before: list[Mention]
    after: list[Mention]


class Predicted(_Event, frozen=True):
    paper: int
    before: list[Subject]


class Renamed(_Event, frozen=True):
    agent: int
    former_name: str
    former_orcid: str | None


class AgentMerged(_Event, frozen=True):
    agent: int


class AgentUnmerged(_Event, frozen=True):
    agent: int
    survivor: int
    was_alias: bool


Event = (
    Concerned
    | Flagged
    | Removed
    | Moved
    | Merged
    | Unmerged
    | Mentioned
    | Predicted
    | Renamed
    | AgentMerged
    | AgentUnmerged
)
