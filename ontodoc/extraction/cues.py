"""The words that announce the parts of a paper, in several languages."""

import re

from harvest.lexicon import INSTITUTION_WORDS, OTHER_INSTITUTION_WORDS


def _spaced(phrases: str) -> str:
    """Any of the phrases, letter-spaced or not. An underscore stands for a space."""
    return "(?:" + "|".join(" ?".join(phrase.replace("_", "")) for phrase in phrases.split()) + ")"


_ABSTRACT = _spaced(
    "abstract summary synopsis extended_abstract executive_summary résumé resumé resume resumo resumen "
    "zusammenfassung kurzfassung riassunto sommario samenvatting abstrak özet streszczenie аннотация 摘要 "
    "tiivistelmä sammanfattning sammendrag abstrakt 要旨 概要 要約 あらまし 초록 요약 الملخص ملخص المستخلص תקציר"
)
_KEYWORDS = _spaced(
    "additional_key_words_and_phrases key_words_and_phrases keywords keyword key-words key-word index_terms "
    "author_keywords key_terms indexing_terms subject_terms mots-clés mots_clés mots-clefs mots_clefs mots-cles "
    "mots_cles palavras-chaves palavras-chave palavras_chave palabras_claves palabras_clave palabras-clave "
    "descritores descriptores schlüsselwörter schlagwörter schlagworte stichwörter stichworte schlüsselbegriffe "
    "parole_chiave parole-chiave trefwoorden kata_kunci anahtar_kelimeler słowa_kluczowe ключевые_слова 关键词 "
    "avainsanat asiasanat nyckelord 关键字 關鍵詞 キーワード 주제어 الكلمات_المفتاحية מילות_מפתח"
)
_INTRODUCTION = _spaced(
    "introduction introdução introducción introduzione einleitung einführung 引言 はじめに 서론 المقدمة مقدمة מבוא"
)
_END = r"(?:(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"  # a run-in heading may lose its space

# What a line starts with. The first alternative that matches names the cue.
_OPENINGS = {
    "abstract": _ABSTRACT + _END,
    "keywords": _KEYWORDS + _END,
    "categories": r"categories (?:and|&) subject(?: descriptors?)?|ccs concepts"
    r"|(?:1998 |2012 )?acm (?:subject )?classification",
    "codes": r"general terms|jel\b|pacs\b|msc\b|(?:\d{4} )?mathematics subject|ams subject|acm reference|ocis codes"
    r"|abbreviations|cr categories",
    "introduction": rf"(?:(?:\d|[IVA])(?:\.\d?)?\.? ?\|? ?)?{_INTRODUCTION}$|(?:1|I)\.? (?-i:[A-Z])[^\d,@.]{{3,50}}$",
    "part": r"(?:background|objectives?|aims?|purpose|(?:materials? and )?methods?|methodology|results?|findings"
    r"|conclusions?|design|setting|motivation|context|introduction|discussion|interpretation|importance|participants"
    r"|main \w+|trial registration|availability|rationale|limitations|implications)\b"
    r"(?:(?:[ /]\w+){0,4} ?(?:[:.—–]|$)| (?-i:[A-Z]))",
    "box": _spaced("graphical_abstract article_info article_history") + "|" + _spaced("highlights") + r"\W?$"
    r"|(?:author|plain language|lay|program) summary|(?:public )?(?:significance|impact)(?: statement)?$"
    r"|statement of significance|research in context|key (?:points|messages)|in brief$|contents$",
    "notice": r"©|copyright|permission to|received|accepted|published|submitted|revised|available online|citation"
    r"|(?:to |please )?cite |how to cite|doi\b|https?:|www\.|is[sb]n\b|edit(?:ed by|ors?)\b|reviewed by|funding"
    r"|\W{0,2}correspond|e-?mail|this (?:work|article) (?:is|was)|proceedings of|preprint|academic editor"
    r"|communicated by|supervis|advis|handling editor|competing interests",
    "kind": r"(?:(?:original|research|review|regular|short|full|brief|case|technical|invited|open) ?)+"
    r"(?:articles?|papers?|reports?|research|communications?|access|notes?)?$"
    r"|(?:articles?|letters?|editorial|chapter \d+)$",
    "caption": r"(?:fig(?:ure|\.)|table) ?\d",
}
SECTIONS = frozenset({"abstract", "keywords", "categories", "codes", "introduction", "box"})
OPENINGS = tuple(_OPENINGS)
OPENING = re.compile(
    r"(?:[■•▪|\[] ?)?(?:" + "|".join(f"(?P<{name}>{cue})" for name, cue in _OPENINGS.items()) + ")",
    re.IGNORECASE,
)
INLINE_KEYWORDS = re.compile(r" (?<=\. )(?:Key ?[Ww]ords|KEY ?WORDS|Index Terms|Palavras-chave|Mots[- ]clés) ?[:—–]")

# Spellings that no pattern finds, such as "dep" and "cent", are too often other words.
_INSTITUTIONS = [
    spelling
    for word, entry in INSTITUTION_WORDS.items()
    for spelling in (word, *entry.spellings.split())
    if re.match(entry.pattern, spelling)
]
# Words that may stand anywhere in a line.
MENTIONS = {
    "institution": " ".join([*_INSTITUTIONS, *OTHER_INSTITUTION_WORDS]),
    "place": "usa uk china germany france italy spain brazil brasil canada japan australia india netherlands sweden "
    "switzerland korea kingdom austria portugal denmark finland norway belgium israel singapore taiwan deutschland "
    "street road avenue box cedex",
    "venue": "journal proceedings conference workshop symposium transactions volume vol issue pp pages press issn "
    "springer elsevier wiley ieee acm letters revista revue actes anais",
    "month": "january february march april june july august september october november december",
    "link": "http https www doi org edu com gmail email mail orcid",
    "claim": "we our paper propose present show study results here article demonstrate nous artigo trabalho artículo",
    "citation": "et al fig figure section table",
    "function": "the of in for to a on with is are that by from de la le des du der die das da do em di",
    "and": "and und",
}


def ends_sentence(text: str) -> bool:
    """A closing bracket or quotation mark, and then a note's marker, may follow the full stop."""
    return not text[-1:].isalpha() and text.rstrip("0123456789,–*†").rstrip(')]”"’').endswith((".", "?", "!", "。"))
