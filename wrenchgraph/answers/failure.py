"""One failure's record: where it occurs, its trend, and what fixed it."""

from typing import Any

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from jobs.days import tomorrow
from jobs.tasks.lists import find
from jobs.workspace import Workspace
from wrenchgraph.answers import orders
from wrenchgraph.answers.common.plain import or_none, rows_of
from wrenchgraph.answers.common.tables import lists_by_kind
from wrenchgraph.answers.fleet import machine_totals

NEWEST_ORDERS = 100
LOSSES = ["downtime_hours", "cost"]


def record(workspace: Workspace, failure: str) -> dict[str, Any]:
    with workspace.store.reading() as graph:
        failure, fleet = find(graph, schema.FAILURE, failure), machine_totals(workspace, graph)
        key = key_of(failure)
        about = graph.query("overview/failure", failure=key)
        attributes = graph.query("overview/failure_attributes", failure=key)
        findings = graph.query("failures/findings", failures=[key], as_of=tomorrow())
        events = graph.query("overview/failure_orders", failure=key, before=tomorrow())
        newest = orders.named(
            graph, events.sort_values(["date", "work_order"])["work_order"][-NEWEST_ORDERS:]
        )
    findings = findings.sort_values(["orders", "name"], ascending=[False, True])
    return {
        "failure": failure,
        **rows_of(about)[0],
        "attributes": lists_by_kind(attributes),
        "orders": len(events),
        **{name: or_none(round(events[name].sum(min_count=1), 2)) for name in LOSSES},
        "last_failure": or_none(events["date"].max()),
        "machines": _where(events, fleet),
        "trend": _trend(events["date"], fleet),
        **{kind: _of_kind(findings, kind) for kind in ("remedies", "causes", "parts")},
        "newest_orders": newest[newest["failure"] == failure].reset_index(drop=True),
    }


def _where(events: pd.DataFrame, fleet: pd.DataFrame) -> pd.DataFrame:
    each = events.groupby("machine")
    table = each[LOSSES].sum(min_count=1).round(2).assign(orders=each.size(), last_failure=each["date"].max())
    table = fleet[["machine", "name", "parent"]].merge(table.reset_index(), how="right")
    return table.sort_values("orders", ascending=False, kind="stable", ignore_index=True)


def _trend(dates: pd.Series, fleet: pd.DataFrame) -> pd.DataFrame:
    """Orders by month, over the whole fleet's records: a month with none says something too."""
    ends = pd.concat([dates, fleet["first_failure"], fleet["last_failure"]]).dropna().dt.to_period("M")
    months = pd.period_range(ends.min(), ends.max()) if len(dates) else pd.PeriodIndex([], freq="M")
    counts = dates.dt.to_period("M").value_counts().reindex(months, fill_value=0)
    return pd.DataFrame({"month": months.to_timestamp(), "orders": counts.to_numpy()})


def _of_kind(findings: pd.DataFrame, kind: str) -> pd.DataFrame:
    return findings.loc[findings["finding"] == kind, ["name", "orders"]].reset_index(drop=True)
