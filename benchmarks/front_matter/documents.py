"""Invents the front matter of theses, reports, books and more, as pages of words whose every field is known."""

import random
import re
import textwrap
import tomllib
from importlib import import_module
from pathlib import Path

from benchmarks.front_matter.imprints import FORMS, choose, fill, invent
from benchmarks.front_matter.stock import Stock
from ontodoc.extraction.reading.kinds import DEGREES
from ontodoc.extraction.training.examples import KnownPaper
from ontodoc.pdf.words import Font, Page, Word
from ontodoc.record import Author, Record

_LAYOUTS, _PHRASES = (
    tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8")) for name in ("layouts", "phrases")
)
SHARES = {
    "thesis": 34,
    "report": 17,
    "book": 12,
    "chapter": 10,
    "speech": 5,
    "poster": 2,
    "document": 4,
    "article-journal": 20,
    "paper-conference": 4,
    "manuscript": 5,
    "article": 2,
}
_PAGE_COUNTS = {
    "thesis": (30, 260),
    "report": (10, 130),
    "book": (70, 500),
    "speech": (10, 70),
    "document": (1, 2),
    "poster": (1, 1),
}
_FIELDS = {
    "year": "year date days",
    "venue": "journal book meeting acronym",
    "volume": "volume annual",
    "issue": "issue",
    "pages": "pages first article folio",
    "publisher": "school body publisher",
    "number": "number code",
}
_PAGE_SIZES = {"speech": [(720, 540), (960, 540)], "poster": [(2384, 3370), (3370, 2384), (1684, 2384)]}
_SCRIPTS = {"zh_CN": ("", ","), "ja_JP": ("", "、"), "ar_AA": (" ", "، "), "he_IL": (" ", ", ")}  # space and comma
_WIDTH = 0.5  # of a character, in font sizes


class _Document:
    def __init__(self, stock: Stock, rng: random.Random) -> None:
        self.stock, self.rng = stock, rng
        (self.kind,) = rng.choices(list(SHARES), list(SHARES.values()))
        is_foreign = rng.random() < (0.45 if self.kind == "thesis" else 0.15)
        self.language = rng.choice([*list(_PHRASES)[1:], "de", "es", "pt", "fr"]) if is_foreign else "en"
        self.values = invent(stock, rng, self.language)
        self.used: set[str] = set()
        self.record = Record(kind="speech" if self.kind == "poster" else self.kind)
        self._name_people()
        self._word_phrases()
        self.prose = stock.prose
        if self.kind in ("article-journal", "manuscript") and rng.random() < 0.25:
            self._use_script(rng.choice(list(_SCRIPTS)))
        self.size = rng.choice([10, 10.9, 12, 12]) * {"speech": 1.6, "poster": 2.6}.get(self.kind, 1)
        self.page_size = rng.choice(_PAGE_SIZES.get(self.kind, [(595, 842), (612, 792)]))
        self.is_centred, self.is_flat = rng.random() < 0.7, rng.random() < 0.15 and self.kind == "thesis"
        title = 1 if self.is_flat else rng.choice([1.2, 1.4, 1.7, 2, 2.4])
        large = 1 if self.is_flat else rng.choice([1, 1.1, 1.2, 1.2, 1.4, 1.4, 1.8])
        self.scales = {"T": title, "S": max(1, title * rng.choice([0.6, 0.7, 0.8, 1])), "L": large, "N": 1}
        self.bold = {"T": rng.random() < 0.7, "S": rng.random() < 0.3, "L": rng.random() < 0.4}
        self.upper = {style for style in "TL" if rng.random() < (0.5 if self.is_flat else 0.2)}

    def _person(self) -> str:
        return self.stock.person(self.rng, self.language)

    def _name_people(self) -> None:
        rng, values, record = self.rng, self.values, self.record
        names = [self._person() for _ in range(1 if self.kind == "thesis" else rng.choice([1, 1, 2, 2, 3, 4, 5]))]
        last = {"en": " and ", "de": " und ", "fr": " et ", "es": " y "}.get(self.language, ", ")
        listed = rng.choice(
            ["//".join(names), ", ".join(names), last.join(filter(None, [", ".join(names[:-1]), names[-1]]))]
        )
        is_edited = self.kind == "book" and rng.random() < 0.3
        setattr(record, "editors" if is_edited else "authors", list(map(Author, names)))
        edited = choose(f"[Edited by[ |//]{listed}|{listed}[ (eds.)| (Hrsg.)|//Editors|, editors]]", rng)
        values |= {"authors": listed, "byline": edited if is_edited else listed, "holder": names[0]}
        values |= {"name": self._person(), "colleague": self._person()}
        record.advisors = [Author(self._person()) for _ in range(rng.choice([1, 1, 2]))]

    def _word_phrases(self) -> None:
        rng, values, phrases = self.rng, self.values, _PHRASES[self.language]
        title, subtitle = (rng.choice(self.stock.titles).partition(":")[0] for _ in range(2))
        title = " ".join(title.split()[: rng.randint(2, 5)]) if self.kind == "book" and rng.random() < 0.6 else title
        subtitle = " ".join(subtitle.split()[:9]) if rng.random() < 0.3 else ""
        subtitle = rng.choice(self.stock.subtitles) if subtitle and rng.random() < 0.7 else subtitle
        title, subtitle = (
            re.sub(r"\b[a-z](?=\w{3})", lambda m: m[0].upper(), t) if len(title) % 2 else t for t in (title, subtitle)
        )
        if not subtitle and title.count(" ") > 4 and rng.random() < 0.08:
            *first, subtitle = title.split(" ", rng.randint(1, 3))  # a cover sets the first words larger
            title = " ".join(first)
        elif subtitle and rng.random() < 0.25:
            title += rng.choice([":", " –", "."])
        self.record.title = f"{title} {subtitle}"
        self.record.degree = degree = rng.choice(DEGREES)
        year = int(values["year"])
        values |= {name: phrases[name] for name in ("by", "author_label", "statement", "unit")}
        values |= {
            "title": title,
            "subtitle": subtitle,
            "thesis": phrases[degree],
            "degree": phrases["degrees"][DEGREES.index(degree)],
        }
        values |= {
            "old": str(year - 1),
            "older": f"3 May {year - 2}",
            "newer": f"12 March {min(2026, year + rng.randint(1, 20))}",
        }
        values |= {
            "next": str(int(values["folio"]) + 1),
            "heading": rng.choice(self.stock.titles)[:30],
            "printer": rng.choice(self.stock.publishers),
        }
        values |= {"serial_label": "[Student number|Matrikelnummer:|ID]", "date_label": "[Date|Datum|Submission date]"}
        values |= {
            "series": "[Research Series|Working Papers|Publications of {other}|[Studies|Lecture Notes] in {field}]",
            "talk": "[{mention}|Seminar|Workshop on {field}]",
        }
        values |= {
            "report": FORMS["report"][0],
            "in_book": rng.choice(FORMS["book"][:4]),
            "rights": rng.choice(FORMS["publisher"][:5]),
        }
        if rng.random() < 0.2:
            values["journal"] = choose(
                f"[{values['city']}|{values['school']}] [Law Review|Review|Journal of {values['field']}]", rng
            )
        values["serial"] = rng.choice(FORMS["report"])
        values["proceedings"] = rng.choice(FORMS["meeting"][:5])
        values["imprint"] = rng.choice([form for form in FORMS["journal"] if "{journal}" in form])
        values["after_next"], values["elsewhere"] = (
            str(int(values["next"]) + 1),
            rng.choice(self.stock.bodies[True, "en"])[0],
        )
        values["citation"] = re.sub(r"[][{}|\\]|//|>>", "", rng.choice(self.stock.references)["text"])
        if self.kind == "report" and rng.random() < 0.4:
            values["body"] = values["school"]
        self._word_juries(phrases)

    def _word_juries(self, phrases: dict) -> None:
        rng, advisors = self.rng, [phrases["honorific"] + person.name for person in self.record.advisors]
        jury = [phrases["honorific"] + self._person() for _ in range(rng.randint(1, 4))]
        after, tail = (
            rng.choice([(" ", "//"), ("//", "//"), (">>", "//>>")]),
            rng.choice(["", "", "", ", {other}", "//{other}", ", {elsewhere}"]),
        )
        advised = phrases["advisor_label"] + after[0] + advisors[0] + tail
        for name in advisors[1:]:
            advised += rng.choice([f"//{phrases['coadvisor_label']}{after[0]}", after[1]]) + name + tail
        self.values["jury"] = phrases["jury_label"] + after[0] + after[1].join(name + tail for name in jury)
        if self.language == "en" and rng.random() < 0.25:
            roles = (
                [", Chair", ", Co-chair"] if rng.random() < 0.5 else [rng.choice([", Advisor", " (Supervisor)"])] * 2
            )
            advised = "[Committee:|Dissertation Committee|Approved by:]//" + "//".join(
                [*map("".join, zip(advisors, roles, strict=False)), *jury]
            )
            self.values["jury"] = ""
        elif self.language == "en" and rng.random() < 0.2:
            post, line = rng.choice(["", "//Professor of {field}"]), rng.choice(["", "Certified by ", "____________//"])
            role = rng.choice(["Thesis Supervisor", "Advisor", "Major Professor", "Supervisor", "Committee Chair"])
            advised = "//".join(f"{line}{name}{post}//{role}" for name in advisors)
            self.values["jury"] = "//".join(f"{line}{name}{post}//[Committee Member|Reader|Dean]" for name in jury)
        self.values["advised"] = advised

    def _use_script(self, locale: str) -> None:
        """Words of no meaning, under real names."""
        rng, (space, comma) = self.rng, _SCRIPTS[locale]
        words = list(import_module(f"faker.providers.lorem.{locale}").Provider.word_list)
        given, family = self.stock.local_names[locale]
        names = [(rng.choice(given), rng.choice(family)) for _ in self.record.authors]
        self.record.authors = [Author(f"{first} {last}" if space else last + first) for first, last in names]
        self.record.title = space.join(rng.sample(words, rng.randint(4, 9)))
        self.values |= {
            "title": self.record.title,
            "subtitle": "",
            "authors": comma.join(a.name for a in self.record.authors),
        }
        self.values |= dict.fromkeys(["other", "elsewhere"], rng.choice(self.stock.bodies[False, locale[:2]])[0]) | {
            "unit": ""
        }
        self.prose = [[space.join(rng.sample(words, 10)) + comma for _ in range(12)] for _ in range(5)]

    def _text(self, form: str) -> str:
        parts = fill(form, self.values, self.rng)
        self.used.update(name for _, name in parts)
        return "".join(
            self._text(text) if name and re.search(r"\{\w+\}|\[.*\|.*\]", text) else text for text, name in parts
        )

    def page(self, layout: str, number: int) -> Page:
        rng, (width, height) = self.rng, self.page_size
        groups = [group.strip("\n").splitlines() for group in re.split(r"^~(?=~?$)", layout, flags=re.MULTILINE)]
        free = [place for place, group in enumerate(groups) if group[:1] == ["~"]]
        if len(free) > 1 and rng.random() < 0.4:
            a = rng.choice(free[:-1])
            groups[a], groups[a + 1] = groups[a + 1], groups[a]
        words: list[Word] = []
        y = rng.uniform(60, 110)
        for group in groups:
            for block in group:
                style, _, form = block.partition(" ")
                if form and not (style.endswith("?") and rng.random() < 0.5):
                    y = self._set(style[0], form, y, words)
            y += rng.uniform(0.15, 0.6) * height / len(groups)
        squeeze = min(1.0, 0.88 * height / max([1, *(word.baseline for word in words if word.baseline < 9000)]))
        for word in words:
            word.baseline = 0.95 * height if word.baseline > 9000 else word.baseline * squeeze
        return Page(number, width, height, words)

    def _set(self, style: str, form: str, y: float, words: list[Word]) -> float:
        """Add a block's words, and return where the next block starts."""
        rng, width = self.rng, self.page_size[0]
        size = round(self.size * self.scales.get(style, 0.95 if style == "P" else 0.8), 1)
        font = Font("Bold", bold=True) if self.bold.get(style) else Font("Roman")
        if style == "P":
            prose = " ".join(line for _ in range(6) for line in rng.choice(self.prose))
            for line in textwrap.wrap(prose, int((width - 144) / size / _WIDTH))[: int(form)]:
                words.append(Word(line, 72, 72 + len(line) * size * _WIDTH, y := y + 1.2 * size, size, font))
            return y + size
        text = self._text(form)
        text = rng.choice(["“{}”", "Title: {}", *["{}"] * 30]).format(text) if style == "T" and text else text
        columns = int((width - 144) * (rng.uniform(0.7, 1) if style in "TS" else 1) / size / _WIDTH)
        lines = [
            line for part in re.split("(?<!:)//|(?<=:)//(?!www|doi)", text) for line in textwrap.wrap(part, columns)
        ]
        start, y = y, {"H": 30, "F": 9999}.get(style, y)
        leading = rng.choice([1.2, 1.2, 1.3, 1.5, 2 if self.is_flat else 1.2])
        for line in lines:
            y += leading * size
            for column, cell in enumerate((line.upper() if style in self.upper else line).split(">>")):
                x = (
                    (width - len(cell) * size * _WIDTH) / 2
                    if self.is_centred and ">>" not in text
                    else 72 + 190 * column
                )
                for word in cell.split():
                    words.append(Word(word, x, x + len(word) * size * _WIDTH, y, size, font))
                    x += (len(word) + 0.7) * size * _WIDTH
        return start if style in "HF" or not lines else y + rng.uniform(0.3, 1.5) * self.size

    def truth(self) -> Record:
        """What was printed, and "" for what was not."""
        record, values = self.record, self.values
        for field, names in _FIELDS.items():
            printed = [values["year" if field == "year" else name] for name in names.split() if name in self.used]
            setattr(record, field, printed[0] if printed else "")
        record.publisher = record.publisher or None if self.kind in ("book", "speech") else record.publisher
        if record.kind == "article-journal" and not record.venue:
            record.kind = None  # nothing says so
        record.year = int(record.year or 0)
        record.degree = record.degree if self.kind == "thesis" else None
        record.advisors = record.advisors if "advised" in self.used else []
        if self.kind == "document":
            record.title = None
        if not self.used & {"authors", "byline"}:
            record.authors = []
        return record


def invent_paper(stock: Stock, seed: int) -> KnownPaper:
    rng = random.Random(seed)
    document = _Document(stock, rng)
    layouts, kind = _LAYOUTS[document.kind], document.kind
    later = sorted(
        rng.sample(layouts["later"], rng.randint(bool(layouts["later"]), min(3, len(layouts["later"])))),
        key=layouts["later"].index,
    )
    pages = [document.page(layout, number) for number, layout in enumerate([rng.choice(layouts["pages"]), *later], 1)]
    record = document.truth()
    record.file = f"invented/{seed}"
    return KnownPaper(record, f"invented {seed % 40}", pages, rng.randint(*_PAGE_COUNTS.get(kind, (4, 45))), {})
