"""Invents manuscripts: real titles and abstracts from the training sets, under recombined names and made-up places."""

import json
import lzma
import random
import re
import string
from collections import defaultdict
from pathlib import Path

import pypdfium2

from benchmarks.typeset.manuscript import Affiliation, Manuscript, Person, Version
from benchmarks.typeset.templating import PHRASES
from ontodoc.normalize.detect import detect_language
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.text import clean, fold
from ontodoc.subjects.schemes import areas

_TYPESETTABLE = re.compile(r"[A-Za-z0-9 .,:;()'’?!/%+–À-ÏÑ-ÖØ-Üß-ïñ-öø-üćčěłńřśšžşğ-]+")
_NAME = re.compile(r"((?:[A-ZÀ-Ü]\S* )+?)((?:(?:van|von|de|der|da|dos|di|del|la) )*[A-ZÀ-Ü][^\s.]+)")
_PHRASE = re.compile(r"\b(?:the|an?|of|for|on) ([a-z-]{5,}(?: [a-z-]{5,}){0,2})(?=[,.]| (?:of|is|in|and|for|to)\b)")
_OWN_WORK = re.compile(r"\b(?:we|our|this (?:paper|work|article))\b", re.IGNORECASE)


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[a-zà-ü)]\.) (?=[A-ZÀ-Ü])", text)


class Corpus:
    def __init__(self, shared: Path) -> None:
        with lzma.open(shared / "subjects" / "train.jsonl.xz", "rt", encoding="utf-8") as lines:
            self.texts = [text for text in map(json.loads, lines) if _TYPESETTABLE.fullmatch(_words_of(text))]
        folder = shared / "papers" / "train"
        papers = [json.loads(line) for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()]
        names = sorted({name for paper in papers for name in paper["authors"] if _TYPESETTABLE.fullmatch(name)})
        self.names = [(match[1].strip(), match[2]) for match in map(_NAME.fullmatch, names) if match]
        self.titles = defaultdict(list, es=PHRASES["spanish"]["titles"])
        self.sentences = defaultdict(list, es=PHRASES["spanish"]["sentences"])
        self.sentences["en"] = [
            sentence for text in self.texts for sentence in sentences_of(text["abstract"])[:3] if _is_prose(sentence)
        ]
        for paper in papers:
            if paper["language"] != "en":
                self._learn_language(paper, folder / "pdf" / f"{paper['id']}.pdf")

    def _learn_language(self, paper: dict, pdf: Path) -> None:
        language = paper["language"]
        if _TYPESETTABLE.fullmatch(paper["title"]):
            self.titles[language].append(paper["title"])
        with pypdfium2.PdfDocument(pdf) as document:
            text = clean(document[0].get_textpage().get_text_range().replace("\ufffe", ""))
        for sentence in filter(_is_prose, sentences_of(text)[1:]):
            if detect_language(sentence) == language_code(language) and not re.search(r"[:\d]|\w[A-Z]", sentence):
                self.sentences[language].append(sentence)

    def manuscript(self, name: str, rng: random.Random, language: str = "en") -> Manuscript:
        text = rng.choice(self.texts)
        english = Version("en", text["title"], text["abstract"], _keywords(text["abstract"], rng))
        main = english if language == "en" else self._version(language, rng)
        count = rng.choice([1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 9, 13])
        affiliations = [self._affiliation(rng) for _ in range(min(count, rng.choice([1, 1, 2, 2, 3, 4, 5])))]
        year = rng.randint(1998, 2026)
        prose = [sentence for sentence in self.sentences[language] if sentence not in main.abstract]
        return Manuscript(
            id=name,
            title=main.title,
            authors=self._authors(count, affiliations, rng),
            affiliations=affiliations,
            abstract=main.abstract,
            keywords=main.keywords if rng.random() < 0.85 else [],
            doi="10.5555/" + rng.choice([f"j.{_acronym(rng).lower()}.{year}.", f"s{year}-", ""]) + _digits(7, rng),
            year=year,
            venue=rng.choice(PHRASES["venues"]).format(rng.choice(PHRASES["fields"])),
            body=[self._paragraph(prose, rng) for _ in range(10)],
            language=language,
            second=english if language != "en" and rng.random() < 0.8 else None,
            categories=[_category(code) for code in text["ccs1998"][:3] if code in areas() and "." in code],
            arxiv=f"{year % 100:02}{rng.randint(1, 12):02}.{_digits(5, rng)}" if rng.random() < 0.12 else "",
            license=rng.choice(PHRASES["licenses"]),
            note=rng.choice(PHRASES["notes"]) if rng.random() < 0.35 else "",
            volume=rng.randint(1, 90),
            page=rng.randint(1, 900),
        )

    def _version(self, language: str, rng: random.Random) -> Version:
        abstract = " ".join(rng.sample(self.sentences[language], rng.randint(3, 6)))
        words = sorted(set(re.findall(r"\b[a-zà-ü]{8,}\b", abstract)))
        return Version(language, rng.choice(self.titles[language]), abstract, rng.sample(words, min(4, len(words))))

    def _paragraph(self, prose: list[str], rng: random.Random) -> str:
        sentences = rng.sample(prose, rng.randint(3, 7))
        citations = [f" [{rng.randint(1, 30)}].", f" ({rng.choice(self.names)[1]} et al., {rng.randint(1990, 2020)})."]
        return " ".join(sentence[:-1] + rng.choice([*citations, ".", ".", "."]) for sentence in sentences)

    def _affiliation(self, rng: random.Random) -> Affiliation:
        city, country = rng.choice(PHRASES["places"])
        town = re.search(r"[^\W\d][^\d,]+?(?= [A-Z]*\d|,|$)", city)[0]
        organization = self._fill(rng.choice(PHRASES["organizations"]), rng, city=town)
        unit = rng.choice(PHRASES["units"]).format(rng.choice(PHRASES["fields"])) if rng.random() < 0.6 else ""
        return Affiliation(unit, organization, city, country)

    def _authors(self, count: int, affiliations: list[Affiliation], rng: random.Random) -> list[Person]:
        has_initials, has_orcids, email_share = rng.random() < 0.15, rng.random() < 0.25, rng.choice([0.2, 1])
        numbers = range(1, len(affiliations) + 1)
        domains = [fold(a.organization).split()[-1] + "." + rng.choice(PHRASES["domains"]) for a in affiliations]
        authors = []
        for position in range(1, count + 1):
            given, family = rng.choice(self.names)[0], rng.choice(self.names)[1]
            mark = position if position in numbers else rng.choice(numbers)
            user = rng.choice([fold(given)[0], fold(given).split()[0] + ".", ""]) + fold(family).split()[-1]
            person = Person(given, family, sorted({mark, rng.choice(numbers) if rng.random() < 0.2 else mark}))
            person.given = re.sub(r"(\w)[\w'’]*\.?", r"\1.", given) if has_initials else given
            person.email = f"{user}@{domains[mark - 1]}" if position == 1 or rng.random() < email_share else ""
            person.orcid = _orcid(rng) if has_orcids else ""
            authors.append(person)
        if rng.random() < 0.04:
            authors.append(Person("", self._fill(rng.choice(PHRASES["groups"]), rng), [1]))
        return authors

    def _fill(self, pattern: str, rng: random.Random, **words: str) -> str:
        return pattern.format(name=rng.choice(self.names)[1], acronym=_acronym(rng), **words)


def structured(abstract: str, rng: random.Random) -> str:
    """The abstract with labels such as "Methods:" spread over its sentences."""
    sentences, labels = sentences_of(abstract), rng.choice(PHRASES["sections"])
    if len(sentences) >= len(labels):
        for number, label in enumerate(labels):
            start = number * len(sentences) // len(labels)
            sentences[start] = f"{label}: {sentences[start]}"
    return " ".join(sentences)


def _words_of(text: dict) -> str:
    return f"{text['title']} {text['abstract']}"


def _is_prose(sentence: str) -> bool:
    is_whole = 50 < len(sentence) < 300 and sentence.endswith(".") and _TYPESETTABLE.fullmatch(sentence)
    return bool(is_whole) and not _OWN_WORK.search(sentence)


def _keywords(abstract: str, rng: random.Random) -> list[str]:
    phrases = sorted(set(_PHRASE.findall(abstract)))
    case = rng.choice([str.lower, str.capitalize, str.title])
    return [case(phrase) for phrase in rng.sample(phrases, min(len(phrases), rng.randint(3, 7)))] if phrases[1:] else []


def _category(code: str) -> tuple[str, str, str]:
    area = areas()[code]
    return code, areas()[area.parent].label.title(), area.label.title()


def _acronym(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(3, 5)))


def _digits(count: int, rng: random.Random) -> str:
    return "".join(rng.choices(string.digits, k=count))


def _orcid(rng: random.Random) -> str:
    start = f"0000-000{rng.randint(1, 3)}-{_digits(4, rng)}-{_digits(3, rng)}"
    return next(filter(None, (find_orcid(start + check) for check in "0123456789X")))
