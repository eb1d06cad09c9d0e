"""Addresses, ORCIDs and references as Web of Science and Scopus write them, in whichever format."""

import re

from harvest.entry import Name

_ADDRESS = re.compile(r"\[([^\[\]]+)\] ?([^\[]+)")
_ORCID = re.compile(r"([^;/\n]{1,200})/\s*(\d{4}-\s*\d{4}-\s*\d{4}-\s*\d{3}[\dX])")
_YEAR = re.compile(r"\((?:1[5-9]|20)\d\d\)")


def wos_addresses(text: str, authors: list[Name]) -> list[Name]:
    """From "[Name; Name] Address". Older records lack the names, and tell nothing unless one side is single."""
    if found := _ADDRESS.findall(text := text.strip()):
        return [
            Name(name.strip(), affiliations=[" ".join(place.split()).rstrip(" ;.")])
            for names, place in found
            for name in names.split(";")
        ]
    return shared_addresses([place.strip(" .") for place in re.split("[;\n]", text) if place.strip()], authors)


def shared_addresses(places: list[str], authors: list[Name]) -> list[Name]:
    """Addresses that name nobody are everybody's, if there is only one address or only one author."""
    is_certain = len(places) == 1 or (len(authors) == 1 and not authors[0].is_list)
    return [Name(author.text, affiliations=places) for author in authors] if is_certain else []


def wos_orcids(text: str) -> list[Name]:
    return [Name(name.strip(), orcid="".join(orcid.split())) for name, orcid in _ORCID.findall(text)]


def scopus_addresses(byline: str, addresses: str) -> list[Name]:
    """From "Name, Address, Address; Name, Address". Only the list of all addresses tells where each one starts."""
    places = sorted(filter(None, map(str.strip, addresses.split("; "))), key=len, reverse=True)
    details = []
    for text in byline.split("; ") if places else ():
        found = {}
        for place in places:
            if (start := text.find(f", {place}")) > 0:
                found[start], text = place, text.replace(f", {place}", " " * (len(place) + 2), 1)
        details.append(Name(text[: min(found, default=None)], affiliations=[found[start] for start in sorted(found)]))
    return details


def scopus_references(text: str) -> list[str]:
    """Semicolons also part the authors of a reference, so there it ends only once it has had its year."""
    references: list[list[str]] = [[]]
    for piece in filter(None, map(str.strip, re.split(r";\s", text))):
        references[-1].append(piece)
        if _YEAR.search(piece) or len(piece) > 60 or "://" in piece:
            references.append([])
    return ["; ".join(pieces) for pieces in references if pieces]
