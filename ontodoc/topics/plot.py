"""A comparison of topic methods as a picture."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ontodoc.errors import MissingExtraError
from ontodoc.files import replacing

if TYPE_CHECKING:
    from ontodoc.topics.compare import Comparison

SUFFIXES = (".png", ".svg", ".pdf")


def require_matplotlib() -> None:
    """Quick enough to ask before a comparison, which takes minutes."""
    if not find_spec("matplotlib"):
        raise MissingExtraError("A plot", "plot")


def draw(comparison: "Comparison", path: Path) -> None:
    """A box per method and a dot per topic, in the image format that the file's name ends with."""
    require_matplotlib()
    from matplotlib.figure import Figure

    scores = comparison.scores[::-1]
    figure = Figure(figsize=(7, 1 + 0.45 * len(scores)), layout="constrained")
    axes = figure.subplots()
    axes.boxplot(
        [score.coherences for score in scores],
        tick_labels=[f"{score.method}  {score.npmi:.3f}" for score in scores],
        orientation="horizontal",
        showfliers=False,
        widths=0.6,
    )
    for position, score in enumerate(scores, 1):
        axes.plot(score.coherences, [position] * len(score.topics), "o", color="tab:blue", alpha=0.35, markersize=4)
    axes.set_xlabel("NPMI of each topic's top ten words")
    axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=150)
