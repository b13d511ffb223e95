"""The fleet-wide tables that a look-up of failures rests on, which scoring leaves as a digest."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from cypher.store import Reader
from jobs.tasks.digests import Digest
from jobs.workspace import Workspace
from recommender.failures.explain.dossier import LATELY_DAYS
from recommender.failures.records import FailureRecords

DIGESTED = ("losses", "occurrences", "findings")
FAILURES_PER_QUERY = 250


def keep_digest(workspace: Workspace, graph: Reader, records: FailureRecords, run: str) -> None:
    as_of, failures = records.as_of, list(graph.ids(schema.FAILURE).values())
    tables = {name: queried(graph, name, failures, as_of) for name in DIGESTED}
    Digest.of(workspace, graph, "failures", run, as_of).write(tables)


def queried(graph: Reader, name: str, failures: Sequence[str], as_of: datetime) -> pd.DataFrame:
    days = {"as_of": as_of} | ({"lately": as_of - timedelta(LATELY_DAYS)} if name == "occurrences" else {})
    keys = [key_of(failure) for failure in failures]
    tables = [
        graph.query(f"failures/{name}", failures=keys[start : start + FAILURES_PER_QUERY], **days)
        for start in range(0, len(keys), FAILURES_PER_QUERY)
    ]
    return pd.concat(tables, ignore_index=True)
