"""Why a failure is on a machine's list, in plain words. Every sentence is a count of records."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Any

import pandas as pd

from recommender.advice.failures.states import judge_readings, states_before

LATELY_DAYS = 30
EXAMPLES = 3
HERE, SIMILAR, FLEET = "this machine", "similar machines", "fleet only"


@dataclass(frozen=True)
class Dossier:
    """The records around one machine and the failures on its list, all from before `as_of`."""

    machine: str
    as_of: datetime
    orders: pd.DataFrame
    """The machine's own `work_order, date, failure`, newest first."""
    readings: pd.DataFrame
    """Its `machine, signal, date, mean`."""
    peers: pd.DataFrame
    """`kind, value, machine`: who shares each of its attributes."""
    occurrences: pd.DataFrame
    """`failure, machine, orders, lately, last, work_order` throughout the fleet."""
    findings: pd.DataFrame
    """`failure, finding, name, orders`, where a finding is `causes`, `remedies` or `parts`."""

    def explain(self, failure: str) -> dict[str, Any]:
        own, like = self._own_orders.get(failure, []), self._likest_group.get(failure)
        fleet = self._fleet.get(failure)
        sentences = [self._here(own), self._after_last(failure), *self._in_states(failure)]
        sentences += [
            like and f"On machines with the same {_shared(like)}: {_tally(like)} ({_examples(like)})."
        ]
        sentences += [fleet and f"In the fleet: {_tally(fleet)}."]
        path = [self.machine]
        witness = None if own else like or fleet
        if witness:
            path = [self.machine, _shared(like), like["names"][0]] if like else fleet["names"][:1]
        orders = witness["work_orders"] if witness else [order for order, _ in own[:EXAMPLES]]
        return {
            "basis": HERE if own else SIMILAR if like else FLEET,
            "evidence": [sentence for sentence in sentences if sentence],
            "path": " > ".join([*path, orders[0], failure]) if orders else None,
            "work_orders": orders,
            **{finding: self._findings[failure, finding] for finding in ("causes", "remedies", "parts")},
        }

    def notes(self) -> list[str]:
        notes = [
            f"Now {now.state}: {now.mean:.4g} on {now.read_on:%Y-%m-%d}, where {now.normal:.4g} is normal."
            for now in self._states_now.itertuples()
        ]
        if self.orders["failure"].isna().all():
            basis = "its attributes" if len(self.peers) else "the fleet's records"
            notes.append(f"{self.machine} has no history of failures, so it is ranked from {basis}.")
        return notes

    def _here(self, own: list[tuple[str, datetime]]) -> str | None:
        if not own:
            return None
        lately = sum(date >= self.as_of - pd.Timedelta(days=LATELY_DAYS) for _, date in own)
        return f"Here: {_count(len(own), 'order')}{_when(lately, own[0][1])}."

    def _after_last(self, failure: str) -> str | None:
        last, followers = self._followers
        times = followers.count(failure)
        return f"Here it has followed {last}, the last failure, {times} times." if times > 1 else None

    def _in_states(self, failure: str) -> list[str]:
        return [
            f"Here {_count(times, 'order')} for it came with {state}, as now."
            for (known, state), times in self._state_counts.items()
            if known == failure
        ]

    @cached_property
    def _own_orders(self) -> dict[str, list[tuple[str, datetime]]]:
        orders = defaultdict(list)
        for order, date, failure in zip(
            *(self.orders[name].tolist() for name in ("work_order", "date", "failure")), strict=True
        ):
            orders[failure].append((order, date))
        return orders

    @cached_property
    def _followers(self) -> tuple[str | None, list[str]]:
        """The last failure, and what came next each time that it occurred before."""
        failures = self.orders.dropna(subset="failure").drop_duplicates("work_order")["failure"].tolist()
        last = failures[0] if failures else None
        return last, [later for later, earlier in pairwise(failures) if earlier == last]

    @cached_property
    def _judged(self) -> pd.DataFrame:
        return judge_readings(self.readings)

    @cached_property
    def _states_now(self) -> pd.DataFrame:
        if self.readings.empty:
            return self.readings
        return states_before(self._judged, pd.DataFrame({"machine": [self.machine], "date": [self.as_of]}))

    @cached_property
    def _state_counts(self) -> dict[tuple[str, str], int]:
        if self._states_now.empty or self.orders.empty:
            return {}
        then = states_before(
            self._judged, pd.DataFrame({"machine": self.machine, "date": self.orders["date"].dt.normalize()})
        )
        then = then[then["state"].isin(self._states_now["state"])]
        return then.groupby([self.orders["failure"].iloc[then["moment"]].array, "state"]).size().to_dict()

    @cached_property
    def _newest_first(self) -> pd.DataFrame:
        return self.occurrences.sort_values(["last", "work_order"], ascending=False)

    @cached_property
    def _fleet(self) -> dict[str, dict[str, Any]]:
        return _summaries(self._newest_first)

    @cached_property
    def _likest_group(self) -> dict[str, dict[str, Any]]:
        """For each failure, the group of other like machines in which it is densest."""
        others = self.peers[self.peers["machine"] != self.machine]
        sizes = others.groupby(["kind", "value"])["machine"].transform("size")
        rows = self._newest_first.merge(others.assign(size=sizes), on="machine")
        density = (
            (rows["orders"] / (rows["size"] + 1))
            .groupby([rows["failure"], rows["kind"], rows["value"]])
            .sum()
        )
        densest = (
            density.sort_values(ascending=False, kind="stable")
            .index.to_frame(index=False)
            .drop_duplicates("failure")
        )
        return _summaries(rows.merge(densest))

    @cached_property
    def _findings(self) -> dict[tuple[str, str], list[str]]:
        findings: dict[tuple[str, str], list[str]] = defaultdict(list)
        commonest = self.findings.sort_values(["orders", "name"], ascending=[False, True])
        for row in commonest.groupby(["failure", "finding"]).head(EXAMPLES).itertuples():
            findings[row.failure, row.finding].append(f"{row.name} ({row.orders:,})")
        return findings


def _summaries(newest_first: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """For each failure: its newest row, with the totals of all rows and the first few machines and orders."""
    groups = newest_first.groupby("failure")
    totals = groups[["orders", "lately"]].sum().assign(machines=groups.size()).to_dict("index")
    summaries: dict[str, dict[str, Any]] = {}
    for row in groups.head(EXAMPLES).to_dict("records"):
        summary = summaries.setdefault(
            row["failure"], row | totals[row["failure"]] | {"names": [], "work_orders": []}
        )
        summary["names"].append(row["machine"])
        summary["work_orders"].append(row["work_order"])
    return summaries


def _shared(group: dict[str, Any]) -> str:
    return f"{group['kind'].replace('_', ' ')} ({group['value']})"


def _tally(group: dict[str, Any]) -> str:
    where = _count(group["machines"], "machine")
    return f"{_count(group['orders'], 'order')} on {where}{_when(group['lately'], group['last'])}"


def _examples(group: dict[str, Any]) -> str:
    return ", ".join(group["names"]) + (", ..." if group["machines"] > EXAMPLES else "")


def _when(lately: int, last: datetime) -> str:
    return (f", {lately:,} in the last {LATELY_DAYS} days" if lately else "") + f", last on {last:%Y-%m-%d}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
