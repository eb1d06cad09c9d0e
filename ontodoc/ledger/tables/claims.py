"""Every version of what sources and people have said. Only a purge deletes any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct, json

from ontodoc.errors import NotFoundError
from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.events import Flag, Flagged, Moved
from ontodoc.ledger.hashes import claim_digest, origin_of
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Claim

Status = Literal["standing", "superseded", "deleted", "taken back", "undone"]

decode_claim = json.Decoder(Claim).decode
_IS_UNDONE = "EXISTS (SELECT 1 FROM steps WHERE steps.number = step AND undone IS NOT NULL)"


class Version(Struct, gc=False):
    """A claim as a paper's history lists it. It is `deleted` when its repository has withdrawn it."""

    number: int
    status: Status
    step: int | None
    claim: Claim


class Standing(NamedTuple):
    """A claim that counts towards its paper's record, with what decides its rank."""

    claim: Claim
    seniority: int = 0
    is_deleted: bool = False
    is_merged_in: bool = False
    lost_merges: tuple[int, ...] = ()  # the steps in which a person chose another paper over its own, latest first


class Known(NamedTuple):
    """A stored claim that a new one may repeat or supersede."""

    number: int
    key: str
    origin: int | None
    digest: int
    is_current: bool
    is_draft: bool
    is_deleted: bool
    paper: int
    state: str  # its paper's

    @property
    def awaits_review(self) -> bool:
        """A draft that has joined a paper, as against one that is a paper of its own."""
        return self.is_draft and self.state == "live"


class Claims(Table):
    def add(self, claims: Iterable[tuple[Claim, int]]) -> None:
        """Store claims, each with its paper. One with a known key becomes that claim's current version."""
        ledger, rows = self.ledger, []
        for claim, paper in claims:
            claim.time = claim.time or ledger.time
            if (held := ledger.stale_records.setdefault(paper, None)) is not None:
                held.append(claim)
            said = (origin_of(claim), claim_digest(claim), json.encode(claim))
            rows.append((claim.key, paper, ledger.steps.number(), claim.is_source, claim.is_draft, *said))
        papers = {key: paper for key, paper, *_ in rows}
        sql = f"UPDATE claims SET is_current = 0 WHERE key {AMONG} RETURNING key, paper"
        for key, former in set(self.rows(sql, among(papers))):
            ledger.invalidate_records([former, papers[key]])
            self.db.execute("UPDATE claims SET paper = ? WHERE key = ?", (papers[key], key))
        self.db.executemany("INSERT INTO claims VALUES (NULL, ?, ?, ?, ?, 1, ?, 0, 0, NULL, ?, ?, ?)", rows)

    def move(self, key: str, paper: int) -> None:
        if (former := self.paper_of(key, current=False)) and former != paper:
            self.db.execute("UPDATE claims SET paper = ? WHERE key = ?", (paper, key))
            self.ledger.invalidate_records([paper, former])
            self.ledger.steps.log(Moved(paper, key, former))

    def set_flag(self, numbers: Iterable[int], flag: Flag, value: bool) -> list[str]:
        """Returns the keys of the claims that it changed. After a change of `is_retracted`, call `elect`."""
        sql = f"UPDATE claims SET {flag} = ?1 WHERE {flag} != ?1 AND number {AMONG} RETURNING number, paper, key"
        rows = self.rows(sql, value, among(numbers))
        self.ledger.invalidate_records(paper for _, paper, _ in rows)
        self.ledger.steps.log(*(Flagged(paper, number, flag, value) for number, paper, _ in rows))
        return [key for *_, key in rows]

    def elect(self, keys: Iterable[str]) -> None:
        """Make the latest version of each claim that is neither retracted nor undone its current one."""
        latest = f"SELECT max(number) FROM claims own WHERE key = claims.key AND NOT is_retracted AND NOT {_IS_UNDONE}"
        sql = f"UPDATE claims SET is_current = number IS ({latest}) WHERE key {AMONG} RETURNING paper"
        self.ledger.invalidate_records(self.column(sql, among(keys)))

    def relocate(self, number: int, claim: Claim) -> None:
        """Note that a claim's file now lies where this one's does."""
        stored = self.version(number).claim
        stored.path = claim.path
        sql = "UPDATE claims SET origin = ?, claim = ? WHERE number = ?"
        self.db.execute(sql, (origin_of(stored), json.encode(stored), number))

    def paper_of(self, key: str, *, current: bool = True) -> int | None:
        paper: int | None = self.value("SELECT paper FROM claims WHERE key = ? AND is_current >= ?", key, current)
        return paper

    def papers_of(self, keys: Iterable[str], *, current: bool = True) -> dict[str, int]:
        sql = f"SELECT key, paper FROM claims WHERE key {AMONG} AND is_current >= ?"
        return dict(self.rows(sql, among(keys), current))

    def source_keys(self, *papers: int) -> list[str]:
        """Oldest first. Corrections are left out, since they say nothing of which paper it is."""
        return self.column(f"SELECT key FROM sources WHERE paper {AMONG} ORDER BY number", among(papers))

    def amended(self, papers: Iterable[int]) -> dict[int, int]:
        """Those of these papers that a person has corrected or confirmed, each with the latest such claim's number."""
        sql = f"SELECT paper, max(number) FROM claims WHERE paper {AMONG} AND is_current AND NOT is_source GROUP BY 1"
        return dict(self.rows(sql, among(papers)))

    def flagged(self, papers: Iterable[int], flag: Flag) -> list[int]:
        return self.column(f"SELECT number FROM claims WHERE paper {AMONG} AND {flag}", among(papers))

    def keys_of_step(self, step: int) -> list[str]:
        return self.column("SELECT DISTINCT key FROM claims WHERE step = ?", step)

    def current(self, paper: int) -> list[Claim]:
        """Oldest first."""
        return [standing.claim for standing in self.standing([paper])[paper]]

    def standing(self, papers: Iterable[int]) -> dict[int, list[Standing]]:
        """Each paper's current claims, oldest first."""
        wanted, merges, found = among(papers), defaultdict(list), defaultdict(list)
        sql = "SELECT DISTINCT key, chosen_in FROM claims CROSS JOIN homes ON homes.claim = key"
        for key, step in self.rows(f"{sql} WHERE claims.paper {AMONG}", wanted):
            merges[key].append(step)
        first = "SELECT min(coalesce(seniority, number)) FROM claims own WHERE key = claims.key"
        for paper, key, seniority, is_deleted, is_draft, text in self.db.execute(
            f"SELECT paper, key, ({first}), is_deleted, is_draft, claim FROM claims"
            f" WHERE paper {AMONG} AND is_current ORDER BY number",
            [wanted],
        ):
            lost = tuple(sorted(filter(None, merges.get(key, ())), reverse=True))
            found[paper].append(Standing(_decoded(text, is_draft), seniority, bool(is_deleted), key in merges, lost))
        return found

    def versions(self, paper: int) -> list[Version]:
        """All that was ever said of a paper, oldest first."""
        return self._versions("paper = ?", paper)

    def version(self, number: int) -> Version:
        if not (found := self._versions("number = ?", number)):
            raise NotFoundError(f"there is no claim number {number}")
        return found[0]

    def known(self, column: Literal["key", "origin", "digest"], values: Iterable[int | str]) -> list[Known]:
        """The sources' claims with one of these values that are current, or that a person has taken back."""
        rows = self.db.execute(
            "SELECT claims.number, claims.key, origin, digest, is_current, is_draft, is_deleted, paper, state"
            f" FROM json_each(?) CROSS JOIN claims ON claims.{column} = value"
            " CROSS JOIN papers ON papers.number = paper WHERE is_source AND (is_current OR is_retracted)",
            [among(set(values))],
        )
        return list(map(Known._make, rows))

    def digests_from(self, origin: int, *, awaiting_review: bool) -> set[int]:
        """What a file is known to have said, with or without its drafts that joined live papers."""
        rows = self.db.execute(
            "SELECT digest FROM claims CROSS JOIN papers ON papers.number = paper WHERE origin = ?"
            " AND (is_current OR is_retracted) AND (? OR NOT (is_draft AND state = 'live'))",
            (origin, awaiting_review),
        )
        return {said for (said,) in rows}

    def current_from(self, origin: int, digests: Iterable[int]) -> Iterator[Claim]:
        sql = f"SELECT claim, is_draft FROM sources WHERE +origin = ? AND digest {AMONG}"
        return (_decoded(*row) for row in self.db.execute(sql, (origin, among(digests))))

    def pdfs(self, papers: Iterable[int]) -> list[tuple[int, str]]:
        """Each paper with the hash of each of its PDFs."""
        sql = f"SELECT paper, substr(key, 5) FROM sources WHERE paper {AMONG} AND +key GLOB 'pdf:*' ORDER BY number"
        return self.rows(sql, among(papers))

    def pdf_at(self, path: str, stamp: str | None = None) -> str | None:
        """The hash of the PDF that was last read at a path; with a `stamp`, only if the file has not changed."""
        sql = "SELECT pdf FROM files WHERE path = ?1 AND stamp = coalesce(?2, stamp)"
        pdf: str | None = self.value(sql, path, stamp)
        return pdf

    def note_files(self, files: Iterable[tuple[str, str, str]]) -> None:
        """Each as its path, its stamp and its PDF's hash."""
        self.db.executemany("REPLACE INTO files VALUES (?, ?, ?)", files)

    def _versions(self, where: str, value: int) -> list[Version]:
        status = (
            f"CASE WHEN {_IS_UNDONE} THEN 'undone' WHEN is_retracted THEN 'taken back'"
            " WHEN NOT is_current THEN 'superseded' WHEN is_deleted THEN 'deleted' ELSE 'standing' END"
        )
        sql = f"SELECT number, {status}, step, claim, is_draft FROM claims WHERE {where} ORDER BY number"
        return [Version(number, now, step, _decoded(*claim)) for number, now, step, *claim in self.rows(sql, value)]


def _decoded(text: bytes, is_draft: int) -> Claim:
    claim = decode_claim(text)
    claim.is_draft = bool(is_draft)  # the column changes when it is published, and the text never does
    return claim
