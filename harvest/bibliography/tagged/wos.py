"""Web of Science's tagged text. Its tab-separated tables have the same tags for headings."""

import re
from collections.abc import Iterator

from harvest.bibliography.indexes import wos_addresses, wos_orcids
from harvest.bibliography.tagged import Syntax, fields_of, records_in
from harvest.entry import Entry, Name
from harvest.fields import Fields, Synonyms
from harvest.text_file import TextFile

LISTING = {"au", "af", "ba", "bf", "be", "ca", "ed", "cr", "c1"}
TAGS = Synonyms(
    identifier="ut", title="ti", authors="af au", groups="ca", editors="be ed", abstract="ab", keywords="de id",
    doi="di", year="py", month="pd", venue="so", volume="vl", issue="is", first_page="bp", last_page="ep",
    publisher="pu", kind="dt pt", language="la", issn="sn ei", isbn="bn", pmid="pm", references="cr",
)  # fmt: skip
_SYNTAX = Syntax(re.compile(r"\ufeff?([A-Za-z][A-Za-z\d])(?=\s|$)(.*)"), "pt", "er", ("ti",))


def read_wos(file: TextFile) -> Iterator[Entry]:
    for place, record in records_in(file, _SYNTAX):
        yield wos_entry(fields_of(record, LISTING), place)


def wos_entry(fields: Fields, place: str) -> Entry:
    entry = TAGS.whole_entry(fields)
    entry.place, entry.kind = place, "; ".join([*fields.get("dt", ()), *fields.get("pt", ())])
    entry.author_details = wos_addresses("\n".join(fields.get("c1", ())), entry.authors)
    entry.author_details += wos_orcids(" ".join(fields.get("oi", ())))
    entry.authors += [Name(group, is_organization=True) for group in TAGS.every(fields, "groups")]
    return entry
