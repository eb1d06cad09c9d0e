"""Harvest a site with its PDFs, train, and the extractor knows that site's layout."""

import re

from ontodoc.extraction import extract_pdf
from tests.extraction.test_training import house_style
from tests.harvest.servers import paper_page, result_page


def test_a_harvested_site_teaches_its_layout(run, site, library):
    links = []
    for number in range(18):
        site.routes[f"/{number}.pdf"], known = house_style(number)
        site.routes[f"/paper/{number}"] = paper_page(**known, pdf=f"/{number}.pdf")
        links.append((f"/paper/{number}", known["title"]))
    site.routes["/list"] = result_page(links)
    unseen, known = house_style(99)
    assert extract_pdf(unseen).title != known["title"]

    assert run("harvest", f"{site.url}/list", "--pdfs", "--delay", 0, "--jobs", 1).exit_code == 0
    assert library.count() == 18
    result = run("train", "--jobs", 1)

    before, after = map(float, re.search(r"title +([\d.]+)% +([\d.]+)%", result.stdout).groups())
    assert after > before
    record = extract_pdf(unseen, model=library.extractor_path)
    assert (record.title, [author.name for author in record.authors]) == (known["title"], known["authors"])
