"""Leaving a long page's menus, full text and references unparsed, since they are most of its cost."""

import re

_ABSTRACT_HEADING = re.compile(r"<h[1-4][^<>]*>\s*(?:<[^<>]*>\s*)?(?:Abstract|ABSTRACT|Summary)\s*<")
_KEYWORDS_HEADING = re.compile(r"<h[2-5][^<>]*>\s*Key ?words")
_LONGER_THAN_AN_ABSTRACT = 5000  # characters of markup, up to which a heading may be one of the abstract's own
_WORTH_LEAVING = 10_000


def front_of(html: str) -> str:
    """The head, the body from its title to the section after the abstract, and the keywords.

    A page is left whole unless its head has a tag for the title and its abstract has a heading.
    """
    head = html[: max(html.find("</head>"), 0)]
    has_tags = '"citation_title"' in head or '"dc.Title"' in head
    if not has_tags or not (heading := _ABSTRACT_HEADING.search(html, len(head))):
        return html
    start = max(html.find("<h1", len(head), heading.start()), len(head))
    end = html.find("<h2", heading.end() + _LONGER_THAN_AN_ABSTRACT)
    end = len(html) if end < 0 else end
    if len(html) - len(head) - (end - start) < _WORTH_LEAVING:
        return html
    keywords = _KEYWORDS_HEADING.search(html, end)
    tail = html[keywords.start() : keywords.end() + _LONGER_THAN_AN_ABSTRACT] if keywords else ""
    return f"{head}</head><body>{html[start:end]}{tail}"
