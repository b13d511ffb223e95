"""Parts as matrices."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.materials.parts import Parts
from recommender.materials.rankers.setting import Setting
from recommender.matrices import matrix
from recommender.storage import State
from recommender.text.encoder import LEAST_COUNT, TextEncoder, commonest

LEVELS = np.linspace(0, 1, 4_000)


@dataclass(frozen=True)
class Features:
    traits: sparse.csr_array
    """[parts, traits] Each kind of trait has length 1."""
    spelling: sparse.csr_array
    """[parts, pieces] TF-IDF of the pieces of the name's words, which forgives typing errors."""
    setting: np.ndarray
    numbers: np.ndarray
    """[parts, numbers] Each as its quantile among the training parts, NaN where missing."""
    kinds: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: np.ndarray | slice) -> "Features":
        return Features(*(block[rows] for block in vars(self).values()))


@dataclass(frozen=True)
class Vocabulary:
    """What the columns of `Features` stand for. It is made from descriptions alone, never from materials."""

    traits: pd.Index
    """The commonest first."""
    spelling: TextEncoder
    numbers: pd.Index
    quantiles: np.ndarray
    """[numbers, LEVELS] In single precision, so that 1 in and 25.4 mm are one size."""
    setting: Setting | None = None

    @classmethod
    def of(cls, parts: Parts) -> Self:
        traits = commonest(parts.traits["trait"].tolist()).index
        numbers = parts.measures.loc[:, parts.measures.count() >= LEAST_COUNT].sort_index(axis=1)
        quantiles = [np.quantile(column.dropna(), LEVELS, method="lower") for _, column in numbers.items()]
        return cls(
            traits,
            TextEncoder.of_names(parts.table["name"].tolist()),
            numbers.columns,
            np.array(quantiles, np.float32).reshape(-1, len(LEVELS)),
            Setting.of(parts, _traits(parts, traits), kinds_of(traits)),
        )

    def features(self, parts: Parts) -> Features:
        traits, spelling = _traits(parts, self.traits), self.spelling.encode(parts.table["name"].tolist())
        setting = self.setting.features(parts, traits) if self.setting else np.zeros((len(parts), 0))
        return Features(traits, spelling, setting, self._numbers(parts), parts.kinds)

    def _numbers(self, parts: Parts) -> np.ndarray:
        values = parts.measures.reindex(columns=self.numbers).to_numpy(np.float32).astype(float)
        for column, quantiles in zip(values.T, self.quantiles, strict=True):
            sizes, level = np.unique(quantiles, return_inverse=True)
            middles = np.bincount(level, LEVELS) / np.bincount(level)
            column[:] = np.where(np.isnan(column), np.nan, np.interp(column, sizes, middles))
        return values

    def state(self) -> State:
        names = {"traits": self.traits, "pieces": self.spelling.pieces, "numbers": self.numbers}
        return State(
            {name: pd.Index(listed).tolist() for name, listed in names.items()},
            {"rarity": self.spelling.rarity, "quantiles": self.quantiles},
            {"setting": self.setting.state()} if self.setting else {},
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        names = {name: pd.Index(listed, dtype="str") for name, listed in state.settings.items()}
        spelling = TextEncoder(state.arrays["rarity"], names["pieces"])
        setting = Setting.from_state(state.members["setting"]) if state.members else None
        return cls(names["traits"], spelling, names["numbers"], state.arrays["quantiles"], setting)


def kinds_of(traits: pd.Index) -> pd.Index:
    return pd.Index([trait.partition("=")[0] for trait in traits.tolist()], dtype="str")


def _traits(parts: Parts, traits: pd.Index) -> sparse.csr_array:
    known = parts.traits.assign(column=traits.get_indexer(parts.traits["trait"]))
    known = known[known["column"] >= 0]
    weights = known.groupby(["row", "kind"])["column"].transform("size").to_numpy(float) ** -0.5
    return matrix(known["row"], known["column"], (len(parts), len(traits)), weights)
