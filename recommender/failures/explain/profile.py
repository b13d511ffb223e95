"""What the whole fleet's records say about a failure, whichever machine is asked about."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

EXAMPLES = 3
FINDINGS = ("causes", "remedies", "parts")


class Sightings(NamedTuple):
    """A failure's orders on some machines."""

    orders: int
    lately: int
    machines: int
    last: datetime
    newest_machines: list[str]
    their_work_orders: list[str]


@dataclass(frozen=True)
class Profile:
    occurrences: dict[str, np.ndarray]
    """`machine, orders, lately, last, work_order`: a row for each machine that had it, the latest first."""
    findings: dict[str, list[str]]
    """The commonest `causes`, `remedies` and `parts`, each with its count."""

    @cached_property
    def in_the_fleet(self) -> Sightings | None:
        return self._sightings(np.arange(len(self._row)))

    def on(self, machines: Collection[str]) -> Sightings | None:
        return self._sightings(np.sort([self._row[machine] for machine in self._row.keys() & machines]))

    @cached_property
    def _row(self) -> dict[str, int]:
        return {machine: row for row, machine in enumerate(self.occurrences["machine"])}

    def _sightings(self, rows: np.ndarray) -> Sightings | None:
        if not len(rows):
            return None
        table, newest = self.occurrences, rows[:EXAMPLES]
        totals = int(table["orders"][rows].sum()), int(table["lately"][rows].sum()), len(rows)
        examples = table["machine"][newest].tolist(), table["work_order"][newest].tolist()
        return Sightings(*totals, table["last"][rows[0]].item(), *examples)


def profiles(failures: list[str], occurrences: pd.DataFrame, findings: pd.DataFrame) -> dict[str, Profile]:
    """`occurrences` also has a `failure` column. `findings` is `failure, finding, name, title, orders`."""
    commonest = {failure: {kind: list[str]() for kind in FINDINGS} for failure in failures}
    for row in findings.sort_values(["orders", "name"], ascending=[False, True]).itertuples():
        if len(names := commonest[row.failure][row.finding]) < EXAMPLES:
            names.append(f"{row.name} {row.title}".strip() + f" ({row.orders:,})")
    latest_first = occurrences.sort_values(["last", "work_order"], ascending=False)
    rows = latest_first.groupby("failure").indices
    columns = {name: column.to_numpy() for name, column in latest_first.drop(columns="failure").items()}
    return {
        failure: Profile(
            {name: column[rows.get(failure, [])] for name, column in columns.items()}, commonest[failure]
        )
        for failure in failures
    }
