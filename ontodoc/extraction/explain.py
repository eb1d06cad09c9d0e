"""A picture of where each field was read."""

from PIL import Image, ImageDraw, ImageFont

from ontodoc.pdf import Document
from ontodoc.record import Record

_DPI = 110
_COLOURS = {"title": (0, 90, 200), "authors": (0, 130, 70), "abstract": (200, 90, 0), "keywords": (150, 50, 170)}
_OTHER = (90, 90, 90)
_PADDING = 2


def explain(data: bytes, record: Record) -> Image.Image:
    """The pages that the record was read from, side by side, with each field boxed and its confidence."""
    numbers = sorted({1, *(box.page for evidence in record.evidence.values() for box in evidence.boxes)})
    with Document(data) as document:
        pages = [_marked(document.image(number, _DPI), number, record) for number in numbers]
    picture = Image.new("RGB", (sum(page.width for page in pages), max(page.height for page in pages)), "white")
    for index, page in enumerate(pages):
        picture.paste(page, (sum(earlier.width for earlier in pages[:index]), 0))
    return picture


def _marked(page: Image.Image, number: int, record: Record) -> Image.Image:
    draw, font = ImageDraw.Draw(page, "RGBA"), ImageFont.load_default(12)
    label_ends: dict[tuple[int, int], float] = {}  # fields that share a line get their labels in a row
    for field, evidence in record.evidence.items():
        colour = _COLOURS.get(field, _OTHER)
        for index, box in enumerate(box for box in evidence.boxes if box.page == number):
            left, top = int(box.left * page.width) - _PADDING, int(box.top * page.height) - _PADDING
            corner = max(left, box.right * page.width + _PADDING), max(top, box.bottom * page.height + _PADDING)
            draw.rectangle([(left, top), corner], fill=(*colour, 30), outline=colour, width=2)
            if index == 0:
                label, place = f" {field} {evidence.confidence:.0%} ", (label_ends.get((left, top), left), max(top, 14))
                plate = draw.textbbox(place, label, font, anchor="ld")
                draw.rectangle((plate[0], place[1] - 14, plate[2], place[1]), fill=colour)
                draw.text(place, label, "white", font, anchor="ld")
                label_ends[left, top] = plate[2] + _PADDING
    return page
