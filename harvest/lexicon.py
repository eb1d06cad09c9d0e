"""The words that mark the parts of a person's name, and the names of institutions.

It lies here, below `ontodoc`, because finding a byline on a web page needs the same words as parsing one does.
"""

from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What may start a surname: in any case, or only in lower case, since these are given names too.
SURE_PARTICLES = _words(
    "af av binti da dal dall dalla das de degli del dela dell della den der des di do dos du el la las le los ten ter"
    " van vander vom von zu zum zur"
)
PARTICLES = SURE_PARTICLES | _words("al ben bin les lo")
# Those that start a surname in mid-name even with a capital.
CAPITALIZED_PARTICLES = _words("Da De Del Della Di La Van Von")
# What a name may hold in lower case: also the link between two surnames, as in "Ortega y Gasset".
LOWER_CASE_NAME_WORDS = PARTICLES | _words("e i y")
SUFFIXES = _words("Jr Jr. JR JR. jr. Sr Sr. Jnr II III IV 2nd 3rd 4th")


class InstitutionWord(NamedTuple):
    """`pattern` finds it, in several languages, at the start of a word of lower-case text.

    `spellings` count as the same word when names are compared. An organization's IRI is made from the result, so
    changing them changes IRIs. `rank` is how surely a name with this word is a whole institution's, and not a unit's.
    """

    pattern: str
    rank: int = 0
    spellings: str = ""


INSTITUTION_WORDS = {
    "university": InstitutionWord(
        r"universi|univ\b|uniw",
        5,
        "univ universitat universität universitaet université università universidad universidade universiteit"
        " universitet universitetet universiti universitatea uniwersytet",
    ),
    "academy": InstitutionWord("academ", 4, "acad"),
    "college": InstitutionWord("colleg", 4, "coll"),
    "hochschule": InstitutionWord("hochschul", 4),
    "polytechnic": InstitutionWord(
        "polytech|polit[eé]cn", 4, "polytech polytechnique politecnico politecnica polytechnical"
    ),
    "institute": InstitutionWord("in?stitu", 3, "inst institut instituto istituto"),
    "hospital": InstitutionWord("hospital", 3),
    "corporation": InstitutionWord(r"corporation|corp\b", 3, "corp"),
    "inc": InstitutionWord(r"inc\b", 3),
    **{word: InstitutionWord(word, 3) for word in ("cnrs", "csiro", "gmbh", "inria", "llc", "ltd")},
    "center": InstitutionWord(r"cent(?:er|re|ro)\b", 2, "centre ctr cent centro zentrum"),
    "laboratory": InstitutionWord(r"laborat|labs?\b", 2, "lab labs laboratories laboratoire"),
    "department": InstitutionWord(
        r"d[eé]part[aem]|dipartim|dept\b", 0, "dept dep departamento département dipartimento dpto"
    ),
    "division": InstitutionWord("division"),
    "faculty": InstitutionWord("fa[ck]ul[td]"),
    "school": InstitutionWord(r"schools?\b|[eé]cole\b|escola \w", 0, "sch"),  # Escola alone is a surname
}
# Translations that show an affiliation, but that comparing does not take for the English word.
OTHER_INSTITUTION_WORDS = _words("école escola faculdade facultad fakultät laboratório")
SURNAMES_TOO = _words("corp lab school")
UNITS = _words("chair department division faculty group program school section unit")

# Patterns, each for the start of a word of lower-case text.
INSTITUTION = "|".join([*(word.pattern for word in INSTITUTION_WORDS.values()), "foundation|ministry|museum"])
# What else an affiliation or its address may hold.
AFFILIATION = (
    rf"{INSTITUTION}|research\b|google|microsoft|facebook|ibm\b|yahoo|usa\b|united (?:states|kingdom)|new zealand"
    r"|hong kong|c[eé]dex|campus\b|b[aâ]timent|rue \w|avenue"
)
# A group that signs a paper beside people.
TEAM = r"(?:collaborat\w+|consorti\w+|investigators|(?:study|working|writing)\ group|team)\b"
# Any body that may be an author.
ORGANIZATION = (
    rf"{INSTITUTION}|{TEAM}|(?:agency|alliance|association|bureau (?:of|for)|commission|committee|company|council"
    r"|federation|group|initiative|library|network|office|organi[sz]ation|program(?:me)?|project|society|survey"
    r"|task force|united nations|world bank)\b"
)
