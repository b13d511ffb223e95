"""How well each grade suits a part by the catalogue, since a parts list that says "steel" cannot tell."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from recommender.advice.materials.catalogue import STARTER, Catalogue
from recommender.advice.materials.parts import PROCESS, Parts
from recommender.advice.materials.words import plain

USES = ("uses", "typical_uses", "applications")
USE_WEIGHT = 60.0
"""For a material with this one use; with n uses, each weighs less by the root of n."""
PHRASE_WEIGHT = 3.0
"""How much more "valve spring" says than "spring"."""
UNSUITED_PROCESS = 0.05
COSTS = {"medium": 0.5, "high": 0.15}
STARTER_WEIGHT = 0.5


class Fit:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def of(self, parts: Parts) -> np.ndarray:
        """[parts, materials] Positive weights; 1 says nothing."""
        catalogue, fit = self._catalogue, np.tile(self._prior, (len(parts), 1))
        for row, uses in enumerate(self.uses_of(parts)):
            for material, (_, weight) in uses.items():
                fit[row, material] *= 1 + weight
        suited, known = np.zeros(fit.shape, bool), np.zeros((len(parts), 1), bool)
        for process, rows in parts.values_of(PROCESS).groupby("value")["row"]:
            suits = catalogue.suited_to(process)
            suited[rows] |= suits
            known[rows] |= suits.any()
        return fit * np.where(known & catalogue.has_processes & ~suited, UNSUITED_PROCESS, 1)

    def uses_of(self, parts: Parts) -> list[dict[int, tuple[str, float]]]:
        """For each part, the materials that list it as a typical use, with that use and its weight."""
        found = []
        for name, noun, kind in zip(parts.table["name"].tolist(), parts.nouns, parts.kinds, strict=True):
            text = f" {plain(name)} , {kind} "
            uses = [use for last in (noun, kind.rpartition(" ")[2]) for use in self._uses.get(last, ())]
            found.append({row: (use, weight) for weight, row, use in sorted(uses) if f" {use} " in text})
        return found

    @cached_property
    def _uses(self) -> dict[str, list[tuple[float, int, str]]]:
        """By its last word, each use with its weight and its material."""
        facts, uses = self._catalogue.facts, defaultdict(list)
        listed = facts[facts["kind"].isin(USES)]
        weights = USE_WEIGHT / np.sqrt(listed.groupby("row")["value"].transform("size"))
        for row, use, weight in zip(listed["row"], map(plain, listed["value"]), weights, strict=True):
            uses[use.rpartition(" ")[2]].append((weight * (PHRASE_WEIGHT if " " in use else 1), row, use))
        return uses

    @cached_property
    def _prior(self) -> np.ndarray:
        prior = np.where(self._catalogue.table["source"] == STARTER, STARTER_WEIGHT, 1.0)
        costs = self._catalogue.values_of("cost")
        prior[costs["row"]] *= [COSTS.get(plain(cost), 1.0) for cost in costs["value"]]
        return prior
