"""Reading what was written back."""

import time

import pandas as pd

from cypher.store import Reader
from jobs.errors import JobError

ATTEMPTS = 20


def unfinished_load(load: str, sources: str) -> str:
    return (
        f"Load {load} ({sources}) is not complete. Wait for it, run that ingest again, "
        f"or take it out with `wrenchgraph unload {load}`."
    )


def whole_lists(graph: Reader, query: str, **parameters: object) -> pd.DataFrame:
    """Run a query of written-back lists, again and again until each is whole and of one run.

    Neo4j is only read-committed, so a read beside a write-back can hold rows of both lists. The
    query returns the subject first, its `wg_run` and `wg_listed`, and each row's `run` and `rank`.
    A subject with an empty list has one row without a rank. A list that stays short has lost rows
    with the nodes that they named, and is marked `broken`.
    """
    before = None
    for _ in range(ATTEMPTS):
        rows = graph.query(query, **parameters)
        lengths = rows.groupby(rows.columns[0])["rank"].transform("count")
        rows["broken"] = lengths != rows["wg_listed"].fillna(0)
        ranked, shortfall = rows[rows["rank"].notna()], _shortfall(rows)
        if (ranked["run"] == ranked["wg_run"]).all() and shortfall in ([], before):
            return ranked.drop(columns=["wg_run", "wg_listed"]).astype({"rank": int}).reset_index(drop=True)
        before = shortfall
        time.sleep(0.05)
    raise JobError("The written-back results are of several runs. Run `wrenchgraph score`.")


def renumbered(lists: pd.DataFrame) -> pd.DataFrame:
    """Lists from which rows were dropped, in order and with no gap in their ranks."""
    lists = lists.sort_values([lists.columns[0], "rank"], ignore_index=True)
    return lists.assign(rank=lists.groupby(lists.columns[0]).cumcount() + 1)


def _shortfall(rows: pd.DataFrame) -> list[str]:
    return sorted(map(str, rows[rows["broken"]].to_numpy().tolist()))
