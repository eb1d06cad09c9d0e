"""Values that a page labels in words: a table's rows, a definition list, a heading or a bold lead-in."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice, takewhile

from harvest.pages.lines import BLOCKS, HEADINGS, Line, block_of, lines_after, lines_in, text_in
from harvest.pages.page import Page
from harvest.xml import Element

_WORDS = {
    "title": "title|titel|titre|título|titulo|titolo|tytuł|название|标题|题名|article title|paper title|main title",
    "authors": "author|authors|creator|creators|autor|autores|autoren|autorin|auteur|auteurs|autore|autori|autorzy"
    "|verfasser|автор|авторы|作者|著者|저자|by|written by|main author|main authors|author names",
    "contributors": "contributor|contributors",
    "abstract": "abstract|abstracts|résumé|resumo|resumen|zusammenfassung|kurzfassung|riassunto|sommario|samenvatting"
    "|streszczenie|abstrakt|abstrak|özet|öz|sažetak|tiivistelmä|sammanfattning|sammendrag|аннотация|анотація|摘要|要旨"
    "|抄録|초록|چکیده|الملخص|structured abstract|english abstract|abstract text",
    "summary": "summary|synopsis",
    "description": "description|beschreibung|descripción|descrição",
    "keywords": "keywords|keyword|key words|key-words|author keywords|category / keywords|index terms|mots-clés"
    "|mots clés|palavras-chave|palabras clave|schlagwörter|schlagworte|parole chiave|ключевые слова|关键词"
    "|uncontrolled keywords|keywords and phrases|key words and phrases|author tags",
    "doi": "doi|digital object identifier|publisher doi|article doi",
    "date": "publication date|date of publication|date issued|issue date|date published|published|year|date"
    "|publication year|copyright date",
    "venue": "journal|published in|journal title|conference|journal or publication title",
    "classification": "acm classes|acm classification|acm subject classification|ccs concepts"
    "|categories and subject descriptors|2012 acm subject classification",
}
_FIELDS = {word: field for field, words in _WORDS.items() for word in words.split("|")}
_LABEL = re.compile(r"\s*([^\W\d][\w /-]{0,38}?)\s*(?:\([^()]{1,16}\)|\[\w+\]|/s)?\s*(?:[:：—–.]\s*|$)")
_HOLDERS = (*HEADINGS, "dt", "th", "td", "b", "strong", "label", "span", "div", "p", "legend", "summary", "font", "em",
            "i", "a", "u", "header", "button")  # fmt: skip
_STARTS = frozenset(word[:4].rstrip() for word in _FIELDS)


def split_label(text: str) -> tuple[str, str]:
    """The field that the text begins by naming, if any, and the rest of it."""
    match = _LABEL.match(text)
    field = _FIELDS.get(match[1].lower(), "") if match else ""
    return (field, text[match.end() :]) if match and field else ("", text)


class Labels:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._labels: list[tuple[str, Element]] = []
        for element in page.root.iter(*_HOLDERS):
            if (
                (text := element.text)
                and text.lstrip()[:4].lower().rstrip(": ：\n") in _STARTS
                and (field := split_label(text)[0])
            ):
                self._labels.append((field, element))

    def has(self, word: str) -> bool:
        """Whether a label is this very word, in no other language."""
        return any((label.text or "").strip().lower().startswith(word) for _, label in self._labels)

    def values(self, *fields: str) -> Iterator[list[Line]]:
        """The lines under each label of these fields, in page order."""
        for label in [label for field, label in self._labels if field in fields][:20]:
            if not self._page.is_elsewhere(label) and (lines := _value(label)):
                yield lines

    def first(self, field: str) -> list[Line]:
        return next(self.values(field), [])


def _value(label: Element) -> list[Line]:
    if label.get("for") and label.xpath("../input | ../*/input[@type='text']"):  # a form's field
        return []
    if split_label(own := text_in(label))[1]:
        first, *rest = lines_in(label)
        value = split_label(first.text)[1]
        return [Line(value, first.element)] * bool(value) + rest
    heading = label.tag
    while (parent := label.getparent()) is not None and _is_wrapper(parent, own):
        label = parent
        heading = label.tag if label.tag in HEADINGS else heading
    if label.tag in ("td", "th"):
        return _cell_value(label)
    if label.tag == "dt":
        values = takewhile(lambda sibling: sibling.tag == "dd", label.itersiblings())
        return [line for value in values for line in lines_in(value)]
    if label.tag == "li" or label.find(".//a[@href]") is not None or (label.tag == "a" and label.get("href")):
        return _beside_link(label)
    return _section(label, heading)


def _is_wrapper(parent: Element, label: str) -> bool:
    sizes = accumulate(len(str(text).strip(" \n\t\r\xa0:：")) for text in parent.itertext())
    return all(size <= len(label) + 2 for size in sizes)


def _cell_value(cell: Element) -> list[Line]:
    beside, row = cell.getnext(), cell.getparent()
    if beside is None and row is not None and len(row) == 1:
        beside = row.getnext()
    if beside is None or row is None or beside.tag == "th":
        return []
    more = takewhile(lambda below: len(below) == len(row) > 1 and not text_in(below[0]), row.itersiblings())
    return [line for value in (beside, *(below[1] for below in more)) for line in lines_in(value)]


def _beside_link(label: Element) -> list[Line]:
    """A linked label is a tab or a menu item, unless it is the heading of a section that folds."""
    is_heading = label.tag != "li" and next(label.iter(*HEADINGS), None) is not None
    return _section(label, "h6") if is_heading else []


def _section(label: Element, heading: str) -> list[Line]:
    """Within the label's parent, up to the next heading of its rank, the next label or another kind of block."""
    parent = label.getparent()
    within = label if parent is None else block_of(parent)
    lines: list[Line] = []
    kind = None
    for line in islice(lines_after(label, within=within), 200):
        if split_label(line.text)[0] not in ("", "summary", "description", "" if lines else "abstract"):
            break
        tag = block_of(line.element).tag
        is_peer = tag in HEADINGS and (tag <= heading or heading not in HEADINGS)
        if lines and is_peer and not (is_part_of_abstract(line.text) and is_part_of_abstract(lines[0].text)):
            break
        if len(line.text) > 60:
            previous, kind = kind, _kind_of_block(line.element, within)
            if previous not in (None, kind) and not is_part_of_abstract(lines[-1].text):
                break
        if text := line.text.lstrip(":：.—– "):
            lines.append(line._replace(text=text))
    return lines


def _kind_of_block(element: Element, within: Element) -> str:
    """How the child of `within` that holds an element is marked up. Running text is all of one kind."""
    child = next((found for found in (element, *element.iterancestors()) if found.getparent() is within), None)
    if child is None or child.tag not in BLOCKS or child.tag in ("p", "ul", "ol"):
        return "text"
    return f"{child.tag} {re.sub(r'[0-9]| .*', '', child.get('class', '').strip())}"


_PARTS = re.compile(
    r"(?:background|objectives?|aims?|purposes?|goals?|context|(?:study |research )?design|settings?|participants"
    r"|patients?|subjects|interventions?|(?:main |primary )?outcomes?|materials?|methods?|methodology|results?"
    r"|(?:principal |key |main )?findings|conclusions?|interpretation|funding|significance|implications|discussion"
    r"|trial registration|importance|motivation|availability|limitations|originality|rationale|measurements)\b.{0,40}",
    re.IGNORECASE,
)


def is_part_of_abstract(heading: str) -> bool:
    """Whether this is one of a structured abstract's headings."""
    return bool(_PARTS.fullmatch(heading))
