"""Holding materials against hard limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from recommender.materials.catalogue import FAMILY, Catalogue, Unit
from recommender.materials.finding import Finding
from recommender.materials.knowledge.families import family_named, lineage
from recommender.text.names import plain

ROUNDING = 1e-9
"""Values this near, relatively, are equal: 248 degF must meet a limit of 120 degC."""


class Standing(IntEnum):
    """Against several limits, a material has the worst of its standings."""

    PASSES = 0
    PARTLY = 1
    UNVERIFIED = 2
    FAILS = 3


@dataclass(frozen=True)
class Requirement:
    text: str
    property: str
    operator: str
    value: Any
    """A number in SI, or the name of a process or family."""
    unit: str = ""
    scale: float = 1.0
    offset: float = 0.0

    def is_numeric(self) -> bool:
        return not isinstance(self.value, str)

    def standings(self, catalogue: Catalogue) -> np.ndarray:
        """[materials] A range passes only if its worse end does."""
        known, every, some = self._of_range(catalogue) if self.is_numeric() else self._of_names(catalogue)
        if self.operator == "!=":
            every, some = ~some, ~every
        outcomes = [Standing.UNVERIFIED, Standing.PASSES, Standing.PARTLY]
        return np.select([~known, every, some], outcomes, Standing.FAILS)

    def margins(self, catalogue: Catalogue) -> np.ndarray:
        """[materials] How far the worse end is on the right side of a numeric limit, in SI."""
        low, high = catalogue.range_of(self.property)
        above, below = low - self.value, self.value - high
        margins = {">": above, "<": below, "=": np.minimum(above, below), "!": np.maximum(above, below)}
        return np.where(np.abs(margins[self.operator[0]]) <= self._noise(), 0.0, margins[self.operator[0]])

    def findings(self, catalogue: Catalogue, rows: np.ndarray) -> list[Finding]:
        """How each of these materials stands, in the unit that the limit was typed in."""
        standings = [Standing(one).name.lower() for one in self.standings(catalogue)[rows]]
        findings = [Finding(requirement=self.text, property=self.property, standing=one) for one in standings]
        if not self.is_numeric():
            words = {"passes": "yes", "partly": "some grades", "unverified": "no data", "fails": "no"}
            return [Finding(one, text=f"{self.text}: {words[one['standing']]}") for one in findings]
        low, high = catalogue.range_of(self.property)
        figures = zip(findings, low[rows], high[rows], self.margins(catalogue)[rows], strict=True)
        return [Finding(one, **self._figures(*numbers)) for one, *numbers in figures]

    def _figures(self, low: float, high: float, margin: float) -> dict[str, Any]:
        figures = {"limit": self.value, "low": low, "high": high, "margin": margin}
        figures = {name: float(value) if np.isfinite(value) else None for name, value in figures.items()}
        text = "no data" if np.isnan(low) else Unit(self.unit, self.scale, self.offset).show(low, high)
        # A share of a temperature would depend on its scale.
        if np.isfinite(margin) and (self.offset or self.unit == "K" or not self.value):
            text += f" ({margin / self.scale:+.3g} {self.unit}".rstrip() + ")"
        elif np.isfinite(margin):
            text += f" ({margin / abs(self.value):+.0%})"
        return figures | {"text": f"{self.property} {text}"}

    def _noise(self) -> float:
        return ROUNDING * abs(self.value)

    def _of_range(self, catalogue: Catalogue) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whether each material has a value, whether all its range meets the limit, and whether some does."""
        low, high = catalogue.range_of(self.property)
        floor, ceiling = self.value - self._noise(), self.value + self._noise()
        every, some = {
            ">=": (low >= floor, high >= floor),
            ">": (low > ceiling, high > ceiling),
            "<=": (high <= ceiling, low <= ceiling),
            "<": (high < floor, low < floor),
        }.get(self.operator, ((low >= floor) & (high <= ceiling), (high >= floor) & (low <= ceiling)))
        return ~np.isnan(low), every, some

    def _of_names(self, catalogue: Catalogue) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if self.property != FAMILY:
            suits = catalogue.suited_to(self.value)
            return catalogue.has_processes, suits, suits
        wanted = family_named(self.value) or plain(self.value)
        stated = [plain(family) == plain(self.value) for family in catalogue.table[FAMILY].tolist()]
        every = catalogue.within(wanted) | np.array(stated, bool)
        broader = np.array([family_named(name) in lineage(wanted) for name in catalogue.ids.tolist()], bool)
        return catalogue.families != "", every, every | broader


def screen(catalogue: Catalogue, requirements: Sequence[Requirement]) -> np.ndarray:
    """[materials] Each one's `Standing` against all the requirements."""
    standings = [requirement.standings(catalogue) for requirement in requirements]
    return np.max([np.zeros(len(catalogue), int), *standings], axis=0)


def shortfalls(catalogue: Catalogue, requirements: Sequence[Requirement]) -> np.ndarray:
    """[materials] The sum of the shares by which each misses the limits. Where there is no share, 1."""
    total = np.zeros(len(catalogue))
    for one in requirements:
        share = np.abs(one.margins(catalogue) / one.value) if one.is_numeric() and one.value else np.nan
        passes = one.standings(catalogue) == Standing.PASSES
        total += np.where(passes, 0, np.nan_to_num(share, nan=1, posinf=1))
    return total
