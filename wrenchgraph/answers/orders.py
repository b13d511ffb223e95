"""Work orders as people read them: one row for each failure of each, newest first."""

from collections.abc import Iterable

import pandas as pd

from cypher.keys import key_of
from cypher.store import Reader
from jobs.days import tomorrow
from wrenchgraph.answers.common.tables import joined


def of_machine(graph: Reader, machine: str) -> pd.DataFrame:
    return _folded(graph.query("overview/machine_orders", machine=key_of(machine), before=tomorrow()))


def named(graph: Reader, ids: Iterable[str]) -> pd.DataFrame:
    keys = sorted({key_of(one) for one in ids}) or [""]  # the embedded engine cannot type an empty list
    return _folded(graph.query("overview/named_orders", orders=keys))


def _folded(rows: pd.DataFrame) -> pd.DataFrame:
    entry = rows.groupby(["work_order", "failure"], dropna=False).ngroup()
    rows["remedy"] = joined(rows["remedy"], entry).reindex(entry).array
    return rows[~entry.duplicated()].sort_values(
        ["date", "work_order", "failure"], ascending=[False, False, True], ignore_index=True
    )
