"""Text as it is stored, and as it is compared."""

import re
import unicodedata

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})
# What XML cannot hold, and what shows as nothing: soft hyphens, zero-width spaces, byte order marks.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_WORD = re.compile(r"[^\W_]+")


def clean(text: str) -> str:
    """One line of composed, printable text with single spaces."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text)
    elif text.isascii() and "  " not in text:  # most text is, and this is the quicker way
        return text.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_LIGATURES) if _LIGATURE.search(text) else text)
    return " ".join(text.split())


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, for comparing."""
    if text.isascii():  # most text is, and this is the quicker way
        return b" ".join(text.encode().translate(_ASCII_WORDS).split()).decode()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)
    return " ".join(_WORD.findall(text))


def squeeze(text: str) -> str:
    """Letters and digits alone, since a line's end may have split a word."""
    return fold(text).replace(" ", "")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def storable(path: str) -> str:
    """File names need not be valid Unicode, and JSON and SQLite's text must."""
    return path.encode(errors="backslashreplace").decode()


def clean_paragraphs(text: str) -> str:
    """Like `clean`, but the line breaks stay, with at most one empty line between two paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(clean, text.splitlines()))).strip()
