"""The people on the front pages, with the features that tell an author from an advisor or an editor."""

from collections import Counter
from functools import partial

from ontodoc.extraction.front.mentions import ROLE_CUES, UNSPACED, Mention, mentions_on
from ontodoc.extraction.front.pages import FrontPage, name_likeness, name_pattern, on_one_row
from ontodoc.extraction.lexicon import cue_of, cues_in, words_in
from ontodoc.extraction.network import Option, steps
from ontodoc.extraction.page_features import CREATOR
from ontodoc.normalize.names import name_key, names_institution
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Box, Record

ROLES = ("authors", "advisors", "editors")
_MAX_PEOPLE = 60


def people_options(pages: list[FrontPage], article: Record, title_text: str, title: list[Box]) -> list[Option]:
    """One for each person, described by the mention that is nearest to the title, in the order printed."""
    by_key: dict[str, list[Mention]] = {}
    for page in pages:
        for mention in mentions_on(page):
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
        options.append(Option(read.get(key, mention.person), key, features, partial(page.boxes, [mention.line])))
    return options


def _style(mention: Mention) -> tuple[int, int, bool]:
    line = mention.page.lines[mention.line]
    return mention.page.rank, round(line.size), line.font.bold


def _roles(mention: Mention) -> list[str]:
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
        found = [cue for word in words_in(text) if (cue := cue_of(word)) in ROLE_CUES] + ["copyright"] * ("©" in text)
        if found:
            return [cue for cue in reversed(found) if cue != "by"] or ["by"]
    return []


def _roles_below(page: FrontPage, index: int) -> set[str]:
    """A signature has its role under it. A label that ends in a colon is the next name's."""
    for _ in range(3):
        last, index = page.lines[index], page.layout.below[index]
        if index < 0 or page.lines[index].baseline - last.baseline > 2.2 * last.size:
            break
        text = page.lines[index].text
        if name_likeness(text) > 1 or ":" in text:
            break
        if cues := page.cues(index) & {"advisor", "coadvisor", "jury", "chair", "editor"}:
            return cues
    return set()


def _wording(mention: Mention) -> list[str]:
    name = mention.person.name
    pattern = name_pattern(name)
    return [
        f"pattern {pattern[0]}{pattern[-1]}" if pattern else "no pattern",
        f"likeness {name_likeness(name)}",
        f"caseless {name.lower() == name.upper()} {bool(UNSPACED.fullmatch(name))}",
        f"length {min(len(pattern), 5)}",
        f"organization {mention.person.is_organization}",
        *(f"uses {use} {min(pattern.count(use), 2)}" for use in set(pattern)),
    ]


def _surroundings(mention: Mention) -> list[str]:
    page, index = mention.page, mention.line
    above, below = page.layout.above[index], page.layout.below[index]
    before, after = fold(mention.before).split(), fold(mention.after).split()
    roles, sign = _roles(mention), mention.before.rstrip()[-1:]
    under = page.lines[below].text if below >= 0 else ""
    return [
        f"role {roles[0] if roles else None}",
        f"role {roles[0] if roles else None} {name_likeness(mention.person.name) > 0} {page.is_sparse}",
        *(f"role also {cue}" for cue in roles[1:2]),
        f"named as author {roles[:1] in (['by'], ['author'])} {page.is_sparse} {not after} {min(page.rank, 2)}",
        *(f"role below {cue} {bool(roles)}" for cue in _roles_below(page, index)),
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


def _place(mention: Mention, title: list[Box]) -> list[str]:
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


def _repeats(mention: Mention, pages: list[FrontPage]) -> list[str]:
    """A surname comes back in running heads and e-mail addresses."""
    family = name_key(mention.person.name)[1]
    addresses = fold(" ".join(line.text for line in mention.page.lines if "@" in line.text))
    elsewhere = sum(family in page.squeezed[:150] for page in pages if page is not mention.page)
    return [f"in address {family in addresses}", f"opens other pages {min(elsewhere, 2)}"] if len(family) > 2 else []
