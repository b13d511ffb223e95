"""Reading a task's records, and putting a model's ranking of them into the graph."""

import json
from datetime import datetime
from importlib.metadata import version

import numpy as np

from cypher.store import Reader, Writer
from jobs.errors import JobError, RefusedError
from jobs.registry import accuracy, models, runs
from jobs.registry.runs import Run
from jobs.tasks.freshness import basis
from jobs.tasks.lists import unfinished_load
from jobs.tasks.task import TaskRecords, task_named
from jobs.workspace import Workspace
from recommender.failures.records import FailureRecords
from recommender.options import Options


def export_records(graph: Reader, task: str, as_of: datetime | None = None) -> TaskRecords | None:
    """A task's records, read while no load was under way: Neo4j gives no snapshot across queries."""
    loads = graph.query("loads")
    if len(unfinished := loads[~loads["complete"]]):
        raise JobError(unfinished_load(*unfinished[["load", "sources"]].iloc[0]))
    records = task_named(task).export(graph, as_of)
    if not graph.query("loads").equals(loads):
        raise JobError("A load changed the graph while it was being read. Run this again.")
    return records


def refuse_the_past(records: TaskRecords | None) -> None:
    if records and records.is_past:
        raise RefusedError(
            f"There are records on or after {records.as_of:%Y-%m-%d}, so scores as of that day would put "
            "old results over the live ones. Send them to a file with --out."
        )


def publish(
    workspace: Workspace, graph: Writer, run: Run, records: TaskRecords, trained_by: str, options: Options
) -> None:
    """Rank with the model of the run `trained_by`, write the lists back, and record `run`."""
    module, trained = task_named(run.task), graph.query("runs/one", run=trained_by).iloc[0]
    run.model, run.trained_by, run.as_of = trained["model"], trained_by, records.as_of
    run.details = basis(graph, records) | {"release": version("wrenchgraph")}
    state = models.load(workspace, graph, trained_by)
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
            accuracy.keep(graph, ranking, records.orders, max(records.as_of, trained["as_of"]))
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
