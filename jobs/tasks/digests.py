"""Tables that scoring leaves in the workspace, so that a look-up need not read the whole plant for them.

A digest is only a copy. It serves until the next load; without one, the graph gives the same answer.
"""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd
import pyarrow as pa

from cypher.drafts import drafted
from cypher.store import Reader
from jobs.workspace import Workspace

LAYOUT = 1
"""Raised when a table changes, which only sets the older digests aside."""


@dataclass(frozen=True)
class Digest:
    folder: Path

    @classmethod
    def of(cls, workspace: Workspace, graph: Reader, task: str, *basis: object) -> Self:
        """`basis` is whatever its tables depend on beside the loads."""
        identity, loaded = graph.loaded_state()
        state = [loaded, "mid load"] if workspace.is_mid_load(graph) else [loaded]
        return cls(workspace.home / "digests" / _name(identity, task) / _name(LAYOUT, *state, *basis))

    def write(self, tables: Mapping[str, pd.DataFrame]) -> None:
        """In place of the task's other digests. Where it cannot be written, there is none."""
        shutil.rmtree(self.folder.parent, ignore_errors=True)
        with suppress(OSError), drafted(self.folder) as draft:
            draft.mkdir()
            for name, table in tables.items():
                table.to_feather(draft / name, compression="uncompressed")

    def read(self, name: str) -> pa.Table | None:
        """Mapped into memory, so that only what is used of it is read."""
        with suppress(OSError, pa.ArrowException):
            return pa.ipc.open_file(pa.memory_map(str(self.folder / name))).read_all()
        return None


def _name(*facts: object) -> str:
    return hashlib.sha256(" ".join(map(str, facts)).encode()).hexdigest()[:16]
