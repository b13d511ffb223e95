"""Where the workspace and the graph are."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

DEFAULT_HOME = "wrenchgraph-data"


def home_folder(home: str | os.PathLike[str] | None) -> Path:
    return Path(home or os.environ.get("WRENCHGRAPH_HOME") or DEFAULT_HOME).expanduser().absolute()


@dataclass(frozen=True)
class Neo4j:
    """One server, a cluster or Aura."""

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    @classmethod
    def from_environment(cls) -> Self | None:
        """What the NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE variables name."""
        names = ("uri", "username", "password", "database")
        given = {name: value for name in names if (value := os.environ.get(f"NEO4J_{name.upper()}"))}
        return cls(**given) if "uri" in given else None
