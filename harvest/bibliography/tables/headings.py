"""What the exports of databases and reference managers call their columns, without spaces and punctuation."""

from harvest.bibliography.json.openalex import PATHS
from harvest.bibliography.tables import column_name
from harvest.fields import Synonyms

# What a user may say that a column holds.
FIELDS = (
    "title", "authors", "editors", "advisors", "abstract", "keywords", "doi", "arxiv", "year", "date", "venue",
    "volume", "issue", "pages", "publisher", "kind", "degree", "number", "isbn", "issn", "language", "license", "url",
    "pdf_url", "subtitle", "month", "first_page", "last_page", "files",
)  # fmt: skip
_HEADINGS = {
    "identifier": "eid pmid key utuniquewosid publicationid centralid accessionnumber an covidence id",
    "title": "title documenttitle articletitle itemtitle papertitle primarytitle",
    "subtitle": "subtitle",
    "alternative": "originaltitle translatedtitle",
    "authors": "authorfullnames authors author authornames creator creators authorshipsauthordisplayname"
    " authorshipsrawauthorname contributors",
    "editors": "editors editor bookeditors",
    "advisors": "advisors advisor supervisors supervisor",
    "abstract": "abstract abstractnote",
    "keywords": "authorkeywords keywords keyword manualtags automatictags indexkeywords keywordsplus meshterms",
    "doi": "doi itemdoi doilink",
    "arxiv": "arxiv arxivid",
    "pmid": "pmid pubmedid",
    "date": "date publicationdate issuedate datepublished publisheddate",
    "year": "year publicationyear publishedyear yearpublished pubyear",
    "month": "publicationdate publishedmonth month",
    "venue": "sourcetitle publicationtitle journalbook journal journaltitle journalname venue booktitle anthologytitle"
    " sourcetitleanthologytitle publication conferencename",
    "volume": "volume journalvolume vol",
    "issue": "issue journalissue",
    "number": "number reportnumber",
    "pages": "pages pagination",
    "first_page": "pagestart startpage firstpage",
    "last_page": "pageend endpage lastpage",
    "publisher": "publisher",
    "kind": "kind itemtype documenttype contenttype documentidentifier publicationtype doctype doctypes type",
    "degree": "degree",
    "isbn": "isbn isbns",
    "issn": "issn issns eissn",
    "language": "language languageoforiginaldocument",
    "license": "license licence",
    "rights": "rights copyright",
    "url": "url link articleurl plink dimensionsurl",
    "pdf_url": "pdfurl pdflink",
    "files": "fileattachments",
    "references": "references citedreferences",
}
# These need a look at the rest of the row, or at the other headings.
READ_APART = frozenset((
    "source", "citation", "subjects", "addresses", "orcids", "groupauthors", "affiliations", "authorswithaffiliations",
    "authoraffiliations", "authorsrawaffiliation", "authorsaffiliations", "authorshipsauthororcid", "asexported",
))  # fmt: skip
HEADINGS = Synonyms(
    **{
        part: " ".join([f"={part}", *names.split(), *map(column_name, PATHS.get(part, "").split())])
        for part, names in _HEADINGS.items()
    }
)  # "=title" is the column that the user says is the title
