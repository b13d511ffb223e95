"""What every ranker of both domains offers. `tests/recommender/test_ranker_contract.py` holds them to it."""

from typing import Protocol, Self, TypeVar

import numpy as np

from recommender.options import Options
from recommender.storage import State

Lesson = TypeVar("Lesson", contravariant=True)
Asked = TypeVar("Asked", contravariant=True)


class Ranker(Protocol[Lesson, Asked]):
    @classmethod
    def fit(cls, lesson: Lesson, options: Options) -> Self: ...

    def logits(self, asked: Asked, /) -> np.ndarray:
        """[cases, candidates] Finite, the higher the likelier. No case's row depends on the other cases."""

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State, device: str) -> Self: ...
