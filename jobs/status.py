"""What the graph holds, and what was last done to it."""

import json
from typing import Any

import pandas as pd

from cypher.store import Reader
from jobs import runs
from jobs.task import TASKS
from jobs.workspace import Workspace
from kg_ingest.readiness import readiness

RUNS_SHOWN = 10


def status(workspace: Workspace) -> dict[str, Any]:
    with workspace.store.reading() as graph:
        newest = _records(graph.query("runs/newest", most=RUNS_SHOWN))
        return {
            "home": str(workspace.home),
            "graph": workspace.store.location,
            "counts": graph.counts(),
            "loads": _records(graph.query("loads")),
            "tasks": {task: _task_status(graph, task) for task in TASKS},
            "runs": [run | {"details": json.loads(run["details"])} for run in newest],
            "readiness": readiness(graph),
        }


def _task_status(graph: Reader, task: str) -> dict[str, Any]:
    """The run that chose the live model, and the one whose results are in the graph."""
    live, published = runs.live_run(graph, task), _records(graph.query("runs/published", task=task))
    return {
        "live": None if live is None else live.to_dict(),
        "published": published[0] if published else None,
    }


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
