from ontodoc import Author, Record
from tests.pdfs import TITLE, blank_pdf, paper_pdf
from tests.web.serving import page, submit, text_of


def upload(served, *paths):
    return (
        served.script().post("/api/uploads", files=[("files", (path.name, path.read_bytes())) for path in paths]).json()
    )


def test_an_upload_names_the_columns_that_it_left_out(served, tmp_path):
    (table := tmp_path / "a.csv").write_text("Title,Year,Shelf Mark\nOn Indexes,2001,B7\nOn Clouds,2002,C1\n")
    first, second = upload(served, table)
    assert "Shelf Mark" in first["notices"][0] and second["notices"] == []


def test_review_shows_where_an_upload_disagrees_and_confirming_keeps_the_record(served, tmp_path):
    library, browser = served.library, served.browser()
    library.add(Record(title=TITLE, authors=[Author("Helena Marwick")]))
    library.edit(TITLE, authors=["Helena J. Marwick"])
    (outcome,) = upload(served, paper_pdf(tmp_path / "a.pdf"))
    assert "An upload disputes the authors" in text_of(browser.get("/review"))
    form = browser.get(f"/paper/{outcome['paper']}/edit")
    cells = [cell.text_content() for cell in page(form).cssselect("#disagreements td")]
    assert cells == ["Helena J. Marwick", "Helena Marwick; Tomás Quiroga (a.pdf)"]
    submit(browser, form, action="confirm")
    assert ([author.name for author in library.stated(TITLE).authors], library.count_waiting()) == (
        ["Helena J. Marwick"],
        0,
    )


def test_a_pdf_with_no_header_is_filled_in_by_hand_as_typed(served, tmp_path):
    browser = served.browser()
    (outcome,) = upload(served, blank_pdf(tmp_path / "cover.pdf"))
    form = browser.get(f"/paper/{outcome['paper']}/edit")
    assert browser.get(page(form).cssselect(".sheet img")[0].get("src")).content.startswith(b"\x89PNG")
    assert "no title yet" in text_of(submit(browser, form, action="confirm"))
    assert "2023-02-30" in text_of(submit(browser, form, title="Circles", date="2023-02-30"))
    typed = {"title": "Circles", "abstract": "One.\r\n\r\nTwo.", "author__name": "Wei MA", "author__kind": "person"}
    submit(browser, form, action="confirm", **typed)
    (paper,) = served.library.papers()
    assert (paper.record.abstract, paper.record.authors) == ("One.\n\nTwo.", [Author("Wei MA")])


def test_an_upload_and_a_bulk_confirmation_are_each_undone_as_one(served, lines):
    library, browser, script = served.library, served.browser(), served.script()
    outcomes = upload(
        served, lines({"title": "On Indexes"}, name="a.jsonl"), lines({"title": "On Clouds"}, name="b.jsonl")
    )
    published = submit(browser, browser.get("/review"), "[action$=confident]")
    assert library.count() == 2
    submit(browser, published, "[action$=undo]")
    assert (library.count(), library.count("draft")) == (0, 2)
    (step,) = {outcome["step"] for outcome in outcomes}
    assert script.delete(f"/api/steps/{step}").json()["undone"] and library.count("draft") == 0
    assert not script.post(f"/api/steps/{step}/redo").json()["undone"] and library.count("draft") == 2


def test_the_api_gives_a_history_without_paths(served, lines):
    script = served.script()
    (id_,) = served.library.add(path := lines({"title": "On Indexes"})).papers
    script.patch(f"/api/papers/{id_}", json={"changes": {"title": "Mistaken"}})
    history = script.get(f"/api/papers/{id_}/history")
    assert str(path.parent) not in history.text
    taken = script.post(f"/api/papers/{id_}/history/{history.json()[-1]['number']}/take-back")
    assert taken.json()["record"]["title"] == "On Indexes"
