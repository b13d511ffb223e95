"""Whether written-back results still answer for the records that the graph holds now."""

import hashlib
import json
from datetime import datetime

import pandas as pd

from cypher.store import Reader
from jobs.tasks import overview
from jobs.tasks.digests import is_large, kept_value
from jobs.tasks.edition import edition
from jobs.tasks.failures.records import export
from jobs.tasks.task import TaskRecords
from jobs.workspace import Workspace


def fingerprint(records: TaskRecords) -> str:
    digest = hashlib.sha256()
    for table in records.tables:
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:16]


def basis(graph: Reader, records: TaskRecords | None) -> dict[str, str | None]:
    """What a scoring notes in its details, for `is_stale` to compare with."""
    scored = fingerprint(records) if records else None
    return {"fingerprint": scored, "loaded": graph.loaded_state()[1], "release": edition()}


def is_by_this_edition(graph: Reader, run: str) -> bool:
    return json.loads(graph.query("runs/one", run=run)["details"][0]).get("release") == edition()


def stale_note(task: str) -> str:
    return (
        f"The {task} results are out of date: records have been loaded or taken out since they were scored. "
        "Run `wrenchgraph score`."
    )


def is_stale(workspace: Workspace, graph: Reader, task: str, run: str, quick: bool = False) -> bool:
    """Whether the records of the task have changed since that scoring.

    A `quick` look-up does not wait for a large graph to be compared, and takes any load as news.
    """

    def judge() -> bool:
        scoring = graph.query("runs/one", run=run).iloc[0]
        details = json.loads(scoring["details"])
        if workspace.is_mid_load(graph):
            return True
        if not _loads_differ(graph, details, scoring["started"]):
            return False
        if quick and is_large(workspace, graph):
            return True
        as_of, scored = scoring["as_of"].to_pydatetime(), details.get("fingerprint")
        if (
            task == "failures"
            and scored
            and (overview.newest_order(workspace, graph) or datetime.min) >= as_of
        ):
            return True
        return kept_value(workspace, graph, f"stale {task}", lambda: differ(as_of, scored), run)

    def differ(as_of: datetime, scored: str | None) -> bool:
        records = _records(workspace, graph, task, as_of)
        return scored is not None if records is None else records.is_past or fingerprint(records) != scored

    return workspace.remembered(f"stale {run} {quick}", graph, judge)


def published_are_stale(workspace: Workspace, graph: Reader, task: str) -> bool:
    return any(
        is_stale(workspace, graph, task, run) for run in graph.query("runs/published", task=task)["run"]
    )


def _loads_differ(graph: Reader, details: dict[str, str], scored: datetime) -> bool:
    if "loaded" in details:
        return details["loaded"] != graph.loaded_state()[1]
    return bool((graph.query("loads")["started"] >= scored).any())  # release 0.1.0 noted no token


def _records(workspace: Workspace, graph: Reader, task: str, as_of: datetime) -> TaskRecords | None:
    if task == "failures":
        records = export(graph)
        return records and records.before(as_of)
    from jobs.tasks.materials.records import remembered_records  # no look-up of failures needs it

    design_records = remembered_records(workspace, graph)
    return None if design_records.design.used.empty else design_records
