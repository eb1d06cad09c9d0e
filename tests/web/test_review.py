import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.datastructures import FormData

from ontodoc import Author, Record
from ontodoc.graph.vocabulary import TERMS
from ontodoc.normalize.records import normalize
from ontodoc.record import Claim, Evidence, Subject, Value
from ontodoc.web.pages import form
from tests.pdfs import TITLE, paper_pdf
from tests.web.serving import HOSTILE, RECORDS, page, serving, submit, text_of

JSON = {"Content-Type": "application/json"}
BIBTEX = (
    "@article{a, title={Counting Shared Instances}, author={Silva, Ana}, year=2008, file={%s}}\n@article{b, title={"
)


def upload(served, name, content):
    response = served.script().post("/api/uploads", files={"files": (name, content)})
    assert response.status_code == 200, response.text
    return response.json()


def add_reading(library, title, confidence, *, draft=True):
    """As if the extractor had read it with this confidence."""
    record = Record(
        title=title,
        authors=[Author("Ana Silva", ["University of Northmere"], "ana@example.org"), Author("Wei Wang")],
        abstract=f"All about {title}.",
        year=2008,
        kind="article-journal",
        evidence={"title": Evidence(confidence)},
        doubtful=confidence < 0.9,
    )
    claim = Claim(key=title, method="extraction", source=f"{title}.pdf", record=record)
    return library.add_claims([claim], draft=draft).papers[0]


def test_an_uploaded_pdf_waits_as_a_draft_beside_its_page(served, tmp_path):
    pdf = paper_pdf(tmp_path / "a.pdf").read_bytes()
    (outcome,) = upload(served, "C:\\Users\\ana\\..\\paper.pdf", pdf)
    assert [outcome[key] for key in ("source", "status", "title", "error")] == ["paper.pdf", "added", TITLE, None]
    assert (served.library.count("draft"), served.library.count()) == (1, 0)
    assert upload(served, "paper.pdf", pdf)[0]["status"] == "unchanged"

    browser, address = served.browser(), f"/paper/{outcome['paper']}"
    review = browser.get(f"{address}/edit")
    assert {"title", "authors", "abstract"} <= set(page(review).xpath("//g[rect]/@data-field"))
    assert browser.get(page(review).cssselect(".sheet img")[0].get("src")).content.startswith(b"\x89PNG")
    assert browser.get(f"{address}/page/9.png").status_code == 404
    assert browser.get(f"{address}/pdf").content == pdf

    saved = submit(browser, review, title="Corrected")
    again = browser.post(f"{address}/reprocess", data={"csrf": page(saved).forms[0].fields["csrf"]})
    assert "read again" in text_of(again)
    assert served.library.show(outcome["paper"]).record.title == "Corrected"


def test_a_bibliography_never_brings_a_local_file_in(served, tmp_path):
    outcomes = upload(served, "refs.bib", BIBTEX % paper_pdf(tmp_path / "private.pdf"))
    good, broken = sorted(outcomes, key=lambda outcome: outcome["status"])
    assert (good["title"], broken["status"]) == ("Counting Shared Instances", "failed")
    assert [source.name for source in served.library.show(good["paper"]).sources] == ["refs.bib"]
    assert not (served.site.folder / "pdfs").exists()


def test_bad_uploads_are_named_and_the_rest_goes_on(tmp_path):
    with serving(tmp_path, max_upload=100_000) as served:
        files = [("files", (name, b"not a paper")) for name in ("a.pdf", "10.5555/x", "..", "zip::a.ttl", "é" * 300)]
        outcomes = (
            served.script().post("/api/uploads", files=[*files, ("files", ("a.jsonl", '{"title": "Kept"}'))]).json()
        )
        assert [outcome["status"] for outcome in outcomes] == ["failed"] * 5 + ["added"]
        assert all(outcome["error"] and "/tmp" not in outcome["error"] for outcome in outcomes[:5])
        assert served.script().post("/api/uploads", files={"files": ("big.pdf", b"0" * 200_000)}).status_code == 413
        assert "up to 0.1 MB" in served.script().post("/api/uploads", content=b"0" * 6_000_000).text
        assert served.script().post("/api/uploads").status_code == 400


def test_the_queue_runs_from_the_least_certain(served):
    library, browser = served.library, served.browser()
    sure, worst, middling = (add_reading(library, *row) for row in [("Sure", 0.99), ("Worst", 0.2), ("Middling", 0.7)])
    live = add_reading(library, "Doubted though live", 0.5, draft=False)
    add_reading(library, "Trusted and live", 0.99, draft=False)
    queue = browser.get("/review")
    assert page(queue).xpath("//h3/a/@href") == [f"/paper/{id_}/edit" for id_ in (worst, live, middling, sure)]
    review = browser.get(f"/paper/{live}/edit")
    assert page(review).xpath("//*[contains(@class, 'field unsure')]/@data-field") == ["title"]

    assert submit(browser, review, action="confirm").url.path == f"/paper/{middling}/edit"
    vouched = [source.fields for source in library.show(live).sources if source.method == "confirmation"]
    assert vouched == [("abstract", "authors", "title")]
    submit(browser, queue, "[action$=confident]")
    assert [paper.id for paper in library.queue().papers] == [worst, middling]
    assert (library.show(sure).state, len(library.show(sure).sources)) == ("live", 1)
    assert submit(browser, browser.get(f"/paper/{middling}/edit"), action="confirm").url.path == f"/paper/{worst}/edit"
    assert "Nothing waits" in text_of(submit(browser, browser.get(f"/paper/{worst}/edit"), action="confirm"))


def test_only_what_was_changed_becomes_a_correction(served):
    library, browser = served.library, served.browser()
    id_ = add_reading(library, "A Title", 0.5)
    saved = submit(browser, browser.get(f"/paper/{id_}/edit"))
    assert len(library.claims(id_)) == 1
    submit(
        browser,
        saved,
        date="March 2009",
        abstract="",
        subjects=["H.3.3"],
        author__name=["Wang, Wei", "Ana Silva"],
        author__affiliations=["Aobadai University\r\nValdeluz Institute", ""],
        author__email=["", "ana@example.org"],
    )
    paper = library.show(id_)
    assert paper.sources[0].fields == ("abstract", "authors", "date", "subjects", "year")
    assert (paper.state, paper.record.date, paper.record.abstract) == ("draft", "2009-03", None)
    assert [(author.name, author.affiliations, author.email) for author in paper.record.authors] == [
        ("Wei Wang", ["Aobadai University", "Valdeluz Institute"], None),
        ("Ana Silva", [], "ana@example.org"),
    ]
    assert [(subject.code, subject.origin) for subject in paper.record.subjects] == [("H.3.3", "confirmed")]


def test_suggestions_stay_predictions_until_they_are_ticked(served):
    library, browser = served.library, served.browser()
    (id_,) = library.add(Record(title=RECORDS[0]["title"], abstract=RECORDS[0]["abstract"]), draft=True).papers
    review = browser.get(f"/paper/{id_}/edit")
    best = page(review).xpath("//*[@id='picked']//input[not(@checked)]/@value")[0]
    submit(browser, review, action="confirm")
    assert {subject.origin for subject in library.show(id_).record.subjects} == {"predicted"}
    submit(browser, browser.get(f"/paper/{id_}/edit"), subjects=[best])
    assert [(subject.code, subject.origin) for subject in library.show(id_).record.subjects] == [(best, "confirmed")]


def test_every_dublin_core_property_can_be_set_and_emptied(served):
    library, browser = served.library, served.browser()
    id_ = add_reading(library, "A Title", 0.5)
    review = browser.get(f"/paper/{id_}/edit")
    offered = page(review).xpath("//*[@id='terms']//option/@value")
    assert len(offered) == 51
    texts = [{"date": "2008-03", "language": "por"}.get(TERMS[name].kind, f"Some {name}") for name in offered]
    saved = submit(browser, review, term__name=offered, term__text=texts)
    assert library.show(id_).record.terms == {name: [Value(text)] for name, text in zip(offered, texts, strict=True)}
    submit(browser, saved, term__text=[])
    assert library.show(id_).record.terms == {}


@pytest.mark.parametrize(
    "wrong", [{"date": "some day"}, {"doi": "no doi"}, {"title": " "}, {"author__orcid": ["0000-0000-0000-0000"]}]
)
def test_a_refused_form_keeps_what_was_typed(public, wrong):
    browser, before = public.browser(), public.library.show(public.draft)
    answer = submit(browser, browser.get(f"/paper/{public.draft}/edit"), venue="Typed", action="confirm", **wrong)
    assert answer.status_code == 400
    assert page(answer).cssselect("[role=alert]")
    assert page(answer).get_element_by_id("record").fields["venue"] == "Typed"
    assert public.library.show(public.draft) == before


def test_two_editors_do_not_overwrite_each_other(served):
    id_ = add_reading(served.library, "A Title", 0.5)
    ana, wei = served.browser(), served.browser()
    anas, weis = ana.get(f"/paper/{id_}/edit"), wei.get(f"/paper/{id_}/edit")
    submit(ana, anas, title="Ana's Title", venue="Ana's Journal")
    assert submit(wei, weis, action="confirm").status_code == 409
    refusal = submit(wei, weis, title="Wei's Title", volume="7")
    assert refusal.status_code == 409
    assert "Your title would replace theirs: Ana's Title" in text_of(refusal)
    assert served.library.show(id_).record.title == "Ana's Title"
    submit(wei, refusal)
    record = served.library.show(id_).record
    assert (record.title, record.venue, record.volume) == ("Wei's Title", "Ana's Journal", "7")


def test_a_deletion_can_be_undone(served):
    id_, browser = add_reading(served.library, "A Title", 0.99, draft=False), served.browser()
    csrf = page(browser.get("/")).forms[0].fields["csrf"]
    deleted = browser.post(f"/paper/{id_}/remove", data={"csrf": csrf})
    assert served.library.count() == 0
    assert "A Title" in text_of(browser.get("/review/removed"))
    assert submit(browser, deleted, ".notice form").url.path == f"/paper/{id_}"
    assert served.library.count() == 1


def test_duplicates_are_settled_and_old_addresses_lead_on(served):
    library, browser = served.library, served.browser()
    title, ana = "Counting the Shared Instances of Library Ontologies", [Author("Ana Silva")]
    library.add(*(Record(title=title, authors=ana, year=2008, doi=f"10.5555/{n}") for n in (1, 2)))
    one, other = library.papers()
    merged = submit(browser, browser.get("/review/duplicates"), ".card form:has([value=same])")
    assert library.count() == 1
    assert browser.get(f"/paper/{other.id}").url.path == f"/paper/{one.id}"
    undone = submit(browser, merged, ".notice form")
    assert library.count() == 2
    assert "No doubtful pairs" in text_of(submit(browser, undone, "form:has([value=different])"))


def test_the_api_does_what_the_pages_do(served):
    script, id_ = served.script(), add_reading(served.library, "A Title", 0.5)
    address, paper = f"/api/papers/{id_}", script.get("/api/queue").json()["papers"][0]
    correction = {"changes": {"title": HOSTILE, "rights": "Open"}, "revision": paper["revision"]}
    assert script.patch(address, json=correction).json()["record"]["title"] == HOSTILE
    assert script.patch(address, json=correction).status_code == 409
    assert "colour" in script.patch(address, json={"changes": {"colour": "red"}}).json()["detail"]
    assert script.patch(address, content=r'{"changes": {"doi": "\ud800"}}', headers=JSON).status_code == 400
    script.post(f"{address}/confirm")
    assert script.get("/api/papers?q=hyperlink").json()["total"] == 1
    assert script.delete(address).json()["state"] == "removed"
    assert script.get("/api/removed").json()["total"] == 1
    assert script.post(f"{address}/restore").json()["state"] == "live"


texts = st.text(max_size=12)
authors = st.builds(Author, texts, st.lists(texts, max_size=2), st.none() | texts, is_organization=st.booleans())
values = st.lists(st.builds(Value, texts, st.sampled_from([None, "por"]), st.sampled_from([None, "urn:a"])), max_size=2)
records = st.builds(
    Record,
    title=texts,
    abstract=texts,
    authors=st.lists(authors, max_size=3),
    keywords=st.lists(texts, max_size=3),
    subjects=st.lists(st.sampled_from([Subject("H.3"), Subject(label="Bees"), Subject(iri="urn:b")])),
    terms=st.dictionaries(st.sampled_from(list(TERMS)), values, max_size=3),
)


@given(records)
def test_an_untouched_form_changes_nothing(record):
    entries = form.entries_of(normalize(record, detect=False))
    sent = [(field, entry) for field, entry in entries.items() if isinstance(entry, str)]
    sent += [("subjects", key) for key in entries.get("subjects", [])]
    for row in entries.get("authors", []):
        sent += [(f"author.{column}", cell.replace("\n", "\r\n")) for column, cell in row._asdict().items()]
    for term, row in ((name, value) for name in TERMS for value in entries.get(f"terms.{name}", [])):
        sent += [("term.name", term), *((f"term.{column}", cell) for column, cell in row._asdict().items())]
    typed = form.Submission.of(FormData([*sent, ("shown", "{}"), ("revision", "1")]))
    typed.shown = form.fingerprints(entries)
    assert typed.edits() == {}
