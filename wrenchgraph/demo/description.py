"""The simulated plant as its TOML files describe it."""

import tomllib
from importlib.resources import files
from typing import Any


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("wrenchgraph.demo").joinpath(name).read_text(encoding="utf-8"))


PLANT = _read("plant.toml")
DESIGN = _read("design.toml")
FAILURES = {
    code: {"system": system, "component": component, **failure}
    for system, components in _read("failures.toml").items()
    for component, failures in components.items()
    for code, failure in failures.items()
}
