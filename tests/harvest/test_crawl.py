import gzip
import time

import pytest

from harvest.addresses import is_private
from harvest.entry import HarvestError
from harvest.web import DisallowedError, Fetcher, Limits
from tests.harvest.servers import SURNAMES, TOPICS, in_turn, paper_page, result_page, serving, title_of
from tests.pdfs import paper_pdf


@pytest.fixture
def shelf(site):
    """Six papers on two result pages."""
    links = [(f"/paper/{n}?CFID=12&CFTOKEN=34", title_of(n)) for n in range(6)]
    site.routes = {"/list": result_page(links[:3], "/list?page=2"), "/list?page=2": result_page(links[3:])}
    for n in range(6):
        site.routes[f"/paper/{n}"] = paper_page(title_of(n), [f"Ada {SURNAMES[n]}"], pdf=f"/files/{n}.pdf")
    return site


def crawl(library, site, **options):
    site.requests.clear()
    return library.harvest(f"{site.url}/list", **{"delay": 0} | options)


def fetched(site, start="/paper/"):
    return [path.partition("?")[0] for path in site.requests if path.startswith(start)]


def test_the_command_walks_every_result_page(run, shelf, library):
    result = run("harvest", f"{shelf.url}/list", "--delay", 0)
    assert (result.exit_code, library.count()) == (0, 6)
    assert "Reached the end" in result.stderr
    assert shelf.requests[0] == "/robots.txt"
    assert [agent.split("/")[0] for agent in shelf.agents] == ["OntoDoc"]
    assert {paper.record.url for paper in library.papers()} == {f"{shelf.url}/paper/{n}" for n in range(6)}


def test_a_limited_run_is_resumed_and_nothing_is_fetched_twice(library, shelf):
    assert not crawl(library, shelf, limit=4).complete
    assert library.count() == 4
    assert crawl(library, shelf).complete
    assert (fetched(shelf), "/list" in shelf.requests) == (["/paper/4", "/paper/5"], False)
    assert crawl(library, shelf).counts == {"unchanged": 6}
    assert fetched(shelf) == []


def test_pdfs_join_their_pages_and_are_downloaded_once(library, shelf, tmp_path):
    for n in range(2):
        shelf.routes[f"/files/{n}.pdf"] = paper_pdf(
            tmp_path / "a.pdf", f"Heading {SURNAMES[n]}", abstract=TOPICS[n] * 20
        ).read_bytes()
    crawl(library, shelf, pdfs=True, limit=2, jobs=1)
    papers = list(library.papers())
    assert [paper.record.title for paper in papers] == [title_of(0), title_of(1)]
    assert all(library.pdf_path(paper) for paper in papers)
    report = crawl(library, shelf, pdfs=True)
    assert fetched(shelf, "/files/") == [f"/files/{n}.pdf" for n in range(2, 6)]
    assert [failure.source for failure in report.failures] == [f"{shelf.url}/files/{n}.pdf" for n in range(2, 6)]
    assert not list(library.path.glob("pages/*.pdf"))


def test_robots_txt_is_obeyed_also_after_a_redirect(library, shelf):
    shelf.routes["/robots.txt"] = "User-agent: *\nDisallow: /paper/1\nDisallow: /*secret$\n"
    shelf.routes["/paper/2"] = (302, {"Location": "/my/secret"}, "")
    crawl(library, shelf)
    assert library.count() == 4
    assert not fetched(shelf, "/paper/1") + fetched(shelf, "/my")


def test_nothing_is_crawled_while_robots_txt_cannot_be_read(library, shelf):
    shelf.routes["/robots.txt"] = (500, {}, "")
    assert not crawl(library, shelf).complete
    assert set(shelf.requests) == {"/robots.txt"}


def test_the_pace_is_the_slower_of_ours_and_the_sites(library, shelf, pauses):
    shelf.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 50\n"
    crawl(library, shelf, delay=5, limit=1)
    assert [round(pause, -1) for pause in pauses[-2:]] == [50, 50]


def test_retry_after_is_honoured_and_a_broken_page_costs_only_itself(library, shelf, pauses):
    shelf.routes["/paper/0"] = in_turn((429, {"Retry-After": "17"}, ""), shelf.routes["/paper/0"])
    page, shelf.routes["/paper/1"] = shelf.routes["/paper/1"], (500, {}, "")
    report = crawl(library, shelf)
    assert [pause for pause in pauses if pause] == [17, 1, 3, 9]
    assert (library.count(), [failure.error for failure in report.failures]) == (5, ["the server answered 500"])
    shelf.routes["/paper/1"] = page
    crawl(library, shelf)
    assert (library.count(), fetched(shelf)) == (6, ["/paper/1"])


@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_bot_wall_ends_the_crawl_at_once(library, shelf, status):
    shelf.routes["/paper/1"] = (status, {}, "<html><title>Just a moment...</title></html>")
    report = crawl(library, shelf)
    assert (report.complete, library.count(), fetched(shelf)) == (False, 1, ["/paper/0", "/paper/1"])
    assert "bot wall" in report.failures[0].error


def test_result_pages_that_go_round_in_a_circle_end(library, shelf):
    shelf.routes["/list?page=2"] = result_page([("/paper/3", title_of(3))], "/list")
    assert crawl(library, shelf).complete
    assert library.count() == 4


def test_an_error_page_in_place_of_results_is_no_end(library, shelf):
    shelf.routes["/list?page=2"] = "<title>Service Unavailable</title>"
    report = crawl(library, shelf)
    assert (report.complete, "error page" in report.failures[0].error) == (False, True)


def test_a_page_cannot_steer_the_crawler_elsewhere(library, shelf, tmp_path):
    local = paper_pdf(tmp_path / "private.pdf").as_uri()
    with serving("127.0.0.2") as other:
        shelf.routes["/list?page=2"] = result_page([(f"{other.url}/paper/9", title_of(9))], f"{other.url}/list")
        shelf.routes["/paper/0"] = (302, {"Location": f"{other.url}/paper/0"}, "")
        shelf.routes["/paper/1"] = paper_page(title_of(1), ["Ada Okafor"], pdf=local)
        shelf.routes["/files/2.pdf"] = (302, {"Location": f"{other.url}/2.pdf"}, "")
        crawl(library, shelf, pdfs=True)
        assert other.requests == []
    assert [library.pdf_path(paper) for paper in library.papers()] == [None, None]


def test_a_name_that_turns_private_after_the_check_is_sent_nothing(site, monkeypatch):
    monkeypatch.setattr("harvest.web.resolves_to_private", lambda host: False)
    with serving("127.0.0.2") as other, Fetcher(site.url) as fetcher:
        with pytest.raises(DisallowedError, match="private"):
            fetcher.get(other.url)
        assert other.requests == []


def test_which_addresses_are_private():
    private = ["10.1.2.3", "127.0.0.9", "169.254.1.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "::ffff:10.0.0.1"]
    assert all(map(is_private, [*private, "64:ff9b::a00:1", "fe80::1%eth0"]))
    assert not any(map(is_private, ["93.184.216.34", "2606:2800:220:1::1"]))


def trickle(_):
    return 200, {}, (time.sleep(0.02) or "x" for _ in range(500))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("x" * 2000, "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 10**5)), "larger than the limit"),
        (trickle, "longer than the limit"),
        ((302, {"Location": "/a"}, ""), "redirects"),
        ((302, {"Location": "file:///nowhere.pdf"}, ""), "not an http"),
        ((503, {"Retry-After": "86400"}, ""), "pause of 86,400 s"),
    ],
)
def test_answers_are_bounded(site, answer, message):
    site.routes["/a"] = answer
    limits = Limits(bytes=1000, seconds=0.2 if answer is trickle else 60)
    with Fetcher(site.url, limits=limits) as fetcher, pytest.raises(HarvestError, match=message):
        fetcher.get(f"{site.url}/a")
