"""The names on the front pages, each of which may be an author's, an advisor's or an editor's."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from harvest.lexicon import LOWER_CASE_NAME_WORDS
from ontodoc.extraction.front.pages import FrontPage, name_likeness, name_pattern, on_one_row
from ontodoc.extraction.header.name_spans import read_spans
from ontodoc.extraction.lexicon import EITHER, FAMILY, GIVEN, PLACE, WORD, cue_of, cues_in, use_of, words_in
from ontodoc.extraction.network import Option, steps
from ontodoc.extraction.page_features import CREATOR
from ontodoc.normalize.names import name_key, names_institution, parse_name
from ontodoc.normalize.text import fold, squeeze
from ontodoc.pdf.lines import Line
from ontodoc.record import Author, Box, Record

ROLES = ("authors", "advisors", "editors")
_ROLE_CUES = {"coadvisor", "advisor", "jury", "chair", "editor", "helper", "author", "by", "copyright", "cite"}
_IN_NO_NAME = re.compile(r"(?:Ph\.?D|[MB]\.?[AS]c?|M\.D|J\.D|Me|Esp|D\.Sc|[MB]\.?Eng)\.?")
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,4}")
_AND = {"y", "e", "ja", "en"}
_PATRONYMICS = ("вич", "вна", "вична")  # one that comes last follows a surname that comes first
_MAX_PEOPLE = 60


class _Mention(NamedTuple):
    person: Author
    page: FrontPage
    line: int
    before: str  # the rest of its line
    after: str
    is_byline: bool = False


def people_options(pages: list[FrontPage], article: Record, title_text: str, title: list[Box]) -> list[Option]:
    """One for each person, described by the mention that is nearest to the title, in the order printed."""
    by_key: dict[str, list[_Mention]] = {}
    for page in pages:
        for mention in _mentions(page):
            is_in_phrase = bool(mention.before.strip() or mention.after.strip()) and not mention.is_byline
            if is_in_phrase and squeeze(page.lines[mention.line].text) in squeeze(title_text):
                continue
            by_key.setdefault(" ".join(name_key(mention.person.name)), []).append(mention)
    title_page = title[0].page if title else 0
    read = {" ".join(name_key(author.name)): author for author in article.authors}
    main = {
        key: min(mentions, key=lambda m: (m.page.layout.page.number != title_page, m.page.rank, not m.is_byline))
        for key, mentions in list(by_key.items())[:_MAX_PEOPLE]
    }
    roles = {key: {cue for mention in by_key[key] for cue in _roles(mention)[:1]} for key in main}
    plain = [
        key for key in main if name_likeness(main[key].person.name) and roles[key] <= {"by", "author", "copyright"}
    ]
    styles = Counter(_style(main[key]) for key in plain)
    trust = steps("trust", article.evidence["authors"].confidence, (0.3, 0.6, 0.85, 0.95)) if read else []
    options = []
    for key, mention in sorted(main.items(), key=lambda item: (item[1].page.rank, item[1].line, len(item[1].before))):
        page, rivals = mention.page, [main[other] for other in plain if other != key]
        earlier = [other for other in plain[: plain.index(key)] if main[other].page is page] if key in plain else None
        features = [
            *page.features,
            *_wording(mention),
            *_surroundings(mention),
            *_place(mention, title),
            *(f"ever {cue}" for cue in roles[key]),
            *steps("pages", len({m.page.rank for m in by_key[key]}), (2, 3)),
            *steps("rivals", len(rivals), (1, 2, 4, 8)),
            *steps("in its style", styles[_style(mention)] - (key in plain), (1, 2)),
            f"plain names before {earlier and min(len(earlier), 2)}",
            f"in first's style {bool(plain) and _style(main[plain[0]]) == _style(mention)} {key in plain}",
            f"larger rival {any(r.page is page and _style(r)[1] > _style(mention)[1] for r in rivals)}",
            f"rival on title page {any(r.page.layout.page.number == title_page for r in rivals)}",
            f"rival is named author {any(roles[other] & {'author', 'by'} for other in plain if other != key)}",
            f"ever byline {any(m.is_byline for m in by_key[key])}",
            *(["read", *trust] if key in read else [f"not read, {name}" for name in trust]),
            *_repeats(mention, pages),
            f"in title's text {squeeze(mention.person.name) in squeeze(title_text)}",
        ]
        options.append(Option(read.get(key, mention.person), key, features, page.boxes([mention.line])))
    return options


def _style(mention: _Mention) -> tuple[int, int, bool]:
    line = mention.page.lines[mention.line]
    return mention.page.rank, round(line.size), line.font.bold


def _mentions(page: FrontPage) -> list[_Mention]:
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
        is_prose = sum(map(str.islower, line.text.split())) > 6 and not page.cues(index) & _ROLE_CUES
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


def _mention(person: Author, page: FrontPage, index: int, words: list[str], is_byline: bool) -> _Mention:
    text = page.lines[index].text
    start = max(0, text.find(" ".join(words[:2])) if " ".join(words[:2]) in text else text.find(words[0]))
    return _Mention(person, page, index, text[:start], text[start:].partition(words[-1])[2], is_byline)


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
        if fit and ((is_named and pattern.strip(WORD + PLACE + "Ipc")) or _UNSPACED.fullmatch(text)):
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


def _roles(mention: _Mention) -> list[str]:
    """The labels that may govern a name, nearest first: on its line, to its left, and then above it."""
    page, index = mention.page, mention.line
    texts = [
        mention.after[:40].partition(":")[0] if mention.after[:2].strip()[:1] in tuple(",(–-") else "",
        mention.before,
    ]
    row = [
        other
        for other in page.lines[:80]
        if on_one_row(other, page.lines[index]) and other.left > page.lines[index].right
    ]
    texts += [
        line.text
        for line in sorted(row, key=lambda line: -line.left)[:1]
        if ":" not in line.text and len(line.text) < 30
    ]
    for _ in range(7):
        if (left := page.left_of(index)) >= 0:
            texts.append(page.lines[left].text)
        upper = page.layout.above[index]
        if (
            upper < 0
            or (page.lines[upper].size > 1.3 * page.lines[index].size > 0 and len(page.lines[upper].text) > 25)
            or page.lines[index].baseline - page.lines[upper].baseline > 5 * page.lines[index].size
        ):
            break
        texts.append(page.lines[index := upper].text[-70:])
        if not (name_likeness(texts[-1]) or page.cues(index) & {"honorific", "university", "unit", "institute"}):
            break
    for text in texts:
        found = [cue for word in words_in(text) if (cue := cue_of(word)) in _ROLE_CUES] + ["copyright"] * ("©" in text)
        if found:
            return [cue for cue in reversed(found) if cue != "by"] or ["by"]
    return []


def _wording(mention: _Mention) -> list[str]:
    name = mention.person.name
    pattern = name_pattern(name)
    return [
        f"pattern {pattern[0]}{pattern[-1]}" if pattern else "no pattern",
        f"likeness {name_likeness(name)}",
        f"caseless {name.lower() == name.upper()} {bool(_UNSPACED.fullmatch(name))}",
        f"length {min(len(pattern), 5)}",
        f"organization {mention.person.is_organization}",
        *(f"uses {use} {min(pattern.count(use), 2)}" for use in set(pattern)),
    ]


def _surroundings(mention: _Mention) -> list[str]:
    page, index = mention.page, mention.line
    above, below = page.layout.above[index], page.layout.below[index]
    before, after = fold(mention.before).split(), fold(mention.after).split()
    roles, sign = _roles(mention), mention.before.rstrip()[-1:]
    under = page.lines[below].text if below >= 0 else ""
    return [
        f"role {roles[0] if roles else None}",
        f"role {roles[0] if roles else None} {name_likeness(mention.person.name) > 0} {page.is_sparse}",
        *(f"role also {cue}" for cue in roles[1:2]),
        f"alone {not before} {not after}",
        f"after word {cue_of(before[-1]) if before else ''} {'' if sign.isalnum() else sign}",
        f"before word {cue_of(after[0]) if after else ''}",
        f"line of names {name_likeness(page.lines[index].text)}",
        f"institution {names_institution(mention.before)} {names_institution(mention.after)}",
        f"over address {'@' in under} {names_institution(under)}",
        f"byline {mention.is_byline} {page.is_sparse}",
        f"cue {page.header.page.cues[index]}",
        f"numbers {any(map(str.isdigit, before))} {any(len(word) > 2 for word in after if word.isdigit())}",
        *steps("other words", sum(word.islower() for word in (mention.before + mention.after).split()), (2, 5)),
        *steps("margin", page.header.margins.item(index, CREATOR), (-1.2, -0.6, 0, 0.6)),
        *(f"before has {cue}" for cue in cues_in(mention.before)),
        *(f"after has {cue}" for cue in cues_in(mention.after)),
        *(f"above has {cue}" for cue in page.cues(above)),
        *(f"below has {cue}" for cue in page.cues(below)),
    ]


def _place(mention: _Mention, title: list[Box]) -> list[str]:
    page, line = mention.page, mention.page.lines[mention.line]
    y = line.baseline / page.height
    features = [
        *steps("top", y, (0.1, 0.3, 0.5, 0.7, 0.88)),
        *steps("size to body", line.size / page.body_size, (0.9, 0.98, 1.08, 1.3)),
        *steps("size on page", line.size / page.largest_size, (0.5, 0.7, 0.95)),
        f"bold {line.font.bold}",
    ]
    if not title or title[0].page != page.layout.page.number:
        return [
            *features,
            f"off the title page {bool(title)} {bool(title) and page.layout.page.number < title[0].page}",
        ]
    top, bottom = title[0].top, title[-1].bottom
    if top < y < bottom:
        return [*features, "in the title"]
    low, high = (y + 0.005, top) if y <= top else (bottom, y - 0.005)
    between = {round(other.baseline / 4) for other in page.lines if low < other.baseline / page.height < high}
    side = "over title" if y <= top else "under title"
    return [
        *features,
        side,
        *steps(side, high - low, (0.05, 0.15, 0.3)),
        *steps(f"{side} rows", len(between), (1, 2, 4, 8, 15)),
    ]


def _repeats(mention: _Mention, pages: list[FrontPage]) -> list[str]:
    """A surname comes back in running heads and e-mail addresses."""
    family = name_key(mention.person.name)[1]
    addresses = fold(" ".join(line.text for line in mention.page.lines if "@" in line.text))
    elsewhere = sum(family in page.squeezed[:150] for page in pages if page is not mention.page)
    return [f"in address {family in addresses}", f"opens other pages {min(elsewhere, 2)}"] if len(family) > 2 else []
