"""The words that announce the parts of a paper, in several languages."""

import re


def _heading(words: str) -> str:
    """Any of the words, letter-spaced or not."""
    return "|".join(" ?".join(word.replace("_", "")) for word in words.split())


ABSTRACT_LANGUAGES = {
    "eng": "abstract summary synopsis extended_abstract executive_summary",
    "fra": "résumé resumé resume",
    "por": "resumo",
    "spa": "resumen",
    "deu": "zusammenfassung kurzfassung",
    "ita": "riassunto sommario",
    "nld": "samenvatting",
    "ind": "abstrak",
    "tur": "özet",
    "pol": "streszczenie",
    "rus": "аннотация",
    "zho": "摘要",
}
_KEYWORDS = (
    "additional_key_words_and_phrases key_words_and_phrases keywords_and_phrases keywords keyword key-words key-word "
    "index_terms author_keywords key_terms indexing_terms subject_terms mots-clés mots_clés mots-clefs mots_clefs "
    "mots-cles mots_cles palavras-chaves palavras-chave palavras_chave palabras_claves palabras_clave palabras-clave "
    "descritores descriptores schlüsselwörter schlagwörter schlagworte stichwörter stichworte schlüsselbegriffe "
    "parole_chiave parole-chiave trefwoorden kata_kunci anahtar_kelimeler słowa_kluczowe ключевые_слова 关键词"
)
_END = r"(?![^\W\d_])"
_NUMBER = r"(?:(?:\d|[IVA])(?:\.\d?)?\.? ?\|? ?)?"

# What a line starts with. The first alternative that matches names the cue.
_OPENINGS = {
    "abstract": rf"(?:{_heading(' '.join(ABSTRACT_LANGUAGES.values()))})(?:{_END}|(?-i:(?<=[a-z])(?=[A-Z])))",
    "keywords": rf"(?:{_heading(_KEYWORDS)})(?:{_END}|(?-i:(?<=[a-z])(?=[A-Z])))",
    "categories": r"categories (?:and|&) subject|ccs concepts|acm (?:subject )?classification|(?:1998|2012) acm subject",
    "codes": r"general terms|jel\b|pacs\b|msc\b|(?:\d{4} )?mathematics subject|ams subject|acm reference|ocis codes"
    r"|abbreviations|cr categories",
    "introduction": rf"{_NUMBER}(?:{_heading('introduction introdução introducción introduzione einleitung einführung')})$"
    r"|(?:1|I)\.? (?-i:[A-Z])[^\d,@.]{3,50}$",
    "part": r"(?:background|objectives?|aims?|purpose|(?:materials? and )?methods?|methodology|results?|findings"
    r"|conclusions?|design|setting|motivation|context|introduction|discussion|interpretation|importance|participants"
    r"|main \w+|trial registration|availability|rationale|limitations|implications)\b(?:[ /]\w+){0,4} ?(?:[:.—–]|$|(?-i:[A-Z]))",
    "box": r"h ?i ?g ?h ?l ?i ?g ?h ?t ?s\W?$|g ?r ?a ?p ?h ?i ?c ?a ?l +a ?b|author summary|significance(?: statement)?$|key points|in brief$"
    r"|a ?r ?t ?i ?c ?l ?e +(?:i ?n ?f ?o|history)|plain language summary|contents$|lay summary|key messages|program summary",
    "notice": r"©|copyright|permission to|received|accepted|published|submitted|revised|available online|citation"
    r"|(?:to |please )?cite |how to cite|doi\b|https?:|www\.|is[sb]n\b|edit(?:ed by|ors?)\b|reviewed by|funding"
    r"|\W?correspond|e-?mail|this (?:work|article) (?:is|was)|proceedings of|preprint|academic editor|communicated by"
    r"|supervis|advis|handling editor|competing interests",
    "kind": r"(?:(?:original|research|review|regular|short|full|brief|case|technical|invited|open) ?)+"
    r"(?:articles?|papers?|reports?|research|communications?|access|notes?)?$|(?:articles?|letters?|editorial|chapter \d+)$",
    "caption": r"(?:fig(?:ure|\.)|table) ?\d",
}
SECTIONS = frozenset({"abstract", "keywords", "categories", "codes", "introduction", "box"})
OPENINGS = tuple(_OPENINGS)
OPENING = re.compile(
    r"(?:[■•▪|\[] ?)?(?:" + "|".join(f"(?P<{name}>{cue})" for name, cue in _OPENINGS.items()) + ")",
    re.IGNORECASE,
)
INLINE_KEYWORDS = re.compile(r"(?<=\. )(?:Key ?[Ww]ords|KEY ?WORDS|Index Terms|Palavras-chave|Mots[- ]clés) ?[:—–]")
SENTENCE_END = re.compile(r"[.?!][)\]”\"’]?[\d,–*†]*$")

# Words that may stand anywhere in a line.
MENTIONS = {
    "institution": "university universities universidade universidad université universität università universiteit "
    "universitat univ department departamento département dipartimento dept institute institut instituto istituto "
    "school faculty faculdade facultad fakultät college laboratory laboratoire laboratório lab labs center centre centro "
    "hospital academy division inc ltd gmbh corporation cnrs inria politecnico école escola hochschule",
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
INSTITUTION = re.compile(
    r"\b(?:universi|univ\b|uniw|d[eé]part|dipart|dept\b|in?stitu|school|fa[ck]ul|colleg|laborat|research\b|labs?\b|cent(?:er|re|ro)\b|hospital"
    r"|academ|division|inc\b|ltd|gmbh|corp\b|corporation|cnrs|inria|polit[eé]cn|polytech|[eé]cole\b|escola|hochschul"
    r"|foundation|ministry|museum|google|microsoft|facebook|ibm\b|united (?:states|kingdom)|usa\b|new zealand|hong kong)",
    re.IGNORECASE,
)
