"""A paper as triples. They are built as N-Triples text, which is several times faster than building terms."""

from collections.abc import Iterable
from functools import lru_cache

from ontodoc.graph.mapping.terms import date, digest, literal, resource, typed
from ontodoc.graph.vocabulary import (
    AREA,
    DCMI_TYPES,
    DCMITYPE,
    DCTERMS,
    FOAF,
    IMT,
    LANGUAGE,
    MEDIA_TYPES,
    OD,
    OWL,
    PROV,
    RDF,
    RDFS,
    TERMS,
    Term,
)
from ontodoc.normalize.identifiers import doi_url
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.names import inverted_name
from ontodoc.normalize.text import fold
from ontodoc.record import Agent, Author, Paper, Record, Subject, Value, Work

A, LABEL, NAME, SAME_AS = f"<{RDF}type>", f"<{RDFS}label>", f"<{FOAF}name>", f"<{OWL}sameAs>"

# Record fields that are one plain string each, with their properties.
STRINGS = {
    "title": f"{DCTERMS}title",
    "abstract": f"{DCTERMS}abstract",
    "license": f"{DCTERMS}license",
    "doi": f"{OD}doi",
    "arxiv": f"{OD}arxiv",
    "url": f"{OD}url",
    "pdf_url": f"{OD}pdfUrl",
    "venue": f"{OD}printedVenue",
    "publisher": f"{OD}printedPublisher",
    "volume": f"{OD}volume",
    "issue": f"{OD}issue",
    "pages": f"{OD}pages",
    "kind": f"{OD}kind",
    "degree": f"{OD}degree",
    "number": f"{OD}number",
}
LISTS = {"keywords": f"{OD}keyword", "isbn": f"{OD}isbn", "issn": f"{OD}issn"}
CONTRIBUTORS = {"editors": "editor", "advisors": "advisor"}  # od:editor leads to the person, od:editorship to the place
# A cited work has properties of its own, since those above would make it one of the library's papers.
WORK_STRINGS = {
    "title": f"{DCTERMS}title",
    "text": f"{DCTERMS}bibliographicCitation",
    "doi": f"{OD}citedDoi",
    "arxiv": f"{OD}citedArxiv",
    "venue": f"{OD}citedVenue",
    "volume": f"{OD}citedVolume",
    "pages": f"{OD}citedPages",
}
ORIGINS = {
    "given": f"{OD}givenSubject",
    "confirmed": f"{OD}confirmedSubject",
    "predicted": f"{OD}predictedSubject",
    "topic": f"{OD}topicSubject",
}
DEFAULTS = {"type": f"{DCMITYPE}Text", "format": f"{IMT}text"}
SHIPPED = (AREA, LANGUAGE, IMT, DCMITYPE)  # the namespaces of the individuals that the ontologies describe

_INDIVIDUALS = {("type", name.lower()): DCMITYPE + name for name in DCMI_TYPES}
_INDIVIDUALS |= {("format", name): IMT + name for name in MEDIA_TYPES}
_CLASSES = {"contributor": "Person", "creator": "Person", "publisher": "Organization", "rightsHolder": "Organization"}
_TGN = "http://vocab.getty.edu/tgn/"


def identifiers(record: Record) -> list[str]:
    """The addresses that a record's own fields give it."""
    arxiv = record.arxiv and f"https://arxiv.org/abs/{record.arxiv}"
    return list(dict.fromkeys(filter(None, (record.doi and doi_url(record.doi), arxiv, record.url))))


def issue_date(record: Record) -> str | None:
    return record.date or (f"{record.year:04}" if record.year else None)


def shipped_individual(term: Term, text: str) -> str | None:
    """The language, DCMI type or media type that the text names."""
    if term.name == "language":
        return LANGUAGE + code if (code := language_code(text)) else None
    return _INDIVIDUALS.get((term.name, text.lower().replace(" ", "")))


@lru_cache(4096)
def _venue_key(name: str) -> str:
    return digest(fold(name) or name)


class Description:
    """The triples of one paper.

    `own` are about the paper and the nodes that belong to it alone. `shared` describe, by node, the people, venues
    and other individuals that further papers may name too.
    """

    def __init__(self, paper: Paper, base: str, works: Iterable[Work] = ()) -> None:
        self._paper, self._base, self._node = paper, base, f"<{paper.iri}>"
        self._facts = [f"{A} <{OD}Document>"]
        self._parts: list[str] = []
        self.shared: dict[str, str] = {}
        self._add_fields()
        self._add_authors()
        self._add_contributors()
        self._add_subjects()
        self._add_venue()
        self._add_terms()
        self._add_works(works)
        self._add_sources()
        self.own = _lines(self._node, list(dict.fromkeys(self._facts))) + "".join(self._parts)

    def _part(self, predicate: str, name: str, facts: list[str]) -> None:
        node = f"<{self._paper.iri}{'/' if '#' in self._paper.iri else '#'}{name}>"
        self._facts.append(f"<{predicate}> {node}")
        self._parts.append(_lines(node, facts))

    def _share(self, node: str, od_class: str, name: str | None, *more: str) -> str:
        naming = [f"{NAME if od_class in ('Person', 'Organization') else LABEL} {name}"] if name else []
        self.shared[node] = _lines(node, [f"{A} <{OD}{od_class}>", *naming, *more])
        return node

    def _agent(self, agent: Agent) -> str:
        more = [f"{SAME_AS} <{alias}>" for alias in agent.aliases]
        if agent.orcid:
            more.append(f"<{OD}orcid> {literal(agent.orcid)}")
        od_class = "Organization" if agent.is_organization else "Person"
        return self._share(f"<{agent.iri}>", od_class, literal(agent.name), *more)

    def _organization(self, printed: str) -> str:
        agent = self._paper.organizations.get(printed)
        return self._agent(agent) if agent else self._named("Organization", printed)

    def _named(self, od_class: str, text: str, language: str | None = None) -> str:
        """The individual that is known only by this name."""
        name = literal(text, language)
        return self._share(f"<{self._base}{od_class.lower()}/{digest(name)}>", od_class, name)

    def _add_fields(self) -> None:
        record, facts = self._paper.record, self._facts
        for field, predicate in STRINGS.items():
            if text := getattr(record, field):
                facts.append(f"<{predicate}> {literal(text)}")
        if record.abstract:
            facts.append(f"<{DCTERMS}description> {literal(record.abstract)}")
        if issued := issue_date(record):
            when = date(issued)
            facts += f"<{DCTERMS}issued> {when}", f"<{DCTERMS}date> {when}"
        if record.year:
            facts.append(f"<{OD}year> {typed(record.year, 'integer')}")
        if record.language and (language := shipped_individual(TERMS["language"], record.language)):
            facts.append(f"<{DCTERMS}language> <{language}>")
        if record.publisher:
            facts.append(f"<{DCTERMS}publisher> {self._organization(record.publisher)}")
        facts += [f"<{DCTERMS}identifier> {literal(text)}" for text in identifiers(record)]
        facts += [
            f"<{predicate}> {literal(text)}" for field, predicate in LISTS.items() for text in getattr(record, field)
        ]
        facts += [f"{SAME_AS} <{alias}>" for alias in self._paper.aliases]

    def _add_authors(self) -> None:
        byline = zip(self._paper.record.authors, self._paper.creators, strict=True)
        for position, (author, creator) in enumerate(byline, 1):
            agent = self._agent(creator)
            facts = [f"{A} <{OD}Authorship>", *self._place(agent, position, author)]
            self._facts.append(f"<{DCTERMS}creator> {agent}")
            self._part(f"{OD}authorship", f"author-{position}", facts)

    def _add_contributors(self) -> None:
        for field, role in CONTRIBUTORS.items():
            for position, person in enumerate(getattr(self._paper.record, field), 1):
                agent = self._named("Organization" if person.is_organization else "Person", person.name)
                facts = [f"{A} <{OD}Contribution>", *self._place(agent, position, person)]
                self._facts += f"<{DCTERMS}contributor> {agent}", f"<{OD}{role}> {agent}"
                self._part(f"{OD}{role}ship", f"{role}-{position}", facts)

    def _place(self, agent: str, position: int, person: Author) -> list[str]:
        """The facts of one place in a list of people."""
        facts = [
            f"<{OD}agent> {agent}",
            f"<{OD}position> {typed(position, 'integer')}",
            f"<{OD}printedName> {literal(person.name)}",
        ]
        if person.family:
            facts.append(f"<{OD}familyName> {literal(person.family)}")
        if person.orcid:
            facts.append(f"<{OD}printedOrcid> {literal(person.orcid)}")
        if names := person.affiliations:
            facts += {f"<{OD}affiliation> {self._organization(name)}": 0 for name in names}
            facts += {f"<{OD}printedAffiliation> {literal(name)}": 0 for name in names}
        return facts

    def _add_subjects(self) -> None:
        for number, subject in enumerate(self._paper.record.subjects, 1):
            if concept := self._concept(subject):
                self._facts += f"<{DCTERMS}subject> {concept}", f"<{ORIGINS[subject.origin]}> {concept}"
                if subject.score is not None:
                    score = typed(f"{subject.score:.10f}".rstrip("0").rstrip("."), "decimal")
                    facts = [f"{A} <{OD}Scoring>", f"<{OD}concept> {concept}", f"<{OD}score> {score}"]
                    self._part(f"{OD}scoring", f"subject-{number}", facts)

    def _concept(self, subject: Subject) -> str | None:
        if subject.code and not subject.iri:
            return f"<{AREA}{subject.code}>" if subject.code.replace(".", "").isalnum() else None
        return self._individual(TERMS["subject"], Value(subject.label, iri=subject.iri))

    def _add_venue(self) -> None:
        """A paper is part of an issue or of one year's proceedings where the record tells which, else of its venue."""
        record = self._paper.record
        if not record.venue:
            return
        iri = f"{self._base}venue/{_venue_key(record.venue)}"
        whole = venue = self._share(f"<{iri}>", "Venue", literal(record.venue))
        is_proceedings = record.kind == "paper-conference"
        numbers = f"{record.volume or ''}({record.issue})" if record.issue else record.volume
        if edition := numbers or (is_proceedings and record.year and str(record.year)):
            name = record.venue if edition in record.venue.split() else f"{record.venue} {edition}"
            od_class = "Proceedings" if is_proceedings else "Issue"
            node = f"<{iri}/{od_class.lower()}/{digest(edition)}>"
            whole = self._share(node, od_class, literal(name), f"<{DCTERMS}isPartOf> {venue}")
        self._facts += f"<{OD}venue> {venue}", f"<{DCTERMS}isPartOf> {whole}"
        self._parts.append(f"{whole} <{DCTERMS}hasPart> {self._node} .\n")

    def _add_terms(self) -> None:
        defaults = dict(DEFAULTS)
        for name, values in self._paper.record.terms.items():
            if (term := TERMS.get(name)) is None:
                continue
            for node in (node for value in values for node in self._objects(term, value)):
                self._facts.append(f"<{DCTERMS}{name}> {node}")
                if node.startswith((f"<{DCMITYPE}", f"<{IMT}")):
                    defaults.pop(name, None)
        self._facts += [f"<{DCTERMS}{name}> <{iri}>" for name, iri in defaults.items()]

    def _objects(self, term: Term, value: Value) -> list[str]:
        if not term.is_literal:
            return [node] if (node := self._individual(term, value)) else []
        texts = [date(value.text) if term.kind == "date" else literal(value.text, value.language)] if value.text else []
        return [*texts, literal(value.iri)] if value.iri else texts

    def _individual(self, term: Term, value: Value) -> str | None:
        od_class = _CLASSES.get(term.name) or term.kind.capitalize()
        iri = value.iri or (value.text and shipped_individual(term, value.text))
        if not iri or not (node := resource(iri)):
            return self._named(od_class, text, value.language) if (text := value.text or iri) else None
        name = literal(value.text, value.language) if value.text else None
        if term.kind not in ("agent", "work") and not iri.startswith(SHIPPED):
            return self._share(node, "TGN" if iri.startswith(_TGN) else od_class, name)
        if name:  # the target may have a description of its own, which this paper's wording must not change
            facts = [f"{A} <{OD}Mention>", f"<{OD}target> {node}", f"{LABEL} {name}"]
            self._part(f"{OD}mention", f"mention-{len(self._parts)}", facts)
        return node

    def _add_works(self, works: Iterable[Work]) -> None:
        for work in works:
            record = work.record
            facts = [
                f"<{link}> {literal(text)}" for field, link in WORK_STRINGS.items() if (text := getattr(record, field))
            ]
            if record.authors:
                names = (f"{{{who.name}}}" if who.is_organization else inverted_name(who) for who in record.authors)
                facts.append(f"<{OD}citedAuthors> {literal('; '.join(names))}")
            if record.year:
                facts.append(f"<{OD}citedYear> {typed(record.year, 'integer')}")
            node = self._share(f"<{work.iri}>", "Work", literal(record.title or record.text or ""), *facts)
            self._facts.append(f"<{DCTERMS}references> {node}")

    def _add_sources(self) -> None:
        for number, source in enumerate(self._paper.sources, 1):
            facts = [f"{A} <{OD}Source>", f"{LABEL} {literal(source.name)}", f'<{OD}method> "{source.method}"']
            if source.time:
                facts.append(f"<{PROV}generatedAtTime> {date(source.time)}")
            if source.fields:
                facts.append(f"<{OD}supplied> {literal(' '.join(source.fields))}")
            if source.pdf:
                facts.append(f"<{OD}sha256> {literal(source.pdf)}")
            self._part(f"{PROV}wasDerivedFrom", f"source-{number}", facts)


def _lines(subject: str, facts: list[str]) -> str:
    between = f" .\n{subject} "
    return f"{subject} {between.join(facts)} .\n"
