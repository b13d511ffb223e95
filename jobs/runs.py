"""The registry: every training, scoring and rollback is a Run in the graph."""

import json
import secrets
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from cypher import schema
from cypher.store import Reader, Writer
from jobs.errors import JobError

TRAIN, SCORE, ROLLBACK = "train", "score", "rollback"
RUNNING, OK, REJECTED, FAILED = "running", "ok", "rejected", "failed"


def now() -> datetime:
    """In UTC, which runs forwards on every night of the year and on every host alike."""
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass
class Run:
    task: str
    step: str
    model: str | None = None
    trained_by: str | None = None
    as_of: datetime | None = None
    outcome: str = RUNNING
    message: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    started: datetime = field(default_factory=now)
    id: str = field(
        default_factory=lambda: f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"
    )

    def record(self, graph: Writer, outcome: str) -> None:
        self.outcome, self.seconds = outcome, (now() - self.started).total_seconds()
        row = vars(self) | {"wg_key": self.id, "details": json.dumps(self.details)}
        graph.put(schema.RUN, pd.DataFrame([row]))


def live_run(graph: Reader, task: str) -> pd.Series | None:
    """The training or rollback that chose the task's live model."""
    chosen = graph.query("runs/chosen", task=task)
    return chosen.iloc[0] if len(chosen) else None


def require_live_run(graph: Reader, task: str) -> pd.Series:
    run = live_run(graph, task)
    if run is None:
        raise JobError(f"No {task} model has been trained yet. Run `wrenchgraph refresh`.")
    return run
