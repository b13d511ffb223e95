"""What sort of product a part is in, going by the product's name and the descriptions of its parts.

A bracket among mouldings is seldom of the material of a bracket among stampings.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.gate import LEAST_CLUSTERS
from recommender.late import sklearn
from recommender.materials.parts import PROCESS, PRODUCT, Parts
from recommender.matrices import matrix, membership, sum_of_others, unit_rows
from recommender.storage import Stored
from recommender.text.names import words_of_name

AXES = 32
KINDS, PROCESSES = 8, 12
NAME_WEIGHT = 0.5
HALF_BELIEVED = 3
"""With this many other parts in its products, half of a part's setting counts."""


@dataclass(frozen=True)
class Setting(Stored):
    words: pd.Index
    """Of the products' names."""
    marks: np.ndarray
    """[traits, marks] Which traits make each mark: having any value of some kind, or one process."""
    rarity: np.ndarray
    """[traits + words] Among the products."""
    axes: np.ndarray
    """[traits + words, axes] The directions in which products differ most."""
    usual: np.ndarray
    """[marks + axes]"""

    @classmethod
    def of(cls, parts: Parts, traits: sparse.csr_array, kinds: pd.Index) -> Self | None:
        """From [parts, traits], the commonest first, and each trait's kind. None where products are few."""
        names = parts.values_of(PRODUCT)["value"].unique()
        if len(names) < LEAST_CLUSTERS or not len(kinds):
            return None
        words = pd.Index(sorted({word for name in names for word in words_of_name(name)}), dtype="str")
        processes = np.arange(len(kinds))[:, None] == np.flatnonzero(kinds == PROCESS)[:PROCESSES]
        marks = np.hstack([kinds.to_numpy()[:, None] == kinds.unique().to_numpy()[:KINDS], processes])
        counts = sparse.hstack(_contents(parts, traits, words), "csr")
        rarity = np.log(len(names) / (counts > 0).sum(axis=0).clip(1))
        profiles = _profiles(parts, traits, words, rarity)
        axes = sklearn().utils.extmath.randomized_svd(profiles, AXES, random_state=0)[2].T
        usual = np.concatenate([(traits @ marks > 0).mean(axis=0), profiles.mean(axis=0) @ axes])
        return cls(words, marks, rarity, axes, usual)

    def features(self, parts: Parts, traits: sparse.csr_array) -> np.ndarray:
        """[parts, marks + axes] How each part's products differ from the usual; zeros for a part alone."""
        inside = _inside(parts)
        others = sum_of_others(inside, np.ones((len(parts), 1)))
        shares = sum_of_others(inside, traits @ self.marks > 0) / others.clip(1)
        places = _profiles(parts, traits, self.words, self.rarity) @ self.axes
        setting = np.hstack([shares, inside @ places / inside.sum(axis=1)[:, None].clip(1)])
        return (setting - self.usual) * others / (others + HALF_BELIEVED)


def _inside(parts: Parts) -> sparse.csr_array:
    products = parts.values_of(PRODUCT)
    return membership(products["row"], products["value"], len(parts))


def _contents(parts: Parts, traits: sparse.csr_array, words: pd.Index) -> list[sparse.csr_array]:
    """[products, traits] How many of a product's parts have each, and [products, words] its name."""
    names = parts.values_of(PRODUCT)["value"].unique()
    pairs = [(row, word) for row, name in enumerate(names) for word in words_of_name(name) if word in words]
    columns = words.get_indexer([word for _, word in pairs])
    named = matrix(np.array([row for row, _ in pairs]), columns, (len(names), len(words)))
    return [_inside(parts).T @ (traits > 0), named]


def _profiles(
    parts: Parts, traits: sparse.csr_array, words: pd.Index, rarity: np.ndarray
) -> sparse.csr_array:
    counts, named = _contents(parts, traits, words)
    of_traits, of_words = np.split(rarity, [counts.shape[1]])
    blocks = [unit_rows(counts.sqrt() * of_traits), NAME_WEIGHT * unit_rows(named * of_words)]
    return sparse.hstack(blocks, "csr")
