"""Each author's affiliations, e-mail address and ORCID."""

import re

from ontodoc.extraction.byline import MARKER, Stretch
from ontodoc.extraction.cues import INSTITUTION
from ontodoc.extraction.model import Sheet
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.text import clean, fold
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Author

_EMAILS = re.compile(r"(?:[{\[(]([^{}\[\]()@]{1,200})[}\])] ?|([\w.+-]{1,64}) ?)@ ?([\w-]+(?:\.[\w-]+)+)")
_CONTACT = re.compile(r"[,;. (]*(?:\b(?:e-?mails?|tel|phone|fax|orcid|https?|www)\b|[{\[]|[^\s,;]{1,64} ?@).*", re.IGNORECASE)
_NOTE = re.compile(r"correspond|contribut|equal|support|funded|work (?:was|done)|copyright|©|author|licen[cs]e", re.IGNORECASE)
_PLAIN_MARKER = re.compile(r"\(?(\d{1,2}|[*∗†‡§¶])[).]? ?(?=[^\W\d_]{2})")
_IS_WITH = re.compile(r"([^()]{3,200}?) (?:is|are) (?:also )?with (?:the )?(.{10,300}?)(?:\.$|\. (?=[A-Z]\.| ?E-?mail)| \()")
_MAX_LINES = 5  # of one affiliation
Byline = list[tuple[Author, Stretch]]


def add_contacts(byline: Byline, sheet: Sheet, fields: set[int]) -> None:
    """Fill in the authors from the lines that are in none of the `fields`."""
    names = {id(name.line) for _, name in byline}
    spare = {i: line for i, line in enumerate(sheet.lines) if i not in fields and id(line) not in names}
    marked = _marked_affiliations(spare, sheet) if any(name.markers for _, name in byline) else {}
    blocks = {id(line): _lines_under(i, sheet, spare) for i, line in enumerate(sheet.lines) if id(line) in names}
    linked = any(marker in marked for _, name in byline for marker in name.markers)
    shared: list[str] = []
    for author, name in reversed(byline):  # backwards, since an affiliation follows the names that share it
        if linked:
            author.affiliations = list(dict.fromkeys(marked[marker] for marker in name.markers if marker in marked))
        elif not author.is_organization:
            shared = _affiliation(name.asides) or _affiliation([x.text for x in blocks[id(name.line)]]) or shared
            author.affiliations = list(shared)
    if not any(author.affiliations for author, _ in byline):
        _add_footnoted(byline, spare)
    _add_emails(byline, sheet, blocks)
    _add_orcids(byline, sheet, blocks)


def _marked_affiliations(spare: dict[int, Line], sheet: Sheet) -> dict[str, str]:
    """By marker, the text that follows it."""
    entries: list[tuple[str, list[str]]] = []
    current: list[str] | None = None
    for index, line in spare.items():
        if current is not None and (len(current) >= _MAX_LINES or sheet.near.first[index] == index or sheet.cues[index]):
            current = None
        starts_marked = line.is_marker(line.words[0])
        if not starts_marked and (plain := _PLAIN_MARKER.match(line.text)) and INSTITUTION.search(line.text):
            entries.append((plain[1], current := [line.text[plain.end() :]]))
        elif starts_marked or current is not None:
            if current is not None:
                current.append("")
            for word in line.words:
                if not line.is_marker(word) or word.text in ("st", "nd", "rd", "th"):
                    if current is not None:
                        current[-1] += word.text if word.glued else " " + word.text
                    continue
                current = current if current == [""] else [""]  # several markers may share one affiliation
                entries += [(marker, current) for marker in MARKER.findall(word.text)]
    found: dict[str, str] = {}
    for marker, texts in entries:
        text = _trim(join_lines(filter(None, map(clean, texts))))
        if 2 < len(text) < 300 and not _NOTE.search(text) and (INSTITUTION.search(text) or len(text) < 80):
            found.setdefault(marker, text)
    return found


def _lines_under(index: int, sheet: Sheet, spare: dict[int, Line]) -> list[Line]:
    lines, last = [], sheet.lines[index]
    while len(lines) <= _MAX_LINES and (line := spare.get(index := sheet.layout.below[index])):
        if line.baseline - last.baseline > (2 if lines else 3.2) * last.size or sheet.cues[index] not in (None, "notice"):
            break
        lines.append(last := line)
    return lines


def _affiliation(texts: list[str]) -> list[str]:
    parts = [part for text in texts if (part := _trim(text)) and not _NOTE.search(part) and not find_orcid(part)]
    text = ", ".join(parts)
    is_company = 0 < len(text) < 50 and text[0].isupper() and not re.search(r"\b(?:19|20)\d\d\b", text)
    return [re.sub(r"\b(of|and|for|de|für),", r"\1", text)] if len(text) < 300 and (is_company or INSTITUTION.search(text)) else []


def _trim(text: str) -> str:
    return _CONTACT.sub("", text).strip(" ,;.*∗†‡").removesuffix(" and").rstrip(",;")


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


def _add_emails(byline: Byline, sheet: Sheet, blocks: dict[int, list[Line]]) -> None:
    """An address goes to the author whose name it spells best, or else to the one name that it stands under."""
    emails = [
        (f"{user}@{domain}", line)
        for line in sheet.lines
        if "@" in line.text
        for group, single, domain in _EMAILS.findall(_without_markers(line))
        for user in re.findall(r"[\w.+-]+", group or single)
    ]
    if not emails:
        return
    people = [(author, fold(author.name).split()) for author, _ in byline if not author.is_organization]
    for email, line in emails:
        user = fold(email.partition("@")[0]).replace(" ", "")
        ranked = sorted(((_spelling(user, parts), index) for index, (_, parts) in enumerate(people)), reverse=True)
        over = [author for author, name in byline if line in blocks[id(name.line)] or line is name.line]
        if ranked and ranked[0][0] >= 3 and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]):
            over = [people[ranked[0][1]][0]]
        if len(over) == 1:
            over[0].email = over[0].email or email


def _without_markers(line: Line) -> str:
    return clean("".join(" " if line.is_marker(w) else w.text if w.glued else " " + w.text for w in line.words))


def _spelling(user: str, parts: list[str]) -> int:
    """How many letters of an address a name accounts for."""
    letters = sum(len(part) if part in user else 4 * (len(part) > 4 and part[:5] in user) for part in parts if len(part) > 1)
    initials = "".join(part[0] for part in parts)
    return letters + (letters > 0 and user[0] == initials[0]) or 3 * (len(initials) > 1 and user.rstrip("0123456789") == initials)


def _add_orcids(byline: Byline, sheet: Sheet, blocks: dict[int, list[Line]]) -> None:
    """From the icon that follows a name, or printed beside or under one."""
    for link in sheet.layout.page.links:
        if "orcid" in link.url and (orcid := find_orcid(link.url)):
            beside = [
                author
                for author, name in byline
                if abs(name.line.baseline - link.y) < name.line.size and name.first.left < link.x < name.line.right + 30
            ]
            if beside and not beside[-1].orcid:
                beside[-1].orcid = orcid
    for line in sheet.lines:
        if "000" in line.text and (orcid := find_orcid(line.text)):
            owners = [a for a, _ in byline if a.name.split()[-1] in line.text] or [
                author for author, name in byline if line in blocks[id(name.line)]
            ]
            if len(owners) == 1:
                owners[0].orcid = owners[0].orcid or orcid
    for author, name in byline:
        author.orcid = author.orcid or name.orcid
