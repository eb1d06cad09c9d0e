"""Annif's side of benchmarks.subjects, which runs this with the Python of Annif's own environment.

It trains the Omikuji back end unless the folder holds a model. Then it answers each line of texts on standard input
with the codes and the CPU time that they took.
"""

import json
import logging
import lzma
import os
import sys
import time
from pathlib import Path

from annif.corpus import Document, DocumentList, SubjectSet
from annif.registry import AnnifRegistry
from annif.vocab import VocabFileTSV

PROJECT = """[ccs]
name=ccs
language=en
backend=omikuji
analyzer=snowball(english)
vocab=ccs
ngram=2
min_df=2
limit=100
"""


def train(project, data: Path, folder: Path) -> None:
    rows = [line.split("\t") for line in (data / "ccs1998.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    vocabulary = folder / "ccs.tsv"
    vocabulary.write_text("".join(f"<urn:ccs:{code}>\t{label}\t{code}\n" for code, _, label in rows), encoding="utf-8")
    project.vocab.load_vocabulary(VocabFileTSV(str(vocabulary), "en"))
    with lzma.open(data / "train.jsonl.xz", "rt", encoding="utf-8") as lines:
        documents = [
            Document(
                f"{paper['title']}. {paper['abstract']}",
                SubjectSet([project.subjects.by_uri(f"urn:ccs:{code}") for code in paper["ccs1998"]]),
            )
            for paper in map(json.loads, lines)
        ]
    project.train(DocumentList(documents), jobs=1)


def main(data: Path, folder: Path) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Omikuji logs to standard output
    logging.disable(logging.INFO)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "projects.cfg").write_text(PROJECT)
    project = AnnifRegistry(str(folder / "projects.cfg"), str(folder), False).get_project("ccs")
    if not (folder / "projects/ccs/omikuji-model").exists():
        train(project, data, folder)
    for line in sys.stdin:
        texts, size = json.loads(line)
        start, codes = time.process_time(), []
        for first in range(0, len(texts), size):
            results = project.suggest([Document(text) for text in texts[first : first + size]]).filter(limit=30)
            codes += [[project.subjects[hit.subject_id].notation for hit in result] for result in results]
        print(json.dumps([codes, time.process_time() - start]), file=answers, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
