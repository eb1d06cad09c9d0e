"""Small PDFs for tests, set line by line. In a line, ^{...} is a superscript and *{...} is bold."""

import io
import re
import textwrap

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

TITLE = "Sorting Tide Tables with Very Little Memory"
NAMES = ["Marta Quill", "Ravi Dandekar", "Olof Brandt"]
BYLINE = "Marta Quill, Ravi Dandekar and Olof Brandt"
PLACE = "Department of Computer Science, University of Northmere, Sweden"
ABSTRACT = (
    "We present a method that sorts very long tide tables on devices with little memory. The method reads each table "
    "twice and keeps only a small sample of its rows. We show that it needs half as many passes as the best known "
    "approach, and we evaluate it on records from forty harbours. Our results suggest that such devices can keep "
    "their tables in order without any help from a server."
)
BODY = (
    "Harbours have recorded the height of the sea for more than two centuries [1]. Over the years these records have "
    "moved from paper to small computers that stand at the end of a pier, where power is scarce and repairs are rare "
    "[2, 3]. Such a computer must often put its readings in order before it can send them, and the usual algorithms "
    "assume far more memory than it has (see Section 2). Earlier work by Smith et al. [4] moved the task to a server. "
)
WIDTH, HEIGHT = 595, 842


class Sheet:
    """Writes down the page. `pdf()` ends the document."""

    def __init__(self, size=(WIDTH, HEIGHT), **options):
        self.size, self.y = size, 90
        self.buffer = io.BytesIO()
        self.canvas = Canvas(self.buffer, pagesize=size, invariant=True, **options)

    def line(self, text, size=10, font="Times-Roman", *, x=None, skip=0, stay=False):
        """Centred, unless `x` is given."""
        self.y += skip
        pieces = []
        for piece in filter(None, re.split(r"([\^*]\{.*?\})", text)):
            if piece.startswith("^{"):
                pieces.append((piece[2:-1], font, 0.7 * size, 0.38 * size))
            else:
                pieces.append(
                    (piece[2:-1], "Times-Bold", size, 0) if piece.startswith("*{") else (piece, font, size, 0)
                )
        x = (self.size[0] - sum(stringWidth(*piece[:3]) for piece in pieces)) / 2 if x is None else x
        for piece, piece_font, piece_size, rise in pieces:
            self.canvas.setFont(piece_font, piece_size)
            self.canvas.drawString(x, self.size[1] - self.y + rise, piece)
            x += stringWidth(piece, piece_font, piece_size)
        self.y += -skip if stay else 1.2 * size
        return self

    def prose(self, text, size=10, font="Times-Roman", *, x=72, width=105, skip=8):
        """A newline forces a break."""
        self.y += skip
        for part in text.split("\n"):
            for line in textwrap.wrap(part, width):
                self.line(line, size, font, x=x)
        return self

    def at(self, y):
        self.y = y
        return self

    def title(self, text=TITLE, size=17):
        for line in text.split("\n"):
            self.line(line, size, "Times-Bold")
        return self

    def byline(self, text=BYLINE, *places):
        self.y += 14
        for line in text.split("\n"):
            self.line(line, 12)
        self.y += 6
        for place in places or [PLACE]:
            self.line(place, 9, "Times-Italic")
        return self

    def abstract(self, text=ABSTRACT, heading="Abstract"):
        self.y += 18
        if heading:
            self.line(heading, 11, "Times-Bold")
        return self.prose(text, 9, x=110, width=100, skip=4)

    def body(self, heading="1 Introduction", paragraphs=3):
        self.y += 16
        if heading:
            self.line(heading, 12, "Times-Bold", x=72)
        for _ in range(paragraphs):
            self.prose(BODY * 2)
        return self

    def turn(self):
        self.canvas.showPage()
        return self.at(90)

    def pdf(self):
        self.canvas.save()
        return self.buffer.getvalue()


def paper(**options):
    """A plain paper, still open for more."""
    return Sheet(**options).title().byline().abstract()


def names(record):
    return [author.name for author in record.authors]


def core(record):
    return record.title, names(record), record.abstract


CORE = TITLE, NAMES, ABSTRACT


def raw_pdf(content, font="/BaseFont/Times-Roman", *, page="/MediaBox[0 0 595 842]", sixth="null"):
    """A PDF with no cross-reference table, from a content stream that draws in the font /F."""
    objects = {
        1: "<</Type/Catalog/Pages 2 0 R>>",
        2: "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        3: f"<</Type/Page/Parent 2 0 R{page}/Contents 4 0 R/Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>",
        4: stream(content),
        5: f"<</Type/Font/Subtype/Type1{font}>>",
        6: sixth,
    }
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in objects.items())
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("latin-1")


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"
