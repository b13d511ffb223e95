"""Totals for every machine and every failure, worked out once for each revision of the graph."""

from typing import Any

import pandas as pd

from cypher.store import Reader
from jobs.days import tomorrow
from jobs.errors import JobError
from jobs.tasks.freshness import published_are_stale
from jobs.workspace import Workspace
from kg_ingest.recognise.catch_all import is_catch_all
from wrenchgraph.answers.common.plain import or_none
from wrenchgraph.answers.common.tables import days_between, matching, searchable

ORDERS = {"failures": "failures", "downtime": "downtime_hours", "cost": "cost"}


def summary(workspace: Workspace) -> dict[str, Any]:
    with workspace.store.reading() as graph:
        fleet, published = machine_totals(workspace, graph), graph.query("runs/published", task="failures")
        stale = published_are_stale(workspace, graph, "failures")
    last, run = fleet["last_failure"].max(), next(published.itertuples(), None)
    return {
        "machines": len(fleet),
        "failures": int(fleet["failures"].sum()),
        "downtime_hours": or_none(fleet["downtime_hours"].sum(min_count=1)),
        "cost": or_none(fleet["cost"].sum(min_count=1)),
        "first_failure": or_none(fleet["first_failure"].min()),
        "last_failure": or_none(last),
        "model": run and run.model,
        "as_of": run and run.as_of,
        "scored": run and run.started,
        "behind": stale or bool(run and last >= run.as_of),
    }


def machines(workspace: Workspace, search: str, by: str) -> pd.DataFrame:
    if by not in ORDERS:
        raise JobError(f"Cannot order by {by!r}. Choose from {', '.join(ORDERS)}.")
    with workspace.store.reading() as graph:
        found = matching(machine_totals(workspace, graph), search)
    return found.sort_values(ORDERS[by], ascending=False, kind="stable", ignore_index=True)


def pareto(workspace: Workspace, search: str) -> pd.DataFrame:
    with workspace.store.reading() as graph:
        return matching(workspace.remembered("failure totals", graph, lambda: _failures(graph)), search)


def machine_totals(workspace: Workspace, graph: Reader) -> pd.DataFrame:
    return workspace.remembered("machine totals", graph, lambda: _machines(graph))


def _machines(graph: Reader) -> pd.DataFrame:
    listed = graph.query("overview/machines").sort_values(["machine", "parent"]).drop_duplicates("machine")
    fleet = listed.merge(_totals(graph, "overview/machine_totals"), how="left")
    fleet["failures"] = fleet["failures"].fillna(0).astype(int)
    fleet["days_between"] = days_between(fleet["first_failure"], fleet["last_failure"], fleet["failures"])
    return searchable(fleet, ["machine", "name", "parent"])


def _failures(graph: Reader) -> pd.DataFrame:
    table = _totals(graph, "overview/failure_totals")
    table = table.sort_values(["orders", "failure"], ascending=[False, True], ignore_index=True)
    table["share"] = table["orders"] / table["orders"].sum()
    table["cumulative_share"] = table["orders"].cumsum() / table["orders"].sum()
    table["catch_all"] = is_catch_all(table["failure"] + " " + table["name"].fillna(""))
    return searchable(table, ["failure", "name"])


def _totals(graph: Reader, query: str) -> pd.DataFrame:
    """Where no order has a downtime or a cost, the total is unknown rather than zero."""
    table = graph.query(query, before=tomorrow())
    table["downtime_hours"] = table["downtime_hours"].where(table.pop("timed") > 0).round(2)
    table["cost"] = table["cost"].where(table.pop("costed") > 0).round(2)
    return table
