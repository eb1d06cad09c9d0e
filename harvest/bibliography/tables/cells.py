"""Text in the cells of a CSV file, which a spreadsheet program may run, convert or have converted."""

import re
import unicodedata
from datetime import date, timedelta

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FORMULA = r"[=+\-@]"
_CONVERTED = (
    r"(?!(?:[1-9]\d{0,9}|0)$)[\d$€£(.][\d\s.,:/%()eE+-]*$"  # all numbers and dates but plain whole numbers
    rf"|(?:true|false)$|(?:\d+[ /-]?)?{_MONTH}[ /.-]?[\d ,/-]*$"
)
_NEEDS_GUARD = re.compile(rf"'*(?:{_FORMULA}|{_CONVERTED})", re.IGNORECASE)
_AS_TEXT = re.compile(r'="(.*)"', re.DOTALL)  # how EBSCO keeps leading zeros
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]00?")  # pandas writes 12 as 12.0
_MADE_A_DATE = re.compile(
    rf"\d\d?[-/ .]+{_MONTH}(?:-\d+)?|{_MONTH}-\d+|\d+([-/.])\d\d?\1\d+(?: 00:00.*)?", re.IGNORECASE
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d\d?)")
_SEPARATOR = re.compile(r"(?<!\\);")


def guarded(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula, a date or a number to round."""
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguarded(cell: str) -> str:
    text = cell.strip()
    if len(text) < 16 and (whole := _WHOLE_FLOAT.fullmatch(text)):
        return whole[1]
    if text.startswith("'") and _NEEDS_GUARD.match(text, 1):
        return text[1:]
    return quoted[1] if text.startswith("=") and (quoted := _AS_TEXT.fullmatch(text)) else text


def plain_number(cell: str) -> str:
    """A year, a volume or a page without the dress of a number format: 2,008 and 2.008E+03 are 2008."""
    if cell.isascii() and cell.isdecimal():
        return cell
    text = unicodedata.normalize("NFKC", cell)
    if _GROUPED.fullmatch(text):
        return re.sub(r"\D", "", text)
    if (match := _EXPONENT.fullmatch(text)) and len(match[2]) >= int(match[3]) >= len(match[2].rstrip("0")):
        return match[1] + match[2][: int(match[3])]  # only if no digit was rounded away
    return text if text.isascii() else cell


def serial_date(cell: str, year: str) -> str:
    """Spreadsheets count days from 1900. Such a number is taken for a date only if the row's year agrees."""
    day = str(date(1899, 12, 30) + timedelta(int(cell))) if len(cell) == 5 and cell.isdecimal() else ""
    return day if year and day[:4] == year else cell


def was_made_a_date(text: str) -> bool:
    """Of pages or an issue: spreadsheets turn 5-9 into 9-May."""
    return bool(_MADE_A_DATE.fullmatch(text))


def joined(items: list[str]) -> str:
    """A list in one cell."""
    return "; ".join(item.replace(";", "\\;") + " " * item.endswith("\\") for item in items)


def parted(cell: str) -> list[str]:
    """The inverse of `joined`."""
    return [item for part in _SEPARATOR.split(cell) if (item := part.replace("\\;", ";").strip())]
