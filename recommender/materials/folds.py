"""Holding out whole products."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from recommender.gate import LEAST_CLUSTERS
from recommender.materials.parts import PRODUCT, Parts

FOLDS = 4


class Folds:
    """The parts of known material, dealt into folds by product, or singly where there are few products."""

    def __init__(self, parts: Parts, seed: int) -> None:
        self.known = np.isin(np.arange(len(parts)), parts.uses["row"])
        products = parts.values_of(PRODUCT)
        products = products[self.known[products["row"]]]
        first = products.drop_duplicates("row")
        self.by_product = first["value"].nunique() >= LEAST_CLUSTERS
        self._products = products if self.by_product else products.iloc[:0]
        groups = np.arange(len(parts))
        if self.by_product:
            groups[first["row"]] = len(parts) + pd.factorize(first["value"])[0]
        self.groups = groups
        """[parts] A part in several products counts with the first."""
        # Dealt in turn from the largest down, so that the folds are of much the same size.
        sizes = pd.Series(groups[self.known]).value_counts().sample(frac=1, random_state=seed)
        order = sizes.sort_values(ascending=False, kind="stable").index
        self._fold = np.where(self.known, order.get_indexer(groups) % FOLDS, -1)

    def __len__(self) -> int:
        return self._fold.max() + 1

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Masks of the parts to learn from and of those held out. No product is on both sides."""
        rows, products = self._products["row"].to_numpy(), self._products["value"]
        for fold in range(len(self)):
            held_out = self._fold == fold
            learned = self.known & ~held_out
            apart = learned.copy()
            apart[rows[products.isin(products[held_out[rows] & ~pd.Index(rows).duplicated()])]] = False
            yield apart if apart.any() else learned, held_out
