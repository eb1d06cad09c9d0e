"""A parsed page, and the views of it that several readers share."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urldefrag, urljoin

from lxml import etree

from harvest.entry import HarvestError
from harvest.pages.lines import marks, text_nodes
from harvest.text import decode, plain
from harvest.xml import Element

MAX_TAGS = 2_000_000

_NOT_TEXT = ("script", "style", "svg", "template", "select", "textarea", "annotation", "annotation-xml", "iframe")
_SAVED_FROM = re.compile(r"<!--[^>]*?(?:saved from url=\(\d+\)|url: )(https?://\S+)")
_OWN_ADDRESS = ("citation_abstract_html_url", "bepress_citation_abstract_html_url", "citation_public_url", "og:url")
_ELSEWHERE = re.compile(
    r"related|recommend|similar|(?<!p)references|ref-?list|bibliograph(?!ic)|cited-?by|citing|cookie|consent|comments"
)
_MARKED = ("div", "section", "p", "span", "ul", "ol", "td", "dd", "blockquote", "h3", "h4", "h5", "address")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_WORD = re.compile(r"[\W_]+")


def decode_page(data: bytes, declared: str = "") -> str:
    """HTTP's charset counts as the page's first declaration. Valid UTF-8 outranks all, since saving recodes pages."""
    tag = f'<meta charset="{declared}">' if declared and not data.startswith(_BYTE_ORDER_MARKS) else ""
    return decode(tag.encode() + data, encodings=None).removeprefix(tag)


def squeeze(text: str) -> str:
    """Letters and digits alone, for comparing texts that differ in markup."""
    return _NOT_WORD.sub("", text).lower()


class Page:
    def __init__(self, html: str, url: str = "") -> None:
        if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
            raise HarvestError(f"the page has more than the limit of {MAX_TAGS:,} tags")
        # Old pages never close their <font> tags, and nest deeper than the parser allows by default.
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
        if root is not None and root.getnext() is not None:  # the page goes on after its end tag
            root = etree.fromstring(re.sub("(?i)</html>", "", html).encode(errors="replace"), parser)
        if root is None:
            raise HarvestError("the page is empty")
        self.html, self.root = html, root
        self._scripts = list(root.iter("script"))
        self.meta: defaultdict[str, list[str]] = defaultdict(list)
        self.tags: list[tuple[str, str, str]] = []  # name, content and language, in order
        for tag in root.iter("meta"):
            name = (tag.get("name") or tag.get("property") or "").strip().lower()
            if name and name != "citation_reference" and (content := tag.get("content", "").strip()):
                self.meta[name].append(content)
                self.tags.append((name, content, tag.get("xml:lang") or tag.get("lang", "")))
        etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
        self.window_title = plain(root.findtext(".//title") or "")
        saved = _SAVED_FROM.search(html, 0, 2000)
        self.url = url or (saved[1] if saved else "") or self.own_url

    def scripts(self, *, linked_data: bool = False) -> Iterator[str]:
        """The text of the JSON-LD scripts, or of the others."""
        wanted = (script for script in self._scripts if ("ld+json" in script.get("type", "")) == linked_data)
        return (text for script in wanted if (text := script.text))

    def first(self, *names: str) -> str:
        """The first of these meta tags that the page has."""
        return next((plain(self.meta[name][0]) for name in names if self.meta.get(name)), "")

    @cached_property
    def own_url(self) -> str:
        """The address that the page gives itself."""
        links = [link.get("href", "") for link in self.root.iter("link") if link.get("rel") == "canonical"]
        stated = [*links, *(self.first(name) for name in _OWN_ADDRESS)]
        return next((url.strip() for url in stated if re.match(r"https?://[^/\[\]]+/[^#]", url)), "")

    def absolute(self, link: str) -> str:
        """A web address, or nothing if the link is of another kind or cannot be resolved."""
        try:
            url = urldefrag(urljoin(self._base, link.strip())).url if link.strip() else ""
        except ValueError:
            return ""
        return url if url.startswith(("http://", "https://")) else ""

    def marked(
        self, pattern: re.Pattern[str], tags: tuple[str, ...] = _MARKED, after: Element | None = None
    ) -> Iterator[Element]:
        """The elements whose class, id or itemprop matches, in order."""
        parts = [self.root] if after is None else (s for a in (after, *after.iterancestors()) for s in a.itersiblings())
        return (element for part in parts for element in part.iter(*tags) if pattern.search(marks(element)))

    def showing(self, text: str) -> list[Element]:
        """The first elements of the body that hold the text's opening words."""
        words = re.split(r"[\x00-\x1f\ufffe\uffff&<>'\"]", " ".join(text.split()[:4])[:20])[0]
        if not words or (words.isascii() and self.html.find(words, self.html.find("</head>") + 1) < 0):
            return []
        return [node.element for node in text_nodes(self.root, "body//text()[contains(., $words)]", words=words)[:10]]

    def is_elsewhere(self, element: Element) -> bool:
        """Whether it lies in the page's furniture or in a list of other papers."""
        for ancestor in (element, *element.iterancestors()):
            if ancestor.tag in ("nav", "footer") or _ELSEWHERE.search(marks(ancestor)):
                return ancestor.tag != "body" and ancestor.find(".//h1") is None
        return False

    @cached_property
    def _base(self) -> str:
        base = self.root.find("head/base[@href]")
        return self.url if base is None else urljoin(self.url, base.get("href", ""))
