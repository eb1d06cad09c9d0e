import pytest

from ontodoc.errors import InputError, LibraryError, NotFoundError
from ontodoc.record import Record
from ontodoc.subjects import suggest
from ontodoc.subjects.schemes import ccs2012_subjects
from ontodoc.subjects.skos import SKOS, skos_schemes
from tests.subjects.samples import FRENCH, LOGIC, NATURE, RETRIEVAL, VOCABULARY, WORDS, nature_papers

SALMON = {"title": "Salmon and trout spawning in a river", "abstract": "We record the gill and fin of each shoal."}
QUICK = {"hidden": 16, "epochs": 60}


@pytest.fixture
def nature(library, tmp_path):
    (tmp_path / "nature.ttl").write_text(VOCABULARY)
    library.add(tmp_path / "nature.ttl")
    return library


@pytest.fixture
def filed(nature, lines):
    nature.add(lines(*nature_papers(), SALMON))
    return nature


def subjects(library, paper):
    return [(s.iri or s.code, s.origin) for s in library.show(paper["title"]).record.subjects]


@pytest.mark.parametrize("method", ["svm", "nbow", "both"])
def test_a_library_learns_its_own_vocabulary(filed, method):
    [trained] = filed.train_subjects(method=method, **QUICK)
    assert (trained.title, trained.papers, trained.concepts) == ("Nature", 36, 4)
    filed.classify()
    assert subjects(filed, SALMON) == [(NATURE + "fish", "predicted")]
    assert subjects(filed, nature_papers()[0]) == [(NATURE + "birds", "given")]


def test_new_papers_get_its_predictions_but_it_never_learns_from_them(filed, lines):
    filed.train_subjects(method="svm")
    granite = {"title": "Quartz crystals in granite and basalt", "abstract": "A study of the magma and lava."}
    filed.add(lines(granite, RETRIEVAL, FRENCH, name="more.jsonl"))
    assert subjects(filed, granite) == [(NATURE + "rocks", "predicted")]
    assert subjects(filed, RETRIEVAL)[0][0].startswith("H.3")
    assert subjects(filed, FRENCH) == []
    assert [trained.papers for trained in filed.train_subjects(method="svm")] == [36]
    filed.edit(granite["title"], subjects=[NATURE + "rocks"])
    assert [trained.papers for trained in filed.train_subjects(method="svm")] == [37]


def test_subjects_may_be_given_by_label_or_notation(nature, lines):
    names = {"birds": "BIRDS", "fish": "Fishes", "rocks": "552"}
    papers = [paper | {"subjects": [names[paper["subjects"][0].removeprefix(NATURE)]]} for paper in nature_papers()]
    nature.add(lines(*papers))
    assert nature.train_subjects("nature", method="svm")[0].papers == 36


def test_the_published_network_learns_on_the_users_vectors(filed, tmp_path):
    axes = dict(zip(WORDS, ("1 0 0", "0 1 0", "0 0 1"), strict=True))
    vectors = tmp_path / "glove.txt"
    vectors.write_text("".join(f"{word} {axes[name]}\n" for name, words in WORDS.items() for word in words.split()))
    filed.train_subjects(method="nbow", vectors=vectors, weighting="importance", activation="sigmoid", hidden=20)
    [[subject]] = suggest([Record(title="The plumage of a sparrow")], models=filed.models)
    assert subject.label == "Birds"


def test_cross_validation_scores_levels_and_areas(filed):
    [evaluation] = filed.evaluate_subjects(method="svm", folds=3)
    assert [(level.papers, level.first) for level in evaluation.levels] == [(36, 1), (24, 1)]
    assert {area.label: area.papers for area in evaluation.areas} == {
        "Animals": 24,
        "Birds": 12,
        "Fish": 12,
        "Rocks": 12,
    }
    assert min(area.f1 for area in evaluation.areas) > 0.9
    assert not filed.models.exists()


def test_cross_validation_finds_no_skill_in_random_subjects(nature, lines):
    concepts = list(WORDS)
    nature.add(lines(*(p | {"subjects": [NATURE + concepts[n % 3]]} for n, p in enumerate(nature_papers()))))
    assert nature.evaluate_subjects(method="svm")[0].levels[1].first < 0.7


def test_acms_2012_concepts_can_be_learned(library):
    names = {"birds": "Web mining", "fish": "Neural networks", "rocks": "Cryptography"}
    for paper in nature_papers(5):
        given = ccs2012_subjects(names[paper["subjects"][0].removeprefix(NATURE)])
        library.add(Record(title=paper["title"], abstract=paper["abstract"], subjects=given))
    assert library.train_subjects(method="svm")[0].scheme == "ccs2012"
    assert suggest([Record(**SALMON)], models=library.models)[0][0].label == "Neural networks"


@pytest.mark.heavy
def test_a_few_papers_with_acm_codes_do_not_unteach_the_shipped_model(library, lines):
    variants = [
        {"title": f"{LOGIC['title']} {n}", "abstract": LOGIC["abstract"], "subjects": ["F.4.1"]} for n in range(6)
    ]
    networks = [{"title": f"Routing protocols for wireless networks {n}", "subjects": ["C.2.2"]} for n in range(6)]
    library.add(lines(*variants, *networks))
    library.train_subjects(method="svm")
    assert suggest([Record(**RETRIEVAL)], models=library.models)[0][0].code.startswith("H")


def test_mistakes_are_explained(nature, lines):
    nature.add(lines(*nature_papers(2)))
    with pytest.raises(InputError, match=r"takes 10 papers.*Nature: 6"):
        nature.train_subjects()
    with pytest.raises(NotFoundError, match="no scheme 'mesh'"):
        nature.train_subjects("mesh")
    with pytest.raises(InputError, match="word dropout"):
        nature.train_subjects(word_dropout=1)


def test_a_damaged_model_is_named(filed):
    [trained] = filed.train_subjects(method="svm")
    trained.path.write_bytes(trained.path.read_bytes()[:500])
    with pytest.raises(LibraryError, match=f"{trained.path.name}.*damaged"):
        filed.classify()


def test_a_vocabulary_with_no_scheme_several_parents_and_a_cycle_becomes_a_tree():
    links = ("ab", "bc", "ca", "da", "dc")
    [scheme] = skos_schemes(f"<urn:x:{child}> <{SKOS}broader> <urn:x:{parent}> ." for child, parent in links)
    parents = {key[-1]: concept.parent and concept.parent[-1] for key, concept in scheme.concepts.items()}
    assert (scheme.name, parents) == ("urn:x:", {"a": None, "b": "c", "c": "a", "d": "a"})
