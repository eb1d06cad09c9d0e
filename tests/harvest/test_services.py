"""Outside services, as their own documentation describes them."""

import pytest

from harvest.entry import HarvestError
from harvest.web import Fetcher
from ontodoc import extract
from tests.harvest.servers import ABSTRACT

FEED = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"><entry><id>{}</id>
<published>2018-12-05T10:00:00Z</published><title>Tides</title><summary>{}</summary>{}</entry></feed>"""


def test_arxiv_gives_a_published_article_its_own_year(site, monkeypatch):
    monkeypatch.setenv("ONTODOC_ARXIV_URL", f"{site.url}/api")
    site.routes["/api"] = FEED.format("", ABSTRACT, "<arxiv:journal_ref>Ports 12 (2020) 2017-2019</arxiv:journal_ref>")
    (record,) = extract("1812.00001")
    assert (record.kind, record.date, record.terms["dateSubmitted"][0].text) == (
        "article-journal",
        "2020",
        "2018-12-05",
    )


def test_arxivs_error_comes_with_status_400(site, monkeypatch):
    monkeypatch.setenv("ONTODOC_ARXIV_URL", f"{site.url}/api")
    site.routes["/api"] = (400, {}, FEED.format("http://arxiv.org/api/errors#id", "incorrect id format", ""))
    assert "incorrect id format" in extract("1812.00001")[0].error


@pytest.mark.parametrize(
    ("robots", "is_allowed"),
    [
        ((501, {}, ""), False),
        ((522, {}, ""), False),
        ("User-agent: harvester\nUser-agent: Onto\nDisallow: /", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: ontodoc\nDisallow: /", False),
    ],
)
def test_robots(site, robots, is_allowed):
    site.routes = {"/robots.txt": robots, "/a": "page"}
    with Fetcher(site.url) as fetcher:
        if is_allowed:
            assert fetcher.get(f"{site.url}/a", robots=True).status == 200
        else:
            with pytest.raises(HarvestError, match=r"robots\.txt"):
                fetcher.get(f"{site.url}/a", robots=True)


def test_add_stops_asking_a_host_that_wants_a_long_pause(site, library):
    site.routes = dict.fromkeys(("/a", "/b"), (429, {"Retry-After": "7200"}, ""))
    report = library.add(f"{site.url}/a", f"{site.url}/b")
    assert (site.requests, ["pause" in failure.error for failure in report.failures]) == (["/a"], [True, True])


def test_a_related_articles_doi_is_not_the_pages(read):
    tags = {"dc.Title": "Why fires burn", "dc.Creator": "Norris Pell", "dc.Type": "article", "dc.Relation": "10.5555/b"}
    head = "".join(f'<meta name="{name}" content="{value}">' for name, value in tags.items())
    assert read("a.html", f"<html><head>{head}</head><body><h1>Why fires burn</h1></body></html>")[0].doi is None


def test_an_untagged_byline_goes_past_surnames_that_are_common_words(read):
    people = ["Ada Okafor", "Maria Corpuz", "Kelvin To", "Ofir Press", "Wei Li"]
    body = f"<h1>Tide Tables in Trees</h1><p>{', '.join(people)}, MIT Press</p><h2>Abstract</h2><p>{ABSTRACT}</p>"
    assert [author.name for author in read("a.html", f"<html><body>{body}</body></html>")[0].authors] == people
