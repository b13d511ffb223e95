"""Work orders as people read them: one row for each failure of each, newest first."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import pandas as pd

from cypher.keys import key_of
from cypher.store import Reader
from jobs.days import tomorrow
from jobs.workspace import Workspace
from wrenchgraph.answers.common.declaring import Listing, Losses
from wrenchgraph.answers.common.tables import joined


class WorkOrder(Losses):
    work_order: str
    machine: str
    date: datetime
    failure: str | None
    name: str | None
    description: str | None
    remedy: str | None


def ask(workspace: Workspace, ids: Sequence[str] | str) -> Listing[WorkOrder]:
    """Those of these work orders that exist."""
    with workspace.store.reading() as graph:
        return Listing(items=named(graph, [ids] if isinstance(ids, str) else ids))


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
