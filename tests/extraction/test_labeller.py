import pytest

from ontodoc.errors import InputError
from ontodoc.extraction.labeller import Labeller, runs


def items(text):
    return [["digits" if word.isdigit() else "letters"] for word in text.split()]


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.crf"
    Labeller(path, 1).train([(items("Acta Informatica 1999"), ["venue", "venue", "year"])] * 20)
    return path


def test_a_trained_file_labels_new_sequences(model):
    labeller = Labeller(model, 1)
    assert list(runs(labeller.tag(items("Physical Review 2001")))) == [("venue", 0, 2), ("year", 2, 3)]
    assert all(0.8 < probability <= 1 for _, probability in labeller.tag_with_probabilities(items("Mind 1950")))
    assert labeller.tag([]) == labeller.tag_with_probabilities([]) == []


def test_a_file_of_another_version_or_a_damaged_one_is_refused(model):
    with pytest.raises(InputError, match="train it again"):
        Labeller(model, 2).tag(items("Mind"))
    model.write_bytes(model.read_bytes()[:-9])
    with pytest.raises(InputError, match="train it again"):
        Labeller(model, 1).tag(items("Mind"))
