"""The language of a title or an abstract, told by its script and its function words."""

import re
from collections import Counter

_FUNCTION_WORDS = {
    "eng": "the of and to in for with on is are that this we by from an as which be it our these using has have at its",
    "fra": "le la les des de du et en un une pour dans sur est nous que qui par au aux ce cette sont avec à d l ces",
    "spa": "el la los las de del y en un una para con por que se es al este esta como su sus más sobre entre lo",
    "por": "o os as de do da dos das e em um uma para com por que se é no na nos nas ao este como são não à pelo pela",
    "ita": "il lo la le gli di del della dei delle degli e in un una per con che è nel nella al alla da si sono l dell",
    "deu": "der die das und in von zu mit den dem des ein eine einer für ist im auf werden wird sich zur zum als aus",
    "nld": "de het een en van in op voor met is dat die te zijn aan door wordt worden naar bij deze niet",
    "cat": "el la els les de del dels i en un una per amb que es és al aquest aquesta d l més",
    "ron": "și şi de în la cu pe un o din pentru care este sunt al ale prin că se mai",
    "pol": "i w z na do się jest oraz dla nie że od przez po jako są które ich",
    "ces": "a v na se je s z pro o k že jsou jako ve které byl nebo při",
    "swe": "och i att av en ett som för med på är till den det om har från",
    "dan": "og i at af en et som for med på er til den det om har fra der",
    "fin": "ja on että ei sekä tai myös kuin joka ovat tämä tässä mukaan oli",
    "hun": "az és hogy nem egy meg vagy mint között ez alapján volt",
    "tur": "ve bir bu ile için olarak olan göre üzerine gibi daha çok",
    "ind": "dan yang di dengan untuk dari ini pada dalam adalah terhadap ke",
    "rus": "и в на с по для не что как из к о от при это",
    "ukr": "і та в на з для не що як у до від при це",
}
_LANGUAGES_OF: dict[str, list[str]] = {}
for _language, _words in _FUNCTION_WORDS.items():
    for _word in _words.split():
        _LANGUAGES_OF.setdefault(_word, []).append(_language)
_LANGUAGES_OF["a"] += ["eng", "por", "spa", "ita", "fra", "cat", "hun", "ron"]

_LETTERS = {"ã": "por", "õ": "por", "ñ": "spa", "ß": "deu", "ł": "pol", "ř": "ces", "ğ": "tur", "ő": "hun", "ă": "ron"}
_SCRIPTS = {
    "jpn": "[\u3040-\u30ff]",  # before Chinese, whose characters Japanese shares
    "kor": "[\uac00-\ud7af]",
    "zho": "[\u4e00-\u9fff]",
    "ell": "[\u0370-\u03ff]",
    "heb": "[\u05d0-\u05ea]",
    "tha": "[\u0e00-\u0e7f]",
    "fas": "[پچژگکی]",
    "ara": "[\u0621-\u064a]",
}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 300  # characters


def detect_language(text: str) -> str | None:
    """An ISO 639-2 code, or None when the text does not settle it."""
    text = text[:_SAMPLE].lower()
    words = _WORD.findall(text)
    votes = Counter([language for word in set(words) for language in _LANGUAGES_OF.get(word, ())])
    if not text.isascii():
        votes.update([language for letter, language in _LETTERS.items() if letter in text])
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    if most >= 2 and most > second:
        return best
    if not text.isascii():
        for language, script in _SCRIPTS.items():
            if len(re.findall(script, text)) > (0.08 if language in ("jpn", "fas") else 0.3) * len(text):
                return language
    return "eng" if best == "eng" and not second and text.isascii() else None
