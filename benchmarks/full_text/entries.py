"""Labels for the words of references: from labelled spans, or by finding known fields in the printed entry."""

import re
from bisect import bisect_left
from itertools import accumulate

from rapidfuzz import fuzz

from ontodoc.extraction.references.features import TOKEN, YEAR
from ontodoc.normalize.text import squeeze, word_set

Labelled = tuple[str, list[str]]

_KEPT = word_set("author editor title journal container date volume issue pages publisher place")
_LABELS = {"institution": "publisher"} | {name: name for name in _KEPT}
_SIGNPOSTS = {
    "volume": "vol volume v bd band t tome jg no n nr issue heft num number",
    "pages": "pp p pages page s pag pág pgs pg",
    "container": "in dans en",
    "journal": "in dans",
    "editor": "in ed eds editor editors edited by hrsg hg éd éds dir",
    "author": "ed eds editor editors hrsg hg dir",
}


def from_spans(example: dict) -> Labelled:
    """AnyStyle's spans take in words such as "vol." and "In", and the issue is part of the volume."""
    text = example["text"]
    tokens = list(TOKEN.finditer(text))
    labels = ["other"] * len(tokens)
    for start, end, name in example["spans"]:
        inside = [at for at, token in enumerate(tokens) if start <= token.start() < end]
        signposts = _SIGNPOSTS.get(name, "").split()
        for edge in (0, -1) if name in ("editor", "author", "pages") else (0,):
            while (
                len(inside) > 1 and (word := tokens[inside[edge]][0]).lower() in signposts and word not in ("S", "Ed")
            ):
                inside.pop(edge)
        for at in inside:
            labels[at] = _LABELS.get(name, "other")
        if name == "volume" and example["source"] == "anystyle":
            numbers = [at for at in inside if re.search(r"\d|^[IVXLC]+$", tokens[at][0])]
            if numbers[1:] and YEAR.match(tokens[numbers[0]][0]) and ";" in text[start : tokens[numbers[1]].start()]:
                labels[inside[0] : numbers[1]] = ["date"] * (numbers[1] - inside[0])  # "2010;37"
                numbers.pop(0)
            for at in inside:
                if numbers and at > numbers[0]:
                    labels[at] = "other" if tokens[at][0].lower() in signposts else "issue"
    return text, labels


def from_fields(text: str, fields: dict) -> Labelled | None:
    """`fields` are as in the truth of whole papers. None unless they are all found, and account for the entry."""
    tokens = list(TOKEN.finditer(text))
    words = [squeeze(token[0]) for token in tokens]
    labels = ["other"] * len(tokens)
    starts, letters = [0, *accumulate(map(len, words))], "".join(words)

    def mark(label: str, value: str | None, after: int = 0) -> int | None:
        wanted = squeeze(value or "")
        for first in range(after, len(words)):
            end = bisect_left(starts, starts[first] + len(wanted))
            is_like = len(wanted) > 25 and letters[starts[first] :][:5] == wanted[:5]
            found = letters[starts[first] : starts[min(end, len(words))]]
            is_found = found == wanted or (is_like and found[-3:] == wanted[-3:] and fuzz.ratio(found, wanted) > 95)
            if wanted and is_found and set(labels[first:end]) == {"other"}:
                labels[first:end] = [label] * (end - first)
                return end
        return None

    end = mark("title", fields.get("title"))
    is_journal = fields.get("volume") or not re.search(r"\b[Ii]n\b:? [A-Z]|\b[Ee]d(?:itor)?s?\b", text)
    venue_end = mark("journal" if is_journal else "container", fields.get("venue"), end or 0)
    if (fields.get("title") and not end) or not venue_end or not fields.get("surnames"):
        return None
    volume_end = mark("volume", fields.get("volume"), venue_end)
    page_end = mark("pages", fields.get("first_page"), volume_end or venue_end)
    if bool(volume_end) != bool(fields.get("volume")) or bool(page_end) != bool(fields.get("first_page")):
        return None
    if page_end and page_end < len(tokens) and re.fullmatch(r" ?[-–‐−—] ?", _gap(text, tokens, page_end)):
        labels[page_end] = "pages"
    years = [at for at, word in enumerate(words) if YEAR.match(word) and word[:4] == str(fields.get("year"))]
    if not (years := [at for at in years if labels[at] == "other"]):
        return None
    labels[years[0]] = "date"
    _mark_issue(text, tokens, labels, volume_end)
    first_field = next(at for at, label in enumerate(labels) if label != "other")
    labels[:first_field] = ["author"] * first_field
    unexplained = [word for word, label in zip(words, labels, strict=True) if label == "other" and word.isalpha()]
    is_whole = squeeze(fields["surnames"][0]) in "".join(words[:first_field]) and len(unexplained) < 6
    has_stray_number = any(
        label == "other" and word.isdigit() and len(word) < 7 for word, label in zip(words, labels, strict=True)
    )
    return (text, labels) if is_whole and (page_end or not has_stray_number) else None


def _gap(text: str, tokens: list[re.Match], index: int) -> str:
    return text[tokens[index - 1].end() : tokens[index].start()]


def _mark_issue(text: str, tokens: list[re.Match], labels: list[str], start: int | None) -> None:
    """JATS truth has no issue: it is what stands in brackets after the volume, or after "no."."""
    if start is None or start + 1 >= len(tokens) or labels[start] != "other":
        return
    if "(" in _gap(text, tokens, start):
        for at in range(start, min(start + 4, len(tokens))):
            if labels[at] != "other" or ")" in _gap(text, tokens, at):
                break
            labels[at] = "issue"
    elif tokens[start][0].isdigit():
        labels[start] = "issue"
    elif tokens[start + 1][0].isdigit() and labels[start + 1] == "other":
        labels[start + 1] = "issue"


def fields_of(item: dict, text: str) -> dict:
    """What a style has printed of a CSL item."""
    page = item["page"].partition("-")[0]
    return {
        "surnames": [name["family"] for name in item["author"]],
        "title": item["title"] if squeeze(item["title"]) in squeeze(text) else None,
        "venue": item["container-title"],
        "year": item["issued"]["date-parts"][0][0],
        "volume": item.get("volume"),
        "first_page": page if page in text else None,
    }
