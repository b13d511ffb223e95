"""All that the graph knows of parts and materials, with what is worked out from it once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from recommender.materials.catalogue import Catalogue
from recommender.materials.explain.similar import Similarity
from recommender.materials.knowledge.fit import Fit
from recommender.materials.knowledge.joining import Joining
from recommender.materials.parts import Parts


@dataclass(frozen=True)
class Design:
    parts: Parts
    catalogue: Catalogue

    @cached_property
    def used(self) -> pd.Index:
        """The materials that parts are made of. A model's chances are over these."""
        return pd.Index(sorted(self.parts.uses["material"].unique()), dtype="str")

    @cached_property
    def usage(self) -> tuple[np.ndarray, np.ndarray]:
        """The part's row, and the material's place in `used`, of each use."""
        return self.parts.uses["row"].to_numpy(), self.used.get_indexer(self.parts.uses["material"])

    @cached_property
    def joining(self) -> Joining:
        return Joining(self.catalogue, self.used)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.catalogue)

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.parts)

    def scores(self, parts: Parts, chances: np.ndarray) -> np.ndarray:
        """[parts, materials] From the chances of the used materials, those of all, before any screening."""
        names = zip(parts.kinds, parts.nouns, strict=True)
        familiar = np.array([not self._chosen_for.isdisjoint(both) for both in names], bool)
        return self.joining.spread(chances, *self.fit.of(parts), familiar)

    @cached_property
    def _chosen_for(self) -> set[str]:
        return {*self.parts.kinds[self.usage[0]], *self.parts.nouns[self.usage[0]]}

    def rough_chances(self, part: Parts) -> np.ndarray:
        """[1, used] With no model: what similar parts are made of, or else all parts."""
        rows, materials = self.usage
        votes = 1e-3 + self.similarity.to(part)[rows] ** 4
        totals = np.bincount(materials, votes, len(self.used))
        return totals[None] / max(totals.sum(), 1e-9)
