"""What the reliability questions share: the log, the range of days, and the part of the plant."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd

from cypher.store import Reader
from jobs.days import asked_day, midnight, next_midnight, tomorrow
from jobs.tasks.digests import kept
from jobs.workspace import Workspace
from kg_ingest.recognise.catch_all import is_catch_all
from recommender.failures.reliability import figures
from recommender.failures.reliability.period import LONG_SILENCE, YEAR, History, Period
from recommender.failures.reliability.repeats import occurrences
from recommender.text.wording import counted
from wrenchgraph.answers.common.declaring import Answer, Losses
from wrenchgraph.answers.common.hierarchy import machines_under
from wrenchgraph.errors import WrenchgraphError

Day = date | str | None
Trend = Literal["worse", "better", "steady", "burst", "unclear"]
MOST_DAYS = 36_500
NO_CODES = "No order of these days says what failed, so repeats and new failures cannot be told."


class Figures(Losses):
    """Each interval is of 95%."""

    days: Annotated[int, "In service, summed over the machines."]
    failures: Annotated[int, "Corrective orders."]
    repeats: Annotated[int, "Of a failure that the machine had in the 30 days before."]
    last_failure: datetime | None
    profile: Annotated[list[int], "The failures in each twelfth of the range."]
    mtbf_days: Annotated[float | None, "Days in service for each failure."]
    mtbf_low: float | None
    mtbf_high: float | None
    mttr_hours: Annotated[float | None, "The mean downtime of the orders that state one."]
    mttr_low: float | None
    mttr_high: float | None
    trend: Annotated[Trend | None, "None with too few failures to test."]
    beta: Annotated[float | None, "Of Crow-AMSAA: above 1, failures are coming faster."]
    beta_low: float | None
    beta_high: float | None
    p_value: Annotated[float | None, "Of the trend, allowing for bursts and for the number of tests."]


class Studied(Answer):
    first_day: datetime
    last_day: datetime
    under: str | None
    summary: Annotated[str, "The finding in words."]
    notes: list[str]


@dataclass(frozen=True)
class Study:
    period: Period
    under: str | None
    notes: list[str]

    @classmethod
    def of(
        cls, workspace: Workspace, graph: Reader, first: Day, last: Day, under: str | None, days: int = YEAR
    ) -> Self:
        """By default of the whole plant, and so many `days` up to its newest failure."""
        if not 1 <= days <= MOST_DAYS:
            raise WrenchgraphError(f"Ask for 1 to {MOST_DAYS:,} days.")
        start, last_day = asked_day(first or None), asked_day(last or None)
        history = workspace.remembered(
            f"history before {tomorrow()}", graph, lambda: _history(workspace, graph)
        )
        start, end, notes = _range(history, start, last_day and next_midnight(last_day), days)
        chosen = np.ones(len(history.machines), bool)
        if under:
            under, members = machines_under(graph, under)
            chosen = history.machines["machine"].isin(members).to_numpy()
        return cls(Period(history, start, end, chosen), under or None, notes)

    @cached_property
    def found(self) -> pd.DataFrame:
        return occurrences(self.period)

    @cached_property
    def machines(self) -> pd.DataFrame:
        """The whole plant is tested together, so that a machine's trend is the same in every list."""
        table = self.period.history.machines.join(figures.of_machines(self.period, self.found))
        return table[self.period.chosen & (table["days"] > 0)]

    @property
    def lacks_codes(self) -> bool:
        period = self.period
        orders, findings = (period.own(one, 0) for one in (period.history.orders, period.history.findings))
        return findings.empty and not orders.empty

    def about(self, *notes: str) -> dict[str, Any]:
        """The fields of `Studied`, but for the summary."""
        days = {"first_day": self.period.start, "last_day": self.period.last_day}
        return days | {"under": self.under, "notes": [*self.notes, *notes]}

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """With each machine's id in place of its row number."""
        return table.assign(machine=self.period.history.machines["machine"].array.take(table["machine"]))


def check_top(top: int) -> None:
    if top < 1:
        raise WrenchgraphError("Ask for at least one row.")


def _history(workspace: Workspace, graph: Reader) -> History:
    machines = graph.query("overview/machines").sort_values(["machine", "parent"])
    machines = machines.drop_duplicates("machine", ignore_index=True)

    def numbered(table: pd.DataFrame) -> pd.DataFrame:
        table = table.assign(machine=pd.Index(machines["machine"]).get_indexer(table["machine"]))
        return table[table["machine"] >= 0]  # Neo4j shows a load that is under way

    def past(name: str, *order: str) -> pd.DataFrame:
        def read() -> pd.DataFrame:
            return graph.query(f"reliability/{name}").sort_values(list(order), ignore_index=True)

        table = kept(workspace, graph, f"reliability {name}", read)
        return numbered(table[table["date"] < tomorrow()]).reset_index(drop=True)

    rows, services = past("orders", "date", "work_order", "failure"), past("services", "date", "machine")
    kinds = rows[["failure", "name"]].dropna(subset="failure").drop_duplicates("failure")
    kinds["catch_all"] = is_catch_all(kinds["failure"] + " " + kinds.pop("name").fillna(""))
    orders = rows.drop_duplicates("work_order").drop(columns=["failure", "name"])
    return History(
        machines, orders, rows.merge(kinds), services, numbered(graph.query("reliability/attributes"))
    )


def _range(
    history: History, start: datetime | None, end: datetime | None, length: int
) -> tuple[datetime, datetime, list[str]]:
    """Days that the log does not reach are left out, or they would pass for days without a failure."""
    if start and end and start >= end:
        raise WrenchgraphError(f"The range begins on {start:%Y-%m-%d}, after its last day.")
    days = history.orders["date"].dt.normalize()
    if days.empty:
        raise WrenchgraphError(
            "There are no corrective work orders yet. Load some with `wrenchgraph ingest`."
        )
    opened, closed = midnight(days.min()), next_midnight(days.max())
    known = f"The failures on record run from {opened:%Y-%m-%d} to {days.max():%Y-%m-%d}"
    if (start and start >= closed) or (end and end <= opened):
        raise WrenchgraphError(f"{known}. Choose a range that holds some of those days.")
    slack = timedelta(LONG_SILENCE * ((closed - opened).days / days.nunique() - 1))
    is_early, is_late = start and start < opened - slack, end and end > min(closed + slack, tomorrow())
    notes = [f"{known}, so the range keeps to those days."] if is_early or is_late else []
    first, last = history.ends
    if not end and last < closed and not (start and start >= last):
        end = last
        notes.append(
            f"The log thins out after {last - timedelta(1):%Y-%m-%d}, so the range ends there and leaves out "
            f"{counted(int((days >= last).sum()), 'later order')}."
        )
    end = end if end and not is_late else closed
    start = opened if is_early else start or max(first if first < end else opened, end - timedelta(length))
    return start, end, [*notes, *_holes(history, start, end)]


def _holes(history: History, start: datetime, end: datetime) -> list[str]:
    dates = history.orders["date"]
    return [
        f"No failure is on record between {before:%Y-%m-%d} and {after:%Y-%m-%d}. If orders are missing, "
        "the times between failures and the trends are wrong: choose a range without those days."
        for before, after in zip(dates.iloc[history.breaks - 1], dates.iloc[history.breaks], strict=True)
        if min(after, end) - max(before, start) > (end - start) / 20
    ]
