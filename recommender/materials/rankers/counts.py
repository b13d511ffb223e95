"""The commonest material for a part's kind, then the commonest of all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from recommender.materials.rankers.features import Features
from recommender.materials.rankers.lesson import MaterialLesson
from recommender.options import Options
from recommender.storage import Stored


@dataclass(frozen=True)
class CountingByKind(Stored):
    kinds: pd.Index
    counts: np.ndarray
    popularity: np.ndarray

    @classmethod
    def fit(cls, lesson: MaterialLesson, options: Options) -> Self:
        counts = pd.DataFrame(lesson.chosen).groupby(lesson.features.kinds).sum()
        return cls(counts.index, counts.to_numpy(), lesson.popularity)

    def logits(self, features: Features) -> np.ndarray:
        counts = pd.DataFrame(self.counts, index=self.kinds).reindex(features.kinds, fill_value=0)
        return np.log(counts.to_numpy() + self.popularity)
