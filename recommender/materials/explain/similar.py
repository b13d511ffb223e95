"""The parts that are most like a given one."""

import numpy as np
import pandas as pd

from recommender.materials.parts import NOUN, Parts

NUMBER_WEIGHT = 4.0
"""What an equal number counts for; a trait counts for the logarithm of its rarity."""
NOUN_WEIGHT = 2.0


class Similarity:
    def __init__(self, ids: pd.Series, traits: pd.DataFrame, measures: pd.DataFrame) -> None:
        self._ids, self._measures, self._rows = ids, measures, traits["row"].to_numpy()
        self._codes, self.traits = pd.factorize(traits["trait"])
        rarity = np.log((len(ids) + 1) / np.bincount(self._codes))[self._codes]
        self._weights = rarity * np.where(traits["kind"] == NOUN, NOUN_WEIGHT, 1)
        self._totals = np.bincount(self._rows, self._weights, len(ids))

    def to(self, part: Parts) -> np.ndarray:
        """[parts] From 0 to 1: mostly how much of this part's description each other part shares."""
        found = np.isin(self._codes, self.traits.get_indexer(part.traits["trait"]))
        shared = np.bincount(self._rows[found], self._weights[found], len(self._ids)).astype(float)
        own = self._weights[found][np.unique(self._codes[found], return_index=True)[1]].sum()
        surplus = self._totals - shared
        for name, value in part.measures.iloc[0].dropna().items():
            if name in self._measures:
                values = self._measures[name].to_numpy()
                gaps = np.abs(values - value) / (np.abs(values) + abs(value)).clip(1e-30)
                shared += NUMBER_WEIGHT * np.nan_to_num(1 - 3 * gaps).clip(0)
                own += NUMBER_WEIGHT
        others = (self._ids != part.table["part"].iloc[0]).to_numpy()
        return others * shared / (own + 0.05 * surplus).clip(1e-9)
