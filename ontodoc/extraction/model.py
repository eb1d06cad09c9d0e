"""The line classifier: SVMs over the words, then over the layout too, then over each line in its context."""

import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontodoc.errors import InputError
from ontodoc.extraction.features import Floats, Neighbours
from ontodoc.extraction.network import Network, network_arrays, networks_in, shipped_networks
from ontodoc.extraction.page_features import LABELS, REJECTED, PageFeatures
from ontodoc.extraction.stems import Vocabulary
from ontodoc.extraction.svm import Scorer, Svm
from ontodoc.files import replacing

SHIPPED = Path(__file__).with_name("extractor.npz")
VERSION = 1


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
    names: Scorer  # linear, over the spans of the byline
    confidence: dict[str, Scorer]  # logistic, by field
    networks: dict[str, Network]  # by question about the front matter

    def rows(self, page: PageFeatures) -> tuple[Floats, NDArray[np.bool_]]:
        """What the last round sees, and of which lines."""
        rows = page.with_wording(page.bags.dot(self.wording))
        margins = self.first.margins(rows)
        return page.with_context(rows, margins), shortlist(page.near, margins)

    def margins(self, page: PageFeatures) -> Floats:
        """A row per line and a column per label: above zero, the line is more likely to have it than not."""
        rows, listed = self.rows(page)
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
                **({} if self.networks is shipped_networks() else network_arrays(self.networks)),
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
        networks = networks_in(arrays) or shipped_networks()
        return Model(vocabulary, arrays["wording"], first, second, scorers.pop("names"), scorers, networks)
