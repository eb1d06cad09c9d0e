"""E-mail addresses in running text, told from the formulas and metrics that look like them."""

import re

_GENERIC = "(?i:com|org|net|edu|gov|mil|int|info|biz|name|email|online|dev|app|tech|example)"
_SENTENCE_OPENER = r"(?:A[mnst]|B[ey]|Do|Go|He|I[fnst]|M[ey]|No|O[fnr]|So|To|U[ps]|We)\b"
# "Fe3O4@SiO2.The shell" and "Recall@10.We" end in the next sentence's first word, and no domain does.
_TOP_LEVEL = rf"[a-z]{{2,}}|{_GENERIC}|(?!{_SENTENCE_OPENER})[A-Z][A-Za-z]|[^\W\d_A-Za-z]{{2,}}|xn--[\w-]+"
_DOMAIN = rf"(?:[\w-]{{1,63}}\.){{1,8}}(?:{_TOP_LEVEL})(?![A-Za-z0-9])|(?:[\w-]{{1,63}}\.){{2,8}}[A-Za-z]{{2,}}"
_UNSPACED = "\u3000-\u9fff\uac00-\ud7af"  # these scripts put no space between a sentence and an address
_LOCAL_SIGN = rf"(?:[^\W{_UNSPACED}]|[.+'-])"
_LOCAL_PART = rf"(?<!{_LOCAL_SIGN}){_LOCAL_SIGN}++"  # tried once for each word, so the time is linear
_EMAIL = re.compile(
    r"(?i:(?:e-?mails?|electronic)(?: address(?:es)?)?\s?:\s?)?(?P<bracket>[<(\[])?(?i:mailto:)?"
    rf"(?P<address>(?:{_LOCAL_PART}|\{{[^{{}}]{{1,300}}\}})(?:[@＠]|%40| ?[(\[]at[)\]] ?)(?:{_DOMAIN}))"
    r"(?(bracket)[>)\]]?)"
)


def may_hold_email(text: str) -> bool:
    """A quick test, which nearly all text fails."""
    return "@" in text or "＠" in text or "%40" in text or "at]" in text or "at)" in text


def find_email(text: str) -> str | None:
    """The first address of one person."""
    return next((found["address"] for found in _EMAIL.finditer(text) if "{" not in found["address"]), None)


def without_emails(text: str) -> str:
    """The text with each address cut out, with its label and its brackets."""
    if not may_hold_email(text):
        return text
    cut, count = _EMAIL.subn(" ", text)
    return re.sub(" +", " ", cut).strip() if count else text
