"""The tables that `export` writes."""

import pandas as pd

from cypher.store import Reader
from jobs.errors import JobError
from jobs.failures.records import TRIPLE, export_orders, export_triples
from jobs.published import whole_lists
from jobs.workspace import Workspace


def export(workspace: Workspace, what: str) -> pd.DataFrame:
    if what not in _EXPORTS:
        raise JobError(f"Cannot export {what!r}. Choose from {', '.join(_EXPORTS)}.")
    with workspace.store.reading() as graph:
        return _EXPORTS[what](graph)


def _top_tens(graph: Reader, task: str) -> pd.DataFrame:
    lists = whole_lists(graph, f"results/{task}")
    if lists.empty:
        raise JobError(f"No {task} have been written back yet. Run `wrenchgraph refresh`.")
    as_of = {run: graph.query("runs/one", run=run)["as_of"][0] for run in lists["run"].unique()}
    return lists.assign(as_of=lists["run"].map(as_of)).sort_values(
        [lists.columns[0], "rank"], ignore_index=True
    )


def _triples(graph: Reader) -> pd.DataFrame:
    triples = pd.concat([export_triples(graph), graph.query("export/design_triples")])
    return triples.sort_values(TRIPLE, ignore_index=True)


def _histories(graph: Reader) -> pd.DataFrame:
    """Each machine's failures by date, then each part's materials."""
    machines = export_orders(graph).sort_values("machine", kind="stable").drop(columns="description")
    parts = graph.query("export/part_histories").sort_values(["part", "material"])
    return pd.concat([machines, parts], ignore_index=True)


def _derived(graph: Reader) -> pd.DataFrame:
    orders = graph.query("results/derived")
    if orders.empty:
        raise JobError("No failure is derived from text. That happens at `refresh`, for a log without codes.")
    return orders.sort_values(["failure", "date", "work_order", "cause", "remedy", "part"], ignore_index=True)


_EXPORTS = {
    "failures": lambda graph: _top_tens(graph, "failures"),
    "materials": lambda graph: _top_tens(graph, "materials"),
    "triples": _triples,
    "histories": _histories,
    "derived": _derived,
}
