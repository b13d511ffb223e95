"""Parts as matrices."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.advice.materials.parts import PRODUCT, Parts
from recommender.advice.materials.words import words_of
from recommender.storage import State

LEAST_PARTS = 2
"""A trait or a piece of a word that fewer parts have is left out."""
MOST_COLUMNS = 4_000
QUANTILES = 1_000
SETTING_TRAITS = 150
SETTING_PRIOR = 3
"""How many parts a product needs before half of its setting is believed."""


@dataclass(frozen=True)
class Features:
    traits: sparse.csr_array
    """[parts, traits] Each kind of trait has length 1."""
    spelling: sparse.csr_array
    """[parts, pieces] TF-IDF of the pieces of the name's words, which forgives typing errors."""
    setting: np.ndarray
    """[parts, traits] How much more often than usual the parts of its products have the commonest traits."""
    numbers: np.ndarray
    """[parts, numbers] Each as its quantile among the training parts, NaN where missing."""
    kinds: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: np.ndarray) -> "Features":
        return Features(*(block[rows] for block in vars(self).values()))


@dataclass(frozen=True)
class Vocabulary:
    """What the columns of `Features` stand for. It is made from descriptions alone, never from materials."""

    traits: pd.Index
    """The commonest first."""
    shares: np.ndarray
    """[traits of the setting] The share of parts with each."""
    pieces: pd.Index
    rarity: np.ndarray
    numbers: pd.Index
    quantiles: np.ndarray
    """[numbers, QUANTILES]"""

    @classmethod
    def of(cls, parts: Parts) -> Self:
        traits = _commonest(Counter(parts.traits["trait"].tolist()))
        pieces = _commonest(Counter(piece for name in parts.table["name"] for piece in _pieces(name)))
        numbers = parts.measures.loc[:, parts.measures.count() >= LEAST_PARTS].sort_index(axis=1)
        levels = np.linspace(0, 1, QUANTILES)
        quantiles = [np.quantile(column.dropna(), levels, method="lower") for _, column in numbers.items()]
        several_products = parts.values_of(PRODUCT)["value"].nunique() > 1
        return cls(
            traits.index,
            traits.to_numpy()[: SETTING_TRAITS * several_products] / len(parts),
            pieces.index,
            1 + np.log(len(parts) / pieces.to_numpy()),
            numbers.columns,
            np.reshape(quantiles, (-1, QUANTILES)),
        )

    def features(self, parts: Parts) -> Features:
        known = parts.traits[parts.traits["trait"].isin(self.traits)]
        weights = known.groupby(["row", "kind"])["trait"].transform("size").to_numpy(float) ** -0.5
        columns = self.traits.get_indexer(known["trait"])
        traits = matrix(known["row"], columns, (len(parts), len(self.traits)), weights)
        setting = self._setting(parts, traits)
        return Features(traits, self._spelling(parts), setting, self._numbers(parts), parts.kinds)

    def _spelling(self, parts: Parts) -> sparse.csr_array:
        name_of, names = pd.factorize(parts.table["name"])
        pieces = [_pieces(name) for name in names]
        rows = np.repeat(np.arange(len(names)), [len(some) for some in pieces])
        columns = self.pieces.get_indexer([piece for some in pieces for piece in some])
        rows, columns = rows[columns >= 0], columns[columns >= 0]
        weights = self.rarity[columns] / np.sqrt(np.bincount(rows, self.rarity[columns] ** 2))[rows]
        return matrix(rows, columns, (len(names), len(self.pieces)), weights)[name_of]

    def _setting(self, parts: Parts, traits: sparse.csr_array) -> np.ndarray:
        products = parts.values_of(PRODUCT)
        inside = membership(products["row"], products["value"], len(parts))
        has = (traits[:, : len(self.shares)] > 0).toarray()
        totals, others = sum_of_others(inside, has), sum_of_others(inside, np.ones((len(parts), 1)))
        return (totals - others * self.shares) / (others + SETTING_PRIOR)

    def _numbers(self, parts: Parts) -> np.ndarray:
        values = parts.measures.reindex(columns=self.numbers).to_numpy(float, copy=True)
        for column, quantiles in zip(values.T, self.quantiles, strict=True):
            # Rounded, so that 1 in and 25.4 mm are one size.
            sizes, level = np.unique(quantiles.astype(np.float32), return_inverse=True)
            middles = np.bincount(level, np.linspace(0, 1, QUANTILES)) / np.bincount(level)
            column[:] = np.where(
                np.isnan(column), np.nan, np.interp(column.astype(np.float32), sizes, middles)
            )
        return values

    def state(self) -> State:
        names = {name: list(getattr(self, name)) for name in ("traits", "pieces", "numbers")}
        return State(names, {name: getattr(self, name) for name in ("shares", "rarity", "quantiles")})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**{name: pd.Index(names) for name, names in state.settings.items()}, **state.arrays)


def matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> sparse.csr_array:
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return sparse.csr_array((np.ones(len(rows)) if values is None else values, places), shape=shape)


def membership(rows: pd.Series, groups: pd.Series, n_parts: int) -> sparse.csr_array:
    """[parts, groups] 1 where a part is in a group."""
    group, names = pd.factorize(groups)
    return matrix(rows, group, (n_parts, len(names)))


def sum_of_others(inside: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """[parts, columns] The sum of `values` over the other parts of each part's groups."""
    return inside @ (inside.T @ values) - inside.sum(axis=1)[:, None] * values


@lru_cache(maxsize=100_000)
def _pieces(name: str) -> tuple[str, ...]:
    """The runs of three and four letters in each word, and each word that holds a digit."""
    padded = [f" {word} " for word in words_of(name)]
    runs = [
        word[start : start + size]
        for word in padded
        for size in (3, 4)
        for start in range(len(word) - size + 1)
    ]
    codes = [code for code in name.casefold().split() if not code.isalpha() and not code.isdigit()]
    return tuple(dict.fromkeys(runs + codes))


def _commonest(counts: Counter[str]) -> pd.Series:
    ordered = pd.Series(counts, dtype=int).sort_index().sort_values(ascending=False, kind="stable")
    return ordered[ordered >= LEAST_PARTS].iloc[:MOST_COLUMNS]
