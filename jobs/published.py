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
    A subject with an empty list has one row without a rank.
    """
    for _ in range(ATTEMPTS):
        rows = graph.query(query, **parameters)
        ranked = rows[rows["rank"].notna()]
        lengths = rows.groupby(rows.columns[0])["rank"].transform("count")
        if (lengths == rows["wg_listed"].fillna(0)).all() and (ranked["run"] == ranked["wg_run"]).all():
            return ranked.drop(columns=["wg_run", "wg_listed"]).astype({"rank": int}).reset_index(drop=True)
        time.sleep(0.05)
    raise JobError("The written-back results have lost rows. Run `wrenchgraph score`.")
