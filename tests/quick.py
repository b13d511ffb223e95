"""Which tests `make quick` leaves out, and which share a process when the run has two."""

from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

TESTS = Path(__file__).parent
# Nearly every test in these loads, migrates or trains a plant of its own.
SLOW_PATHS = [
    "cypher/test_migrations.py",
    "jobs",
    "kg_ingest/load/test_load.py",
    "kg_ingest/test_cases.py",
    "test_docs.py",
    "wrenchgraph/test_extremes.py",
    "wrenchgraph/test_whole_loop.py",
]
# The tests of each of these share a trained plant. A page of the manual may ask for Neo4j as it runs.
GROUPS = {"test_docs.py": "neo4j", "wrenchgraph/web": "web"}


def lies_in(item, path):
    return item.path.is_relative_to(TESTS / path)


def needs_neo4j(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return "neo4j_server" in item.fixturenames or "neo4j" in [
        one for one in parameters if isinstance(one, str)
    ]


def is_slow(item):
    return (
        needs_neo4j(item)
        or "browser" in item.fixturenames
        or is_hypothesis_test(item.obj)
        or any(lies_in(item, path) for path in SLOW_PATHS)
    )


def group_of(item):
    """So that one Neo4j is started, and a file's fixtures are made once."""
    if needs_neo4j(item):
        return "neo4j"
    return next(
        (group for path, group in GROUPS.items() if lies_in(item, path)), str(item.path.relative_to(TESTS))
    )


@pytest.hookimpl(tryfirst=True)  # before -m chooses, and before pytest-xdist reads the groups
def pytest_collection_modifyitems(config, items):
    for item in items:
        if is_slow(item):
            item.add_marker(pytest.mark.slow)
        if config.pluginmanager.hasplugin("xdist"):
            item.add_marker(pytest.mark.xdist_group(group_of(item)))
