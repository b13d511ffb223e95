"""The start of an FMEA: each class of machine's components and failure modes, as the orders show them."""

from datetime import datetime
from typing import Annotated

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
from cypher.keys import key_of, keys_of
from cypher.records import looked_up
from cypher.schema import Link
from cypher.store import Reader
from jobs.workspace import Workspace
from kg_ingest.load.orders import NO_FAILURE
from kg_ingest.names import nearest
from recommender.failures.explain.typical import typical
from recommender.failures.reliability.period import YEAR, Period
from wrenchgraph.answers.common.code_meanings import Meaning, commonest, with_meanings
from wrenchgraph.answers.common.declaring import Answer, Losses
from wrenchgraph.answers.common.study import MOST_DAYS, Study
from wrenchgraph.errors import WrenchgraphError

CLASS_WORDS = ("class", "type", "kind", "category", "family", "model")
"""The first attribute with one of these words says what class a machine is of."""
ALL, UNCLASSED = "all machines", "(no class)"
TO_FILL_IN = ["effect", "severity", "occurrence", "detection", "action"]
COLUMNS = [
    *("machine_class", "component", "failure_mode", "iso_14224", "failure", "name", "orders", "machines"),
    *("machine_years", "rate_per_year", "downtime_hours", "total_downtime_hours", "cost", "last_failure"),
    *("causes", "fixes", "parts", "examples"),
]
_LOSSES = ("downtime_hours", "cost")
_FINDINGS = {"causes": schema.CAUSED_BY, "fixes": schema.FIXED_BY, "parts": schema.REPLACED}


class FailureMode(Meaning, Losses):
    """Its downtime and cost are those of a typical order."""

    machine_class: str
    failure_mode: str
    machines: Annotated[int, "Those that had it."]
    machine_years: Annotated[float, "In service, of the whole class."]
    rate_per_year: Annotated[float, "Orders on one machine in a year."]
    total_downtime_hours: float | None
    last_failure: datetime
    causes: list[str]
    fixes: list[str]
    parts: list[str]


class FailureModes(Answer):
    items: Annotated[pd.DataFrame, FailureMode]
    notes: list[str]


def ask(
    workspace: Workspace,
    *,
    machine_class: Annotated[str, "A value of any attribute. Default: each class.", {"max_length": 200}] = "",
) -> FailureModes:
    """Each component and failure mode with its rate, downtime, causes and fixes."""
    with workspace.store.reading() as graph:
        return _analysis(workspace, graph, machine_class)


def worksheet(workspace: Workspace, graph: Reader, machine_class: str = "") -> pd.DataFrame:
    """With empty columns for what only people can judge."""
    modes = _analysis(workspace, graph, machine_class)
    sheet = modes.items.reindex(columns=[*COLUMNS, *TO_FILL_IN])
    sheet.attrs = {"notes": modes.notes}
    return sheet


def _analysis(workspace: Workspace, graph: Reader, machine_class: str) -> FailureModes:
    study = Study.of(workspace, graph, None, None, None, MOST_DAYS)
    period = study.period
    classes, note = _classes(period, machine_class.strip())
    found = period.dated(period.history.findings, 0).merge(classes)
    if found.empty:
        raise WrenchgraphError("No corrective order of these machines says what failed.")
    table = _modes(graph, found)
    served = (period.service["ended"] - period.service["began"].clip(lower=0)).clip(lower=0)
    years = classes["machine"].map(served).groupby(classes["machine_class"]).sum().clip(lower=1) / YEAR
    table["machine_years"] = table["machine_class"].map(years)
    table["rate_per_year"] = table["orders"] / table["machine_years"]
    table["share"] = table.groupby(["machine_class", "component"], dropna=False)["orders"].transform("sum")
    order = {"machine_class": True, "share": False, "component": True, "orders": False, "failure": True}
    table = table.sort_values(list(order), ascending=list(order.values()), ignore_index=True)
    table = table.round(
        {"rate_per_year": 4} | dict.fromkeys(["machine_years", *_LOSSES, "total_downtime_hours"], 2)
    )
    days = f"From the orders of {period.start:%Y-%m-%d} to {period.last_day:%Y-%m-%d}."
    return FailureModes(items=table[COLUMNS], notes=[f"{days} {note}".strip(), *study.notes])


def _classes(period: Period, asked: str) -> tuple[pd.DataFrame, str]:
    """`machine, machine_class`, and what a class is."""
    known, machines = period.history.attributes, period.history.machines.index
    if asked and key_of(asked) != ALL:
        members = known[keys_of(known["value"]) == key_of(asked)]
        if members.empty:
            hint = (
                nearest(asked, known["value"].unique().tolist()) if len(known) else "They have no attributes."
            )
            raise WrenchgraphError(f"No machine is of the class {asked!r}. {hint}")
        return members[["machine"]].drop_duplicates().assign(machine_class=members["value"].min()), ""
    kinds = sorted(known["kind"].unique())
    kind = next((kind for word in CLASS_WORDS for kind in kinds if word in kind.split("_")), None)
    if asked or not kind:
        return pd.DataFrame({"machine": machines, "machine_class": ALL}), ""
    values = known[known["kind"] == kind].groupby("machine")["value"].min().reindex(machines)
    classes = pd.DataFrame({"machine": machines, "machine_class": values.fillna(UNCLASSED)})
    return classes, f"A machine's class is its {kind.replace('_', ' ')}."


def _modes(graph: Reader, found: pd.DataFrame) -> pd.DataFrame:
    """`found` has a row for each failure of each order."""
    each = found.groupby(["machine_class", "failure"])
    table = each.agg(
        name=("name", "first"),
        orders=("date", "size"),
        machines=("machine", "nunique"),
        last_failure=("date", "max"),
    ).reset_index()
    found = found.assign(row=each.ngroup(), owner=keys_of(found["work_order"]))
    texts = fetch_nodes(graph, schema.WORK_ORDER, None, ["wg_key", "description"]).set_index("wg_key")
    table = with_meanings(graph, table).assign(
        total_downtime_hours=each["downtime_hours"].sum(min_count=1).array,
        examples=commonest(looked_up(found["owner"], texts["description"]), found["row"], table.index),
        **{loss: typical(found[loss], found["row"]) for loss in _LOSSES},
        **{name: _findings(graph, link, found, table.index) for name, link in _FINDINGS.items()},
    )
    return table.assign(failure_mode=table["problem"].fillna(table["name"]).fillna(table["failure"]))


def _findings(graph: Reader, link: Link, found: pd.DataFrame, rows: pd.Index) -> pd.Series:
    """Of an order with several failures, a cause or a fix counts for the one that it names."""
    orders = found[["owner", "row"]].assign(
        own=keys_of(found["failure"]), alone=~found["owner"].duplicated(keep=False)
    )
    links = fetch_links(graph, link, None).merge(orders, on="owner")
    if "failure" in link.properties:
        named = links["failure"]
        links = links[(named != NO_FAILURE) & (links["alone"] | named.isna() | (named == links["own"]))]
    links = links.drop_duplicates(["owner", "other", "row"])
    names = looked_up(links["other"], pd.Series(graph.ids(link.other), dtype="str"))
    return commonest(names, links["row"], rows)
