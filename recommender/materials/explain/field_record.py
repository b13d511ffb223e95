"""From maintenance back to design: how often parts of a kind were replaced, in each material."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from recommender.materials.finding import Finding
from recommender.materials.records import Design
from recommender.text.wording import counted

NO_FAILURE = "no failure code"


@dataclass(frozen=True)
class FieldRecord:
    """Counts, not rates: the records do not say how many parts were in service, or for how long."""

    replacements: dict[int, int] = field(default_factory=dict)
    """By row of the catalogue."""
    failures: dict[int, list[Finding]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def field_record(design: Design, kind: str, replaced: pd.DataFrame) -> FieldRecord:
    """`replaced` has the columns `work_order`, `part`, `material` (at the time), `failure` and `name`."""
    of_kind = design.parts.table["part"][(design.survey("kinds") == kind).any(axis=1).to_numpy()]
    replaced = replaced[replaced["part"].isin(of_kind)]
    if not kind or replaced.empty:
        return FieldRecord()
    notes = [f"The field record counts replaced parts of the kind '{kind}'. These are counts, not rates."]
    cases = defaultdict(list)
    for material, orders in replaced.groupby("material"):
        grades = _grades(design, material)
        if len(grades) == 1:
            cases[grades[0]].append(orders)
        elif grades:
            notes.append(
                f"{counted(_count(orders), 'replacement')} were of '{material}', which names no one grade."
            )
    tables = {row: pd.concat(tables) for row, tables in cases.items()}
    counts = {row: _count(orders) for row, orders in tables.items()}
    return FieldRecord(counts, {row: _failures_by(orders, row)[row] for row, orders in tables.items()}, notes)


def failures_by_part(replaced: pd.DataFrame) -> dict[str, tuple[int, list[Finding]]]:
    """How often each part was replaced, and what those orders found."""
    counts = replaced.drop_duplicates(["work_order", "part"])["part"].value_counts()
    found = _failures_by(replaced, replaced["part"])
    return {part: (count, found[part]) for part, count in counts.items()}


def _grades(design: Design, material: str) -> list[int]:
    """A material that no part is made of any longer may be gone from the graph."""
    rows = np.flatnonzero(design.catalogue.ids.str.lower() == material.lower())
    return design.joining.grades_of(rows[0]) if len(rows) else design.joining.named(material)


def _count(orders: pd.DataFrame) -> int:
    return len(orders.drop_duplicates(["work_order", "part"]))


def _failures_by(orders: pd.DataFrame, owner: pd.Series | int) -> dict[Any, list[Finding]]:
    cases = orders.assign(owner=owner).fillna({"failure": NO_FAILURE, "name": ""})
    counts = (
        cases.drop_duplicates(["work_order", "part", "failure"]).groupby(["owner", "failure", "name"]).size()
    )
    found = defaultdict(list)
    for (whose, failure, name), count in counts.sort_values(ascending=False, kind="stable").items():
        code, label = None if failure == NO_FAILURE else failure, f"{failure} {name}".strip()
        found[whose].append(Finding(failure=code, count=count, text=f"{label} ({count:,})"))
    return found
