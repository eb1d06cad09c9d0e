"""Papers that other software described in Dublin Core, BIBO, FaBiO or schema.org."""

import re
from collections.abc import Iterable

from ontodoc.graph.mapping.triples import identifiers
from ontodoc.graph.vocabulary import AREA, DC, DCTERMS, TERMS
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.identifiers import find_arxiv, find_doi, find_orcid
from ontodoc.normalize.kinds import KIND_OF_CLASS
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import clean
from ontodoc.record import Author, Record, Subject, Value
from ontodoc.sources.rdf.nodes import Node, Nodes, is_link, is_text
from ontodoc.sources.rdf.parsing import Fact
from ontodoc.sources.rdf.values import NAMES, ValueReader, take_classes, without_implied
from ontodoc.subjects.schemes import area_subject

_PAPERS = {
    *KIND_OF_CLASS,
    *("od:Document", "foaf:Document", "dcterms:BibliographicResource", "dcmitype:Text"),
    *("bibo:Document", "bibo:Article", "bibo:AcademicArticle", "bibo:Manuscript"),
    *("schema:CreativeWork", "schema:Article", "schema:ScholarlyArticle", "schema:TechArticle"),
    *("fabio:Expression", "fabio:Article", "fabio:ResearchPaper", "fabio:Preprint"),
}
_TITLES = ("dcterms:title", "dc:title", "schema:headline", "schema:name")
_CREATORS = ("bibo:authorList", "dcterms:creator", "dc:creator", "schema:author", "schema:creator")
_CONTAINERS = ("od:venue", "dcterms:isPartOf", "schema:isPartOf", "bibo:presentedAt")
_CITATIONS = ("dcterms:references", "bibo:cites", "schema:citation")
_IDENTIFIERS = ("dcterms:identifier", "dc:identifier", "schema:identifier", "schema:sameAs")
_ORGANIZATIONS = {"od:Organization", "foaf:Organization", "foaf:Group", "schema:Organization"}
_SYNONYMS = {"references": _CITATIONS, "identifier": _IDENTIFIERS}
_READ_AS_FIELDS = {"creator", "subject", "isPartOf", "language", "publisher"}


def foreign_papers(nodes: Nodes, known: set[str]) -> list[str]:
    """What has a title and a paper's class, or no class; but not what others merely cite or are part of."""
    titles = (f"{DCTERMS}title", f"{DC}title", "schema.org/headline", "schema.org/name")
    papers, named = [], set[str]()
    for iri in nodes.subjects.having(*titles):
        if iri in known:
            continue
        node = nodes.get(iri)
        if node.peek(*_TITLES) if node.types & _PAPERS else (not node.types and node.peek("dcterms:title", "dc:title")):
            papers.append(iri)
            if not node.types and iri.endswith(("/", "#")):  # the heading of a vocabulary
                named.add(iri)
            named.update(fact.value for fact in node.peek(*_CONTAINERS, *_CITATIONS, "dcterms:relation"))
    return [
        node.iri
        for node in map(nodes.get, papers)
        if node.iri not in named or "od:Document" in node.types or node.peek(*_CREATORS)
    ]


class ForeignReader(ValueReader):
    def record(self) -> Record:
        node = self.node
        take_classes(node)
        titles = self.values(*_TITLES)
        abstracts = self.values("dcterms:abstract", "bibo:abstract", "schema:abstract")
        abstracts = abstracts or self.values("dcterms:description", "dc:description", "schema:description")[:1]
        dates = node.texts("dcterms:issued", "schema:datePublished", "prism:publicationDate", "od:year")
        date = _first(map(parse_date, dates or node.texts("dcterms:date", "dc:date")[:1]))
        languages = self.values("dcterms:language", "dc:language", "schema:inLanguage")
        record = Record(
            title=_first(title.text for title in titles),
            authors=self._people(_CREATORS),
            editors=self._people(("bibo:editorList", "bibo:editor", "schema:editor")),
            isbn=node.texts("bibo:isbn", "bibo:isbn13", "bibo:isbn10", "schema:isbn", "prism:isbn"),
            issn=node.texts("bibo:issn", "bibo:eissn", "schema:issn", "prism:issn"),
            number=node.text("schema:reportNumber"),
            abstract=_first(abstract.text for abstract in abstracts),
            date=date,
            year=int(date[:4]) if date else None,
            publisher=_first(
                value.text for value in self.values("dcterms:publisher", "dc:publisher", "schema:publisher")
            ),
            kind=_first(KIND_OF_CLASS.get(name) for name in sorted(node.types)),
            language=_first(language_code((value.iri or value.text or "").rpartition("/")[2]) for value in languages),
            license=_first(value.iri or value.text for value in self.values("dcterms:license", "schema:license")),
            pages=self._pages(),
        )
        self._add_venue(record)
        self._add_identifiers(record)
        self._add_subjects(record)
        self._add_terms(record, titles, abstracts)
        return record

    def _people(self, properties: tuple[str, ...]) -> list[Author]:
        """An ordered list, where there is one, outranks the unordered creators."""
        stated = [facts for name in properties if (facts := self.node.take(name, where=self._is_named))]
        lists = [[self._author(member) for fact in facts for member in self.nodes.members(fact)] for facts in stated]
        return [author for author in lists[0] if author.name] if lists else []

    def _is_named(self, fact: Fact) -> bool:
        return any(self._author(member).name for member in self.nodes.members(fact))

    def _author(self, fact: Fact) -> Author:
        if is_text(fact):
            return parse_name(fact.value)
        agent = self.nodes.get(fact.value)
        family = agent.text("foaf:familyName", "foaf:surname", "foaf:family_name", "schema:familyName")
        given = agent.text("foaf:givenName", "foaf:givenname", "foaf:firstName", "schema:givenName")
        name = agent.text(*NAMES) or ""
        if agent.types & _ORGANIZATIONS:
            author = Author(name, is_organization=True)
        else:
            author = (
                Author(clean(f"{given or ''} {family}"), family=family)
                if family and (given or not name)
                else parse_name(name)
            )
        addresses = (fact.value for fact in agent.peek("od:orcid", "owl:sameAs", *_IDENTIFIERS))
        author.orcid = _first(find_orcid(text) for text in (*addresses, agent.iri if "orcid" in agent.iri else ""))
        author.affiliations = [text for fact in agent.take("schema:affiliation") if (text := self.value(fact).text)]
        agent.take("rdf:type", where=lambda _: author.name)
        return author

    def _pages(self) -> str | None:
        first = self.node.text("bibo:pageStart", "schema:pageStart", "prism:startingPage")
        last = self.node.text("bibo:pageEnd", "schema:pageEnd", "prism:endingPage")
        whole = self.node.text("od:pages", "bibo:pages", "schema:pagination", "prism:pageRange")
        return whole or "-".join(filter(None, (first, last))) or None

    def _add_venue(self, record: Record) -> None:
        """The numbers may stand on the paper, on its issue or on its volume; the name stands on the outermost."""
        node: Node | None = self.node
        for _ in range(4):
            if node is None:
                break
            volume = node.text("od:volume", "bibo:volume", "schema:volumeNumber", "prism:volume")
            issue = node.text("od:issue", "bibo:issue", "schema:issueNumber", "prism:issueIdentifier")
            record.volume, record.issue = record.volume or volume, record.issue or issue
            wholes = node.take(*_CONTAINERS, "prism:publicationName")
            if node is self.node or not record.venue or not (node.types & {"bibo:Proceedings", "bibo:Book"}):
                record.venue = _first(self.value(fact).text for fact in wholes) or record.venue
            node = next((self.nodes.get(fact.value) for fact in wholes if is_link(fact)), None)

    def _add_identifiers(self, record: Record) -> None:
        node = self.node
        given = [self._identifier(fact) for fact in node.peek(*_IDENTIFIERS, "owl:sameAs")]
        names = [*node.texts("od:doi", "bibo:doi", "prism:doi"), node.iri, *given]
        record.doi = _first(map(find_doi, names))
        record.arxiv = _first(find_arxiv(name) for name in names if "arxiv" in name.lower())
        urls = [fact.value for fact in node.take("od:url", "schema:url", "bibo:uri")] + given
        record.url = _first(url for url in urls if re.match(r"https?://(?!(dx\.)?doi\.org/)", url))

    def _identifier(self, fact: Fact) -> str:
        return (is_link(fact) and self.nodes.get(fact.value).text("schema:value")) or fact.value

    def _add_subjects(self, record: Record) -> None:
        keywords = self.node.texts("od:keyword", "prism:keyword")
        for value in self.values("schema:keywords"):
            keywords += map(str.strip, re.split("[,;]", value.text or ""))
        subjects: list[Subject] = []
        for value in self.values("dcterms:subject", "dc:subject", "schema:about"):
            if value.iri and (value.iri.startswith(AREA) or not self.nodes.is_blank(value.iri)):
                subjects.append(self.subject(value))
            elif value.text and "." in value.text and (area := area_subject(value.text.split()[0])):
                subjects.append(area)
            else:
                keywords.append(value.text or "")
        record.keywords, record.subjects = list(dict.fromkeys(filter(None, keywords))), subjects

    def _add_terms(self, record: Record, titles: list[Value], abstracts: list[Value]) -> None:
        terms = {
            name: values
            for name in TERMS.keys() - _READ_AS_FIELDS
            if (values := self.values(f"dcterms:{name}", f"dc:{name}", *_SYNONYMS.get(name, ())))
        }
        for name, values in terms.items():
            if TERMS[name].is_literal:
                terms[name] = [Value(value.iri) if value.iri else value for value in values]
        terms["alternative"] = [*terms.get("alternative", ()), *titles[1:]]
        terms["abstract"] = abstracts[1:]
        implied = {"title": titles, "abstract": abstracts[:1], "license": [Value(record.license)]}
        implied["issued"] = [Value(record.date)]
        implied["identifier"] = [Value(text) for text in (*identifiers(record), record.doi)]
        record.terms = without_implied(terms, implied)


def _first(texts: Iterable[str | None]) -> str | None:
    return next(filter(None, texts), None)
