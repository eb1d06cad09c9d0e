"""Small PDFs of invented papers, made on the spot. The standard fonts cover Western European letters only."""

from pathlib import Path
from xml.sax.saxutils import escape

import pypdfium2
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

EXAMPLES = Path(__file__).parent.parent / "examples"
TITLE = "Incremental Indexing of Archived Sensor Streams"
AUTHORS = ("Helena Marwick", "Tomás Quiroga")
ABSTRACT = (
    "Archives of sensor readings grow faster than their indexes can be rebuilt. We present an index that absorbs new "
    "readings in small sorted runs and merges them while the disk is idle. On three archives, it answers range "
    "queries as fast as a static index does and takes a tenth of the time to maintain."
)
BODY = (
    "Earlier systems treat this as a batch problem, and so they pay for the whole collection whenever a small part of "
    "it changes. Section 2 describes the setting, Section 3 gives the method, and Section 4 reports the experiments. "
) * 4


def paper_pdf(
    path,
    title=TITLE,
    authors=AUTHORS,
    abstract=ABSTRACT,
    *,
    affiliation="Department of Computer Science, University of Northmere, United Kingdom",
    keywords=(),
    doi=None,
    year=None,
    venue="Proceedings of the Workshop on Sample Papers",
    references=(),
    password=None,
):
    """Write a one-column paper and return its path. The same arguments always give the same bytes."""
    story = [
        _paragraph(title, "Times-Bold", 18, TA_CENTER),
        _paragraph(", ".join(authors), "Times-Roman", 12, TA_CENTER),
        _paragraph(affiliation, "Times-Italic", 9, TA_CENTER),
    ]
    if abstract:
        story += [_paragraph("Abstract", "Times-Bold", 11), _paragraph(abstract, "Times-Roman", 9)]
    if keywords:
        story.append(_paragraph("Keywords: " + ", ".join(keywords), "Times-Roman", 9))
    story += [_paragraph("1 Introduction", "Times-Bold", 12), _paragraph(BODY), _paragraph(BODY)]
    if references:
        story += [PageBreak(), _paragraph("References", "Times-Bold", 12)]
        story += [_paragraph(f"[{number}] {entry}", size=9) for number, entry in enumerate(references, 1)]

    def draw_footer(canvas, _):
        canvas.setFont("Times-Roman", 8)
        canvas.drawString(78, 56, f"{venue}, {year}. © {year} The authors." if year else "")
        canvas.drawString(78, 46, f"https://doi.org/{doi}" if doi else "")

    SimpleDocTemplate(str(path), invariant=True, encrypt=password).build(story, onFirstPage=draw_footer)
    return path


def blank_pdf(path):
    """Write a sound PDF with a drawing and no text, and return its path."""
    canvas = Canvas(str(path), invariant=True)
    canvas.circle(300, 400, 100, fill=1)
    canvas.save()
    return path


def scanned_pdf(source, path, dpi=200):
    """Write the first page of a PDF as a picture with no text layer, and return its path."""
    with pypdfium2.PdfDocument(source) as document:
        document[0].render(scale=dpi / 72, grayscale=True).to_pil().save(path, "PDF", resolution=dpi)
    return path


def _paragraph(text, font="Times-Roman", size=10, alignment=TA_JUSTIFY):
    style = ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.2, alignment=alignment, spaceAfter=size)
    return Paragraph(escape(text), style)
