"""Which tests `make quick` leaves out: those marked `slow`, by hand or by the rules here."""

from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

SLOW_FIXTURES = {"neo4j_server", "browser"}
# Nearly every test in these trains and publishes a plant of its own.
SLOW_PATHS = ["jobs", "test_docs.py", "wrenchgraph/test_extremes.py", "wrenchgraph/test_whole_loop.py"]


def is_slow(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return (
        not SLOW_FIXTURES.isdisjoint(item.fixturenames)
        or any(isinstance(value, str) and value == "neo4j" for value in parameters)
        or is_hypothesis_test(item.obj)
        or any(item.path.is_relative_to(Path(__file__).parent / path) for path in SLOW_PATHS)
    )


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in filter(is_slow, items):
        item.add_marker(pytest.mark.slow)
