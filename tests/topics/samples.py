"""Invented documents on three themes, whose ids tell which."""

import json
import random

THEMES = {
    "bees": "hive pollen nectar queen drone swarm honey beekeeper colony wax forager larva",
    "stars": "galaxy telescope nebula quasar redshift pulsar supernova photon orbit comet parallax spectrum",
    "bread": "dough yeast flour oven crust gluten sourdough loaf baker starter crumb rye",
}
FILLER = "study results method analysis approach evidence report finding data model"


def text_on(theme, seed=0):
    chance = random.Random(f"{theme} {seed}")
    words = chance.choices(THEMES[theme].split(), k=14) + chance.choices(FILLER.split(), k=6)
    chance.shuffle(words)
    return " of the ".join(words) + f" in {1990 + seed}."


def texts(each=12):
    return {f"{theme}-{number}": text_on(theme, number) for theme in THEMES for number in range(each)}


def theme_of(words):
    """The one theme that most of the words belong to."""
    (theme,) = (theme for theme, own in THEMES.items() if sum(word in own.split() for word in words) > len(words) / 2)
    return theme


def assert_finds_the_themes(run):
    themes = [theme_of(topic.words) for topic in run.topics]
    assert sorted(themes) == sorted(THEMES)
    assert {name: themes[topic] for name, topic in run.main_topics.items()} == {
        name: name.partition("-")[0] for name in texts()
    }


def jsonl(documents):
    return "".join(
        json.dumps({"id": name, "text": text}, ensure_ascii=False) + "\n" for name, text in documents.items()
    )
