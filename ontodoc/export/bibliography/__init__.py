"""BibTeX, RIS and CSL-JSON, and the ways of writing a record that they share with Dublin Core."""

from ontodoc.normalize.kinds import kind_word
from ontodoc.normalize.names import inverted_name, parse_name
from ontodoc.record import Author, Record


def given_subjects(record: Record) -> list[str]:
    """ACM codes and concept IRIs that a source or a person gave. A prediction would read back as a fact."""
    stated = (subject for subject in record.subjects if subject.origin in ("given", "confirmed"))
    return [name for subject in stated if (name := subject.code or subject.iri)]


def type_word(record: Record) -> str | None:
    """The kind in words, with a thesis's degree."""
    return thesis_name(record) if record.kind == "thesis" and record.degree else kind_word(record.kind)


def thesis_name(record: Record) -> str:
    names = {"doctoral": "Doctoral thesis", "master": "Master's thesis", "bachelor": "Bachelor's thesis"}
    return names.get(record.degree or "", "Thesis")


def page_ends(record: Record) -> tuple[str, str]:
    """The first and the last page. What is no simple range stays whole."""
    first, _, last = (pages := record.pages or "").partition("-")
    return (first, last) if first and last and "-" not in last else (pages, "")


def catalogue_name(author: Author) -> str:
    """Surname first. An organization that could pass for a person ends in a comma, as EndNote has it."""
    return (
        f"{author.name},"
        if author.is_organization and not parse_name(author.name).is_organization
        else inverted_name(author)
    )
