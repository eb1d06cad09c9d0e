"""Bytes to text, and text with markup to plain text."""

import html
import re
from collections.abc import Iterable

# Rarer code pages are left out because short Western files are mistaken for them.
_COMMON = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "iso-8859-2", "cp1251"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_ENTITY = re.compile(r"&(?:#\d+|#[xX][\da-fA-F]+|[a-zA-Z][a-zA-Z\d]+);")
_BLOCKS = "p|div|br|li|ul|ol|h[1-6]|sec|title|table|tr|td|th|blockquote|pre|list|list-item|abstract"
_INLINES = "a|b|i|u|em|strong|su[bp]|inf|span|font|small|code|tt|italic|bold|scp?|img|[a-z]+-[a-z]+|m[a-z]+"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))*+\s*/?"""
_TAG = re.compile(rf"</?(?:[a-z]+:)?(?:({_BLOCKS})|{_INLINES}){_ATTRIBUTES}>", re.IGNORECASE)
_PREFIXED_TAG = re.compile(rf"</?(?:jats|mml):[\w-]+{_ATTRIBUTES}>")
_HEADING = re.compile(r"^\s*<(?:jats:)?(?:title|h[1-6])>\s*(?:abstract|summary)\W?\s*</[\w:]+>", re.IGNORECASE)
# JATS and MathML give a formula in TeX as well, before or after it.
_TEX = r"<(?:jats:)?tex-math[^<>]*>(?:<!\[CDATA\[[^\]]*+(?:\](?!\]>)[^\]]*+)*\]\]>|[^<]*+)</(?:jats:)?tex-math>"
_SECOND_FORMULA = re.compile(
    rf"{_TEX}(?=\s*<(?:mml:)?math)|<((?:mml:)?annotation)\b[^<>]*>[^<]*</\1>|(</(?:mml:)?math>)\s*{_TEX}"
)
_PROOF_OF_MARKUP = re.compile(r"</[a-z][\w:-]*>|<br ?/?>|^\s*<p>", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:Abstract|ABSTRACT|abstract(?=:))(?:\s*[:.—–]\s*|(?=[A-Z][a-z ])"
    r"| (?=(?:An?|The|This|We|In|Background|Objectives?|Purpose)\b))"
)
_SESSION = re.compile(r"(?<=[?&])(?:cfid|cftoken|[jp]\w*sess\w*id|sessionid|utm_\w+)=[^&]*&?|;jsessionid=[^?]*", re.I)


def decode(data: bytes, encodings: Iterable[str] | None = _COMMON) -> str:
    return data.decode(encoding_of(data, encodings), errors="replace").lstrip("\ufeff")


def encoding_of(data: bytes, encodings: Iterable[str] | None = _COMMON) -> str:
    """One of these encodings, or with None any at all. Markup may declare which."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings, prefer_superset=True)
    return found["encoding"] or "utf-8"


def plain(text: str) -> str:
    """One line without tags or entities, even if they were escaped twice. A "<" that opens no tag stays."""
    if "&" in text or "<" in text:
        if not _PROOF_OF_MARKUP.search(text):
            text = _unescape(text)
        if _PROOF_OF_MARKUP.search(text):
            text = _HEADING.sub("", _SECOND_FORMULA.sub(r"\2", text))
            text = _unescape(_PREFIXED_TAG.sub("", _TAG.sub(lambda tag: " " if tag[1] else "", text)))
    return " ".join(text.split())


def without_label(abstract: str) -> str:
    """An abstract without the word "Abstract" in front."""
    return abstract[label.end() :] if (label := _LEAD_IN.match(abstract)) else abstract


def without_session(url: str) -> str:
    """The address that stays the same from visit to visit, and that may be published: it has no password."""
    return re.sub(r"(?<=://)[^/?#]*@", "", _SESSION.sub("", url).rstrip("?&"), count=1)


def split_keywords(text: str) -> list[str]:
    """The phrases of a list, cut at the strongest separator that it uses."""
    separator = r"[;|·•；]" if re.search(r"[;|·•；]", text) else r"[,،，](?![^(]{0,100}\))"
    return [phrase for part in re.split(separator, text) if (phrase := part.strip())]


def _unescape(text: str) -> str:
    """Only entities that end in a semicolon: "R&copy" is not "R©"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
