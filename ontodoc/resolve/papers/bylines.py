"""Two sources' lists of one paper's authors, side by side."""

from collections import Counter

from msgspec.structs import replace

from ontodoc.record import Author
from ontodoc.resolve.agents.personal_names import compatible, fullness, parse


def is_within(some: list[Author], all_: list[Author]) -> bool:
    """Whether a byline names the people of another, or some of them, in the same order and no more fully."""
    rest = iter(all_)
    return all(any(_are_one(author, other) and not _is_fuller(author, other) for other in rest) for author in some)


def is_shortened(short: list[Author], whole: list[Author]) -> bool:
    rest = iter(whole)
    return len(short) < len(whole) and all(any(_are_one(author, other) for other in rest) for author in short)


def with_details(authors: list[Author], others: list[Author], *, names: bool = False) -> list[Author]:
    """The authors, with the affiliations, e-mails and ORCIDs that another list has for the same people.

    With `names`, initials also give way to the other list's full names.
    """
    keys, other_keys = ([parse(author.name).block for author in each] for each in (authors, others))
    if keys != other_keys:
        counts, other_counts = Counter(keys), Counter(other_keys)
        unique = {key: other for key, other in zip(other_keys, others, strict=True) if other_counts[key] == 1}
        others = [
            unique.get(key, author) if counts[key] == 1 else author for key, author in zip(keys, authors, strict=True)
        ]
    return [_filled(author, other, names) for author, other in zip(authors, others, strict=True)]


def _are_one(author: Author, other: Author) -> bool:
    return compatible(parse(author.name), parse(other.name))


def _is_fuller(author: Author, other: Author) -> bool:
    return fullness(author.name)[0] > fullness(other.name)[0]


def _filled(author: Author, other: Author, names: bool) -> Author:
    first, second = ("".join(parse(person.name).given[:1]) for person in (author, other))
    if not (first.startswith(second) or second.startswith(first)):
        return author  # Wei Wang and Wen Wang share an initial, and nothing else
    is_spelt_out = names and len(first) == 1 and _is_fuller(other, author) and _are_one(author, other)
    if is_spelt_out and not (author.is_organization or other.is_organization):
        family = other.family or (author.family if other.name.endswith(author.family or "") else None)
        author = replace(author, name=other.name, family=family)
    return replace(
        author,
        affiliations=author.affiliations or other.affiliations,
        email=author.email or other.email,
        orcid=author.orcid or other.orcid,
    )
