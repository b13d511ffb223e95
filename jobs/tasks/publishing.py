"""Reading a task's records, and putting a model's ranking of them into the graph."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any

import numpy as np

from cypher.store import Reader, Writer
from jobs.days import today
from jobs.errors import JobError, RefusedError
from jobs.registry import accuracy, models, runs
from jobs.registry.runs import Run
from jobs.tasks.freshness import basis
from jobs.tasks.lists import unfinished_load
from jobs.tasks.task import NEED_NO_TRAINING, TaskRecords, task_named
from jobs.workspace import Workspace
from recommender.failures.records import FailureRecords
from recommender.options import Options
from recommender.storage import State

_exported: ContextVar[dict[tuple, TaskRecords | None]] = ContextVar("exported")


@contextmanager
def exporting_once() -> Iterator[None]:
    """Within it, `export_records` reads a task's records again only after a load."""
    token = _exported.set({})
    try:
        yield
    finally:
        _exported.reset(token)


def export_records(graph: Reader, task: str, as_of: datetime | None = None) -> TaskRecords | None:
    """A task's records, read while no load was under way: Neo4j gives no snapshot across queries."""
    loads = graph.query("loads")
    if len(unfinished := loads[~loads["complete"]]):
        raise JobError(unfinished_load(*unfinished[["load", "sources"]].iloc[0]))
    known, key = _exported.get({}), (task, as_of, graph.loaded_state(), today())
    records = known[key] if key in known else task_named(task).export(graph, as_of)
    if not graph.query("loads").equals(loads):
        raise JobError("A load changed the graph while it was being read. Run this again.")
    known[key] = records
    return records


def refuse_the_past(records: TaskRecords | None) -> None:
    if records and records.is_past:
        raise RefusedError(
            f"There are records on or after {records.as_of:%Y-%m-%d}, so scores as of that day would put "
            "old results over the live ones. Send them to a file with --out."
        )


def live_training(graph: Reader, task: str) -> str | None:
    """The run that trained the live model. None where the task ranks with no training."""
    if task in NEED_NO_TRAINING and runs.live_run(graph, task) is None:
        return None
    return runs.require_live_run(graph, task)["trained_by"]


def model_state(
    workspace: Workspace, graph: Reader, task: str, records: TaskRecords, trained_by: str | None
) -> State:
    module: Any = task_named(task)
    return models.load(workspace, graph, trained_by) if trained_by else module.untrained(records)


def publish(
    workspace: Workspace,
    graph: Writer,
    run: Run,
    records: TaskRecords,
    trained_by: str | None,
    options: Options,
) -> None:
    """Rank with the model of the run `trained_by`, write the lists back, and record `run`."""
    module, learned_until = task_named(run.task), records.as_of
    run.trained_by, run.as_of = trained_by, records.as_of
    if trained_by:
        run.model, learned_until = graph.query("runs/one", run=trained_by).iloc[0][["model", "as_of"]]
    run.details = basis(graph, records)
    state = model_state(workspace, graph, run.task, records, trained_by)
    run.model = run.model or state.settings["model"]
    if (last := _last_with_same_basis(graph, run)) and module.lists_stand(graph, last):
        run.id, run.message = last, "Nothing has changed, so the lists stand."  # renewed, as they name it
    else:
        ranking = module.rank(records, state, options)
        if not np.isfinite(ranking.select_dtypes("number")).all(axis=None):
            raise JobError(
                f"The {run.task} model gave scores that are no numbers. Train again, or roll back."
            )
        run.message = f"Wrote back the lists of {ranking.iloc[:, 0].nunique():,} {ranking.columns[0]}s."
        run.record(graph, runs.RUNNING)  # before the first list that names it
        module.publish(graph, records, state, ranking, run.id)
        if isinstance(records, FailureRecords) and len(ranking):
            accuracy.keep(graph, ranking, records.orders, max(records.as_of, learned_until))
    module.keep_digest(workspace, graph, records, run.id)
    run.record(graph, runs.OK)
    runs.prune(graph, run.task, models.needed(graph))


def _last_with_same_basis(graph: Reader, run: Run) -> str | None:
    """The scoring before this one, if it had the same records, model and release."""
    for last in graph.query("runs/published", task=run.task).itertuples():
        details = json.loads(graph.query("runs/one", run=last.run)["details"][0])
        same = all(details.get(name) == run.details[name] for name in ("fingerprint", "release"))
        if same and last.trained_by == run.trained_by:
            return last.run
    return None
