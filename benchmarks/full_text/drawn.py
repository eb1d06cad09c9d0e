"""Short papers drawn line by line, so that every label is known. They add what word processors make: lists of a few
entries, in the text's own font, with any indentation or none, and captions that only their labels mark."""

import io
import random
import re
from collections.abc import Iterator
from pathlib import Path

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from benchmarks.corpus import read_lines
from ontodoc.extraction.body.reading import read_rows
from ontodoc.extraction.body.rows import Row
from ontodoc.pdf import Document

HEIGHT = 842
FAMILIES = [("Times-Roman", "Times-Bold", "Times-Italic"), ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique")]


class Sheet:
    """Text that flows down columns and pages."""

    def __init__(self, rng: random.Random) -> None:
        self.canvas = Canvas(out := io.BytesIO(), invariant=True)
        self._out, self.columns = out, rng.choice([1, 1, 2])
        self.spacing = rng.choice([1.15, 1.2, 1.2, 1.3, 1.5, 2] if self.columns == 1 else [1.15, 1.2])
        self._width, self._column, self._y = 470 if self.columns == 1 else 228, 0, 770.0
        self._head = rng.choice(["", "Sample Conference on Archives, 2020"])
        self.labels: dict[tuple[int, int, int], str] = {}

    def write(self, text: str, label: str, font: str, size: float, gap: float = 0, indents: tuple = (0, 0)) -> None:
        first, *_ = simpleSplit(text, font, size, self._width - indents[0])
        rest = simpleSplit(text[len(first) :].strip(), font, size, self._width - indents[1])
        self._y -= gap
        for place, line in enumerate([first, *rest]):
            if (y := self._y - size * self.spacing) < 80:
                y = self.turn() - size
            self._y = y
            self.canvas.setFont(font, size)
            self.canvas.drawString(60 + 245 * self._column + indents[place > 0], y, line)
            goes_on = place and label not in ("front", "other")
            self.labels[self.canvas.getPageNumber(), self._column, round(HEIGHT - y)] = label + "+" * bool(goes_on)

    def turn(self) -> float:
        self._column, self._y = (self._column + 1) % self.columns, 770.0
        if not self._column:
            self.canvas.setFont("Times-Roman", 8)
            self.canvas.drawString(70, 800, self._head)
            self.canvas.drawString(295, 45, str(self.canvas.getPageNumber()))
            self.canvas.showPage()
        return self._y

    def labelled_rows(self) -> tuple[list[Row], list[str]]:
        self.canvas.save()
        with Document(self._out.getvalue()) as document:
            rows = read_rows(document)
        places = ((row.page, int(self.columns > 1 and row.left > 300), round(row.baseline)) for row in rows)
        return rows, [
            next(filter(None, (self.labels.get((page, column, y + slack)) for slack in (0, -1, 1))), "other")
            for page, column, y in places
        ]


def drawn_papers(shared: Path, count: int) -> Iterator[tuple[list[Row], list[str]]]:
    papers = read_lines(shared / "papers/full/train/truth.jsonl.xz")
    stock = {
        part: [text for paper in papers for text in paper[part]] for part in ("headings", "paragraphs", "captions")
    }
    stock["entries"] = [
        each["text"]
        for each in read_lines(shared / "references/train.jsonl.xz")
        if each["source"] == "anystyle" and each["text"][0].isalpha()
    ]
    stock = {
        part: [re.sub(r"^[\d. ]+", "", " ".join(text.split()))[:700] for text in texts if len(text) > 8 and _fits(text)]
        for part, texts in stock.items()
    }
    rng = random.Random(0)
    return (_paper(stock, rng).labelled_rows() for _ in range(count))


def _fits(text: str) -> bool:
    return "?" not in text.replace("?", "").encode("cp1252", "replace").decode("cp1252")


def _paper(stock: dict[str, list[str]], rng: random.Random) -> Sheet:
    sheet, (plain, bold, italic), size, pick = Sheet(rng), rng.choice(FAMILIES), rng.choice([9, 10, 11, 12]), rng.choice
    heading = pick([bold, bold, italic]), size + pick([0, 0, 1, 2, 4]), pick([6, 12])
    paragraph = pick([(0, (12, 0)), (6, (0, 0)), (10, (0, 0))])
    caption, numbers = (
        pick(["Figure {}. ", "Figure {}: ", "Fig. {} ", "FIGURE {} ", "Table {} ", "Table {}. "]),
        range(1, 9),
    )
    caption_look, is_numbered = (pick([plain, plain, italic, bold]), size - pick([0, 0, 1, 2])), rng.random() < 0.5
    sheet.write(pick(stock["captions"])[:90], "front", bold, 17)
    sheet.write("Helena Marwick, Tomás Quiroga", "front", plain, 12, 8)
    if rng.random() < 0.7:
        sheet.write("Abstract", "front", *heading)
        sheet.write(pick(stock["paragraphs"]), "front", plain, size - pick([0, 1]), 4)
    for number in numbers[: rng.randint(1, 4)]:
        name = "Introduction" if number == 1 and rng.random() < 0.7 else pick(stock["headings"])
        sheet.write(f"{number} " * is_numbered + name, "heading", *heading)
        for _ in range(rng.randint(1, 3)):
            sheet.write(pick(stock["paragraphs"]), "text", plain, size, *paragraph)
            if rng.random() < 0.25:
                sheet.write(caption.format(number) + pick(stock["captions"])[:300], "caption", *caption_look, 70)
                sheet.write(pick(stock["paragraphs"]), "text", plain, size, 16, paragraph[1])
    label = pick(["", "", "", "[{}] ", "{}. ", "({}) ", "[Key{}] "])
    if rng.random() < 0.3:
        sheet.turn()
    if label in ("", "[Key{}] ") or rng.random() < 0.85:
        sheet.write(pick(["References", "REFERENCES", "Bibliography"]), "heading", *heading)
    indents, small = pick([(0, 12), (0, 12), (0, 24), (12, 0), (0, 0), (0, 0), (0, 55)]), size - pick([0, 0, 1, 2])
    gap, entries = pick([0, 0, 3, 6, 9]), rng.sample(stock["entries"], pick([1, 2, 2, 3, 5, 8, 14, 25]))
    for number, entry in enumerate(sorted(entries, key=len) if rng.random() < 0.2 else entries, 1):
        if number > 1 and not label and rng.random() < 0.08:
            entry = f"———. {entry.partition('. ')[2] or entry}"
        sheet.write(label.format(number) + entry[: pick([80, 700, 700])], "entry", plain, small, gap, indents)
    if (chance := rng.random()) < 0.3:
        sheet.write(pick(["Appendix", "A " + pick(stock["headings"])]), "heading", *heading)
        sheet.write(pick(stock["paragraphs"])[: pick([70, 700])], "text", plain, size, *paragraph)
    elif chance < 0.5:
        sheet.write(caption.format(9) + pick(stock["captions"])[:200], "caption", *caption_look, pick([0, 20, 70]))
    return sheet
