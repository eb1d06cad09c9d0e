import re
import subprocess

import pytest

from benchmarks import kills, limits, limits_cases, mutations
from benchmarks.running import command
from ontodoc import Library

pytestmark = pytest.mark.heavy
QUICK_LIMITS = [case for case in limits_cases.cases() if not case.is_slow]


def test_a_sample_of_kills():
    assert kills.run(8, seed=1).total() == 8


def test_a_sample_of_damaged_files(shared):
    outcomes, faults, _ = mutations.run(shared, 200, seed=1)
    assert faults == []
    assert {outcome for _, outcome in outcomes} == {"read", "read in part", "refused"}


def test_a_disk_that_takes_no_more_loses_nothing(library, lines):
    resource = pytest.importorskip("resource")
    library.add(lines({"title": "Already Here"}, name="first.jsonl"))
    many = lines(*({"title": f"Paper {n}", "doi": f"10.5555/{n}", "abstract": "Words. " * 200} for n in range(400)))
    refused = subprocess.run(
        command(library.path, "add", many),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)),
        capture_output=True,
        text=True,
    )
    assert refused.returncode == 1 and refused.stderr.startswith(f"Error: {library.path}")
    with Library(library.path) as reopened:
        assert reopened.count() == 1
        assert reopened.add(many).counts == {"added": 400}


@pytest.mark.parametrize("case", QUICK_LIMITS, ids=lambda case: case.name)
def test_input_past_a_limit_is_refused_under_a_cap(case):
    assert re.search(case.message, limits.attempt(case)[1])
