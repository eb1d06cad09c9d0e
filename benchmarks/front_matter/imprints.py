"""Invents imprints whose parts are known, and trains the labeller on them and on real references."""

import random
import re
import string
import tomllib
from pathlib import Path

from benchmarks.front_matter.stock import Stock
from ontodoc.extraction.imprint.spans import LABELLER, OTHER, describe, tokens_of

Pieces = list[tuple[str, str]]  # texts with their labels
FORMS = {
    kind: forms.strip().splitlines()
    for kind, forms in tomllib.loads(Path(__file__).with_name("imprints.toml").read_text("utf-8")).items()
}
MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
}
_CHOICE = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])*)\]")
_LABELS = {
    **dict.fromkeys(["journal", "meeting", "acronym", "book"], "venue"),
    **dict.fromkeys(["pages", "first", "article"], "pages"),
    **dict.fromkeys(["year", "date", "days"], "date"),
    **dict.fromkeys(["publisher", "school", "body"], "publisher"),
    **dict.fromkeys(["number", "code"], "number"),
    **dict.fromkeys(["volume", "annual"], "volume"),
    **{name: name for name in ("issue", "editors")},
}
_CITED = {"journal": "venue", "container": "venue", "institution": "publisher", "editor": "editors"}
_SHARES = {"journal": 30, "meeting": 7, "book": 6, "publisher": 12, "school": 10, "report": 7, "other": 26}


def choose(form: str, rng: random.Random) -> str:
    """Settle each [a|b], the innermost first."""
    count = 1
    while count:
        form, count = _CHOICE.subn(lambda found: rng.choice(re.split(r"(?<!\\)\|", found[1])), form)
    return re.sub(r"\\(.)", r"\1", form.replace(r"\n", "\n"))


def fill(form: str, values: dict[str, str], rng: random.Random) -> list[tuple[str, str]]:
    """The form's texts, each with the name of its field or with none."""
    parts = re.split(r"\{(\w+)\}", choose(form, rng))
    return [(values[part], part) if place % 2 else (part, "") for place, part in enumerate(parts) if part]


def invent(stock: Stock, rng: random.Random, language: str = "en") -> dict[str, str]:
    """A value for each field of the forms."""
    number, pick = rng.randint, rng.choice
    year, day, first = (
        number(1950, 2026) if rng.random() < 0.3 else number(1995, 2026),
        number(1, 28),
        number(1, 10 ** number(1, 4)),
    )
    month = pick(MONTHS.get(language, MONTHS["en"]).split())
    month = pick([month, month, month, month[:3], month[:3] + "."]) if language == "en" else month
    people = [stock.person(rng, language) for _ in range(pick([1, 2, 2, 3]))]
    listed = [pick([name, f"{name[0]}. {name.split()[-1]}"]) for name in people]
    school, city, country = pick(stock.bodies[True, language])
    letters = "".join(rng.choices(string.ascii_uppercase, k=number(2, 5)))
    acronym = letters + pick([f" {year}", f"’{year % 100:02}", f" '{year % 100:02}"])
    ordinal = pick(["", "", f"{number(4, 20)}th ", f"{year} ", f"Proceedings of the {number(4, 40)}th "])
    meeting = pick(stock.meetings)
    serial = pick(
        [
            f"{day}",
            f"{first}",
            f"{year}-{day:02}",
            f"{year % 100:02}-{day:02}",
            f"{day}/{year}",
            f"{day}/{year % 100:02}",
            f"{year}:{day}",
        ]
    )
    code = (
        letters
        + pick(["-TR-", "-", "/TR-", "-CS-", " ", "-RR-", "/"])
        + pick([f"{first:06}", f"{first:04}-{year}", f"{day}/{year}/RR", f"{year}-{day}", f"{year % 100:02}-{first}"])
    )
    suffix = f"10.{number(1000, 9999)}/{letters.lower()}.{year}.{first}"
    dates = [f"{month} {year}"] * 3 + [f"{day} {month} {year}", f"{month} {day}, {year}", f"{month}, {year}"] * 2
    dates += [
        f"{day}.{number(1, 12)}.{year}",
        f"{year}-{number(1, 12):02}-{day:02}",
        f"{day}th {month} {year}",
        f"{month} {day}th, {year}",
    ]
    dates += [f"{month}/{year}", f"{number(1, 12)}/{day}/{year}"]
    local = {"de": [f"{day}. {month} {year}"], "fr": [f"{day} {month} {year}"]}.get(language, [f"{month} de {year}"])
    return {
        "journal": pick(stock.journals)
        if rng.random() < 0.97
        else pick(["e", "m", "i"]) + pick(stock.journals).split()[-1],
        "meeting": meeting if meeting.startswith("Proc") else ordinal + meeting,
        "acronym": acronym,
        "mention": acronym,
        "book": pick(stock.books),
        "volume": pick([str(number(1, pick([20, 60, 150, 700])))] * 30 + [f"{first}–{first + 1}"]),
        "issue": pick([str(number(1, 12))] * 9 + [str(day), "1-2", "3–4"]),
        "pages": f"{first}{pick(['–', '–', '-', ' – ', '−'])}{first + number(1, 30)}",
        "first": str(first),
        "article": pick(
            [f"e{number(100, 10 ** number(4, 7))}", f"{number(10**4, 10**6):06}", f"e{letters.lower()}{first}"]
        ),
        "year": str(year),
        "date": pick(dates if language not in MONTHS or language == "en" else [*local, f"{month} {year}"]),
        "days": pick([f"{month} {day}–{day + 2}, {year}", f"{day}-{day + 2} {month} {year}"]),
        "annual": str(year),
        "month": month,
        "day": str(day),
        "folio": str(first),
        "publisher": pick(pick([stock.publishers, FORMS["house"]])),
        "school": school,
        "body": pick(stock.bodies[False, language])[0],
        "other": pick(stock.bodies[False, "en"])[0],
        "city": city,
        "country": country,
        "number": pick([serial, serial, code]),
        "code": code,
        "letters": letters,
        "editors": pick([" and ", ", ", " & "]).join(listed),
        "names": pick([" and ", ", "]).join(listed),
        "name": people[0],
        "family": people[0].split()[-1],
        "initial": people[0][0],
        "short": listed[0],
        "title": pick(stock.titles),
        "heading": pick([str.title, str.capitalize])(" ".join(pick(stock.titles).split()[: number(1, 6)])),
        "field": pick(
            [
                "Computer Science",
                "Mathematics",
                "Economics",
                "Informatik",
                "Electrical Engineering",
                "Física",
                "Arts and Sciences",
                "Education",
                "Informática",
            ]
        ),
        "doi": suffix,
        "url": pick([f"https://doi.org/{suffix}", f"www.{letters.lower()}.org"]),
        "issn": f"{number(0, 2999):04}-{number(0, 9999):04}",
        "isbn": f"978-{number(0, 3)}-{number(100, 9999)}-{number(100, 9999)}-{number(0, 9)}",
        "zip": str(number(10000, 99999)),
    }


def _invented_line(stock: Stock, rng: random.Random) -> Pieces:
    (kind,) = rng.choices(list(_SHARES), list(_SHARES.values()))
    language = (
        rng.choice([*MONTHS, "it", "nl", "sv", "fi"]) if kind in ("school", "other") and rng.random() < 0.4 else "en"
    )
    pieces = [
        (text, _LABELS.get(name, OTHER))
        for text, name in fill(
            rng.choice(FORMS[kind] + FORMS[kind][:4] * 2 * (kind == "journal")), invent(stock, rng, language), rng
        )
    ]
    if kind == "journal" and rng.random() < 0.03:
        return [(text.lower(), label) for text, label in pieces]  # small capitals
    return (
        [(text.upper(), label) for text, label in pieces]
        if rng.random() < (0.3 if kind == "school" else 0.13)
        else pieces
    )


def _real_reference(reference: dict) -> Pieces:
    pieces, done, text = [], 0, reference["text"]
    for start, end, label in sorted(reference["spans"]):
        label = _CITED.get(label, label)
        pieces += [(text[done:start], OTHER), (text[start:end], label if label in _LABELS.values() else OTHER)]
        done = end
    return [*pieces, (text[done:], OTHER)]


def _example(pieces: Pieces, rng: random.Random) -> tuple[list[list[bytes]], list[str]]:
    """Long lines are wrapped anywhere."""
    text, labels = "".join(text for text, _ in pieces), [label for text, label in pieces for _ in text]
    width = rng.choice([35, 50, 70, 90, 120, 200])
    text = re.sub(rf"([^\n]{{{width}}}\S*) ", "\\1\n", text)
    tokens = tokens_of(text)
    tags, last, since = [], OTHER, 0
    for token in tokens:
        label = labels[token.start()]
        last, since = (last, since + 1 + 9 * (text[token.start() - 1] == "\n")) if label == OTHER else (label, 0)
        tags.append(f"{OTHER} {last}" if 0 < since < 5 and last in ("venue", "volume", "issue", "date") else label)
    return describe(text, tokens), tags


def train_labeller(stock: Stock, count: int = 20_000) -> None:
    rng = random.Random(0)
    sequences = []
    for _ in range(count):
        pieces = _invented_line(stock, rng)
        while rng.random() < 0.25:
            pieces += [(rng.choice("\n\n\n "), OTHER), *_invented_line(stock, rng)]
        sequences.append(pieces)
    cited = [
        reference for reference in stock.references if reference["source"] == "grobid" and len(reference["text"]) < 170
    ]
    sequences += map(_real_reference, rng.sample(cited, count // 14))
    lines = [line for paragraph in stock.prose for line in paragraph]
    numbered = [line for line in lines if re.search(r"\d", line)]
    sequences += [[(line, OTHER)] for line in rng.sample(lines, count // 14) + rng.sample(numbered, count // 14)]
    LABELLER.train((_example(pieces, rng) for pieces in sequences), l1=0.4, l2=0.05, iterations=120)
