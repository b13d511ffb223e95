"""Train, score and write back, for either task."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from importlib.metadata import version
from typing import TypeVar

import pandas as pd

from cypher.store import Reader
from jobs import models, runs
from jobs.errors import JobError, RefusedError
from jobs.publishing import export_records, fingerprint, publish, refuse_the_past
from jobs.runs import Run
from jobs.task import TASKS, task_named
from jobs.workspace import Workspace
from recommender.backtest import Backtest
from recommender.errors import RecommenderError
from recommender.storage import State
from recommender.training import Options, choose_device

T = TypeVar("T")
Day = date | str

NEEDED = {"failures": "corrective work orders", "materials": "parts with a material"}


def train(
    workspace: Workspace, task: str | None, model: str | None, options: Options, scheduled: bool = False
) -> list[Run]:
    """Train each task that has records. Of both tasks, one without the named model takes its default."""
    tasks = [task] if task else TASKS
    check_model(model, tasks)

    def train_one(name: str) -> Run | None:
        return train_task(
            workspace, name, model if model in task_named(name).MODELS else None, options, scheduled
        )

    return _for_each(tasks, train_one)


def score(workspace: Workspace, task: str | None, options: Options, as_of: Day | None = None) -> list[Run]:
    """Rank the newest records with the live models, and write every top ten back."""
    with workspace.store.reading() as graph:
        tasks = [task] if task else [name for name in TASKS if runs.live_run(graph, name) is not None]
        if not tasks:
            untrained = "No model has been trained yet. Run `wrenchgraph refresh`."
            raise RefusedError(f"{untrained} {models.other_graphs(workspace, graph)}".strip())
    _check_day(workspace, tasks, as_of)
    return _for_each(tasks, partial(score_task, workspace, options=options, as_of=_midnight(as_of)))


def refresh(
    workspace: Workspace, task: str | None, model: str | None, options: Options, as_of: Day | None = None
) -> list[Run]:
    """Train, then score. A day that scoring would refuse is refused before anything is trained."""
    _check_day(workspace, [task] if task else TASKS, as_of)
    return train(workspace, task, model, options) + score(workspace, task, options, as_of)


def preview(
    workspace: Workspace, task: str, options: Options, as_of: Day | None, retrain: bool, model: str | None
) -> pd.DataFrame:
    """Every top ten as of a date, with no change to the graph or the live model."""
    check_model(model, [task])
    state = None
    with workspace.store.reading() as graph:
        records = _required(export_records(graph, task, _midnight(as_of)), [task])
        if not retrain:
            state = models.load(workspace, graph, runs.require_live_run(graph, task)["trained_by"])
    module = task_named(task)
    state = state or module.train(records, model, None, options).state
    assert state, "with no live model to keep, training always gives one"
    return module.rank(records, state, options).assign(as_of=records.as_of)


def backtest(
    workspace: Workspace, what: str, model: str, options: Options, test_from: Day | None
) -> Backtest:
    task = "failures" if what == "diagnosis" else what
    check_model(model, [task])
    with workspace.store.reading() as graph:
        records = _required(export_records(graph, task), [task])
    return task_named(task).backtest(records, what, model, options, _midnight(test_from))


def train_task(
    workspace: Workspace, task: str, model: str | None, options: Options, scheduled: bool = False
) -> Run | None:
    """The new model becomes the live one unless the gate rejects it. With no records there is no run."""
    settings = {"model": model, "device": str(choose_device(options.device)), "scheduled": scheduled}
    details = {"seed": options.seed, "settings": settings, "origin": models.origin(workspace)}
    run = Run(task, runs.TRAIN, model, details=details | {"release": version("wrenchgraph")})
    with runs.failure_recorded(workspace.store, run):
        with workspace.store.snapshot() as graph:
            records = export_records(graph, task)
            if records is None:
                return None
            run.as_of, run.details["fingerprint"] = records.as_of, fingerprint(records)
            if scheduled and runs.is_held(graph, task):
                return _held(graph, run)
            live, note = _rival(workspace, graph, task, named=model is not None)
        trained = task_named(task).train(records, model, live, options)
        run.model, run.message = trained.model, trained.message + note
        run.details |= trained.figures
        with workspace.store.writing() as graph:
            if scheduled and runs.is_held(graph, task):  # rolled back while this one trained
                return _held(graph, run)
            if trained.state:
                run.trained_by = run.id
                models.save(workspace, graph, run.id, trained.state)
            run.record(graph, runs.OK if trained.state else runs.REJECTED)
            spare = models.spare_claims(workspace, graph)
    models.release(spare)
    return run


def score_task(
    workspace: Workspace, task: str, options: Options, as_of: datetime | None = None
) -> Run | None:
    """Where the task has no records left, its lists are emptied and no run is returned."""
    run, results = Run(task, runs.SCORE), task_named(task).RESULTS
    with runs.failure_recorded(workspace.store, run), workspace.store.writing() as graph:
        records = export_records(graph, task, as_of)
        refuse_the_past(records)
        if records:
            publish(workspace, graph, run, records, runs.require_live_run(graph, task)["trained_by"], options)
            return run
        if as_of is None and runs.live_run(graph, task) is not None:
            graph.replace_results(results, pd.DataFrame(columns=["owner"]), run.id)
            run.as_of, run.message = _midnight(date.today()), f"No {NEEDED[task]} are left to rank."
            run.record(graph, runs.OK)
    return None


def check_model(model: str | None, tasks: Sequence[str]) -> None:
    known = dict.fromkeys(name for task in tasks for name in task_named(task).MODELS)
    if model is not None and model not in known:
        raise RefusedError(
            f"There is no model {model!r} for {' or '.join(tasks)}. Choose from {', '.join(known)}."
        )


def _for_each(tasks: Sequence[str], work: Callable[[str], Run | None]) -> list[Run]:
    """One task's failure does not keep the other from its turn."""
    done, errors = [], []
    for task in tasks:
        try:
            done.append(work(task))
        except (JobError, RecommenderError) as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return _required([run for run in done if run] or None, tasks)


def _required(found: T | None, tasks: Sequence[str]) -> T:
    if found is None:
        needed = " and no ".join(NEEDED[task] for task in tasks)
        raise RefusedError(f"The graph holds no {needed}. Load some with `wrenchgraph ingest`.")
    return found


def _check_day(workspace: Workspace, tasks: Sequence[str], as_of: Day | None) -> None:
    if as_of and "failures" in tasks:
        with workspace.store.reading() as graph:
            records = export_records(graph, "failures", _midnight(as_of))
            if records is None and export_records(graph, "failures"):
                raise RefusedError(f"The graph holds no {NEEDED['failures']} before that day.")
        refuse_the_past(records)


def _midnight(day: Day | None) -> datetime | None:
    try:
        day = date.fromisoformat(day) if isinstance(day, str) else day
    except ValueError:
        raise RefusedError(f"{day!r} is no date. Write it as YYYY-MM-DD.") from None
    return datetime(day.year, day.month, day.day) if day else None


def _rival(workspace: Workspace, graph: Reader, task: str, named: bool) -> tuple[State | None, str]:
    """The live model, or why there is none to compare with. Training is how a damaged one is replaced."""
    live = runs.live_run(graph, task)
    try:
        return None if live is None else models.load(workspace, graph, live["trained_by"]), ""
    except (RecommenderError, RefusedError) as error:
        if isinstance(error, RefusedError) and not named:
            raise  # it is on another host, which could no longer score if a model from here went live
        return None, " The model that was live could not be read, so it was not compared."


def _held(graph: Reader, run: Run) -> Run:
    """Not recorded: nothing has changed."""
    run.model, run.outcome = runs.require_live_run(graph, run.task)["model"], runs.HELD
    run.message = "The rolled-back model stays until `wrenchgraph train` is run by hand."
    return run
