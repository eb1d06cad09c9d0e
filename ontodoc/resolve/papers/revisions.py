"""Whether what a source says now is the same work as something that it said before. Doubt means no."""

from ontodoc.record import Claim
from ontodoc.resolve.papers.agreement import agree, same_abstract, same_place, shared_authors
from ontodoc.resolve.papers.sketches import sketch
from ontodoc.resolve.titles import Likeness, is_recurring, likeness, marks_differ
from ontodoc.resolve.venues import same_venue


def sameness(old: Claim, new: Claim, *, is_named_alike: bool, has_address: bool = False) -> int:
    """0 unless the two are recognisably one work, and then the more, the more of them agrees.

    `is_named_alike` says that their source calls them by one name, such as a citation key. That proves nothing alone.
    `has_address` says that the name is a URL or an OAI identifier, which is seldom given to another work.
    """
    one, other, a, b = sketch(old), sketch(new), old.record, new.record
    title = likeness(a.title, b.title) if a.title and b.title else None
    authors, _ = shared_authors(one, other)
    identifier = agree(a.doi, b.doi) or agree(one.arxiv, other.arxiv)
    is_published_now = one.is_preprint and not other.is_preprint
    particulars = {
        "year": agree(a.year, b.year),
        "venue": same_venue(a.venue, b.venue) if a.venue and b.venue else None,
        "place": same_place(a, b),
        "doi": agree(a.doi, b.doi),
    }
    conflicts = {name for name, agrees in particulars.items() if agrees is False and not is_published_now}
    abstract = same_abstract(a.abstract, b.abstract)
    signs = sum(map(bool, (is_named_alike, identifier, abstract, agree(a.url, b.url), particulars["place"])))
    if title is None:
        is_same = bool(signs) and authors != 0 and not conflicts
    elif title is not Likeness.EQUAL and marks_differ(a.title or "", b.title or ""):
        is_same = is_named_alike and bool(identifier)
    elif title <= Likeness.REWORDED:
        needed = 1 if title or identifier or has_address else 2
        is_supported = (
            signs >= needed if authors else authors is None and signs > 1 and bool(identifier or abstract or title)
        )
        is_same = is_supported and not conflicts
    elif authors == 0:
        is_same = bool(signs) and not conflicts
    elif is_recurring(other.words) or title < Likeness.MISSPELT:
        is_same = (not conflicts and (bool(signs) or title is Likeness.EQUAL)) or (signs > 1 and len(conflicts) == 1)
    else:  # a yearly report keeps its title and its authors, so another year is a mended one only with a sign of that
        is_same = bool(identifier) or (len(conflicts) <= 1 and (bool(signs) or conflicts <= {"doi"}))
    return is_same * (1 + signs + (title or 0) + sum(map(bool, particulars.values())) + (authors == 1))
