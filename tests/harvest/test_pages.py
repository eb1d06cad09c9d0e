import json

import pytest

from harvest.pages.listing import read_listing
from harvest.pages.page import Page
from ontodoc.errors import InputError
from tests.harvest.servers import ABSTRACT, paper_page, result_page, title_of

TITLE = "Keeping Tide Tables in Balanced Trees"
NAMES = ["Ada Okafor", "Henk van der Vliet"]
BLURB = "The Harbour Library gives readers everywhere free access to the best research on ports."
GERMAN = "Wir beschreiben ein Verfahren, das Gezeitentafeln in balancierten Bäumen hält. " * 5


def meta(**tags):
    pairs = [(name, text) for name, texts in tags.items() for text in ([texts] if isinstance(texts, str) else texts)]
    return "".join(f'<meta name="{name.replace("__", ".")}" content="{text}">' for name, text in pairs)


@pytest.fixture
def page(read):
    def record(head="", body="", **options):
        return read("page.html", f"<html><head>{head}</head><body>{body}</body></html>", **options)[0]

    return record


def names(record):
    return [author.name for author in record.authors]


LINKED = {"@type": "ScholarlyArticle", "headline": TITLE, "author": [{"name": n} for n in NAMES], "abstract": ABSTRACT}
STATE = {"page": {"paper": {"title": TITLE, "authors": NAMES, "abstract": ABSTRACT}}}


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (
            meta(citation_title=TITLE, citation_authors="Okafor, Ada; van der Vliet, Henk", citation_abstract=ABSTRACT),
            "",
        ),
        ("", "<p>Invalid markup" + meta(citation_title=TITLE, citation_author=NAMES * 2, citation_abstract=ABSTRACT)),
        (meta(bepress_citation_title=TITLE, bepress_citation_author=NAMES), f"<div id=abstract>{ABSTRACT}</div>"),
        (meta(eprints__title=TITLE, eprints__creators_name=NAMES, eprints__abstract=ABSTRACT), ""),
        (meta(DC__Title=TITLE, DC__Creator=NAMES, DC__Contributor="Ann Advisor", DC__Description=ABSTRACT), ""),
        (f'<script type="application/ld+json">{json.dumps({"@graph": [LINKED]})}</script>', f"<h1>{TITLE}</h1>"),
        (
            "",
            f"""<div itemscope itemtype="http://schema.org/ScholarlyArticle"><b itemprop=name>{TITLE}</b>
            <i itemprop=author>{NAMES[0]}</i> <i itemprop=author itemscope><b itemprop=name>{NAMES[1]}</b></i>
            <p itemprop=description>{ABSTRACT}</div>""",
        ),
        (f"<title>{TITLE}</title>", f"<script>window.state = {json.dumps(STATE)};</script>"),
        (
            f"<title>{TITLE} | Harbour Library</title>" + meta(description=BLURB),
            f"""<h1><a href="/">Harbour Library</a></h1><h2>{TITLE}</h2><ul class="authors">
            <li>Ada Okafor<sup>1,*</sup><span class="affiliation">Port Harcourt</span><li>Henk van der Vliet</ul>
            <h3>Highlights</h3><p>{BLURB}</p><h3>Abstract</h3><p>{ABSTRACT}</p><p>Keywords: tides, trees</p>""",
        ),
        (
            "<title>Item 17</title>",
            f"""<table><tr><th>Title:<td>{TITLE}<tr><th>Advisor:<td>Advisor, Ann
            <tr><th>Author(s):<td>Okafor, Ada<br>van der Vliet, Henk<tr><th>Abstract:<td>{ABSTRACT}</table>""",
        ),
        (
            "<title>Workshop on Ports</title>",
            f"<h2>{TITLE}</h2><i>{' and '.join(NAMES)}</i><p><b>Abstract.</b> {ABSTRACT}<p><b>Date:</b> 2008",
        ),
    ],
)
def test_each_way_of_stating_a_paper(page, head, body):
    record = page(head, body)
    assert (record.title, names(record), record.abstract) == (TITLE, NAMES, ABSTRACT)


@pytest.mark.parametrize(
    ("description", "body", "abstract"),
    [
        (ABSTRACT[:90] + "...", f"<div class=lead><p>{ABSTRACT}</p></div>", ABSTRACT),
        (BLURB, f"<h2>Summary</h2><p>{ABSTRACT}</p><h2>About us</h2><p>{BLURB}</p>", ABSTRACT),
        (BLURB, f"<div class=abstract><p>{ABSTRACT}</p><p>{GERMAN}</p></div>", ABSTRACT),
        (BLURB, f"<h2>Abstract</h2><h3>Aims</h3><p>{ABSTRACT}</p><p>© 2008 The Board.</p>", f"Aims {ABSTRACT}"),
        (f"{BLURB} " * 5, f"<p>{f'{BLURB} ' * 5}</p>", ""),
        (BLURB, f"<h2>Abstract</h2><section><p>{ABSTRACT}</p></section><p>{BLURB}</p>", ABSTRACT),
        (BLURB, f"<h2>Abstract</h2><p>{ABSTRACT}</p><h2>Background</h2><p>{BLURB}</p>", ABSTRACT),
        (BLURB, f"<div class=abstract>{ABSTRACT[:80]}… <a>more</a> <span hidden>{ABSTRACT}</span></div>", ABSTRACT),
        (BLURB, f"<p><b>Abstract:</b> {ABSTRACT}<p>{BLURB}<p>Keywords: tides", f"{ABSTRACT} {BLURB}"),
        (BLURB, f"<div class=related><h3>Abstract</h3><p>{ABSTRACT}</p></div>", ""),
        (BLURB, "<h2>Abstract</h2><p>No abstract is available for this item.</p>", ""),
    ],
)
def test_the_abstract_is_whole_and_the_papers_own(page, description, body, abstract):
    record = page(meta(citation_title=TITLE, description=description), f"<h1>{TITLE}</h1>{body}")
    assert (record.abstract or "") == abstract


def test_a_long_page_gives_its_whole_abstract_and_its_last_keywords(page):
    paragraphs = [f"Part {number}: {ABSTRACT}" for number in range(30)]
    abstract = f"<section><h2>Abstract</h2><p>{'<p>'.join(paragraphs)}</section>"
    body = f"<h1>{TITLE}</h1>{abstract}<h2>Introduction</h2>{f'<p>{BLURB}' * 500}<h3>Keywords</h3><p>tides; trees"
    record = page(meta(citation_title=TITLE, citation_author=NAMES), body)
    assert (record.abstract, record.keywords) == (" ".join(paragraphs), ["tides", "trees"])


def test_an_author_repeated_for_each_affiliation_is_one(page):
    tags = [meta(citation_author="Okafor, Ada", citation_author_institution=place) for place in ("Lagos", "Delft")]
    record = page(meta(citation_title=TITLE, citation_authors="Okafor, Ada") + "".join(tags))
    assert [(author.name, author.affiliations) for author in record.authors] == [("Ada Okafor", ["Lagos", "Delft"])]


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("CO&amp;lt;sub&amp;gt;2&amp;lt;/sub&amp;gt; &amp;amp; tides", "CO2 & tides"),
        ("When a&lt;b and c&gt;d, R&amp;copy stays", "When a<b and c>d, R&copy stays"),
        ("&lt;i&gt;p&lt;/i&gt; &amp;lt; 0.05 in List&lt;T&gt;", "p < 0.05 in List<T>"),
    ],
)
def test_markup_in_values(page, content, title):
    assert page(meta(citation_title=content)).title == title


def test_identity_never_comes_from_the_references(page):
    body = f"<h1>{TITLE}</h1><p>{{}}</p><h2>References</h2><p>A. Brandt. Ports. doi:10.5555/cited</p>"
    assert page(meta(citation_title=TITLE), body.format("")).doi is None
    assert page(meta(citation_title=TITLE), body.format("https://doi.org/10.5555/own")).doi == "10.5555/own"


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("<title>Attention Required! | Cloudflare</title>", "bot wall"),
        ("<title>Harbour Library</title><h1>Sign in to continue</h1>", "login page"),
        (f"<title>404 Not Found</title>{meta(author='Ada Okafor', description=ABSTRACT * 2)}", "error page"),
        (f"<title>Harbour Library</title>{meta(description=BLURB)}<h1>Welcome to the library</h1>", "no paper"),
        (
            "<title>Proceedings of Ports 2008</title><h1>Proceedings of Ports 2008</h1>"
            + "".join(f'<h3><a href="/p/{n}">{title_of(n)}</a></h3><p class=authors>Ada Okafor</p>' for n in range(3)),
            "list of papers",
        ),
    ],
)
def test_what_is_no_paper_is_refused(read, html, message):
    with pytest.raises(InputError, match=message):
        read("page.html", html)


def test_a_paper_about_errors_is_a_paper(read):
    assert read("page.html", paper_page("Error: A History", NAMES))[0].title == "Error: A History"


def test_a_users_rule_goes_first_and_a_broken_one_is_named(page, tmp_path):
    head = '<link rel="canonical" href="https://ports.example/p/1">' + meta(
        citation_title=TITLE, citation_publication_date="2007/11/02", citation_online_date="2008/03/17"
    )
    rule = tmp_path / "ports.toml"
    rule.write_text('hosts = ["ports.example"]\n[page]\ndate = "meta[name=citation_online_date]"')
    assert (page(head).date, page(head, rules=tmp_path).date) == ("2007-11-02", "2008-03-17")
    (tmp_path / "typo.toml").write_text('[page]\ntitel = "h1"')
    with pytest.raises(InputError, match=r"typo\.toml.*titel"):
        page(head, rules=tmp_path)


def test_acms_portal_of_2008(page):
    body = f"""<table><tr><td class="medium-text" colspan="3"><strong>{TITLE}</strong></table><div class="authors">
        <table><tr><td><a href="a">Ada Okafor</a><td><small>Harbour Works, Lagos, Nigeria</small>
        <tr><td><a href="b">Henk van der Vliet</a><td><small>Delft University</small></table></div>
        <div class="abstract"><p><span class="heading">ABSTRACT</span></p><p class="abstract">{ABSTRACT}</p></div>
        <p class="Categories">Primary Classification:<br><b>H.</b> Information Systems<br><b>H.3</b> INFORMATION
        STORAGE AND RETRIEVAL<br><b>H.3.3</b> Information Search and Retrieval</p>"""
    record = page(body=body)
    assert (record.title, names(record), record.abstract) == (TITLE, NAMES, ABSTRACT)
    assert [subject.code for subject in record.subjects] == ["H.3.3"]


def test_acms_concepts_and_switching_its_rule_off(page, tmp_path):
    ids = ["10002951", "10002951.10003317"]
    body = "<article>" + "".join(f'<a href="/topic/ccs2012/{concept}?expand=all">x</a>' for concept in ids)
    head = '<link rel="canonical" href="https://dl.acm.org/doi/10.5555/1">' + meta(dc__title=TITLE, dc__creator=NAMES)
    assert [subject.label for subject in page(head, body).subjects] == ["Information retrieval"]
    (tmp_path / "acm.toml").touch()
    assert page(head, body, rules=tmp_path).subjects == []


def test_ieee_gives_the_authors_keywords(page):
    keywords = [{"type": "IEEE Keywords", "kwd": ["Oceans"]}, {"type": "Author Keywords ", "kwd": ["tides", "trees"]}]
    script = json.dumps({"title": TITLE, "authors": [{"name": name} for name in NAMES], "keywords": keywords})
    record = page(f"<title>{TITLE}</title>", f"<script>xplGlobal.document.metadata={script};</script>")
    assert (names(record), record.keywords) == (NAMES, ["tides", "trees"])


@pytest.mark.parametrize(
    "pager",
    [
        '<link rel="next" href="?p=3">',
        '<a href="?p=1">Back</a><a href="?p=3" aria-label="Next page"><i class="arrow"></i></a><a href="?p=9">»</a>',
        '<li class="pager-next"><a href="?p=3">⇨</a></li>',
        '<a href="?p=1">1</a> | <b>2</b> | <a href="?p=3">3</a> | <a href="?p=4">4</a>',
    ],
)
def test_the_next_page(pager):
    html = result_page([(f"/p/{n}", title_of(n)) for n in range(2)]).replace("</ul>", "</ul>" + pager)
    listing = read_listing(Page(html, "https://ports.example/list"))
    assert listing == (["https://ports.example/p/0", "https://ports.example/p/1"], "https://ports.example/list?p=3")


def test_results_whose_titles_are_not_links():
    items = "".join(f'<p>{title_of(n)} [<a href="v1/{n}.html">abs</a>] [<a href="{n}.pdf">pdf</a>]' for n in range(3))
    assert read_listing(Page(items, "http://a.example/")).links == [f"http://a.example/v1/{n}.html" for n in range(3)]


@pytest.mark.parametrize("rules", [True, False])
def test_real_pages(shared, rules):
    from benchmarks.pages import accuracy, wrong_other_pages

    scores = accuracy(shared, rules=rules)
    assert min(scores[field] for field in ("title", "authors", "abstract", "doi")) >= 98
    assert wrong_other_pages(shared, rules=rules) == []
