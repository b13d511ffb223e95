"""The Cypher exports that failure rankings rest on, in an order that is the same from both stores."""

from datetime import datetime

import pandas as pd

from cypher.keys import keys_of
from cypher.store import Reader
from jobs.days import next_midnight, tomorrow
from recommender.failures.records import FailureRecords

TRIPLE = ["head_type", "head", "relation", "tail_type", "tail"]


def export_orders(graph: Reader) -> pd.DataFrame:
    return _sorted(graph.query("export/machine_histories"), "date", "work_order", "failure")


def export_triples(graph: Reader) -> pd.DataFrame:
    triples = [graph.query("export/maintenance_triples"), graph.query("export/work_order_triples")]
    return _sorted(pd.concat(triples), *TRIPLE)


def export(graph: Reader, as_of: datetime | None = None) -> FailureRecords | None:
    """By default as of the day after the newest corrective order that is not in the future."""
    orders = export_orders(graph)
    newest = orders["date"][orders["date"] < tomorrow()].max()
    if pd.isna(newest):
        return None
    records = FailureRecords(
        orders=orders,
        machines=_sorted(graph.query("export/machines"), "machine"),
        failures=_sorted(graph.query("export/failures"), "failure"),
        triples=export_triples(graph),
        readings=_sorted(graph.query("export/readings"), "machine", "signal", "date"),
        as_of=next_midnight(newest),
    ).before(as_of or next_midnight(newest))
    return records if len(records.orders) else None


def without_ignored(ranking: pd.DataFrame, records: FailureRecords) -> pd.DataFrame:
    """A model that derives failures from text still knows one that has been marked as ignored since."""
    ignored = records.failures["failure"][records.failures["ignored"]]
    return ranking[~keys_of(ranking["failure"]).isin(keys_of(ignored))] if len(ignored) else ranking


def _sorted(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return table.sort_values(list(columns), ignore_index=True)
