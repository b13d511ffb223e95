"""Reading what was written back, and finding what a user names."""

import difflib
import re
import time

import pandas as pd

from cypher.keys import key_of
from cypher.schema import Node
from cypher.store import Reader
from jobs.errors import JobError, NotFoundError

ATTEMPTS = 20
HINTS = 3


def find(graph: Reader, node: Node, name: str) -> str:
    """The id as the graph spells it. For an unknown one, the error names the nearest."""
    key = key_of(name)
    if found := graph.ids(node, key):
        return found[key]
    ids, noun = graph.ids(node), node.label.lower()
    if not ids:
        raise NotFoundError(f"The graph holds no {noun} yet. Load records with `wrenchgraph ingest`.")
    close = difflib.get_close_matches(key, ids, 100) or sorted(known for known in ids if key in known)
    nearest = sorted(close, key=lambda known: _bare(known) != _bare(key))
    hint = f" Did you mean {', '.join(ids[near] for near in nearest[:HINTS])}?" if nearest else ""
    raise NotFoundError(f"There is no {noun} {name!r}.{hint}")


def _bare(key: str) -> str:
    """Without the punctuation and leading zeros that people leave out: `press-07` is `press7`."""
    return re.sub(r"\W|(?<!\d)0+", "", key)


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
