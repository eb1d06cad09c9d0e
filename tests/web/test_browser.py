"""The pages in a real Chromium, with their scripts and their content security policy at work."""

import shutil
from pathlib import Path

import pytest
from lxml import etree

from tests.pdfs import EXAMPLES
from tests.web.serving import HOSTILE, NAME, PASSWORD

pytestmark = pytest.mark.heavy

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
REAL = EXAMPLES.parent.parent / "shared" / "papers" / "whole" / "pdf"


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def tab(chromium, served):
    """Signed in. A script error, a dialog, a refusal by the policy or a request to another host fails the test."""
    faults = []
    with chromium.new_context(base_url=served.address) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.type), dialog.accept()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(served.address) or faults.append(request.url))
        page.goto("/")
        page.get_by_label("Name").fill(NAME)
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_text("No papers yet").wait_for()
        yield page
    assert faults == []


def test_from_upload_to_deletion(tab, served, tmp_path):
    from playwright.sync_api import expect

    pdfs = sorted((REAL if REAL.is_dir() else EXAMPLES / "papers").glob("*.pdf"))[:4]
    (broken := tmp_path / "broken.pdf").write_text("<b>not a PDF</b>")
    tab.get_by_role("navigation").get_by_text("Upload").click()
    tab.locator("[type=file]").set_input_files([*pdfs, broken])
    expect(tab.locator("#summary")).to_have_text("5 of 5 processed, 1 failed")
    expect(tab.get_by_text("New draft")).to_have_count(4)

    tab.locator("#uploads a").first.click()
    tab.wait_for_load_state()
    id_ = tab.url.split("/")[-2]
    read = [author.name for author in served.library.show(id_).record.authors]
    assert tab.locator(".sheet img").first.evaluate("image => image.naturalWidth") > 500
    tab.locator(".sheet [data-field=title] rect").first.click()
    expect(tab.locator("[name=title]")).to_be_focused()
    tab.locator("[name=title]").fill(HOSTILE)
    tab.get_by_text("Add an author").click()
    tab.keyboard.type("Carvalhosa, Inês")
    tab.get_by_label("Move up").last.click()
    tab.get_by_label("Search the ACM tree").fill("digital libraries")
    tab.locator(".tree").get_by_label("H.3.7").check()
    expect(tab.locator("#picked").get_by_label("H.3.7")).to_be_checked()
    tab.get_by_text("All other Dublin Core properties").click()
    tab.get_by_label("Property", exact=True).select_option("rights")
    tab.get_by_label("Value", exact=True).last.fill("Open to all")
    tab.keyboard.press("Escape")
    tab.keyboard.press("c")
    expect(tab.get_by_role("status")).to_have_text(f"Confirmed: {HOSTILE}")
    assert tab.url.split("/")[-2] in {draft.id for draft in served.library.papers("draft")}
    record = served.library.show(id_).record
    assert [author.name for author in record.authors] == [*read[:-1], "Inês Carvalhosa", read[-1]]

    query = (
        "SELECT ?title ?paper { ?paper dcterms:title ?title; dcterms:subject area:H.3.7; dcterms:rights 'Open to all' }"
    )
    tab.goto("/query")
    tab.get_by_role("textbox", name="Query").fill(query)
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".results td").first).to_have_text(HOSTILE)
    answer = tab.url
    tab.locator(".results a").click()
    expect(tab.locator("h1")).to_have_text(HOSTILE)
    expect(tab).to_have_title(f"{HOSTILE} · OntoDoc")

    tab.get_by_label("Format").select_option("oai_dc")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Export").click()
    exported = etree.fromstring(Path(download.value.path()).read_bytes())
    assert (exported.findtext(".//{*}title"), exported.findtext(".//{*}rights")) == (HOSTILE, "Open to all")

    tab.keyboard.press("e")
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_role("status")).to_contain_text(f"Deleted: {HOSTILE}")
    tab.goto(answer)
    expect(tab.get_by_role("status")).to_have_text("0 rows")


def test_no_page_is_wider_than_a_phone(tab, served):
    library = served.library
    first, *_ = library.add(EXAMPLES / "papers").papers
    library.find_topics(k=2)
    person = library.show(first).creators[0].iri.replace(served.site.base, "/")
    tab.set_viewport_size({"width": 360, "height": 740})
    paths = ["/", "/search", "/areas", "/area/H", "/topics", "/query/papers", "/upload", "/review", "/account", "/api"]
    for path in [*paths, person, f"/paper/{first}", f"/paper/{first}/edit"]:
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
