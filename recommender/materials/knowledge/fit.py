"""How well each grade suits a part by the catalogue, since a parts list that says "steel" cannot tell."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from recommender.materials.catalogue import STARTER, Catalogue
from recommender.materials.parts import PROCESS, Parts
from recommender.text.names import plain

USES = ("uses", "typical_uses", "applications")
USE_WEIGHT = 20.0
"""For a material with this one use; with n uses, each weighs less by the root of n."""
PHRASE_WEIGHT = 2.0
"""How much more "valve spring" says than "spring"."""
GENERAL_PURPOSE = 8
"""For a use that it does not list, a material with fewer uses than this is a specialist, and weighs less."""
UNSUITED_PROCESS = 0.05
COSTS = {"medium": 0.5, "high": 0.15}
STARTER_WEIGHT = 0.5


class Fit:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._listed = catalogue.facts[catalogue.facts["kind"].isin(USES)]
        self._breadth = np.bincount(self._listed["row"], minlength=len(catalogue))

    def of(self, parts: Parts) -> tuple[np.ndarray, np.ndarray]:
        """[parts, materials] Positive weights, and the mask of what is atypical.

        A material is atypical where it lists its uses without this part, and some other material has it.
        """
        weights = np.zeros((len(parts), len(self._catalogue)))
        for row, uses in enumerate(self.uses_of(parts)):
            weights[row, list(uses)] = [weight for _, weight in uses.values()]
        typical, listing = weights > 0, self._breadth > 0
        otherwise = np.where(listing, (self._breadth / GENERAL_PURPOSE).clip(max=1), 1)
        fit = np.where(typical, weights, otherwise) * self._prior * self._by_process(parts)
        return fit, listing & ~typical & typical.any(axis=1, keepdims=True)

    def uses_of(self, parts: Parts) -> list[dict[int, tuple[str, float]]]:
        """For each part, the materials that list it as a typical use, with that use and its weight."""
        found = []
        for name, noun, kind in zip(parts.table["name"].tolist(), parts.nouns, parts.kinds, strict=True):
            text = f" {plain(name)} , {kind} "
            uses = [use for last in (noun, kind.rpartition(" ")[2]) for use in self._uses.get(last, ())]
            found.append({row: (use, weight) for weight, row, use in sorted(uses) if f" {use} " in text})
        return found

    def _by_process(self, parts: Parts) -> np.ndarray:
        """A process that no material lists, such as "bought in", says nothing."""
        suited = np.zeros((len(parts), len(self._catalogue)), bool)
        for process, rows in parts.values_of(PROCESS).groupby("value")["row"]:
            suited[rows] |= self._catalogue.suited_to(process)
        unsuited = suited.any(axis=1, keepdims=True) & self._catalogue.has_processes & ~suited
        return np.where(unsuited, UNSUITED_PROCESS, 1)

    @cached_property
    def _uses(self) -> dict[str, list[tuple[float, int, str]]]:
        """By its last word, each use with its weight and its material."""
        uses = defaultdict(list)
        for row, use in zip(self._listed["row"], map(plain, self._listed["value"]), strict=True):
            weight = USE_WEIGHT / np.sqrt(self._breadth[row]) * (PHRASE_WEIGHT if " " in use else 1)
            uses[use.rpartition(" ")[2]].append((weight, row, use))
        return uses

    @cached_property
    def _prior(self) -> np.ndarray:
        prior = np.where(self._catalogue.table["source"] == STARTER, STARTER_WEIGHT, 1.0)
        costs = self._catalogue.values_of("cost")
        prior[costs["row"]] *= [COSTS.get(plain(cost), 1.0) for cost in costs["value"]]
        return prior
