"""The line classifier: SVMs over the words, then over the layout too, then over each line in its context."""

import zipfile
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontodoc.errors import InputError
from ontodoc.extraction.cues import SECTIONS
from ontodoc.extraction.features import Floats, Neighbours, beside, describe, measure, opening_cues, padded
from ontodoc.extraction.layout import Layout
from ontodoc.extraction.stems import Bags, Vocabulary
from ontodoc.extraction.svm import Scorer, Svm
from ontodoc.files import replacing

SHIPPED = Path(__file__).with_name("extractor.npz")
VERSION = 1
FIELDS = ("title", "creator", "abstract")
# A field's lines, then the first and the last line of the two fields that are one passage.
LABELS = (*FIELDS, "title first", "title last", "abstract first", "abstract last")
TITLE, CREATOR, ABSTRACT, TITLE_FIRST, TITLE_LAST, ABSTRACT_FIRST, ABSTRACT_LAST = range(len(LABELS))
REJECTED = -1.5  # the margin of a line that is plainly no field


class Sheet:
    """A page with all that the SVMs need to know of it."""

    def __init__(self, layout: Layout, vocabulary: Vocabulary) -> None:
        self.layout, self.lines = layout, layout.lines
        self.near = Neighbours(layout)
        self.cues = opening_cues(layout.lines)
        # The cues that open a section, less those that are a sentence's words at the start of a line.
        self.headings = [
            cue if cue in SECTIONS and not line.text[0].islower() else None
            for line, cue in zip(layout.lines, self.cues, strict=True)
        ]
        self._vocabulary = vocabulary

    # Page 2 often needs only its cues, so the rest waits until it is asked for.
    @cached_property
    def measures(self) -> Floats:
        return measure(self.layout)

    @cached_property
    def words(self) -> tuple[Bags, Floats]:
        return self._vocabulary.read(self.lines)

    @property
    def bags(self) -> Bags:
        return self.words[0]

    @cached_property
    def features(self) -> Floats:
        return describe(self.layout, self.near, self.measures, self.cues, self.words[1])

    def with_wording(self, wording: Floats) -> Floats:
        """The features, and what the words alone suggest for the line, its paragraph and its neighbours."""
        around = padded(wording, -1)
        near = self.near
        return beside([self.features, wording, near.paragraph_mean(wording), around[near.above], around[near.below]])

    def with_context(self, rows: Floats, margins: Floats) -> Floats:
        """The rows, and where each line stands among the likely title, byline and abstract."""
        near, scores = self.near, margins[:, : len(FIELDS)].clip(REJECTED, 1.5)
        around = padded(scores, REJECTED)
        best = margins[:, : len(FIELDS)].argmax(axis=0)
        top = scores.max(axis=0)
        left, _, baseline, size = self.measures[:, :4].T[:, :, None]
        likely = np.maximum(scores + 0.3, 0)
        before = likely.cumsum(axis=0)
        in_style = (near.style[:, None] == np.arange(near.style.max() + 1)).astype(np.float32)
        return beside(
            [
                rows,
                scores,
                *around[np.array([near.above, near.below, near.over, near.under, near.index - 1, near.index + 1])],
                near.paragraph_mean(scores),
                (in_style.T @ scores / in_style.sum(axis=0)[:, None])[near.style],
                scores - top,
                np.tanh((baseline - baseline[best].T) / 80),
                np.tanh(np.abs(left - left[best].T) / 30),
                np.tanh(4 * np.log(size / size[best].T)),
                in_style[:, near.style[best]],
                np.tanh((before - likely) / [1, 1, 6]),
                np.tanh((before[-1] - before) / [1, 1, 6]),
            ],
        )


def shortlist(near: Neighbours, margins: Floats) -> NDArray[np.bool_]:
    """The lines that deserve the Gaussian kernel's time, among them all of a paragraph that has a likely one."""
    best = (margins + np.maximum(0, -0.5 - margins.max(axis=0))).max(axis=1)  # every field keeps its likeliest
    return np.asarray((best > -1.15) | (np.maximum.reduceat(best, near.starts) > -0.8)[near.paragraph])


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    wording: Floats  # linear SVMs over TF-IDF, a row per stem
    first: Svm  # linear, over every line
    second: Svm  # over the shortlist, in context
    names: Scorer  # linear, over the stretches of the byline
    confidence: dict[str, Scorer]  # logistic, by field

    def rows(self, sheet: Sheet) -> tuple[Floats, NDArray[np.bool_]]:
        """What the last round sees, and of which lines."""
        rows = sheet.with_wording(sheet.bags.dot(self.wording))
        margins = self.first.margins(rows)
        return sheet.with_context(rows, margins), shortlist(sheet.near, margins)

    def margins(self, sheet: Sheet) -> Floats:
        """A row per line and a column per label: above zero, the line is more likely to have it than not."""
        rows, listed = self.rows(sheet)
        margins = np.full((len(rows), len(LABELS)), REJECTED, dtype=np.float32)
        margins[listed] = self.second.margins(rows[listed])
        return margins

    def save(self, path: Path) -> None:
        """Replaces the file in one step, so that a reader never meets half a model."""
        svms = {
            f"{name}_{part}": array
            for name in ("first", "second")
            for part, array in getattr(self, name)._asdict().items()
        }
        with replacing(path) as stream:
            np.savez(
                stream,
                version=VERSION,
                stems=np.frombuffer(b"\n".join(self.vocabulary.stems), dtype=np.uint8),
                idf=self.vocabulary.idf,
                wording=self.wording,
                scorers=np.frombuffer(msgspec.json.encode({"names": self.names} | self.confidence), dtype=np.uint8),
                **svms,
            )


def load_model(path: Path | None = None) -> Model:
    """The model in a file, or the shipped one. It is read again only when the file has changed."""
    path = path or SHIPPED
    try:
        return _load(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a model that this version of OntoDoc can use: train it again") from error


@lru_cache(maxsize=4)
def _load(path: Path, _modified: int) -> Model:
    with np.load(path) as arrays:
        if arrays["version"] != VERSION:
            raise ValueError(path)
        first, second = (Svm(*(arrays[f"{name}_{part}"] for part in Svm._fields)) for name in ("first", "second"))
        vocabulary = Vocabulary(arrays["stems"].tobytes().split(b"\n"), arrays["idf"])
        scorers = msgspec.json.decode(arrays["scorers"].tobytes(), type=dict[str, Scorer])
        return Model(vocabulary, arrays["wording"], first, second, scorers.pop("names"), scorers)
