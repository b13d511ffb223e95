"""The records as numbers: one event for each machine, failure and day."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from recommender.failures.records import FailureRecords
from recommender.failures.states import judge_readings, states_before

T = TypeVar("T")

RECENT_GAPS, LEAST_WAIT = 10, 3


def days_of(dates: Any) -> np.ndarray:
    """Days since 1970."""
    return np.asarray(dates, "datetime64[D]").astype(np.int64)


def date_of(day: int) -> datetime:
    return pd.Timestamp(int(day), unit="D").to_pydatetime()


@dataclass(frozen=True)
class Cases:
    """Questions of the form: this machine fails on this day; how? `failure` holds the answers, if known."""

    machine: np.ndarray
    day: np.ndarray
    failure: np.ndarray

    @classmethod
    def on(cls, day: int, machines: np.ndarray) -> Self:
        return cls(machines, np.full(len(machines), day), np.full(len(machines), -1))

    def __len__(self) -> int:
        return len(self.machine)

    def __getitem__(self, rows: np.ndarray | slice) -> "Cases":
        return Cases(self.machine[rows], self.day[rows], self.failure[rows])

    def spread(self, most: int) -> "Cases":
        """At most so many, evenly spaced."""
        return self if len(self) <= most else self[np.arange(most) * len(self) // most]


class Log:
    """Failures are numbered as they first occurred, so an earlier log's numbers hold in a later one."""

    def __init__(self, records: FailureRecords) -> None:
        self.records = records
        self.today = int(days_of(records.as_of))
        self.machines = pd.Index(records.machines["machine"])
        coded = records.orders.dropna(subset="failure")
        day = days_of(coded["date"])
        first = pd.Series(day).groupby(coded["failure"].array).min().sort_values(kind="stable")
        self.failures, self.first_day = first.index, first.to_numpy()
        machine = self.machines.get_indexer(coded["machine"])
        self.order_cases = Cases(machine, day, self.failures.get_indexer(coded["failure"]))
        # Within a day a machine's events keep their order in time, so that its last failure is known.
        events = pd.DataFrame(vars(self.order_cases)).drop_duplicates()
        self.events = self.order_cases[events.sort_values(["day", "machine"], kind="stable").index.to_numpy()]
        self._remembered: dict[Hashable, Any] = {}
        self._remembering = threading.RLock()

    def before(self, day: int) -> "Log":
        return self if day >= self.today else Log(self.records.before(date_of(day)))

    def since(self, day: int) -> Cases:
        return self.events[self.events.day >= day]

    def day_after(self, share: float) -> int:
        """The day on which that share of the events had passed."""
        return int(self.events.day[int(share * len(self.events))])

    @cached_property
    def next_day(self) -> int:
        """The day that lists are for: today or, where failures are far apart, when the next is due.

        A log ends on a failure. As of the morning after, that one would lead every quiet machine's list.
        """
        days = np.unique(self.events.day)[-RECENT_GAPS - 1 :]
        wait = int(np.log(2) * np.diff(days).mean()) if len(days) > RECENT_GAPS else 0
        return max(self.today, int(days[-1]) + 1 + wait) if wait >= LEAST_WAIT else self.today

    def rankable(self, cases: Cases) -> Cases:
        """Those whose failure was among their candidates."""
        return cases[self.first_day[cases.failure] < cases.day]

    @cached_property
    def by_machine(self) -> Cases:
        """The events machine by machine, each one's in time order."""
        return self.events[np.argsort(self.events.machine, kind="stable")]

    def history(self, cases: Cases) -> tuple[np.ndarray, np.ndarray]:
        """Where each case's machine starts in `by_machine`, and how many events it had on earlier days."""
        keys = self.remember("history", lambda: (self.by_machine.machine << 32) + self.by_machine.day)
        start = np.searchsorted(self.by_machine.machine, cases.machine)
        return start, np.searchsorted(keys, (cases.machine << 32) + cases.day) - start

    def last_failure(self, cases: Cases) -> np.ndarray:
        """The failure that each case's machine had last, or -1."""
        start, length = self.history(cases)
        return np.where(length > 0, self.by_machine.failure[start + length - 1], -1)

    def attributes(self, of: str) -> dict[str, np.ndarray]:
        """For each kind of attribute of a `Machine` or a `Failure`, each one's value as a number, or -1."""

        def numbered() -> dict[str, np.ndarray]:
            triples, ids = self.records.triples, self.machines if of == "Machine" else self.failures
            fixed = triples[(triples["head_type"] == of) & triples["since"].isna()]
            return {
                kind: pd.factorize(rows.groupby("head")["tail"].first().reindex(ids))[0]
                for kind, rows in fixed.groupby("relation")
            }

        return self.remember(("attributes", of), numbered)

    def states(self, cases: Cases, most: int) -> np.ndarray:
        """[cases, most] The numbers of the operating states that each machine was in, padded with -1."""
        states = np.full((len(cases), most), -1)
        if len(self.records.readings):
            judged = self.remember("judged", lambda: judge_readings(self.records.readings))
            names = self.remember("states", lambda: pd.Index(judged["state"].dropna().unique()))
            days = np.minimum(cases.day, self.today).astype("datetime64[D]")
            moments = {"machine": self.machines[cases.machine], "date": days}
            held = states_before(judged, pd.DataFrame(moments)).groupby("moment").head(most)
            states[held["moment"], held.groupby("moment").cumcount()] = names.get_indexer(held["state"])
        return states

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """Tables that are built from the log once, and then serve any number of cases."""
        with self._remembering:
            if key not in self._remembered:
                self._remembered[key] = make()
            return self._remembered[key]
