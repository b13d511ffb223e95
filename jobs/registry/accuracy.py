"""Live accuracy: how often the published top tens held the failures that came afterwards.

Each scoring keeps its lists in the graph, beside those that a Pareto chart would have given that day.
"""

import base64
import io
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

import numpy as np
import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.store import Reader, Writer
from recommender.metrics import TOP, case_metrics

DAYS_KEPT = 90
SIDES = ("model", "baseline")
PAIR = ["machine", "failure"]


@dataclass(frozen=True)
class LiveAccuracy:
    cases: int
    lists: int
    first: str
    last: str
    model: dict[str, float]
    baseline: Annotated[dict[str, float], "The same for counting the machine's own failures."]


def keep(graph: Writer, ranking: pd.DataFrame, orders: pd.DataFrame, as_of: datetime) -> None:
    """Neither the ranking nor its model may have seen anything from `as_of` on."""
    sides = {"model": ranking[[*PAIR, "rank"]], "baseline": pareto(orders, ranking["machine"])}
    lists = pd.concat([table.assign(side=side) for side, table in sides.items()], ignore_index=True)
    lists = lists.assign(**{name: keys_of(lists[name]) for name in PAIR}).astype({"rank": "int8"})
    packed = base64.b64encode(lists.to_parquet(compression="zstd", index=False)).decode()
    day = f"{as_of:%Y-%m-%d}"
    graph.put(schema.PAST_LISTS, pd.DataFrame([{"wg_key": day, "id": day, "as_of": as_of, "lists": packed}]))
    graph.delete(schema.PAST_LISTS, sorted(graph.ids(schema.PAST_LISTS))[:-DAYS_KEPT])


def pareto(orders: pd.DataFrame, machines: pd.Series) -> pd.DataFrame:
    """Each machine's commonest failures. The fleet's counts break ties and fill the list."""
    events = _events(orders)
    fleet = events["failure"].value_counts()
    filling = machines.drop_duplicates().to_frame().merge(fleet.index[:TOP].to_frame(index=False), "cross")
    own = events[events["machine"].isin(machines.unique())].value_counts(PAIR).reset_index()
    lists = pd.concat([own, filling.assign(count=0)]).drop_duplicates(PAIR)
    lists["fleet"] = fleet.reindex(lists["failure"]).to_numpy()
    lists = lists.sort_values(["machine", "count", "fleet", "failure"], ascending=[True, False, False, True])
    lists["rank"] = lists.groupby("machine").cumcount() + 1
    return lists.loc[lists["rank"] <= TOP, [*PAIR, "rank"]]


def live_accuracy(graph: Reader) -> LiveAccuracy | None:
    """Each coded failure is held against its machine's last list before it. None until there is one."""
    kept = graph.query("runs/past_lists")
    if kept.empty:
        return None
    since = kept["as_of"][0].to_pydatetime()
    events = _events(graph.query("runs/failures_between", since=since, until=datetime.now()))
    in_force = kept["as_of"].searchsorted(events["date"], side="right") - 1
    judged = [_ranks(kept["lists"][number], later) for number, later in events.groupby(in_force)]
    if not sum(map(len, judged)):
        return None
    cases = pd.concat(judged)
    first, last = (f"{day:%Y-%m-%d}" for day in cases["date"].agg(["min", "max"]))
    figures = (case_metrics(cases[side].to_numpy()).mean().to_dict() for side in SIDES)
    return LiveAccuracy(len(cases), sum(not ranks.empty for ranks in judged), first, last, *figures)


def _events(orders: pd.DataFrame) -> pd.DataFrame:
    """One for each machine, failure and day, as in a backtest."""
    return orders[PAIR].assign(date=orders["date"].dt.normalize()).dropna().drop_duplicates()


def _ranks(packed: str, events: pd.DataFrame) -> pd.DataFrame:
    """The events of machines that had a list, with their rank on each side: infinite where unlisted."""
    wanted = [("machine", "in", events["machine"].unique().tolist())]
    lists = pd.read_parquet(io.BytesIO(base64.b64decode(packed)), filters=wanted)
    events = events[events["machine"].isin(lists["machine"].unique())]
    ranks = {side: events.merge(lists[lists["side"] == side], "left", PAIR)["rank"] for side in SIDES}
    return events.assign(**{side: rank.to_numpy(float, na_value=np.inf) for side, rank in ranks.items()})
