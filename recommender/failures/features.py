"""What the evidence ranker sees of a candidate failure: its recent counts, scope by scope."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recommender.failures.log import Cases, Log
from recommender.failures.network import Inputs
from recommender.failures.scopes import FLEET, Counts, Scope
from recommender.failures.tally import NEVER, Tally

SMOOTHING_EVENTS = 2
SEASON_DAYS = 365.25 / 12


class Block(NamedTuple):
    """Some of the features. Cases with the same day and group share a row, which is worked out once."""

    pairs: np.ndarray
    """[rows, candidates, features]"""
    cases: np.ndarray
    """[rows, features]"""
    row: np.ndarray
    """[cases]"""


def features(log: Log, scopes: list[Scope], cases: Cases, candidates: np.ndarray | None = None) -> Inputs:
    """Everything side by side, for the [cases, some] `candidates` or, by default, for every failure."""
    parts = list(blocks(log, scopes, cases, candidates))
    return Inputs(
        np.concatenate([part.pairs[part.row] for part in parts], axis=2),
        np.concatenate([part.cases[part.row] for part in parts], axis=1),
        log_usual_share(log, cases, candidates),
    )


def blocks(log: Log, scopes: list[Scope], cases: Cases, candidates: np.ndarray | None) -> Iterator[Block]:
    first, row = _distinct(cases.day[:, None], candidates)
    fleet = {
        kind: Scope("fleet", None, kind).counts(log, cases[first], candidates)
        for kind in dict.fromkeys(scope.failure_kind for scope in scopes)
    }
    usual = {kind: _usual_share(counts) for kind, counts in fleet.items()}
    season = _season(log, cases[first], candidates, fleet[None])
    yield Block(
        np.concatenate([np.log(usual[None]) / 3 + 1, season], axis=2), np.zeros((len(first), 0), "f4"), row
    )
    for scope in scopes:
        groups = scope.groups(log, cases)
        own_first, own_row = _distinct(np.column_stack([cases.day, groups]), candidates)
        if scope.among == "fleet":
            counts = fleet[scope.failure_kind]
        else:
            counts = scope.counts_of(log, groups[own_first], cases.day[own_first], candidates)
        yield Block(*_describe(counts, usual[scope.failure_kind][row[own_first]]), own_row)


def log_usual_share(log: Log, cases: Cases, candidates: np.ndarray | None) -> np.ndarray:
    """[cases, candidates] Where the ranker starts from."""
    first, row = _distinct(cases.day[:, None], candidates)
    return np.log(_usual_share(FLEET.counts(log, cases[first], candidates)))[row, :, 0]


def _distinct(keys: np.ndarray, candidates: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """One case for each distinct row of keys, and which of them stands for each case."""
    if candidates is not None:  # each case has its own
        return np.arange(len(keys)), np.arange(len(keys))
    return np.unique(keys, axis=0, return_index=True, return_inverse=True)[1:]


def _usual_share(fleet: Counts) -> np.ndarray:
    """[cases, candidates, 1] The fleet's share over the last half year, steadied by its share of all time."""
    return (fleet.of_candidate[..., 3:4] + 5 * fleet.shares()[..., 4:] + 0.01) / (
        fleet.of_any[:, None, 3:4] + 6
    )


def _describe(counts: Counts, usual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scaled so that each feature is of the order of one."""
    lift = (counts.of_candidate / usual + SMOOTHING_EVENTS) / (counts.of_any[:, None] + SMOOTHING_EVENTS)
    since = counts.days_since_candidate
    was_last = (since == counts.days_since_any[:, None]) & (since < NEVER)
    pairs = [np.log(counts.of_candidate + 1) / 2, np.log(lift) / 2, 2 * counts.shares(0.3)]
    return (
        np.concatenate([*pairs, _freshness(since), was_last[..., None]], axis=2),
        np.concatenate([np.log1p(counts.of_any) / 3, _freshness(counts.days_since_any)], axis=1),
    )


def _freshness(days: np.ndarray) -> np.ndarray:
    return 1 - np.log(days[..., None].astype(np.float32) + 1) / np.float32(np.log(NEVER + 1))


def _season(log: Log, cases: Cases, candidates: np.ndarray | None, fleet: Counts) -> np.ndarray:
    """[cases, candidates, 1] How much commoner than usual each was around this month in earlier years."""
    width, events = len(log.failures), log.events
    of_failure, of_any = log.remember(
        "seasons",
        lambda: (
            Tally(_month(events.day) * width + events.failure, events.day),
            Tally(_month(events.day), events.day),
        ),
    )
    months, until = (_month(cases.day)[:, None] + np.arange(-1, 2)) % 12, cases.day[:, None] - 90
    failures = np.arange(width) if candidates is None else candidates[:, None]
    seen = of_failure.before(months[..., None] * width + failures, until[..., None])[0][..., 4:].sum(axis=1)
    expected = of_any.before(months, until)[0][..., 4:].sum(axis=1)[:, None] * fleet.shares()[..., 4:]
    return 2 * np.log((seen + 5) / (expected + 5))


def _month(days: np.ndarray) -> np.ndarray:
    return (days // SEASON_DAYS).astype(np.int64) % 12
