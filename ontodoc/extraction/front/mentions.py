"""The names that a front page prints, in its byline or anywhere outside its running text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from harvest.lexicon import LOWER_CASE_NAME_WORDS
from ontodoc.extraction.front.pages import FrontPage, name_likeness, name_pattern
from ontodoc.extraction.header.name_spans import read_spans
from ontodoc.extraction.lexicon import EITHER, FAMILY, GIVEN, PLACE, WORD, cue_of, use_of
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import fold
from ontodoc.pdf.lines import Line
from ontodoc.record import Author

ROLE_CUES = {"coadvisor", "advisor", "jury", "chair", "editor", "helper", "author", "by", "copyright", "cite"}
_IN_NO_NAME = re.compile(r"(?:Ph\.?D|[MB]\.?[AS]c?|M\.D|J\.D|Me|Esp|D\.Sc|[MB]\.?Eng)\.?")
UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,4}")
_AND = {"y", "e", "ja", "en"}
_PATRONYMICS = ("вич", "вна", "вична")  # one that comes last follows a surname that comes first


class Mention(NamedTuple):
    person: Author
    page: FrontPage
    line: int
    before: str  # the rest of its line
    after: str
    is_byline: bool = False


def mentions_on(page: FrontPage) -> list[Mention]:
    """The SVMs' byline, and any run of capitalized words outside the running text."""
    place = {id(line): index for index, line in enumerate(page.lines)}
    spans = [(span, author) for author, span in page.header.byline] if page.rank < 3 else []
    mentions = [_mention(a, page, place[id(span.line)], span.words, True) for span, a in spans if _is_whole(a)]
    taken = {
        (mention.line, word) for mention in mentions for word in fold(mention.person.name).split() if len(word) > 2
    }
    for lines in _lists(page):
        for span in read_spans(lines, may_be_inverted=lines[0].text.count(" ") < 2):
            for words in _name_runs(span.words):
                index = place[id(span.line)]
                index += words[0] not in span.line.text and words[0] in page.lines[min(index + 1, len(place) - 1)].text
                if not any((index, word) in taken for word in fold(" ".join(words)).split()):
                    mentions.append(_mention(_person(words), page, index, words, False))
    return [mention for mention in mentions if mention.person.name]


def _lists(page: FrontPage) -> list[list[Line]]:
    """Lines that may hold names. A list of names runs on into the next."""
    is_preface = page.is_contents or any("preface" in page.cues(index) for index in page.display[:2])
    lists: list[list[Line]] = []
    for index in page.display[
        : 3 if page.rank and is_preface else 80 if page.is_sparse else 30 if page.rank < 2 else 8
    ]:
        line = page.lines[index]
        is_prose = sum(map(str.islower, line.text.split())) > 6 and not page.cues(index) & ROLE_CUES
        if is_prose or page.header.page.headings[index]:
            continue
        last = lists[-1][-1] if lists else None
        is_listed = last is page.lines[index - 1] and (last.text.count(",") > 1 or last.text.count("Prof") > 1)
        if is_listed and page.layout.paragraph[index - 1] == page.layout.paragraph[index]:
            lists[-1].append(line)
        else:
            lists.append([line])
    return lists


def _is_whole(author: Author) -> bool:
    return author.is_organization or (
        len(author.name.encode(errors="replace")) > 4 and all(map(_may_be_in_name, author.name.split()))
    )


def _mention(person: Author, page: FrontPage, index: int, words: list[str], is_byline: bool) -> Mention:
    text = page.lines[index].text
    start = max(0, text.find(" ".join(words[:2])) if " ".join(words[:2]) in text else text.find(words[0]))
    return Mention(person, page, index, text[:start], text[start:].partition(words[-1])[2], is_byline)


def _may_be_in_name(word: str) -> bool:
    folded = fold(word)
    if len(folded) == 1 or word in LOWER_CASE_NAME_WORDS or folded in LOWER_CASE_NAME_WORDS:
        return True
    cue = cue_of(folded) or (cue_of(folded.split()[-1]) if " " in folded and len(word) > 5 else None)
    is_name_too = cue == "month" or (cue != "honorific" and use_of(folded) in (GIVEN, FAMILY, EITHER))
    return not _IN_NO_NAME.fullmatch(word) and (cue is None or (is_name_too and word[-1] != "."))


def _name_runs(words: list[str]) -> Iterator[list[str]]:
    is_lower = all(word.islower() for word in words) and name_likeness(" ".join(words)) == 2  # small capitals

    def fits(word: str) -> bool:
        if word.lower() in _AND and len(words) > 4 and 1 < words.index(word) < len(words) - 2:
            return False
        return (is_lower or not word.islower() or word in LOWER_CASE_NAME_WORDS) and _may_be_in_name(word)

    for fit, group in groupby(words, fits):
        run = list(group)
        while (
            run
            and run[0].lower() in LOWER_CASE_NAME_WORDS
            and (run[0].islower() or name_pattern(" ".join(run))[1:2] == GIVEN)
        ):
            del run[0]
        while run and run[-1] in LOWER_CASE_NAME_WORDS:
            del run[-1]
        pattern = name_pattern(text := " ".join(run))
        is_named = 1 < len(pattern) < 9 and len(run) < 8 and (len(run) > 1 or "." in text[:-1]) and len(text) > 4
        if fit and ((is_named and pattern.strip(WORD + PLACE + "Ipc")) or UNSPACED.fullmatch(text)):
            yield run


def _person(words: list[str]) -> Author:
    text = re.sub(r"(?<=\.)(?=[^\W\d_]{2})", " ", " ".join(words))
    if text.isupper() or text.islower():
        text = " ".join(
            word.lower() if word.lower() in LOWER_CASE_NAME_WORDS else word.title() for word in text.split()
        )
    text = re.sub(r"(?<=\w{3})\.$", "", text)
    if len(words) > 2 and name_pattern(text)[0] in (GIVEN, "I") and len(words[-1]) < 3:
        return Author(text)  # an initial that comes last is a second surname's
    if (parts := text.split())[-1].endswith(_PATRONYMICS) and len(parts) == 3:
        text = " ".join(parts[1:] + parts[:1])
    person = parse_name(text)
    return Author(text) if person.is_organization else person
