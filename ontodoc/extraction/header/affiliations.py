"""Each author's affiliations, e-mail address and ORCID."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ontodoc.extraction.header.name_spans import MARKER, NameSpan
from ontodoc.extraction.lexicon import cues_in
from ontodoc.extraction.page_features import PageFeatures
from ontodoc.normalize.affiliations import country_code
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import names_institution
from ontodoc.normalize.text import clean, fold, squeeze
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Author

_EMAILS = re.compile(r"(?:[{\[(]([^{}\[\]()@]{1,200})[}\])] ?|(?<![\w.+-])([\w.+-]{1,64}) ?)@ ?([\w-]+(?:\.[\w-]+)+)")
_CONTACT = re.compile(r"[@{\[]|[Ee]-?[Mm]ail|Tel\b|[Pp]hone\b|Fax\b|[Mm]él\b|ORCID|https?:|www\.")
_NOTE = re.compile(
    r"correspond|contribut|equal|support|funded|work (?:was|done)|copyright|©|author"
    r"|professor|student|member|licen[cs]e"
)
_PLAIN_MARKER = re.compile(r"\(?(\d{1,2}|[*∗†‡§¶])[).]? ?(?=[^\W\d_]{2})")
_IS_WITH = re.compile(
    r"([^()]{3,200}?) (?:is|are) (?:also )?with (?:the )?(.{10,300}?)(?:\.$|\. (?=[A-Z]\.| ?E-?mail)| \()"
)
_RAISED = re.compile(r"((?:⟦[^⟧]*⟧ ?)+)([^⟦]*)")
_ORCID = re.compile(r"000\d(?:-\d{4}){2}-\d{3}[\dX]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_TITLE_PAGE = {"advisor", "coadvisor", "thesis", "submitted"}  # what stands under an author and is no affiliation
_ORDINALS = ("st", "nd", "rd", "th")
_MAX_LINES = 5  # under a name
_MAX_NOTE = 30  # lines
Byline = list[tuple[Author, NameSpan]]


def add_contacts(byline: Byline, page: PageFeatures, fields: set[int]) -> None:
    """Fill in the authors from the lines that are in none of the `fields`."""
    names = {id(name.line) for _, name in byline}
    spare = {i: line for i, line in enumerate(page.lines) if i not in fields and id(line) not in names}
    marked = _marked_affiliations({marker for _, name in byline for marker in name.markers}, spare, page)
    blocks = {id(line): _lines_under(i, page, spare) for i, line in enumerate(page.lines) if id(line) in names}
    linked = any(marker in marked for _, name in byline for marker in name.markers)
    shared: list[str] = []
    for author, name in reversed(byline):  # backwards, since an affiliation follows the names that share it
        if linked:
            author.affiliations = list(dict.fromkeys(marked[marker] for marker in name.markers if marker in marked))
        elif not author.is_organization:
            shared = _affiliation(name.asides) or _affiliation(_block_texts(blocks[id(name.line)])) or shared
            author.affiliations = list(shared)
    if not any(author.affiliations for author, _ in byline):
        _add_footnoted(byline, spare)
    _add_emails(byline, page, blocks)
    _add_orcids(byline, page, blocks)


def _marked_affiliations(wanted: set[str], spare: dict[int, Line], page: PageFeatures) -> dict[str, str]:
    """By marker, the text that follows it."""
    found: dict[str, str] = {}
    for index, line in spare.items():
        if wanted <= found.keys():
            break
        if line.is_marker(line.words[0]) or (_PLAIN_MARKER.match(line.text) and names_institution(line.text)):
            for marker, text in _entries(_note_from(index, page, spare)):
                if (
                    2 < len(text) < 300
                    and not _NOTE.search(text.lower())
                    and (names_institution(text) or (len(text) < 80 and not country_code(text)))
                ):
                    found.setdefault(marker, text)
    return found


def _note_from(start: int, page: PageFeatures, spare: dict[int, Line]) -> list[Line]:
    """The lines from one that opens with a marker up to the next that does."""
    lines, index = [spare[start]], start + 1
    while (line := spare.get(index)) and not (
        page.cues[index] or line.is_marker(line.words[0]) or len(lines) > _MAX_NOTE
    ):
        last = lines[-1]
        is_open = last.text.endswith((",", "&", " of", " and")) and line.size == last.size
        if (page.near.first[index] == index and not is_open) or line.text[0] in "*∗†‡§¶":
            break
        lines.append(line)
        index += 1
    return lines


def _entries(note: list[Line]) -> list[tuple[str, str]]:
    """A note's markers, each with its text. Markers are raised, or else numbers that count up."""
    if note[0].is_marker(note[0].words[0]):
        text = join_lines(clean(_bracketed(line)) for line in note)
        return [
            (marker, _trim(rest))
            for markers, rest in _RAISED.findall(text)
            for marker in MARKER.findall(re.sub("[⟦⟧]", " ", markers))
        ]
    text, entries = join_lines(line.text for line in note), []
    found = _PLAIN_MARKER.match(text)
    while found:
        marker, text = found[1], text[found.end() :]
        found = re.search(rf" \(?({int(marker) + 1})[).]? ?(?=[A-ZÀ-Ý])", text) if marker.isdecimal() else None
        entries.append((marker, _trim(text[: found.start()] if found else text)))
    return entries


def _bracketed(line: Line) -> str:
    """The line's text with its markers in ⟦ ⟧."""
    return "".join(
        [
            f" ⟦{word.text}⟧"
            if line.is_marker(word) and word.text not in _ORDINALS
            else word.text
            if word.glued
            else " " + word.text
            for word in line.words
        ]
    )


def _lines_under(index: int, page: PageFeatures, spare: dict[int, Line]) -> list[Line]:
    lines: list[Line] = []
    last = page.lines[index]
    while len(lines) <= _MAX_LINES and (line := spare.get(index := page.layout.below[index])):
        if line.baseline - last.baseline > (2 if lines else 3.2) * last.size or page.cues[index] not in (
            None,
            "notice",
        ):
            break
        if (
            page.near.first[index] == index
            and len(line.words) == 1
            and len(line.text) > 40
            and "@" not in line.text
            and not names_institution(line.text)
        ):
            break  # prose
        lines.append(last := line)
    return lines


def _block_texts(block: list[Line]) -> list[str]:
    """Marked lines whose markers no name bears cannot be shared out, unless there is only one."""
    if block and block[0].is_marker(block[0].words[0]):
        entries = _entries(block)
        return [entries[0][1]] if len(entries) == 1 else []
    return [line.text for line in block]


def _affiliation(texts: list[str]) -> list[str]:
    parts = [part for text in texts if (part := _trim(text)) and not _NOTE.search(part.lower()) and "0000-" not in part]
    text = ", ".join(takewhile(lambda part: not cues_in(part) & _TITLE_PAGE, parts))
    is_company = 0 < len(text) < 50 and text[0].isupper() and not (_YEAR.search(text) or country_code(text))
    return (
        [re.sub(r"\b(of|and|for|de|für),", r"\1", text)]
        if len(text) < 300 and (is_company or names_institution(text))
        else []
    )


def _trim(text: str) -> str:
    contact = _CONTACT.search(text)
    if contact:
        text = text[: contact.start()]
        text = text.rstrip().rpartition(" ")[0] if contact[0] == "@" else text
    return text.strip(" ,;.(*∗†‡").removesuffix(" and").rstrip(",;")


def _add_footnoted(byline: Byline, spare: dict[int, Line]) -> None:
    """From footnotes such as "A. Name is with the Department of ..."."""
    lines = list(spare.values())
    first = next((line for line in lines if " is with " in line.text or " are with " in line.text), None)
    if first is None:
        return
    note = [line.text for line in lines[lines.index(first) :][:15] if line.size == first.size]
    for who, where in _IS_WITH.findall(join_lines(note)):
        for author, _ in byline:
            if "authors" in who or author.name.split()[-1] in who:
                author.affiliations.append(_trim(where))


def _add_emails(byline: Byline, page: PageFeatures, blocks: dict[int, list[Line]]) -> None:
    """An address goes to the author whose name it spells best, or else to the one name that it stands under."""
    emails = [
        (f"{user}@{domain}", line)
        for line in page.lines
        if "@" in line.text
        for group, single, domain in _EMAILS.findall(clean(_bracketed(line)))
        for user in re.findall(r"[\w.+-]+", group or single)
    ]
    if not emails:
        return
    people = [(author, fold(author.name).split()) for author, _ in byline if not author.is_organization]
    for email, line in emails:
        user = squeeze(email.partition("@")[0])
        ranked = sorted(((_spelling(user, parts), index) for index, (_, parts) in enumerate(people)), reverse=True)
        if ranked and ranked[0][0] >= 3 and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]):
            over = [people[ranked[0][1]][0]]
        else:
            over = [author for author, name in byline if line is name.line or line in blocks[id(name.line)]]
        if len(over) == 1:
            over[0].email = over[0].email or email


def _spelling(user: str, parts: list[str]) -> int:
    """How many letters of an address a name accounts for."""
    letters = sum(
        len(part) if part in user else 4 * (len(part) > 4 and part[:5] in user) for part in parts if len(part) > 1
    )
    initials = "".join(part[0] for part in parts)
    return letters + (letters > 0 and user[0] == initials[0]) or 3 * (
        len(initials) > 1 and user.rstrip("0123456789") == initials
    )


def _add_orcids(byline: Byline, page: PageFeatures, blocks: dict[int, list[Line]]) -> None:
    """Printed beside a name, or else behind the icon that follows it, after it in a list, or under it."""
    for author, name in byline:
        author.orcid = name.orcid
    for owners, text in (*_linked_orcids(byline, page), *_printed_orcids(byline, page, blocks)):
        if owners and not owners[-1].orcid:
            owners[-1].orcid = find_orcid(text)


def _linked_orcids(byline: Byline, page: PageFeatures) -> Iterator[tuple[list[Author], str]]:
    for link in page.layout.page.links:
        if "orcid" in link.url:
            row = [(author, name) for author, name in byline if abs(name.line.baseline - link.y) < name.line.size]
            yield [author for author, name in row if name.first.left < link.x < name.line.right + 30], link.url


def _printed_orcids(
    byline: Byline, page: PageFeatures, blocks: dict[int, list[Line]]
) -> Iterator[tuple[list[Author], str]]:
    for index, line in enumerate(page.lines):
        if "000" not in line.text:
            continue
        lead = " ".join(other.text for other in page.lines[max(page.near.first[index], index - 1) : index]) + " "
        for found in _ORCID.finditer(line.text):
            before = _ORCID.split(lead + line.text[: found.start()])[-1][-50:]
            named = [author for author, _ in byline if author.name.split()[-1] in before.replace(",", " ").split()]
            over = [author for author, name in byline if line in blocks[id(name.line)]]
            yield named if len(named) == 1 else over if len(over) == 1 else [], found[0]
