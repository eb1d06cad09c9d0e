"""Rebuilds examples/papers and examples/truth.jsonl from examples/manuscripts.toml. Needs TeX Live."""

import json
import random
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.typeset.latex import bibtex, typeset
from benchmarks.typeset.manuscript import Affiliation, Manuscript
from benchmarks.typeset.templating import fill

EXAMPLES = Path(__file__).parents[2] / "examples"
NOTES = {
    "en": "This is a sample paper for OntoDoc. Its authors, institutions and results are invented.",
    "pt": "Este é um artigo de exemplo do OntoDoc. Os autores, as instituições e os resultados são inventados.",
}
BODIES = {
    "en": [
        "This text stands in for the body of a research paper. It is here so that the page looks as such pages do, "
        "with a header at the top and running text below it. None of the experiments in the abstract took place, and "
        "nobody should cite their results.",
        "A real paper would now explain why the problem matters, say what others have tried, and give the plan of the "
        "remaining sections. It would go on to describe a method, to compare that method with the best alternatives "
        "on public data, and to admit the cases in which it fails.",
        "The reference list on the next page names a few invented works. Some of them may be other papers of this "
        "sample collection, which gives the citation graph something to show.",
    ],
    "pt": [
        "Este texto ocupa o lugar do corpo de um artigo científico. Nenhum dos experimentos descritos no resumo foi "
        "realizado, e os seus resultados não devem ser citados.",
        "Um artigo verdadeiro explicaria agora por que o problema é importante, o que outros já tentaram e como as "
        "próximas seções estão organizadas. A lista de referências traz apenas obras inventadas.",
    ],
}


def manuscript_of(sample: dict[str, Any]) -> Manuscript:
    language = sample.get("language", "en")
    affiliations = [Affiliation(*parts) for parts in sample["affiliations"]]
    body = BODIES[language] * (3 if sample.get("columns") == 2 else 1)
    fields = sample | {"affiliations": affiliations, "note": NOTES[language], "body": body}
    return msgspec.convert(fields, Manuscript)


def work_of(paper: Manuscript) -> dict[str, Any]:
    names = " and ".join(f"{author.family}, {author.given}" for author in paper.authors)
    return {"author": names, "title": paper.title, "journal": paper.venue, "year": paper.year}


def main() -> None:
    samples = tomllib.loads((EXAMPLES / "manuscripts.toml").read_text(encoding="utf-8"))
    papers = {sample["id"]: manuscript_of(sample) for sample in samples["papers"]}
    with (EXAMPLES / "truth.jsonl").open("w", encoding="utf-8") as truth:
        for sample in samples["papers"]:
            paper = papers[sample["id"]]
            works = [work_of(papers[cited]) for cited in sample["cites"]] + samples["other_works"]
            ending = rf"\clearpage\nocite{{*}}\bibliographystyle{{{sample['style']}}}\bibliography{{works}}"
            template = f"{sample['template']}.tex"
            source = fill(template, paper, random.Random(1), format=sample.get("format"), ending=ending)
            (EXAMPLES / "papers" / f"{paper.id}.pdf").write_bytes(typeset(source, bibliography=bibtex(works)))
            fields = ["id", "title", "abstract", "keywords", "doi", "year", "venue", "language"]
            line = {field: getattr(paper, field) for field in fields}
            line |= {"authors": [a.name for a in paper.authors], "source": sample["template"], "cites": sample["cites"]}
            print(json.dumps(line, ensure_ascii=False), file=truth)


if __name__ == "__main__":
    main()
