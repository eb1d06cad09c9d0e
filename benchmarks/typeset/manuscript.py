"""What goes on a typeset page. Templates print as much of it as their layout has room for."""

from msgspec import Struct


class Person(Struct):
    given: str  # empty for a group author
    family: str
    marks: list[int]  # the affiliations, counted from 1
    email: str = ""
    orcid: str = ""

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}".strip()


class Affiliation(Struct):
    unit: str
    organization: str
    city: str
    country: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.unit, self.organization, self.city, self.country]))


class Version(Struct):
    """A title, an abstract and keywords in a second language."""

    language: str
    title: str
    abstract: str
    keywords: list[str]


class Manuscript(Struct, kw_only=True):
    id: str
    title: str
    authors: list[Person]
    affiliations: list[Affiliation]
    abstract: str
    keywords: list[str]
    doi: str
    year: int
    venue: str
    body: list[str]
    language: str = "en"
    second: Version | None = None
    categories: list[tuple[str, str, str]] = []  # ACM CCS 1998: the code, its parent's label and its own
    arxiv: str = ""
    license: str = ""
    note: str = ""  # a footnote, such as thanks for a grant
    volume: int = 1
    page: int = 1

    def affiliations_of(self, person: Person) -> list[Affiliation]:
        return [self.affiliations[mark - 1] for mark in person.marks]
