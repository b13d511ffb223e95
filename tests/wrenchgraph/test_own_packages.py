"""A user's modules may have the names of our packages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def python(tmp_path):
    for name in ("jobs", "cypher", "recommender", "kg_ingest"):
        (tmp_path / f"{name}.py").write_text("print('theirs')")
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    return lambda *words: subprocess.run(
        [sys.executable, *words], cwd=tmp_path, env=variables, capture_output=True, text=True
    )


def test_the_command_passes_them_over(python):
    result = python("-m", "wrenchgraph", "status")
    assert ("The graph is empty" in result.stdout, "theirs" in result.stdout) == (True, False)


def test_a_script_may_have_such_a_name_and_its_second_process_is_ours(python, tmp_path):
    (tmp_path / "jobs.py").write_text(
        "import os, wrenchgraph\nfrom jobs.tasks.second_process import started\n"
        "with started(os.getpid, 1) as result: print(result() != os.getpid())"
    )
    assert python("jobs.py").stdout == "True\n"


def test_one_that_is_imported_already_is_named(python, tmp_path):
    result = python("-c", "import jobs, wrenchgraph")
    assert f"{tmp_path / 'jobs.py'} has taken. Rename" in result.stderr
