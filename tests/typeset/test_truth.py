import pytest

from benchmarks.typeset.latex import TypesettingError
from benchmarks.typeset.manuscript import Affiliation, Manuscript, Person
from benchmarks.typeset.truth import truth_of
from tests.pdfs import ABSTRACT, TITLE, paper_pdf

PAPER = Manuscript(
    id="sample",
    title=TITLE,
    authors=[Person("Helena", "Marwick", [1], "marwick@example.org"), Person("Tomás", "Quiroga", [1])],
    affiliations=[Affiliation("Department of Computer Science", "University of Northmere", "Leeds", "UK")],
    abstract=ABSTRACT,
    keywords=["archives", "range queries"],
    doi="10.5555/sample.1",
    year=2020,
    venue="Sample Letters",
    body=[],
)


def test_the_truth_holds_only_what_the_page_prints(tmp_path):
    truth = truth_of(PAPER, paper_pdf(tmp_path / "a.pdf", abstract="", doi=PAPER.doi).read_bytes())
    assert (truth["doi"], truth["abstract"], truth["keywords"], truth["emails"]) == (PAPER.doi, "", [], ["", ""])
    assert truth["affiliations"] == ["Department of Computer Science, University of Northmere"]


@pytest.mark.parametrize("fault", [{"authors": ["Helena Marwick"]}, {"abstract": ABSTRACT[:150]}])
def test_a_page_that_loses_an_author_or_half_the_abstract_is_refused(tmp_path, fault):
    with pytest.raises(TypesettingError):
        truth_of(PAPER, paper_pdf(tmp_path / "a.pdf", **fault).read_bytes())
