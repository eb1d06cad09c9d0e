"""Real names, titles, venues and institutions from the training sets, to fill invented front matter with."""

import json
import lzma
import random
import re
from collections import defaultdict
from functools import cached_property
from importlib import import_module
from pathlib import Path

from benchmarks.corpus import read_lines
from ontodoc.extraction.lexicon import cues_in
from ontodoc.normalize.text import clean
from ontodoc.pdf import Document

_PLAIN = re.compile(r"[^\W\d_][\w .,:&'’/-]{2,110}")


class Stock:
    def __init__(self, shared: Path) -> None:
        self.shared = shared
        self.references = read_lines(shared / "references/train.jsonl.xz")
        self.texts = read_lines(shared / "subjects/train.jsonl.xz")
        self.papers = list(map(json.loads, (shared / "papers/train/truth.jsonl").read_text("utf-8").splitlines()))

    def cited(self, label: str) -> list[str]:
        """The distinct texts that references have under a label."""
        texts = {
            clean(reference["text"][start:end]).strip(" ,;:“”\"'").removeprefix("In ").removeprefix("in ")
            for reference in self.references
            for start, end, name in reference["spans"]
            if name == label
        }
        return sorted({text if text.count(".") > 1 else text.rstrip(".") for text in texts if _PLAIN.fullmatch(text)})

    @cached_property
    def journals(self) -> list[str]:
        reviewed = {r.get("venue") or "" for r in read_lines(self.shared / "identity/cytology.jsonl.xz")}
        return [
            name for name in self.cited("journal") + sorted(reviewed) if _PLAIN.fullmatch(name) and name[0].isupper()
        ]

    @cached_property
    def meetings(self) -> list[str]:
        names = self.cited("container") + sorted({(paper["venue"] or "").split(",")[0] for paper in self.papers})
        return [name for name in names if "conference" in cues_in(name) and "," not in name]

    @cached_property
    def books(self) -> list[str]:
        return [name for name in self.cited("container") if "conference" not in cues_in(name) and " " in name]

    @cached_property
    def publishers(self) -> list[str]:
        return [name for name in self.cited("publisher") if name[0].isupper() and len(name) < 45 and "," not in name]

    @cached_property
    def titles(self) -> list[str]:
        cited = [title for title in self.cited("title") if title[0].isupper() and 2 < len(title.split()) < 16]
        return cited + [paper["title"] for paper in self.papers]

    @cached_property
    def subtitles(self) -> list[str]:
        parts = (title.partition(": ")[2] for title in self.titles)
        return [part[0].upper() + part[1:] for part in parts if " " in part]

    @cached_property
    def organizations(self) -> list[dict]:
        with lzma.open(self.shared / "identity/ror.json.xz", "rt", encoding="utf-8") as stream:
            return json.load(stream)

    @cached_property
    def bodies(self) -> dict[tuple[bool, str], list[tuple[str, str, str]]]:
        """Names with their city and country, by whether they are universities and by language."""
        bodies = defaultdict(list)
        for body in self.organizations:
            place = body["locations"][0]["geonames_details"]
            for name in body["names"]:
                cues = cues_in(name["value"])
                is_school = "education" in body["types"] and bool(cues & {"university", "institute"})
                if "acronym" not in name["types"] and (is_school or "education" not in body["types"]):
                    bodies[is_school, name["lang"] or ""].append((name["value"], place["name"], place["country_name"]))
        return bodies

    @cached_property
    def authors(self) -> list[str]:
        listed = self.papers + read_lines(self.shared / "harvest/matching/author-names.jsonl.xz")
        return sorted({name for paper in listed for name in paper["authors"] if " " in name and "," not in name})

    @cached_property
    def local_names(self) -> dict[str, tuple[list[str], list[str]]]:
        """Faker's given names and surnames, by locale."""
        import pkgutil

        from faker.providers import person

        names = {}
        for locale in pkgutil.iter_modules(person.__path__):
            provider = import_module(f"faker.providers.person.{locale.name}").Provider
            lists = provider.first_names, provider.last_names
            if not any(isinstance(names, property) for names in lists):
                names[locale.name] = sorted(lists[0]), sorted(lists[1])
        return names

    @cached_property
    def prose(self) -> list[list[str]]:
        """The lines of the long paragraphs in the middle of real first pages, whatever their language."""
        paragraphs = []
        for paper in self.papers:
            with Document((self.shared / f"papers/train/pdf/{paper['id']}.pdf").read_bytes()) as document:
                if len(document.page(1).words) > 50:
                    layout, grouped = document.layout(1), defaultdict(list)
                    for line, number in zip(layout.lines, layout.paragraph, strict=True):
                        if 0.2 < line.baseline / layout.page.height < 0.8 and line.size > 8.5:
                            grouped[number].append(line.text)
                    paragraphs += [lines[:-2] for lines in grouped.values() if len(lines) > 7]
        return [lines for lines in paragraphs if not cues_in(" ".join(lines)) & {"copyright", "doi"}]

    def person(self, rng: random.Random, language: str = "en") -> str:
        locales = [
            locale for locale in self.local_names if locale[:2] == language and len(self.local_names[locale][1]) > 50
        ]
        if language == "en" or rng.random() < 0.2:
            return rng.choice(self.authors)
        given, family = self.local_names[rng.choice(locales)]
        is_long = language in ("es", "pt")
        names = rng.choices(given, k=1 + (rng.random() < 0.3)) + rng.choices(family, k=1 + is_long * rng.randint(0, 1))
        return " ".join(names)
