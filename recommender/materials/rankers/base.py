from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from recommender.materials.features import Features
from recommender.storage import State
from recommender.training import Options

UNSEEN_PARTS = 0.2
"""A material that no training part is made of counts as this many parts."""


@dataclass(frozen=True)
class Lesson:
    """Parts whose materials are known."""

    features: Features
    chosen: np.ndarray
    """[parts, materials] Each row adds up to 1, shared among the part's materials."""
    groups: np.ndarray
    """[parts] The product, as a number."""
    traits: pd.Index
    """The names of the columns of `features.traits`."""
    triples: pd.DataFrame
    """Columns `material` (a column of `chosen`), `kind` and `trait`: what the catalogue knows."""

    def take(self, rows: np.ndarray) -> "Lesson":
        return replace(
            self, features=self.features.take(rows), chosen=self.chosen[rows], groups=self.groups[rows]
        )

    @property
    def popularity(self) -> np.ndarray:
        counts = self.chosen.sum(axis=0) + UNSEEN_PARTS
        return counts / counts.sum()

    def examples(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The part, the material and the weight of each use."""
        rows, materials = np.nonzero(self.chosen)
        return rows, materials, self.chosen[rows, materials]


class Ranker(ABC):
    def __init__(self, state: State, device: str) -> None:
        self.state, self.device = state, device

    @staticmethod
    @abstractmethod
    def learn(lesson: Lesson, options: Options) -> State: ...

    @abstractmethod
    def logits(self, features: Features) -> np.ndarray:
        """[parts, materials]"""
