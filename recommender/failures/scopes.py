"""Whose failures count as evidence for a case: this machine's, those of its like, the fleet's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from recommender.failures.log import Cases, Log
from recommender.failures.tally import Tally

MACHINE_KINDS = 6
FAILURE_KINDS = 2
STATES = 3


class Counts(NamedTuple):
    of_candidate: np.ndarray
    """[cases, candidates, half-lives]"""
    days_since_candidate: np.ndarray
    """[cases, candidates]"""
    of_any: np.ndarray
    """[cases, half-lives]"""
    days_since_any: np.ndarray
    """[cases]"""

    def shares(self, unseen: float = 1.0) -> np.ndarray:
        """[cases, candidates, half-lives] Each one's share, had so many other events been seen too."""
        return self.of_candidate / (self.of_any[:, None] + np.float32(unseen))


@dataclass(frozen=True)
class Scope:
    among: str
    """`fleet`, `machine`, `attribute` (its like), `neighbours`, `last failure` or `state`."""
    kind: str | None = None
    """Which attribute the machines share."""
    failure_kind: str | None = None
    """If given, every failure that shares this attribute with the candidate counts for it."""

    def counts(self, log: Log, cases: Cases, candidates: np.ndarray | None = None) -> Counts:
        """For the [cases, some] `candidates` or, by default, for every failure."""
        return self.counts_of(log, self.groups(log, cases), cases.day, candidates)

    def counts_of(
        self, log: Log, groups: np.ndarray, days: np.ndarray, candidates: np.ndarray | None
    ) -> Counts:
        of_failure, of_any, family = log.remember(self, lambda: self._tallies(log))
        days = days[:, None]
        keys = groups[:, :, None] * len(family) + (
            family if candidates is None else family[candidates][:, None]
        )
        counts, gaps = of_failure.before(keys, days[:, :, None])
        totals, total_gaps = of_any.before(groups, days)
        if groups.shape[1] == 1:
            return Counts(counts[:, 0], gaps[:, 0], totals[:, 0], total_gaps[:, 0])
        return Counts(counts.sum(axis=1), gaps.min(axis=1), totals.sum(axis=1), total_gaps.min(axis=1))

    def groups(self, log: Log, cases: Cases) -> np.ndarray:
        """[cases, groups] The groups that each case is in; -1 is none, under which nothing is counted."""
        match self.among:
            case "fleet":
                groups = np.zeros(len(cases), np.int64)
            case "machine":
                groups = cases.machine
            case "attribute":
                values = log.attributes("Machine").get(self.kind or "")
                groups = np.full(len(cases), -1) if values is None else values[cases.machine]
            case "neighbours":  # ids that differ in their last character tend to stand side by side
                groups = log.remember("stems", lambda: pd.factorize(log.machines.str[:-1])[0])[cases.machine]
            case "last failure":
                groups = log.last_failure(cases)
            case _:
                return log.states(cases, STATES)
        return groups[:, None]

    def _tallies(self, log: Log) -> tuple[Tally, Tally, np.ndarray]:
        family = np.arange(len(log.failures))
        if (shared := log.attributes("Failure").get(self.failure_kind or "")) is not None:
            family = pd.factorize(np.where(shared < 0, -1 - family, shared))[0]
        groups = self.groups(log, log.events)
        event, slot = np.nonzero(groups >= 0)
        groups, events = groups[event, slot], log.events[event]
        keys = groups * len(family) + family[events.failure]
        return Tally(keys, events.day), Tally(groups, events.day), family


FLEET, MACHINE = Scope("fleet"), Scope("machine")


def choose_scopes(log: Log) -> list[Scope]:
    """The scopes that these records can fill, the fleet's first."""
    kinds = _telling_kinds(log.attributes("Machine"), log.events.machine, log.events.failure)
    failure_kinds = _telling_kinds(log.attributes("Failure"), log.events.failure, log.events.machine)
    scopes = [FLEET, MACHINE, Scope("neighbours"), Scope("last failure")]
    scopes += [Scope("attribute", kind) for kind in kinds[:MACHINE_KINDS]]
    scopes += [
        Scope(among, None, kind) for kind in failure_kinds[:FAILURE_KINDS] for among in ("fleet", "machine")
    ]
    return [*scopes, Scope("state")] if len(log.records.readings) else scopes


def _telling_kinds(attributes: dict[str, np.ndarray], owners: np.ndarray, outcomes: np.ndarray) -> list[str]:
    """The kinds that group their owners at all, those first that tell most about the events' outcomes."""
    likelihood = {}
    for kind, values in attributes.items():
        present = values[np.unique(owners)]
        if len(np.unique(present)) > 1 and pd.Series(present[present >= 0]).duplicated().any():
            # Each event is left out of its own counts, or a serial number would tell most of all.
            events = pd.DataFrame({"value": values[owners], "outcome": outcomes})
            pair, value, outcome = (
                events.groupby(by)["value"].transform("size")
                for by in (["value", "outcome"], "value", "outcome")
            )
            likelihood[kind] = np.log((pair - 1 + outcome / len(events)) / value).mean()
    return sorted(likelihood, key=likelihood.__getitem__, reverse=True)
