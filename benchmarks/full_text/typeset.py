"""Whole papers set by LaTeX, with the truth that JATS would give. They add what PubMed Central's journals lack:
numbered and run-in headings, formulas, footnotes, appendices and BibTeX's styles."""

import json
import random
import re
from pathlib import Path

from benchmarks.citations import NATBIB, PREAMBLES, UNTITLED
from benchmarks.corpus import read_lines
from benchmarks.full_text import styles
from benchmarks.typeset.latex import TypesettingError, bibtex, escape_tex, typeset

STYLES = PREAMBLES | {
    "abbrvnat": NATBIB % ("11pt", "round") + r"\usepackage{setspace}\onehalfspacing\bibhang=0pt",
    "apa": NATBIB % ("12pt", "round") + r"\usepackage{setspace,lineno}\doublespacing\linenumbers\bibsep=0pt",
    "dcu": NATBIB % ("twocolumn", "round") + r"\bibsep=0pt\parindent=0pt\parskip=6pt",
    "unsrt": r"\documentclass[11pt]{scrartcl}\usepackage[T1]{fontenc}\usepackage{palatino}",
}
_FORMULA = r"\begin{equation} f(x) = \sum_{i=1}^{n} \frac{a_i x^i}{1 + \beta^2} \end{equation}"


class Writer:
    """Draws a paper's parts from real ones, and notes each as it goes."""

    def __init__(self, papers: list[dict], rng: random.Random) -> None:
        self.rng = rng
        self._stock = {
            part: [text for paper in papers for text in paper[part] if text.isascii() and low < len(text) < high]
            for part, low, high in (("headings", 5, 70), ("paragraphs", 150, 1400), ("captions", 20, 500))
        }
        self.truth: dict[str, list] = {part: [] for part in self._stock}

    def aside(self, part: str) -> str:
        stock = self._stock[part]
        return re.sub(r"^[\d. ]+", "", stock.pop(self.rng.randrange(len(stock)))).rstrip(".")

    def draw(self, part: str, text: str = "") -> str:
        self.truth[part].append(text := text or self.aside(part))
        return escape_tex(text)

    def section(self, heading: str = "") -> str:
        parts, chance = [rf"\section{{{self.draw('headings', heading)}}}"], self.rng.random
        for place in range(self.rng.randint(2, 6)):
            if chance() < 0.3:
                parts.append(rf"\subsection{{{self.draw('headings')}}}")
            elif place and chance() < 0.15:
                parts.append(rf"\paragraph{{{self.draw('headings').capitalize()}.}}")
            note = rf"\footnote{{{escape_tex(self.aside('captions')[:150])}}}" if chance() < 0.15 else ""
            parts.append(f"{self.draw('paragraphs')}.{note}{_FORMULA if chance() < 0.15 else ''}\n\n")
            if chance() < 0.25:
                parts.append(self._float())
        return "".join(parts)

    def _float(self) -> str:
        caption, rng = rf"\caption{{{self.draw('captions')}.}}", self.rng
        names = [escape_tex(self.aside("captions")[: rng.randint(4, 22)]) for _ in range(rng.randint(2, 7))]
        cells = "".join(rf"\relax {name} & {rng.random():.2f} & {rng.randint(1, 3000)} \\" for name in names)
        table = rf"\begin{{tabular}}{{l@{{\qquad}}r@{{\qquad}}r}}\hline {cells}\hline\end{{tabular}}"
        if rng.random() < 0.4:
            return rf"\begin{{table}}[t]\centering {caption}{table}\end{{table}}"
        return rf"\begin{{figure}}[t]\centering {{\tiny\sffamily {table}}}\rule{{1pt}}{{2cm}}{caption}\end{{figure}}"


def write_papers(shared: Path, folder: Path, rounds: int = 2) -> list[tuple[Path, dict]]:
    """Each PDF with its truth. Those that `folder` already has are reused."""
    real = read_lines(shared / "papers/full/train/truth.jsonl.xz")
    works = [work for work in styles.works(shared, random.Random(0)) if json.dumps(work, ensure_ascii=False).isascii()]
    folder.mkdir(parents=True, exist_ok=True)
    papers = []
    for style, number in ((style, number) for number in range(rounds) for style in STYLES):
        writer = Writer(real, random.Random(f"{style} {number}"))
        cited = writer.rng.sample(works, writer.rng.randint(12, 40))
        source, pdf = _source(style, writer), folder / f"{style}_{number}.pdf"
        try:
            if not pdf.exists():
                pdf.write_bytes(typeset(source, bibliography=bibtex([_bibtex_fields(w, style) for w in cited])))
        except TypesettingError as error:
            print(f"{pdf.name} is left out: {error}")
            continue
        papers.append((pdf, writer.truth | {"references": [_reference(work, style) for work in cited]}))
    return papers


def _source(style: str, writer: Writer) -> str:
    rng, preamble = writer.rng, STYLES[style]
    abstract = rf"\begin{{abstract}}{escape_tex(writer.aside('paragraphs'))}\end{{abstract}}"
    is_early = any(name in preamble for name in ("acmart", "revtex", "elsarticle", "amsart"))
    front = rf"\title{{{escape_tex(writer.aside('captions')[:80])}}}\date{{}}\author{{Helena Marwick}}"
    front += abstract + r"\maketitle" if is_early else r"\maketitle" + abstract
    body = writer.section("Introduction" if rng.random() < 0.7 else "")
    body += "".join(writer.section() for _ in range(rng.randint(1, 3))) + writer.section("Conclusion")
    references = "" if "revtex" in preamble else rf"\bibliographystyle{{{style}}}"
    appendix = r"\appendix" + writer.section() + writer.section() if rng.random() < 0.6 else ""
    back = rf"\nocite{{*}}{references}\bibliography{{works}}{appendix}"
    return rf"{preamble}\begin{{document}}{front}{body}{back}\end{{document}}"


def _bibtex_fields(work: dict, style: str) -> dict:
    is_article = "volume" in work or style in UNTITLED
    return {
        "title": work["title"],
        "author": " and ".join(f"{name['family']}, {name['given']}" for name in work["author"]),
        "journal" if is_article else "booktitle": work["container-title"],
        "year": work["issued"]["date-parts"][0][0],
        "pages": work["page"].replace("-", "--"),
    } | {field: work[key] for field, key in (("volume", "volume"), ("number", "issue")) if key in work}


def _reference(work: dict, style: str) -> dict:
    return {
        "surnames": [name["family"] for name in work["author"]],
        "title": None if style in UNTITLED else work["title"],
        "venue": work["container-title"],
        "year": work["issued"]["date-parts"][0][0],
        "volume": work.get("volume"),
        "first_page": work["page"].partition("-")[0],
    }
