"""Dates in ISO 8601, at the precision that their source states."""

import datetime
import re

from ontodoc.normalize.text import fold

_MONTH_NAMES = (
    "jan january januar janvier janv enero ene janeiro gennaio",
    "feb february februar fevrier fevr febrero fevereiro fev febbraio",
    "mar march marz mars marzo marco",
    "apr april avril avr abril abr aprile",
    "may mai mayo maio maggio",
    "jun june juni juin junio junho giugno",
    "jul july juli juillet juil julio julho luglio",
    "aug august aout agosto",
    "sep sept september septembre septiembre setembro settembre",
    "oct october oktober okt octobre octubre outubro ottobre",
    "nov november novembre noviembre novembro",
    "dec december dezember dez decembre diciembre dic dezembro dicembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"(?<!\d)(1[5-9]\d\d|20\d\d)(?!\d)"
_ANY_YEAR = re.compile(_YEAR)
_YEAR_FIRST = re.compile(rf"{_YEAR} ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?))?(?!\d)")
_COMPACT = re.compile(r"(1[5-9]\d\d|20\d\d)(\d\d)(\d\d)(?:\d{6})?")
_YEAR_LAST = re.compile(rf"(?<!\d)(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?{_YEAR}")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th|er)?")
_TIME = re.compile(r"\d\d?:\d\d.*?(?= \d{4}|$)")


def parse_date(text: str) -> str | None:
    """The first date in the text, as 2008, 2008-03 or 2008-03-17. Of 03/04/2008 only the year is certain."""
    if match := _COMPACT.fullmatch(text.strip()):
        return _iso(*map(int, match.groups()))
    if not (year := _ANY_YEAR.search(text)):
        return None
    if match := _YEAR_FIRST.match(text, year.start()):
        return _iso(*(int(part or 0) for part in match.groups()))
    words = fold(_TIME.sub("", text)).split()
    if month := next((_MONTHS[word] for word in words if word in _MONTHS), 0):
        days = [int(match[1]) for word in words if (match := _DAY.fullmatch(word))]
        return _iso(int(year[0]), month, days[0] if len(days) == 1 else 0)
    if match := _YEAR_LAST.search(text):
        first, second = int(match[1] or 0), int(match[2])
        if not first or first == second or max(first, second) > 12:
            month, day = sorted((first, second)) if first else (second, 0)
            return _iso(int(match[3]), month, day)
    return year[0]


def _iso(year: int, month: int, day: int) -> str:
    """As much of the date as exists."""
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return f"{year}-{month:02}" if 1 <= month <= 12 else str(year)
