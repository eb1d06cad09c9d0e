"""Papers that arrive as RDF: they keep their IRIs, and become the claims that they were derived from."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from ontodoc.batches import TRANSACTION, Spool, batched
from ontodoc.ingest.rdf_claims import claims_behind, is_same_paper, news_in
from ontodoc.ingest.report import Outcome, Report, Status
from ontodoc.ingest.writing import Given, keep_contents, writing
from ontodoc.ledger import Ledger, mint
from ontodoc.ledger.tables.links import has_links
from ontodoc.ledger.tables.papers import OUR_IRI
from ontodoc.record import Paper
from ontodoc.resolve.papers import placing
from ontodoc.sources.items import Failure
from ontodoc.sources.preparing.references import listed
from ontodoc.sources.rdf.papers import read_rdf
from ontodoc.sources.targets import READING_ERRORS

_IRI = re.compile(r'"(?:[^"\\]|\\.)*"|<([^>]*)>')


class RdfImporter:
    """The papers and the other statements of one file, on their way into a ledger."""

    def __init__(self, ledger: Ledger, path: Path, report: Report, *, draft: bool) -> None:
        self.ledger, self.path, self.report, self.draft = ledger, path, report, draft
        self._export = secrets.token_hex(8)  # papers of one export stay apart, as the library that wrote it had them
        self._renamed: dict[str, str] = {}  # the file's IRIs that this library has given to other papers
        self._linking: list[str] = []

    def run(self) -> None:
        ledger = self.ledger
        try:
            found = read_rdf(self.path, ledger.base)
        except READING_ERRORS as error:
            self.report.fail(Failure.of(self.path, error))
            return
        for batch in batched(self._with_free_iris(found.papers), TRANSACTION):
            self._store(batch)
        with writing(ledger):
            linking = filter(None, map(ledger.papers.by_iri, self._linking))  # now, as one may name a later one
            for number, record in ledger.records.stated(linking).items():
                ledger.links.index(number, record)
            self.report.statements += ledger.statements.add("user", map(self._restated, found.statements))

    def _with_free_iris(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        """Which IRIs are taken is settled for the whole file first, since its papers link to each other."""
        if not self.ledger.papers.last_number():
            yield from papers
            return
        with closing(Spool[Paper]()) as spool:
            for paper in papers:
                spool.append(paper)
                if (iri := self._iri_for(paper)) != paper.iri:
                    self._renamed[paper.iri] = iri
            for paper in spool:
                for values in paper.record.terms.values() if self._renamed else ():
                    values[:] = [replace(value, iri=self._renamed.get(value.iri or "", value.iri)) for value in values]
                yield replace(paper, iri=self._renamed.get(paper.iri, paper.iri))

    def _iri_for(self, paper: Paper) -> str:
        """Its own, unless another paper has that; then the same substitute each time that it comes."""
        iri, attempts = paper.iri, count()
        while (number := self._known(iri)) and not is_same_paper(self.ledger, number, paper):
            iri = f"{self.ledger.base}paper/{mint(f'{paper.iri} {next(attempts)}')}"
        return iri

    def _known(self, iri: str) -> int | None:
        number = self.ledger.papers.by_iri(iri)
        return number if number and self.ledger.papers.state(number) != "empty" else None

    def _restated(self, line: str) -> str:
        if not self._renamed:
            return line
        return _IRI.sub(lambda found: f"<{self._renamed[found[1]]}>" if found[1] in self._renamed else found[0], line)

    def _store(self, papers: list[Paper]) -> None:
        ledger, given, statuses = self.ledger, Given(), list[Status]()
        with writing(ledger, given):
            for paper in papers:
                if number := self._known(paper.iri):
                    statuses.append(self._update(number, paper))
                else:
                    given.imported[self._adopt(paper)] = paper
                    statuses.append("added")
                if statuses[-1] != "unchanged" and has_links(paper.record):
                    self._linking.append(paper.iri)
            matched = placing.match(ledger, ledger.claims.source_keys(*given.imported))
            placing.regroup(ledger, matched, juniors=given.imported, joining=given.imported)
        for paper, status in zip(papers, statuses, strict=True):
            number = ledger.papers.by_iri(paper.iri) or 0
            if ledger.papers.state(number) == "removed":
                status = "removed"
            elif status == "added" and ledger.papers.iri(number) != paper.iri:
                status = "joined"
            self.report.note(Outcome(str(self.path), status, ledger.papers.ids([number])[number]))

    def _adopt(self, paper: Paper) -> int:
        """Store a paper whose IRI is new here. Its claims stay together."""
        ledger = self.ledger
        ours = paper.sources and not ledger.papers.last_number() and OUR_IRI.fullmatch(paper.iri)
        if ours and not ledger.setting("base"):  # a new library goes on minting IRIs as the exported one did
            ledger.set_setting("base", ours["base"])
            ledger.minting_base = ours["base"]
        number = ledger.papers.reuse(paper.iri) or ledger.papers.create(paper.iri, iri=paper.iri)
        for alias in paper.aliases:
            if ledger.papers.by_iri(alias) is None:
                ledger.papers.merge(ledger.papers.create(alias, iri=alias), number)
        claims = claims_behind(ledger, paper, self.path, draft=self.draft)
        if paper.record.references:
            keep_contents(ledger, [contents := listed(paper.record.references)])
            next(claim for claim in claims if claim.is_source).references = contents.name
        ledger.claims.add((claim, number) for claim in claims)
        if paper.sources:  # each claim has only the fields that it won
            keys = [claim.key for claim in claims if claim.is_source]
            ledger.matches.set_imported(keys, replace(paper.record, terms={}, subjects=[], references=[]), self._export)
            ledger.matches.tie(((keys[0], key) for key in keys[1:]), "same")
        return number

    def _update(self, number: int, paper: Paper) -> Status:
        news = news_in(self.ledger, number, paper, self.path, draft=self.draft)
        self.ledger.claims.add((claim, number) for claim in news if not claim.is_source)
        if sources := [claim for claim in news if claim.is_source]:
            anchor = self.ledger.claims.source_keys(number)[0]
            self.ledger.matches.tie(((anchor, claim.key) for claim in sources if claim.key != anchor), "same")
            placing.place(self.ledger, sources)
        return "updated" if news else "unchanged"
