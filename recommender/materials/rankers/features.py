"""Parts as matrices."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.materials.parts import Parts
from recommender.materials.rankers.setting import Setting
from recommender.matrices import matrix, unit_rows
from recommender.storage import State
from recommender.text.names import words_of

LEAST_PARTS = 2
"""A trait, a piece of a word or a number that fewer parts have is left out."""
MOST_COLUMNS = 4_000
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

    def take(self, rows: np.ndarray) -> "Features":
        return Features(*(block[rows] for block in vars(self).values()))


@dataclass(frozen=True)
class Vocabulary:
    """What the columns of `Features` stand for. It is made from descriptions alone, never from materials."""

    traits: pd.Index
    """The commonest first."""
    pieces: pd.Index
    rarity: np.ndarray
    numbers: pd.Index
    quantiles: np.ndarray
    """[numbers, LEVELS] In single precision, so that 1 in and 25.4 mm are one size."""
    setting: Setting | None = None

    @classmethod
    def of(cls, parts: Parts) -> Self:
        traits = _commonest(Counter(parts.traits["trait"].tolist())).index
        pieces = _commonest(
            Counter(piece for name in parts.table["name"].tolist() for piece in _pieces(name))
        )
        numbers = parts.measures.loc[:, parts.measures.count() >= LEAST_PARTS].sort_index(axis=1)
        quantiles = [np.quantile(column.dropna(), LEVELS, method="lower") for _, column in numbers.items()]
        return cls(
            traits,
            pieces.index,
            1 + np.log(len(parts) / pieces.to_numpy()),
            numbers.columns,
            np.array(quantiles, np.float32).reshape(-1, len(LEVELS)),
            Setting.of(parts, _traits(parts, traits), kinds_of(traits)),
        )

    def features(self, parts: Parts) -> Features:
        traits = _traits(parts, self.traits)
        setting = self.setting.features(parts, traits) if self.setting else np.zeros((len(parts), 0))
        return Features(traits, self._spelling(parts), setting, self._numbers(parts), parts.kinds)

    def _spelling(self, parts: Parts) -> sparse.csr_array:
        name_of, names = pd.factorize(parts.table["name"])
        pieces = [_pieces(name) for name in names.tolist()]
        rows = np.repeat(np.arange(len(names)), [len(some) for some in pieces])
        columns = self.pieces.get_indexer([piece for some in pieces for piece in some])
        rows, columns = rows[columns >= 0], columns[columns >= 0]
        return unit_rows(matrix(rows, columns, (len(names), len(self.pieces)), self.rarity[columns]))[name_of]

    def _numbers(self, parts: Parts) -> np.ndarray:
        values = parts.measures.reindex(columns=self.numbers).to_numpy(np.float32).astype(float)
        for column, quantiles in zip(values.T, self.quantiles, strict=True):
            sizes, level = np.unique(quantiles, return_inverse=True)
            middles = np.bincount(level, LEVELS) / np.bincount(level)
            column[:] = np.where(np.isnan(column), np.nan, np.interp(column, sizes, middles))
        return values

    def state(self) -> State:
        names = {name: list(getattr(self, name)) for name in ("traits", "pieces", "numbers")}
        parts = {"setting": self.setting.state()} if self.setting else {}
        return State(names, {"rarity": self.rarity, "quantiles": self.quantiles}, parts)

    @classmethod
    def from_state(cls, state: State) -> Self:
        names = {name: pd.Index(names, dtype="str") for name, names in state.settings.items()}
        setting = Setting.from_state(state.parts["setting"]) if state.parts else None
        return cls(**names, **state.arrays, setting=setting)


def kinds_of(traits: pd.Index) -> pd.Index:
    return pd.Index([trait.partition("=")[0] for trait in traits.tolist()], dtype="str")


def _traits(parts: Parts, traits: pd.Index) -> sparse.csr_array:
    known = parts.traits.assign(column=traits.get_indexer(parts.traits["trait"]))
    known = known[known["column"] >= 0]
    weights = known.groupby(["row", "kind"])["column"].transform("size").to_numpy(float) ** -0.5
    return matrix(known["row"], known["column"], (len(parts), len(traits)), weights)


@lru_cache(maxsize=100_000)
def _pieces(name: str) -> tuple[str, ...]:
    """The runs of three and four letters in each word, and each code such as M8x20."""
    padded = [f" {word} " for word in words_of(name)]
    runs = [word[at : at + size] for word in padded for size in (3, 4) for at in range(len(word) - size + 1)]
    codes = [code for code in name.casefold().split() if not code.isalpha() and not code.isdigit()]
    return tuple(dict.fromkeys(runs + codes))


def _commonest(counts: Counter[str]) -> pd.Series:
    ordered = pd.Series(counts, dtype=int).sort_index().sort_values(ascending=False, kind="stable")
    return ordered[ordered >= LEAST_PARTS].iloc[:MOST_COLUMNS]
