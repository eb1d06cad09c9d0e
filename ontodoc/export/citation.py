"""What the bibliography formats share."""

from ontodoc.normalize.names import inverted_name, parse_name
from ontodoc.record import Author, Record


def given_subjects(record: Record) -> list[str]:
    """ACM codes and concept IRIs that a source or a person gave. A prediction would read back as a fact."""
    stated = (subject for subject in record.subjects if subject.origin in ("given", "confirmed"))
    return [name for subject in stated if (name := subject.code or subject.iri)]


def catalogue_name(author: Author) -> str:
    """Surname first. An organization that could pass for a person ends in a comma, as EndNote has it."""
    return (
        f"{author.name},"
        if author.is_organization and not parse_name(author.name).is_organization
        else inverted_name(author)
    )
