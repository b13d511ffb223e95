"""The tables that `export` writes."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import pandas as pd

from cypher.store import Reader
from jobs.errors import JobError
from jobs.operations import Export
from jobs.operations.derived import derived_orders
from jobs.operations.orders import understood_orders
from jobs.tasks.failures.orders import export_orders
from jobs.tasks.failures.records import TRIPLE, export_triples
from jobs.tasks.freshness import is_by_this_edition, is_stale, stale_note
from jobs.tasks.lists import renumbered, unfinished_load, whole_lists
from jobs.tasks.materials.records import remembered_records
from jobs.tasks.watch.lists import watch_lists
from jobs.workspace import Workspace
from recommender.materials.ranking import still_fit
from wrenchgraph.answers import fmea


def export(workspace: Workspace, what: str, machine_class: str = "") -> pd.DataFrame:
    """Where it holds results, `attrs` says whether they are `stale`, and has that among its `notes`."""
    if what not in _EXPORTS:
        raise JobError(f"Cannot export {what!r}. Choose from {', '.join(_EXPORTS)}.")
    if machine_class and what != "fmea":
        raise JobError("Only the fmea export takes a class of machine.")
    asked = {"machine_class": machine_class} if machine_class else {}
    with workspace.store.reading() as graph:
        table = _EXPORTS[what](workspace, graph, **asked)
        unfinished = graph.query("runs/unfinished_loads").to_numpy()
    table.attrs["notes"] = [*table.attrs.get("notes", []), *(unfinished_load(*one) for one in unfinished)]
    return table


def _top_tens(workspace: Workspace, graph: Reader, task: str) -> pd.DataFrame:
    """No row breaks a limit that the records hold now, whatever they held at the scoring."""
    lists = whole_lists(graph, f"results/{task}")
    if lists.empty:
        raise JobError(f"No {task} have been written back yet. Run `wrenchgraph refresh`.")
    as_of = {run: graph.query("runs/one", run=run)["as_of"][0] for run in lists["run"].unique()}
    stale = bool(lists.pop("broken").any()) or any(is_stale(workspace, graph, task, run) for run in as_of)
    if task == "failures":
        barred = lists.pop("ignored") | (lists.pop("retired") <= datetime.now())
        lists = lists[~barred]
    elif stale or not all(is_by_this_edition(graph, run) for run in as_of):
        lists = lists[still_fit(remembered_records(workspace, graph).design, lists)]
    return _marked(renumbered(lists.assign(as_of=lists["run"].map(as_of), stale=stale)), task, stale)


def _marked(table: pd.DataFrame, task: str, stale: bool) -> pd.DataFrame:
    table.attrs = {"stale": stale, "notes": [stale_note(task)] if stale else []}
    return table


def _triples(_: Workspace, graph: Reader) -> pd.DataFrame:
    triples = pd.concat(
        [export_triples(graph), graph.query("export/design_triples"), graph.query("export/service_triples")]
    )
    return triples.sort_values(TRIPLE, ignore_index=True)


def _histories(_: Workspace, graph: Reader) -> pd.DataFrame:
    """Each machine's failures by date, then each part's materials."""
    machines = export_orders(graph).sort_values("machine", kind="stable")
    machines = machines[["machine", "date", "failure", "work_order"]]
    parts = graph.query("export/part_histories").sort_values(["part", "material"])
    return pd.concat([machines, parts], ignore_index=True)


_EXPORTS: dict[Export, Callable[..., pd.DataFrame]] = {
    "failures": partial(_top_tens, task="failures"),
    "materials": partial(_top_tens, task="materials"),
    "watch": watch_lists,
    "triples": _triples,
    "histories": _histories,
    "derived": derived_orders,
    "orders": lambda _, graph: understood_orders(graph),
    "fmea": fmea.worksheet,
}
