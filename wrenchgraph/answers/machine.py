"""One machine's record: its place in the plant, and what has failed on it."""

from typing import Any

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from jobs.errors import NotFoundError
from jobs.tasks.lists import find
from jobs.workspace import Workspace
from wrenchgraph.answers import orders
from wrenchgraph.answers.common.plain import rows_of
from wrenchgraph.answers.common.tables import days_between, lists_by_kind, matching
from wrenchgraph.answers.fleet import machine_totals


def record(workspace: Workspace, machine: str) -> dict[str, Any]:
    with workspace.store.reading() as graph:
        machine, fleet = find(graph, schema.MACHINE, machine), machine_totals(workspace, graph)
        attributes = graph.query("overview/machine_attributes", machine=key_of(machine))
        history = orders.of_machine(graph, machine)
    line = _line_of(fleet, machine)
    if not line:
        raise NotFoundError(f"{machine} is being loaded just now. Ask again when the load has ended.")
    return {
        **line[0],
        "attributes": lists_by_kind(attributes),
        "ancestors": line[:0:-1],
        "children": _under(fleet, machine),
        "siblings": _under(fleet[fleet["machine"] != machine], line[0]["parent"]),
        "recurrence": _recurrence(history),
        "orders": history,
    }


def _line_of(fleet: pd.DataFrame, machine: str | None) -> list[dict[str, Any]]:
    """The machine, its parent, and so on up. A register can hold a loop."""
    line: dict[str | None, dict[str, Any]] = {}
    while machine not in line and len(rows := matching(fleet[fleet["machine"] == machine], "")):
        line[machine] = rows_of(rows)[0]
        machine = line[machine]["parent"]
    return list(line.values())


def _under(fleet: pd.DataFrame, parent: str | None) -> pd.DataFrame:
    return matching(fleet[fleet["parent"] == parent], "")


def _recurrence(history: pd.DataFrame) -> pd.DataFrame:
    table = history.groupby("failure", as_index=False).agg(
        name=("name", "first"), orders=("date", "size"), first=("date", "min"), last_failure=("date", "max")
    )
    table["days_between"] = days_between(table.pop("first"), table["last_failure"], table["orders"])
    return table.sort_values("orders", ascending=False, kind="stable", ignore_index=True)
