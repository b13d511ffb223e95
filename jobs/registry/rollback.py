"""Going back to the model before the live one."""

from cypher.store import Reader
from jobs.errors import RefusedError
from jobs.registry import models, runs
from jobs.registry.runs import Run
from jobs.tasks.publishing import export_records, publish
from jobs.tasks.task import TASKS, task_named
from jobs.workspace import Workspace
from recommender.options import Options


def rollback(workspace: Workspace, task: str | None, options: Options) -> list[Run]:
    """Of both tasks, each that has an earlier model."""
    if task:
        task_named(task)
    done = []
    with workspace.store.writing() as graph:
        earlier = {
            name: run for name in ([task] if task else TASKS) if (run := _before(workspace, graph, name))
        }
        if not earlier:
            raise RefusedError(f"No earlier {task + ' ' if task else ''}model is kept in {workspace.home}.")
        for run in earlier.values():
            models.load(workspace, graph, run)  # a damaged one is found before anything changes
        for name, trained_by in earlier.items():
            if records := export_records(graph, name):
                scoring = Run(name, runs.SCORE)
                publish(workspace, graph, scoring, records, trained_by, options)
                message = (
                    f"Back to the model of run {trained_by}, until the next `wrenchgraph train` by hand."
                )
                choice = Run(name, runs.ROLLBACK, scoring.model, trained_by, scoring.as_of, message=message)
                choice.record(graph, runs.OK)
                done += [choice, scoring]
    if not done:
        raise RefusedError("The graph holds no records to rank. Load some with `wrenchgraph ingest`.")
    return done


def _before(workspace: Workspace, graph: Reader, task: str) -> str | None:
    """Where the live model is here and the one before is not, that one has been pruned."""
    line = runs.lineage(graph, task)
    if len(line) < 2:
        return None
    live_is_here, earlier_is_here = (workspace.model_folder(run).exists() for run in line[:2])
    return None if live_is_here and not earlier_is_here else line[1]
