"""Failure and material rankings on a knowledge graph. Start with `Plant.open`."""

import os
from typing import TYPE_CHECKING, Any

from wrenchgraph import own_packages  # noqa: F401 (before anything imports them)
from wrenchgraph.errors import NotFoundError, UnavailableError, WrenchgraphError
from wrenchgraph.settings import Neo4j

if TYPE_CHECKING:
    from wrenchgraph.plant import Plant

# PyTorch's threads otherwise spin while they wait, and training is many times slower beside a busy Neo4j.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__all__ = ["Neo4j", "NotFoundError", "Plant", "UnavailableError", "WrenchgraphError"]


def __getattr__(name: str) -> Any:
    if name != "Plant":
        raise AttributeError(name)
    from wrenchgraph.plant import Plant  # only now, so that `--help` does not import pandas

    return Plant
