import pytest

from ontodoc.normalize.kinds import KINDS, guess_kind, kind_named


def test_every_kind_is_found_by_its_name_and_by_its_label():
    assert len(KINDS) == 45
    for name, kind in KINDS.items():
        assert kind_named(name.upper()) == kind_named(kind.label.lower()) == name


@pytest.mark.parametrize("text", ["", "journal", "inproceedings", "a thesis", "JOUR"])
def test_typed_text_is_not_guessed_at(text):
    assert kind_named(text) is None


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("article", "article-journal"),
        ("review", "article-journal"),
        ("Article; Proceedings Paper", "paper-conference"),
        ("info:eu-repo/semantics/masterThesis", "thesis"),
        ("Book Review", "review-book"),
        ("encyclopediaArticle", "entry-encyclopedia"),
        ("SLIDE", "speech"),
        *((text, None) for text in ("", "misc", "GEN", "document", "collection", "Text")),
    ],
)
def test_what_sources_call_a_work(text, kind):
    assert guess_kind(text) == kind
