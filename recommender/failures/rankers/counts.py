"""What an engineer can do without a model: Pareto charts."""

from typing import Self

import numpy as np

from recommender.failures.log import Cases, Log
from recommender.failures.rankers.lesson import FailureLesson, Inquiry
from recommender.failures.rankers.scopes import FLEET, MACHINE
from recommender.options import Options
from recommender.storage import Stored

NOVELTY_EVENTS = 500


def fleet_pareto(log: Log, cases: Cases) -> np.ndarray:
    """[cases, failures] Each failure's share of all earlier events."""
    counts = FLEET.counts(log, cases).of_candidate[..., -1].astype(float).round()
    return counts / (counts.sum(axis=1, keepdims=True) + 1)


def machine_pareto(log: Log, cases: Cases) -> np.ndarray:
    """[cases, failures] The machine's own counts; the fleet's shares, being under one, break the ties."""
    return MACHINE.counts(log, cases).of_candidate[..., -1].round() + fleet_pareto(log, cases)


BASELINES = {"machine's Pareto": machine_pareto, "fleet's Pareto": fleet_pareto}


def chance_of_novelty(log: Log, cases: Cases) -> np.ndarray:
    """[cases] The chance of a failure never seen before: the share of such among the latest events."""
    novel = log.remember(
        "novel", lambda: np.append(0, np.cumsum(log.first_day[log.events.failure] == log.events.day))
    )
    known = np.searchsorted(log.events.day, cases.day)
    window = np.minimum(NOVELTY_EVENTS, known // 2)  # at first, every failure is new
    return (novel[known] - novel[known - window] + 0.5) / (window + 1)


class Counting(Stored):
    """The machine's Pareto as a ranker. It has nothing to learn."""

    @classmethod
    def fit(cls, lesson: FailureLesson, options: Options) -> Self:
        return cls()

    def refit(self, log: Log, options: Options) -> Self:
        return self

    def logits(self, asked: Inquiry) -> np.ndarray:
        return np.log(machine_pareto(asked.log, asked.cases) + 1e-12)
