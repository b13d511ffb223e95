"""Train, score and write back, for either task."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from typing import TypeVar

import pandas as pd

from cypher.errors import StoreError
from cypher.store import Reader
from jobs import runs
from jobs.errors import JobError
from jobs.runs import Run
from jobs.task import TASKS, Records, task_named
from jobs.workspace import Workspace
from recommender import storage
from recommender.backtest import Backtest
from recommender.errors import RecommenderError
from recommender.training import Options

T = TypeVar("T")
Day = date | str

MODELS_KEPT = 5
NEEDED = {"failures": "corrective work orders", "materials": "parts with a material"}


def export_records(graph: Reader, task: str, as_of: datetime | None = None) -> Records | None:
    """A task's records, read while no load was under way: Neo4j gives no snapshot across queries."""
    loads = graph.query("loads")
    records = task_named(task).export(graph, as_of)
    if not loads["complete"].all():
        unfinished = loads[~loads["complete"]].iloc[0]
        raise JobError(
            f"Load {unfinished['load']} ({unfinished['sources']}) is not complete. Wait for it, run that "
            f"ingest again, or take it out with `wrenchgraph unload {unfinished['load']}`."
        )
    if not graph.query("loads").equals(loads):
        raise JobError("A load changed the graph while it was being read. Run this again.")
    return records


def train(workspace: Workspace, task: str | None, model: str | None, options: Options) -> list[Run]:
    """Train each task that has records. Of both tasks, one without the named model takes its default."""
    tasks = [task] if task else TASKS
    _check_model(model, tasks)
    models = {name: model if model in task_named(name).MODELS else None for name in tasks}
    return _done([train_task(workspace, name, models[name], options) for name in tasks], task)


def score(workspace: Workspace, task: str | None, options: Options, as_of: Day | None = None) -> list[Run]:
    """Rank the newest records with the live models, and write every top ten back."""
    with workspace.store.reading() as graph:
        tasks = [task] if task else [name for name in TASKS if runs.live_run(graph, name) is not None]
    if not tasks:
        raise JobError("No model has been trained yet. Run `wrenchgraph refresh`.")
    return _done([score_task(workspace, name, options, _midnight(as_of)) for name in tasks], task)


def preview(
    workspace: Workspace, task: str, options: Options, as_of: Day | None, retrain: bool, model: str | None
) -> pd.DataFrame:
    """Every top ten as of a date, with no change to the graph or the live model."""
    _check_model(model, [task])
    with workspace.store.reading() as graph:
        records = _required(export_records(graph, task, _midnight(as_of)), task)
        live = None if retrain else runs.require_live_run(graph, task)
    module = task_named(task)
    if live is None:
        state = module.train(records, model, None, options).state
        assert state, "with no live model to keep, training always gives one"
    else:
        state = storage.load(workspace.model_folder(live["trained_by"]))
    return module.rank(records, state, options).assign(as_of=records.as_of)


def backtest(
    workspace: Workspace, what: str, model: str, options: Options, test_from: Day | None
) -> Backtest:
    task = "failures" if what == "diagnosis" else what
    _check_model(model, [task])
    with workspace.store.reading() as graph:
        records = _required(export_records(graph, task), task)
    return task_named(task).backtest(records, what, model, options, _midnight(test_from))


def train_task(workspace: Workspace, task: str, model: str | None, options: Options) -> Run | None:
    """The new model becomes the live one unless the gate rejects it. With no records there is no run."""
    run = Run(task, runs.TRAIN, model)
    with _failure_recorded(workspace, run):
        with workspace.store.reading() as graph:
            records, live = export_records(graph, task), runs.live_run(graph, task)
        if records is None:
            return None
        trained = task_named(task).train(records, model, _usable_model(workspace, live), options)
        run.model, run.as_of, run.message = trained.model, records.as_of, trained.message
        run.details = {"fingerprint": _fingerprint(records), "seed": options.seed, **trained.figures}
        if trained.state:
            run.trained_by = run.id
            storage.save(trained.state, workspace.model_folder(run.id))
        with workspace.store.writing() as graph:
            run.record(graph, runs.OK if trained.state else runs.REJECTED)
            chosen = graph.query("runs/chosen", task=task)
        for old in chosen["trained_by"].unique()[MODELS_KEPT:]:
            shutil.rmtree(workspace.model_folder(old), ignore_errors=True)
    return run


def score_task(
    workspace: Workspace, task: str, options: Options, as_of: datetime | None = None
) -> Run | None:
    """Where the task has no records left, its lists are emptied and there is no run."""
    run, module = Run(task, runs.SCORE), task_named(task)
    with _failure_recorded(workspace, run), workspace.store.writing() as graph:
        records = export_records(graph, task, as_of)
        if records is None:
            graph.replace_results(module.RESULTS, pd.DataFrame(columns=["owner"]), run.id)
            return None
        if records.is_past:
            raise JobError(
                f"There are records on or after {records.as_of:%Y-%m-%d}, so scores as of that day would put "
                "old results over the live ones. Send them to a file with --out."
            )
        live = runs.require_live_run(graph, task)
        state = storage.load(workspace.model_folder(live["trained_by"]))
        ranking = module.rank(records, state, options)
        run.model, run.trained_by, run.as_of = live["model"], live["trained_by"], records.as_of
        run.message = f"Wrote back the lists of {ranking.iloc[:, 0].nunique():,} {ranking.columns[0]}s."
        run.details = {"fingerprint": _fingerprint(records)}
        run.record(graph, runs.RUNNING)  # before the first list that names it
        module.publish(graph, records, state, ranking, run.id)
        run.record(graph, runs.OK)
    return run


def _check_model(model: str | None, tasks: Sequence[str]) -> None:
    known = dict.fromkeys(name for task in tasks for name in task_named(task).MODELS)
    if model is not None and model not in known:
        raise JobError(
            f"There is no model {model!r} for {' or '.join(tasks)}. Choose from {', '.join(known)}."
        )


def _done(results: list[Run | None], task: str | None) -> list[Run]:
    return _required([run for run in results if run] or None, task)


def _required(found: T | None, task: str | None) -> T:
    if found is None:
        needed = NEEDED[task] if task else " and no ".join(NEEDED.values())
        raise JobError(f"The graph holds no {needed}. Load some with `wrenchgraph ingest`.")
    return found


def _midnight(day: Day | None) -> datetime | None:
    try:
        day = date.fromisoformat(day) if isinstance(day, str) else day
    except ValueError:
        raise JobError(f"{day!r} is no date. Write it as YYYY-MM-DD.") from None
    return datetime(day.year, day.month, day.day) if day else None


def _usable_model(workspace: Workspace, live: pd.Series | None) -> storage.State | None:
    """A damaged live model is no rival: training is how it gets replaced."""
    with suppress(RecommenderError):
        return None if live is None else storage.load(workspace.model_folder(live["trained_by"]))
    return None


def _fingerprint(records: Records) -> str:
    digest = hashlib.sha256()
    for table in records.tables:
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:16]


@contextmanager
def _failure_recorded(workspace: Workspace, run: Run) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        run.message = str(error)
        with suppress(StoreError), workspace.store.writing(wait=5) as graph:
            run.record(graph, runs.FAILED)
        raise
