import re

import pytest
from fastapi.routing import iter_route_contexts

from ontodoc.export import FORMATS
from ontodoc.web import throttle
from ontodoc.web.app import create_app
from tests.web.serving import BROWSER, NAME, PASSWORD, page, serving, submit, text_of

GROBID = {
    f"/api/process{name}" for name in ("HeaderDocument", "FulltextDocument", "References", "Citation", "CitationList")
}
OPEN_TO_ALL = {"/signin", "/setup", "/api/isalive", "/api/version", *GROBID}
PUBLIC = """
/ /1/1 /area/1 /areas /organization/1 /paper/1 /paper/1/reviewers /person/1 /query /query/1 /resource /search /topics
/topics/1/1 /oai /oai/qdc.xsd /sparql /openapi.json /api /api/areas /api/export /api/papers /api/papers/1
/api/papers/1/references /work/1 /api/papers/1/reviewers /api/people/1 /api/queries /api/queries/1 /api/topics
"""


def routes(site):
    """Every method and path that the application has, with its parameters filled in."""
    for route in iter_route_contexts(create_app(site).routes):
        for method in getattr(route, "methods", None) or ():
            yield method, re.sub(r"\{.*?\}", "1", route.path.replace("{action}", "remove"))


def sign_in(client, name=NAME, password=PASSWORD, **more):
    return client.post("/signin", data={"name": name, "password": password, **more})


def test_no_route_answers_without_signing_in(served):
    stranger = served.client()
    answers = {(method, path): stranger.request(method, path).status_code for method, path in routes(served.site)}
    assert len(answers) > 60
    assert {path for (_, path), status in answers.items() if status != 401} == OPEN_TO_ALL


def test_a_route_is_private_unless_it_is_listed_as_public(public):
    stranger = public.client()
    read = (path for method, path in routes(public.site) if method == "GET")
    assert {path for path in read if stranger.get(path).status_code != 401} - OPEN_TO_ALL == set(PUBLIC.split())


def test_the_public_cannot_change_anything(public):
    stranger = public.client()
    changing = [(method, path) for method, path in routes(public.site) if method != "GET"]
    allowed = {path for method, path in changing if stranger.request(method, path).status_code != 401}
    assert allowed == {"/setup", *GROBID, "/sparql", "/oai"}


def test_a_session_needs_the_csrf_token_on_every_change(served):
    browser = served.browser()
    changing = [(method, path) for method, path in routes(served.site) if method != "GET"]
    unchecked = {path for method, path in changing if browser.request(method, path).status_code != 403}
    assert unchecked == {"/signin", *GROBID, "/sparql", "/oai"}


def test_the_public_sees_no_drafts_emails_accounts_or_paths(public):
    stranger, library = public.client(), public.library
    people = {creator.iri for paper in library.papers() for creator in paper.creators}
    paths = ["/", "/search", "/search?q=skip", "/areas", "/area/H", "/topics", "/api/topics", "/api/papers?facets=1"]
    paths += [
        f"{start}/{id_}{end}" for id_ in public.ids for start in ("/paper", "/api/papers") for end in ("", "/reviewers")
    ]
    paths += [f"{start}/{iri.rpartition('/')[2]}" for iri in people for start in ("/person", "/api/people")]
    paths += [f"/api/export?format={name}" for name in FORMATS]
    paths += [f"/oai?verb=ListRecords&metadataPrefix={prefix}" for prefix in ("oai_dc", "qdc")]
    paths += ["/sparql?query=SELECT * { ?s ?p ?o }", f"/?done=removed&paper={public.draft}"]
    for path in paths:
        response = stranger.get(path)
        assert response.status_code == 200, path
        for secret in ("Unannounced", "Yuri", public.draft, "example.org", "private-folder", "argon2", "/examples/"):
            assert secret not in response.text, (path, secret)
    assert "private.example.org" in public.script().get(f"/api/papers/{public.ids[0]}").text


def test_a_draft_is_as_absent_to_the_public_as_what_never_was(public):
    stranger = public.client()
    zelda = public.library.show(public.draft).creators[0].iri
    for path in ("/paper/{}", "/api/papers/{}", "/paper/{}/reviewers", "/search?like={}", "/api/export?id={}"):
        answers = [stranger.get(path.format(id_)) for id_ in (public.draft, public.removed, "0123456789ab")]
        assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[-1].text)}
    assert stranger.get(zelda.replace(public.site.base, "/")).status_code == 404
    assert stranger.get("/resource", params={"iri": zelda}).status_code == 404
    for path in ("/paper/{}/pdf", "/paper/{}/page/1.png", "/paper/{}/edit", "/api/papers/{}/claims"):
        assert stranger.get(path.format(public.ids[-1])).status_code == 401
        assert public.script().get(path.format(public.ids[-1])).status_code == 200


def test_like_never_names_a_local_file(public):
    records = public.site.folder.parent / "records.jsonl"
    assert public.client().get("/api/papers", params={"like": str(records)}).status_code == 404


def test_the_setup_link_works_once(tmp_path):
    with serving(tmp_path, account=False) as served:
        browser, key = served.client(headers=BROWSER, follow_redirects=True), served.site.invitation
        assert "no account yet" in text_of(browser.get("/"))
        assert key not in browser.get("/signin").text
        assert [browser.get("/setup", params={"key": wrong}).status_code for wrong in ("", "guess")] == [403, 403]
        form = browser.get("/setup", params={"key": key})
        assert "passwords differ" in text_of(submit(browser, form, "form", name="ana", password=PASSWORD, again="x"))
        assert "8 to" in text_of(submit(browser, form, "form", name="ana", password="short", again="short"))
        assert "No papers yet" in text_of(submit(browser, form, "form", name="ana", password=PASSWORD, again=PASSWORD))
        assert submit(browser, form, "form", name="eve", password=PASSWORD, again=PASSWORD).status_code == 403
        assert served.library.users.names() == ["ana"]
        assert served.library.ledger.value("SELECT password FROM accounts").startswith("$argon2id$")


def test_signing_in_leads_back_and_signing_out_ends_the_session(served):
    browser = served.client(headers=BROWSER, follow_redirects=True)
    answer = submit(browser, browser.get("/search?q=a+b"), "form", name=NAME.upper(), password=PASSWORD)
    assert answer.url.raw_path == b"/search?q=a+b"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.history[0].headers["set-cookie"].split("; "))
    copied = served.client(cookies=dict(browser.cookies))
    assert copied.get("/api/papers").status_code == 200
    submit(browser, answer, "header form")
    assert copied.get("/api/papers").status_code == 401


@pytest.mark.parametrize(
    "elsewhere", ["//other.invalid", "/\\other.invalid", "https://other.invalid", "/\t/other.invalid"]
)
def test_signing_in_never_leads_to_another_site(public, elsewhere):
    assert (
        public.browser().get("/signin", params={"next": elsewhere}, follow_redirects=False).headers["location"] == "/"
    )


def test_guessing_is_throttled(served):
    client = served.client()
    assert [sign_in(client, password="wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    refusal = sign_in(client, name=f" {NAME.upper()}")
    assert refusal.status_code == 429
    assert 0 < int(refusal.headers["retry-after"]) <= throttle.WINDOW_SECONDS


def test_one_address_locks_nobody_else_out_and_is_let_in_again(monkeypatch):
    limit = throttle.Throttle()
    assert [bool(limit.wait("a", "ana")) for _ in range(100)] == [False] * 5 + [True] * 95
    assert not limit.wait("b", "ana")
    assert [bool(limit.wait("c", f"name {number}")) for number in range(21)] == [False] * 20 + [True]
    monkeypatch.setattr(throttle, "WINDOW_SECONDS", 0)
    assert not limit.wait("a", "ana")


def test_changing_the_password_ends_other_sessions(served):
    browser, other = served.browser(), served.browser()
    form, new = (browser.get("/account"), "[action$=password]"), {"password": "a better one", "again": "a better one"}
    assert submit(browser, *form, current="wrong", **new).status_code == 400
    submit(browser, *form, current=PASSWORD, **new)
    assert other.get("/account").url.path == "/signin"
    assert sign_in(served.client(), password="a better one").status_code == 303


def test_a_token_works_until_it_is_revoked(served):
    browser = served.browser()
    created = submit(browser, browser.get("/account"), "[action$=tokens]", label="harvest")
    secret = page(created).get_element_by_id("secret").text
    assert secret not in browser.get("/account").text
    bearer, basic = served.client(headers={"Authorization": f"Bearer {secret}"}), served.client(auth=("any", secret))
    assert [client.get("/api/papers").status_code for client in (bearer, basic)] == [200, 200]
    assert bearer.post("/account/tokens").status_code == 403
    assert served.client(cookies={served.site.cookie: secret}).get("/api/papers").status_code == 401
    submit(browser, created, "[action$=revoke]")
    assert [client.get("/api/papers").status_code for client in (bearer, basic)] == [401, 401]


def test_an_old_session_expires(served):
    browser = served.browser()
    served.library.ledger.db.execute("UPDATE credentials SET created = datetime('now', '-15 days')")
    assert browser.get("/").url.path == "/signin"


def test_hosts_origins_and_headers(public):
    client = public.script()
    assert client.get("/", headers={"Host": "rebound.invalid"}).status_code == 400
    assert client.get("/", headers={"Host": "localhost:1"}).status_code == 200
    for foreign in ({"Origin": "https://other.invalid"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.post("/api/queue/confident", headers=foreign).status_code == 403
        assert client.post("/signin", headers=foreign).status_code == 403
    for path in ("/", "/nothing", "/static/style.css"):
        assert "default-src 'none'; script-src 'self';" in client.head(path).headers["content-security-policy"]
    assert client.post("/sparql", data={"query": "#" * 6_000_000}).status_code == 413


def test_behind_a_proxy(tmp_path):
    with serving(tmp_path, url="https://papers.example.org/library/") as served:
        client = served.client(headers={"Host": "papers.example.org", "Origin": "https://papers.example.org"})
        answer = sign_in(client)
        assert answer.headers["location"] == "/library/"
        assert {"Secure", "Path=/library"} <= set(answer.headers["set-cookie"].split("; "))
        links = page(served.browser().get("/upload")).xpath("//@href | //@src | //@action")
        assert all(link.startswith(("/library/", "#")) for link in links)
        assert ">https://papers.example.org/library/oai<" in served.script().get("/oai?verb=Identify").text
        assert served.client().post("/api/processHeaderDocument").status_code == 401
        assert served.script().post("/api/processHeaderDocument").status_code == 400


def test_beyond_loopback_grobid_needs_a_token_and_unknown_names_are_still_refused(tmp_path):
    with serving(tmp_path, host="0.0.0.0") as served:  # the setting only: the socket stays on loopback
        assert served.client().post("/api/processHeaderDocument").status_code == 401
        statuses = [served.script().get("/", headers={"Host": host}).status_code for host in ("192.0.2.1", "a.invalid")]
        assert statuses == [200, 400]
