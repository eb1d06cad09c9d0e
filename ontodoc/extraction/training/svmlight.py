"""Training sets written for other SVM tools."""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from ontodoc.extraction.model import Model
from ontodoc.extraction.page_features import FIELDS, PageFeatures
from ontodoc.extraction.training.examples import Example
from ontodoc.extraction.training.learning import tfidf_matrix
from ontodoc.files import replacing


def write_svmlight(examples: list[Example], model: Model, folder: Path) -> None:
    """A file per field with a row per line: layout features, then the TF-IDF of the stems that stems.txt lists."""
    pages = [PageFeatures(example.layout, model.vocabulary) for example in examples]
    layout = np.vstack([page.features for page in pages])
    rows = sparse.hstack([layout, tfidf_matrix(pages, model.vocabulary)], format="csr").astype(np.float64)
    rows.data = rows.data.round(4)
    for field, signs in zip(FIELDS, np.vstack([example.labels for example in examples]).T, strict=False):
        with replacing(folder / f"{field}.dat") as stream:
            if signs.any():
                dump_svmlight_file(rows[signs != 0], signs[signs != 0].astype(int), stream, zero_based=False)
    stems = enumerate(model.vocabulary.stems, layout.shape[1] + 1)
    with replacing(folder / "stems.txt") as stream:
        stream.write(b"".join(b"%d\t%s\n" % (number, stem.strip(b"\0")) for number, stem in stems))
