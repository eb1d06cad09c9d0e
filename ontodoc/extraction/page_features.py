"""A page with all that the SVMs need to know of it, and the labels that they give its lines."""

from functools import cached_property

import numpy as np

from ontodoc.extraction.cues import SECTIONS
from ontodoc.extraction.features import Floats, Neighbours, beside, describe, measure, opening_cues, padded
from ontodoc.extraction.stems import Bags, Vocabulary
from ontodoc.pdf.layout import Layout

FIELDS = ("title", "creator", "abstract")
# A field's lines, then the first and the last line of the two fields that are one passage.
LABELS = (*FIELDS, "title first", "title last", "abstract first", "abstract last")
TITLE, CREATOR, ABSTRACT, TITLE_FIRST, TITLE_LAST, ABSTRACT_FIRST, ABSTRACT_LAST = range(len(LABELS))
REJECTED = -1.5  # the margin of a line that is plainly no field


class PageFeatures:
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
