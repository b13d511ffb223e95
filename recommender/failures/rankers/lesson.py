"""What a ranker must offer to be a part of the blend."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from recommender.failures.log import Cases, Log
from recommender.options import Options
from recommender.storage import State


@dataclass(frozen=True)
class HeldOut:
    """The cases after those that a part learns from, and the later log that holds them."""

    log: Log
    cases: Cases


class Part(Protocol):
    @classmethod
    def fit(cls, log: Log, held_out: HeldOut, options: Options) -> Self:
        """Learn from the log, for as long as the held-out cases gain."""

    def refit(self, log: Log, options: Options) -> Self:
        """Learn anew from a longer log, for as many epochs as `fit` chose."""

    def logits(self, log: Log, cases: Cases) -> np.ndarray:
        """[cases, failures] of any log, each case from earlier days alone."""

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State, device: str) -> Self: ...
