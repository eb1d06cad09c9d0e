"""Which papers a page, an API call or an export is about."""

from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import Depends, Query
from pydantic import Field

from ontodoc.library import Library
from ontodoc.search.results import Filters

PAGE_SIZE = 20
MAX_WORDS = 2000  # characters

Page = Annotated[int, Field(ge=1, le=100_000)]


@dataclass
class Selection:
    q: Annotated[str, Query(max_length=MAX_WORDS, description="Words in titles, abstracts, names or keywords")] = ""
    year: Annotated[str, Query(description="A year, or a span such as 2005-2010")] = ""
    area: Annotated[str, Query(description="An ACM code such as H.3, with the areas below it")] = ""
    topic: Annotated[str, Query(description="A topic's IRI")] = ""
    author: Annotated[str, Query(description="A name, or a person's id or IRI")] = ""
    like: Annotated[str, Query(description="A paper's id: ranks by likeness to it")] = ""

    def parameters(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def filters(self, library: Library) -> Filters:
        """`like` is looked up here, since a search would take a text for the name of a file."""
        like = library.lookup(self.like) if self.like else None
        return Filters(year=self.year, area=self.area, topic=self.topic, author=self.author, like=like)


Selected = Annotated[Selection, Depends()]
