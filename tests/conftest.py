import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ontodoc import Library
from ontodoc.cli import main

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side, and BLAS threads would fight for the cores
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of real papers, pages and records beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def lines(tmp_path):
    """Writes records to a JSON lines file."""

    def write(*records, name="records.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(tmp_path):
    """Runs a command on the same folder as the `library` fixture."""

    def invoke(*arguments):
        environment = {"ONTODOC_LIBRARY": str(tmp_path / "library")}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)

    return invoke
