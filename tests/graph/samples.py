"""A small library whose every answer is known."""

from ontodoc.graph.vocabulary import TERMS
from ontodoc.record import Author, Record, Subject, Value

ORCID = "0000-0002-1825-0097"
ADA = Author("Ada Quillfeather", ["Northgate University"], "ada@northgate.example", ORCID)
BRUNO = Author("Bruno Ålesund", ["Harbour Institute"], family="Ålesund")
CHIKA = Author("Chika Obafemi", ["Northgate University"])
AWKWARD = 'Tags <b>&amp;</b> "quotes" \\u0022 } UNION { \\'

RANKING = Record(
    title="Ranking Pages",
    authors=[ADA, BRUNO],
    abstract="How to rank pages.",
    keywords=["ranking", "Web search"],
    doi="10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-0",
    date="2008-03",
    venue="Journal of Finding",
    volume="12",
    issue="3",
    pages="1-20",
    publisher="Lantern Press",
    kind="article-journal",
    language="eng",
    url="https://example.org/ranking",
    subjects=[Subject("H.3.3", "Information Search and Retrieval")],
)
INDEXING = Record(
    title="Indexing Words",
    authors=[BRUNO, ADA, CHIKA],
    abstract="How to index words.",
    keywords=["web search"],
    date="2010-06-17",
    venue="Symposium on Indexes",
    kind="paper-conference",
    language="eng",
    subjects=[Subject("H.3.1", "Content Analysis and Indexing"), Subject("H.3.3", "Information Search and Retrieval")],
)
PLANNING = Record(
    title="Planejamento de Robôs",
    authors=[ADA],
    abstract="Como planejar.",
    year=2010,
    venue="JOURNAL OF FINDING",
    language="por",
    subjects=[Subject("I.2.9", "Robotics")],
    terms={"alternative": [Value("Robot Planning", "eng")], "abstract": [Value("How to plan.", "eng")]},
)
BARE = Record(title="=SUM(A1) " + AWKWARD, language="eng")
RECORDS = [RANKING, INDEXING, PLANNING, BARE]

_EXAMPLES = {"date": "2001-02", "language": "deu", "type": "Dataset"}
EVERY_TERM = Record(
    title="Every Term",
    authors=[Author("The Lantern Consortium", is_organization=True)],
    editors=[Author("Wim van Halder", ["Harbour Institute"], family="van Halder"), Author("Ida Pell", orcid=ORCID)],
    advisors=[Author("The Wick Trust", is_organization=True)],
    degree="master",
    number="TR-7",
    isbn=["9780306406157"],
    issn=["0000-0019"],
    abstract="All of Dublin Core.",
    year=1999,
    publisher="Lantern Press",
    language="eng",
    license="https://creativecommons.org/licenses/by/4.0/",
    arxiv="2101.00001",
    pdf_url="https://example.org/every.pdf",
    subjects=[Subject(label="Lanterns", iri="https://example.org/concepts/1"), Subject(label="Wicks")],
    terms={name: [Value(_EXAMPLES.get(term.kind, f"a value of {name}"))] for name, term in TERMS.items()}
    | {
        "date": [Value("1998")],
        "subject": [],
        "spatial": [Value("Lisbon", iri="http://vocab.getty.edu/tgn/7010978")],
        "references": [Value("A cited book"), Value("A cited paper", iri="https://doi.org/10.1000/1")],
        "contributor": [Value("Edda Editor"), Value("Sam Supervisor", iri=f"https://orcid.org/{ORCID}")],
    },
)


def fill(library):
    """Planning cites Indexing and Ranking, Indexing cites Ranking, and the bare paper cites and revises Planning."""
    library.add(*RECORDS)
    ledger = library.ledger
    ranking, indexing, planning, bare = (ledger.papers.find(record.title) for record in RECORDS)
    with library.ledger.transaction():
        ledger.links.set(planning, "references", [indexing, ranking])
        ledger.links.set(indexing, "references", [ranking])
        ledger.links.set(bare, "references", [planning])
        ledger.links.set(bare, "isVersionOf", [planning])
        ledger.inferences.set("subjects", {bare: []})
        topic = Subject(label="Finding things", score=0.75, origin="topic", iri="https://example.org/topics/1")
        ledger.inferences.set("topics", {ranking: [topic]})
    return library


def triples(library):
    """The graph's instance data, without a remote graph's stamp. A venue may have any of its papers' spellings."""
    rows = library.query('SELECT ?s ?p ?o { ?s ?p ?o FILTER(!CONTAINS(STR(?s), "w3id.org") && ?p != owl:versionInfo) }')
    return sorted((row["s"], row["p"], str(row["o"]).lower()) for row in rows)
