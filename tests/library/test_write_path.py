"""Random sequences of what people do to a library. ONTODOC_EXAMPLES=2000 makes it a long search."""

import io
import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from msgspec import to_builtins
from msgspec.structs import replace

from ontodoc import Library
from ontodoc.errors import InputError, NotFoundError
from ontodoc.export import FORMATS
from tests.library.exports import exported

ADDRESS = "planted@example.org"
ORCID = "0000-0002-1825-0097"
ENTRIES = st.fixed_dictionaries(
    {
        "key": st.sampled_from(["wang2020", "q19"]),
        "title": st.sampled_from(
            [
                "Upper Limits for Dunnart Torpor in Winter",
                "Upper Limits for Dunnart Torpor in Winter",
                "Lower Limits for Dunnart Torpor in Winter",
                "Soil Carbon in Alpine Meadows",
                "Editorial",
            ]
        ),
        "authors": st.sampled_from(
            [
                ["Maria Lindqvister", "Wei Wang"],
                ["M. Lindqvister"],
                ["Maria K. Lindqvister", "Wei Wang", "Uma Voss"],
                ["Mario Lindqvister", "Wei Wang"],
                ["Wei Wang", "Uma Voss"],
            ]
        ),
        "year": st.sampled_from([2019, 2019, 2020]),
        "doi": st.sampled_from([None, None, "10.5555/a", "10.5555/b"]),
        "publisher": st.sampled_from([None, "UNIV. OF OSLO", f"University of Oslo <{ADDRESS}>"]),
        "has_orcid": st.booleans(),
    }
)
FILES = st.sampled_from(["ours/refs.bib", "theirs/refs.bib", "ours/list.jsonl"])
PICK = st.integers(0, 20)
CORRECTIONS = st.sampled_from(
    [
        {},
        {},
        {"title": "Soil Carbon in Alpine Meadows"},
        {"authors": ["Marie Lindqvister", "Uma Voss"]},
        {"doi": "10.5555/a"},
        {"publisher": None, "description": f"Write to {ADDRESS}."},
    ]
)


def as_bibtex(entry):
    fields = entry | {"author": " and ".join(entry["authors"]), "keywords": f"torpor, ask {ADDRESS}"}
    names = ("title", "author", "year", "doi", "publisher", "abstract", "keywords")
    return f"@article{{{entry['key']}, {', '.join(f'{name}={{{fields[name]}}}' for name in names if fields[name])}}}\n"


def as_json_line(entry):
    first, *others = entry["authors"]
    author = {"name": first, "email": ADDRESS, "orcid": ORCID if entry["has_orcid"] else None}
    return json.dumps(entry | {"authors": [author, *others], "terms": {"rights": [{"text": f"Ask {ADDRESS}"}]}}) + "\n"


class WritePath(RuleBasedStateMachine):
    """Every entry has an abstract of its own, and so has every correction. They show where each claim has gone."""

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.library = Library(Path(self.folder.name, "library"))
        self.library.ledger.db.execute("PRAGMA synchronous = OFF")
        self.files, self.said, self.ids, self.serials = {}, set(), set(), count()

    def teardown(self):
        with self.folder, self.library:
            outputs = [exported(self.library, name) for name in FORMATS]
            assert not any(secret in output for secret in self.secrets() for output in outputs)

    def papers(self):
        return [paper for state in ("live", "draft", "removed") for paper in self.library.papers(state)]

    def picked(self, pick):
        if not (papers := self.papers()):
            raise NotFoundError
        return papers[pick % len(papers)]

    def state(self):
        return [to_builtins(replace(paper, revision=0, datestamp="")) for paper in self.papers()]

    def secrets(self):
        hidden = (paper for paper in self.papers() if paper.state != "live")
        return {ADDRESS, *(claim.record.abstract for paper in hidden for claim in self.library.claims(paper))} - {None}

    def corrected(self):
        """Each paper's corrections of the abstract, with whether it shows one."""
        return {
            claim.record.abstract: paper.record.abstract.startswith("Corrected")
            for paper in self.papers()
            for claim in self.library.claims(paper)
            if claim.method == "correction" and paper.record.abstract
        }

    def take_step(self, act, *, may_change_corrections=False):
        """Do it, undo it and do it again."""
        before, steps, corrected = self.state(), len(self.library.steps()), self.corrected()
        with suppress(InputError, NotFoundError):
            act()
        after = self.state()
        self.ids.update(paper["id"] for paper in after)
        if not may_change_corrections:
            now = self.corrected()
            assert all(now[abstract] for abstract, was_shown in corrected.items() if was_shown)
        if len(self.library.steps()) > steps:
            self.library.undo()
            assert self.state() == before
            self.library.redo()
        assert self.state() == after
        assert after == before or len(self.library.steps()) == steps + 1

    def add(self, name, draft):
        (path := Path(self.folder.name, name)).parent.mkdir(exist_ok=True)
        path.write_text("".join(map(as_bibtex if name.endswith(".bib") else as_json_line, self.files[name])))
        self.said.update(entry["abstract"] for entry in self.files[name])
        self.take_step(lambda: self.library.add(path, draft=draft, jobs=1))

    def written(self, entry):
        return entry | {"abstract": f"Said in entry {next(self.serials)}."}

    @initialize(entries=st.lists(ENTRIES, min_size=2, max_size=3))
    def start(self, entries):
        self.files["ours/refs.bib"] = list(map(self.written, entries))
        self.add("ours/refs.bib", False)

    @rule(name=FILES, entry=ENTRIES, place=PICK, draft=st.booleans())
    def insert_an_entry(self, name, entry, place, draft):
        self.files.setdefault(name, []).insert(place % 3, self.written(entry))
        self.add(name, draft)

    @rule(
        name=FILES,
        entry=ENTRIES,
        place=PICK,
        field=st.sampled_from(["title", "year", "doi", "authors"]),
        draft=st.booleans(),
    )
    def edit_an_entry(self, name, entry, place, field, draft):
        entries = self.files.setdefault(name, [entry])
        entries[place % len(entries)] = self.written(entries[place % len(entries)] | {field: entry[field]})
        self.add(name, draft)

    @rule(entry=ENTRIES)
    def upload(self, entry):
        self.said.add((entry := self.written(entry))["abstract"])
        self.take_step(lambda: self.library.upload("refs.bib", io.BytesIO(as_bibtex(entry).encode())))

    @rule(pick=PICK, changes=CORRECTIONS)
    def edit(self, pick, changes):
        def correct():
            abstract = f"Corrected in edit {next(self.serials)}."
            paper = self.library.edit(self.picked(pick), changes, abstract=abstract)
            self.said.add(abstract)
            assert paper.record.abstract == abstract

        self.take_step(correct)

    @rule(pick=PICK, action=st.sampled_from(["confirm", "publish", "remove", "restore", "split"]))
    def decide(self, pick, action):
        self.take_step(lambda: getattr(self.library, action)(self.picked(pick)))

    @rule(one=PICK, other=PICK)
    def merge(self, one, other):
        def merge():
            survivor = self.picked(one)
            self.library.merge(survivor, self.picked(other))
            merged = self.library.show(survivor)
            assert (merged.iri, merged.record.abstract) == (survivor.iri, survivor.record.abstract)

        self.take_step(merge, may_change_corrections=True)

    @rule(one=PICK, other=PICK, action=st.sampled_from(["merge", "split", "split off"]))
    def decide_on_people(self, one, other, action):
        def decide():
            paper = self.picked(one)
            people = paper.creators[0], self.picked(other).creators[0]
            if action == "split off":
                return self.library.split(people[0], papers=[paper])
            return getattr(self.library, action)(*people)

        self.take_step(decide)

    @rule(pick=PICK, claim=PICK, action=st.sampled_from(["take_back", "bring_back"]))
    def change_history(self, pick, claim, action):
        def change():
            id_ = sorted(self.ids)[pick % len(self.ids)]
            numbers = [entry.number for entry in self.library.history(id_) if entry.number] or [0]
            getattr(self.library, action)(id_, numbers[claim % len(numbers)])

        self.take_step(change, may_change_corrections=True)

    @rule(pick=PICK)
    def undo_or_redo_any_step(self, pick):
        step = (steps := self.library.steps())[pick % len(steps)]
        with suppress(InputError):
            (self.library.redo if step.undone else self.library.undo)(step.number)
        self.ids.update(paper.id for paper in self.papers())

    @invariant()
    def every_value_can_be_found_again(self):
        entries = (entry for id_ in self.ids for entry in self.library.history(id_))
        assert self.said <= {entry.claim.record.abstract for entry in entries if entry.claim}

    @invariant()
    def nothing_private_is_public(self):
        graph = exported(self.library, "ntriples")
        assert not any(secret in graph for secret in self.secrets())

    @invariant()
    def people_are_shown_as_live_papers_give_them(self):
        bylines = [pair for p in self.library.papers() for pair in zip(p.creators, p.record.authors, strict=True)]
        for person in {person for person, _ in bylines}:
            authors = [author for creator, author in bylines if creator == person]
            assert person.name in {author.name for author in authors}
            assert person.orcid in {None, *(author.orcid for author in authors)}


TestWritePath = WritePath.TestCase
TestWritePath.settings = settings(
    max_examples=int(os.environ.get("ONTODOC_EXAMPLES", 25)),
    stateful_step_count=14,
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
    phases=[Phase.generate],  # shrinking a sequence of writes takes minutes
)
