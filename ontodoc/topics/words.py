"""The words of a text that can belong to a topic."""

import re
from collections.abc import Iterable

import Stemmer

from ontodoc.normalize.text import clean

WORD = re.compile(r"[^\W\d_]{3,}")
STOP_WORDS = frozenset(
    """
    about above across actually after afterwards again against all almost alone along already also although always
    among amongst and another any anybody anyhow anyone anything anyway anywhere are aren around became because become
    becomes been before behind being below beside besides between beyond both but came can cannot come comes could
    couldn did didn does doesn doing don done down during each either else elsewhere enough etc even ever every
    everybody everyone everything everywhere except few five for former four from further furthermore get gets getting
    give given gives goes going gone got had hadn has hasn have haven having hence her here hereby herein hers herself
    him himself his how however indeed instead into isn its itself just latter least less let like made make makes many
    may maybe meanwhile might mine more moreover most mostly much must myself namely neither never nevertheless next
    nobody none nor not nothing now nowhere off often once one ones only onto other others otherwise our ours ourselves
    out over own per perhaps please put quite rather really said same say says see seem seemed seems several shall she
    should shouldn since some somebody somehow someone something sometimes somewhere still such take than that the their
    theirs them themselves then there thereby therefore therein these they thing things this those though three through
    throughout thus together too toward towards two under unless until upon use used uses using very via was wasn way
    well were weren what whatever when whenever where whereas whereby wherein wherever whether which while who whoever
    whom whose why will with within without won would wouldn yes yet you your yours yourself yourselves
    """.split()  # noqa: SIM905
)


def content_words(text: str) -> list[str]:
    """Lower-cased words of three letters or more, without stop words, numbers or punctuation."""
    return [word for word in WORD.findall(clean(text).lower()) if word not in STOP_WORDS]


def stems(words: Iterable[str]) -> list[str]:
    return list(Stemmer.Stemmer("english").stemWords(words))
