import pytest

from ontodoc.subjects.schemes import CCS2012_IRI, acm_subjects, area_subject, areas, ccs1998_subjects


def test_the_tree_is_whole_and_parents_come_first():
    codes = list(areas())
    assert len(codes) == 368
    assert all(codes.index(area.parent) < codes.index(area.code) for area in areas().values() if area.parent)
    assert areas()["H.3"].label == "Information Storage and Retrieval"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("H.3.3 [Information Storage and Retrieval]: Search; I.2.7 [AI]: Language", ["H.3.3", "I.2.7"]),
        ("H5.m. Information interfaces (e.g., HCI): Miscellaneous.", ["H.5.m"]),
        ("h.5.M,G.1.10;J.3.", ["H.5.m", "G.1.10", "J.3"]),
        ("C. 2. 4 [Networks]; C.2.4", ["C.2.4"]),
        ("H.3.9 [Information Storage and Retrieval]", ["H.3"]),
        ("Vitamin B12, H.264 video, Fig. 2, D. Miller", []),
    ],
)
def test_printed_codes(text, codes):
    assert [subject.code for subject in ccs1998_subjects(text)] == codes


def test_a_bare_code():
    assert area_subject(" h ").label == "Information Systems"
    assert area_subject("Z.1") is None


@pytest.mark.parametrize(
    "text",
    [
        "• Information systems → Web mining; Recommender systems; • Computing methodologies → Neural networks.",
        "CCS Concepts: Information systems~Web mining • Information systems~Recom- mender systems • Computing "
        "methodologies -> Machine learning -> Neural networks",
        "Information systems Web mining; Recommender systems. Computing methodologies ! Neural networks",
        "10002951.10003260.10003277 10002951.10003317.10003347.10003350 10010147.10010257.10010293.10010294",
    ],
)
def test_2012_concepts(text):
    assert [(subject.iri.removeprefix(CCS2012_IRI), subject.label) for subject in acm_subjects(text)] == [
        ("10002951.10003260.10003277", "Web mining"),
        ("10002951.10003317.10003347.10003350", "Recommender systems"),
        ("10010147.10010257.10010293.10010294", "Neural networks"),
    ]


def test_a_shared_label_is_read_under_its_own_top_concept():
    subjects = acm_subjects("• Hardware → Robustness; • Computing methodologies → Neural networks; No such thing")
    assert [subject.iri.removeprefix(CCS2012_IRI)[:8] for subject in subjects] == ["10010583", "10010147"]
