"""Neo4j's answers as Arrow tables.

The driver spends 20 microseconds on each record and as much again on each date. So the server is asked for
all rows as one record, with times as numbers, which is some seven times faster.
"""

from typing import Any

import neo4j
import pyarrow as pa

from cypher import schema
from cypher.query import Query

MOST_COLLECTED = 250_000
"""Rows. A longer answer is streamed, so that it never takes much of the server's memory."""


def read_table(transaction: neo4j.ManagedTransaction, query: Query, parameters: dict[str, Any]) -> pa.Table:
    if not query.columns:
        transaction.run(query.text, parameters).consume()
        return pa.table({})
    rows = transaction.run(collecting(query), parameters).single(strict=True)[0]
    if len(rows) > MOST_COLLECTED:
        rows = transaction.run(f"{_rows(query)} RETURN row", parameters).value()
    columns = zip(*rows, strict=True) if rows else [()] * len(query.columns)
    named = zip(query.columns, columns, strict=True)
    return pa.table({name: pa.array(values, query.type_of(name)) for name, values in named})


def collecting(query: Query) -> str:
    return f"{_rows(query)} LIMIT {MOST_COLLECTED + 1} RETURN collect(row)"


def _rows(query: Query) -> str:
    body, order_by, order = query.text.partition("\nORDER BY")  # a subquery's order need not outlast it
    cells = ", ".join(_cell(name, query.types.get(name)) for name in query.columns)
    return f"CALL () {{\n{body}\n}} WITH * {order_by}{order} WITH [{cells}] AS row"


def _cell(name: str, kind: str | None) -> str:
    if kind == schema.TIME:
        # In two parts, since a duration's own microseconds overflow in the year 2262.
        seconds = f"duration.inSeconds(localdatetime('1970-01-01T00:00'), `{name}`)"
        return f"{seconds}.seconds * 1000000 + `{name}`.microsecond"
    return f"`{name}`"
