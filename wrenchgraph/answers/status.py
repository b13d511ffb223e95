"""What the graph holds, what was last done to it, and whether all is well. It needs no torch."""

import copy
import json
from datetime import datetime
from typing import Any

from cypher.store import Reader
from jobs.days import today
from jobs.errors import JobError, RefusedError
from jobs.registry import models, runs
from jobs.registry.accuracy import live_accuracy
from jobs.schedule import Schedule
from jobs.schedule.config import Config
from jobs.tasks.freshness import published_are_stale
from jobs.tasks.task import TASKS
from jobs.workspace import Workspace
from kg_ingest.load.readiness import readiness
from recommender.errors import RecommenderError
from wrenchgraph.answers.common import health
from wrenchgraph.answers.common.plain import rows_of

RUNS_SHOWN = 10
OUTCOMES = [runs.RUNNING, runs.OK, runs.REJECTED, runs.FAILED]


def status(workspace: Workspace) -> dict[str, Any]:
    problems: list[str] = []
    try:
        schedule = Schedule.of(workspace)
    except JobError as error:
        schedule, problems = Schedule(workspace, Config()), [str(error)]
    with workspace.store.reading() as graph:
        revision = graph.revision()
        facts = _graph_facts(workspace, graph)
        notes = [models.other_graphs(workspace, graph)]
        for state in facts["tasks"].values():
            state["model_fault"], elsewhere = _model_check(workspace, graph, state["live"])
            notes.append(elsewhere)
        # In this order: a writer that has finished since it was seen at work has changed the revision.
        facts["being_written"] = workspace.store.is_mid_write() or graph.revision() != revision
    _judge_unfinished(facts)
    facts |= {"jobs": schedule.jobs(), "ages": health.ages(facts)}
    problems += health.problems(facts, schedule.config)
    return facts | {
        "ok": not problems,
        "problems": problems,
        "notes": [*health.notes(facts), *filter(None, notes)],
    }


def _graph_facts(workspace: Workspace, graph: Reader) -> dict[str, Any]:
    newest = rows_of(graph.query("runs/newest", most=RUNS_SHOWN))
    return {
        "home": str(workspace.home),
        "graph": workspace.store.location,
        "loads": rows_of(graph.query("loads")),
        "tasks": {task: _task_status(workspace, graph, task) for task in TASKS},
        "runs": [run | {"details": json.loads(run["details"])} for run in newest],
        **copy.deepcopy(workspace.remembered(f"records on {today()}", graph, lambda: _record_facts(graph))),
    }


def _record_facts(graph: Reader) -> dict[str, Any]:
    """Those that take a pass over all the records."""
    return {
        "counts": graph.counts(),
        "newest_order": rows_of(graph.query("runs/newest_order", until=datetime.now()))[0]["date"],
        "readiness": readiness(graph),
        "live_accuracy": live_accuracy(graph),
    }


def _task_status(workspace: Workspace, graph: Reader, task: str) -> dict[str, Any]:
    """`failing` starts as the last run of each kind, for `_judge_unfinished` to sift."""
    live, published = (
        rows_of(graph.query(f"runs/{name}", task=task)[:1]) for name in ("chosen", "published")
    )
    kinds = [runs.TRAIN, runs.ROLLBACK], [runs.SCORE]
    last = [graph.query("runs/last", task=task, steps=steps, outcomes=OUTCOMES) for steps in kinds]
    return {
        "live": live[0] if live else None,
        "published": published[0] if published else None,
        "stale": published_are_stale(workspace, graph, task),
        "held": runs.is_held(graph, task),
        "failing": [run for table in last for run in rows_of(table)],
    }


def _judge_unfinished(facts: dict[str, Any]) -> None:
    """A run that is marked as running while nobody writes has died."""
    for run in [*facts["runs"], *(run for state in facts["tasks"].values() for run in state["failing"])]:
        if run["outcome"] == runs.RUNNING and not facts["being_written"]:
            run.update(outcome=runs.FAILED, message=runs.INTERRUPTED)
    for state in facts["tasks"].values():
        state["failing"] = [run for run in state["failing"] if run["outcome"] == runs.FAILED]


def _model_check(workspace: Workspace, graph: Reader, live: dict[str, Any] | None) -> tuple[str | None, str]:
    """A fault of the live model, and a note where it is only on another host, which may be as meant."""
    try:
        if live:
            models.load(workspace, graph, live["trained_by"])
    except RecommenderError as error:
        return str(error), ""
    except RefusedError as error:
        return None, str(error)
    return None, ""
