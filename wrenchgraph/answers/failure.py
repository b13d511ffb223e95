"""One failure's record: where it occurs, its trend, and what fixed it."""

from datetime import datetime
from typing import Annotated

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from jobs.days import tomorrow
from jobs.workspace import Workspace
from wrenchgraph.answers.common.declaring import UNSERVED, Answer, Losses, OwnId, Row, or_none, rows_of
from wrenchgraph.answers.common.finding import find
from wrenchgraph.answers.common.tables import Occurrence, lists_by_kind
from wrenchgraph.answers.machines import machine_totals
from wrenchgraph.answers.work_orders import WorkOrder, named

NEWEST_ORDERS = 100
LOSSES = ["downtime_hours", "cost"]


class Place(Occurrence, Losses):
    machine: str
    parent: Annotated[str | None, UNSERVED]


class Month(Row):
    month: datetime
    orders: int


class Tally(Row):
    name: str
    orders: int


class FailureRecord(Occurrence, Losses, Answer):
    failure: str
    standard_remedy: str | None
    ignored: bool
    derived: bool
    attributes: dict[str, list[str]]
    machines: Annotated[pd.DataFrame, Place, UNSERVED]
    trend: Annotated[pd.DataFrame, Month]
    remedies: Annotated[pd.DataFrame, Tally]
    causes: Annotated[pd.DataFrame, Tally]
    parts: Annotated[pd.DataFrame, Tally]
    newest_orders: Annotated[pd.DataFrame, WorkOrder]


def ask(workspace: Workspace, failure: OwnId) -> FailureRecord:
    """A failure's orders by month, and its causes, remedies and replaced parts."""
    with workspace.store.reading() as graph:
        failure, fleet = find(graph, schema.FAILURE, failure), machine_totals(workspace, graph)
        key = key_of(failure)
        about = graph.query("overview/failure", failure=key)
        attributes = graph.query("overview/failure_attributes", failure=key)
        findings = graph.query("failures/findings", failures=[key], as_of=tomorrow())
        events = graph.query("overview/failure_orders", failure=key, before=tomorrow())
        newest = named(graph, events.sort_values(["date", "work_order"])["work_order"][-NEWEST_ORDERS:])
    findings = findings.sort_values(["orders", "name"], ascending=[False, True])
    return FailureRecord(
        failure=failure,
        **rows_of(about)[0],
        attributes=lists_by_kind(attributes),
        orders=len(events),
        **{name: or_none(round(events[name].sum(min_count=1), 2)) for name in LOSSES},
        last_failure=or_none(events["date"].max()),
        machines=_where(events, fleet),
        trend=_trend(events["date"], fleet),
        **{kind: _of_kind(findings, kind) for kind in ("remedies", "causes", "parts")},
        newest_orders=newest[newest["failure"] == failure].reset_index(drop=True),
    )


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
