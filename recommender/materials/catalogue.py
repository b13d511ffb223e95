"""Every material in the graph, whether a catalogue describes it or only a parts list names it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from recommender.materials.knowledge.families import family_of, lineage
from recommender.materials.parts import PROCESS
from recommender.text.names import plain

FAMILY = "family"
STARTER = "starter"


class Unit(NamedTuple):
    """A value in SI is `scale` times the value in this unit, plus `offset`."""

    name: str = ""
    scale: float = 1.0
    offset: float = 0.0

    def show(self, low: float, high: float) -> str:
        """A range in SI as text in this unit. An open end is infinite."""
        first, last = (f"{float(f'{(end - self.offset) / self.scale:.4g}'):.10g}" for end in (low, high))
        if np.isinf(low) or np.isinf(high):
            text = f"up to {last}" if np.isinf(low) else f"at least {first}"
        else:
            text = first if first == last else f"{first} to {last}"
        return f"{text} {self.name}".strip()


@dataclass(frozen=True)
class Catalogue:
    table: pd.DataFrame
    """Indexed by id, with the columns `name`, `family`, `aliases` and `source`; "" stands for none."""
    facts: pd.DataFrame
    """Columns `row`, `kind` and `value`: the processes and attributes."""
    low: pd.DataFrame
    """[materials, properties] In SI. NaN where there is no value, and infinite at an open end."""
    high: pd.DataFrame
    units: Mapping[str, Unit]
    """The unit in which each property is shown."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def ids(self) -> pd.Index:
        return self.table.index

    @cached_property
    def described(self) -> np.ndarray:
        return (self.table["source"] != "").to_numpy()

    @cached_property
    def families(self) -> np.ndarray:
        pairs = zip(self.table["name"].tolist(), self.table[FAMILY].tolist(), strict=True)
        return np.array([family_of(name, stated) for name, stated in pairs], object)

    @cached_property
    def typical(self) -> pd.DataFrame:
        """[materials, properties] The middle of each range, or its only end."""
        low, high = (ends.where(np.isfinite(ends)) for ends in (self.low, self.high))
        return (low.fillna(high) + high.fillna(low)) / 2

    def range_of(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """[materials] The low and the high end of one property, which the catalogue may lack."""
        if name not in self.low:
            return np.full(len(self), np.nan), np.full(len(self), np.nan)
        return self.low[name].to_numpy(), self.high[name].to_numpy()

    def values_of(self, kind: str) -> pd.DataFrame:
        return self.facts[self.facts["kind"] == kind]

    def within(self, family: str) -> np.ndarray:
        """[materials] Whether each belongs to a family, or to one of its branches."""
        return np.isin(self.families, [own for own in set(self.families) if family in lineage(own)])

    @cached_property
    def processes(self) -> pd.DataFrame:
        """[materials, processes] Whether each suits each."""
        listed = self.values_of(PROCESS)
        column, names = pd.factorize(np.array([plain(name) for name in listed["value"].tolist()], object))
        suits = np.zeros((len(self), len(names)), bool)
        suits[listed["row"], column] = True
        return pd.DataFrame(suits, columns=names)

    @cached_property
    def has_processes(self) -> np.ndarray:
        return self.processes.to_numpy(bool).any(axis=1)

    def suited_to(self, process: str) -> np.ndarray:
        """[materials] Die casting is casting, but a material for casting may not suit die casting."""
        matching = [f" {name}".endswith(f" {plain(process)}") for name in self.processes.columns]
        return self.processes.to_numpy(bool)[:, np.array(matching, bool)].any(axis=1)
