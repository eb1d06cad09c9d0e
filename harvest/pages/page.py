"""A parsed page, and the views of it that several readers share."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urldefrag, urljoin

from lxml import etree

from harvest.entry import HarvestError
from harvest.pages.lines import marks
from harvest.text import plain
from harvest.xml import Element

_NOT_TEXT = ("script", "style", "svg", "template", "select", "textarea", "annotation", "annotation-xml", "iframe")
_SAVED_FROM = re.compile(r"<!--[^>]*?(?:saved from url=\(\d+\)|url: )(https?://\S+)")
_OWN_ADDRESS = ("citation_abstract_html_url", "bepress_citation_abstract_html_url", "citation_public_url", "og:url")
_ELSEWHERE = re.compile(
    r"related|recommend|similar|(?<!p)references|ref-?list|bibliograph(?!ic)|cited-?by|citing|cookie|consent|comments"
)
_TELLING = re.compile(r"abstr|auth|byline|contrib|creator|title")
_NOT_WORD = re.compile(r"[\W_]+")


def squeeze(text: str) -> str:
    """Letters and digits alone, for comparing texts that differ in markup."""
    return _NOT_WORD.sub("", text).lower()


class Page:
    def __init__(self, html: str, url: str = "") -> None:
        # Old pages never close their <font> tags, and nest deeper than the parser allows by default.
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(re.sub("</html>", "", html).encode(errors="replace"), parser) if html.strip() else None
        if root is None:
            raise HarvestError("the page is empty")
        self.root = root
        self.scripts = [(script.get("type", ""), script.text) for script in root.iter("script") if script.text]
        self.meta: defaultdict[str, list[str]] = defaultdict(list)
        self.tags: list[tuple[str, str, str]] = []  # name, content and language, in order
        for tag in root.iter("meta"):
            name, content = tag.get("name") or tag.get("property"), tag.get("content", "").strip()
            if name and content and (name := name.strip().lower()) != "citation_reference":
                self.meta[name].append(content)
                self.tags.append((name, content, tag.get("xml:lang") or tag.get("lang", "")))
        etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
        self.window_title = plain(root.findtext(".//title") or "")
        saved = _SAVED_FROM.search(html, 0, 2000)
        self.url = url or (saved[1] if saved else "") or self.own_url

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

    def marked(self, *words: str) -> Iterator[Element]:
        """The elements whose class, id or itemprop holds one of the words, in order."""
        return (element for names, element in self._marks if any(word in names for word in words))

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

    @cached_property
    def _marks(self) -> list[tuple[str, Element]]:
        found = []
        for element in self.root.iter():
            if values := element.values():
                names = " ".join(values).lower()
                if _TELLING.search(names):
                    found.append((marks(element), element))
        return found
