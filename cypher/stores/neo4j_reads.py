"""Neo4j's answers as Arrow tables.

The driver spends 20 microseconds on each record and as much again on each date. So the server is asked for
many rows in each record, with times as numbers, which is some seven times faster.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import neo4j
import pyarrow as pa

from cypher import schema
from cypher.query import Query

NODES_PER_RECORD = 5_000
MOST_COLLECTED = 250_000
"""Rows. A longer answer that cannot be had in parts is streamed, to spare the server's memory."""
_LINKED_NODE = re.compile(r"(?:(?<=[->])|(?=\(\w*:\w+\)<?-))\((\w*):(\w+)\)")
_HAS_KEY = re.compile(r"\b(\w+)\.wg_key IS NOT NULL")
_BY_KEYS = re.compile(r"UNWIND (\$\w+) AS key\sMATCH \((\w+):(\w+) \{wg_key: key\}\)")


def read_table(transaction: neo4j.ManagedTransaction, query: Query, parameters: dict[str, Any]) -> pa.Table:
    query = only_ours(query)
    if not query.columns:
        transaction.run(query.text, parameters).consume()
        return pa.table({})
    tables = [_table(query, record[0]) for record in transaction.run(collecting(query), parameters)]
    table = pa.concat_tables(tables or [_table(query, [])])
    if not query.for_each and len(table) > MOST_COLLECTED:
        return _table(query, transaction.run(f"{_rows(query)} RETURN row", parameters).value())
    return table


def only_ours(query: Query) -> Query:
    """A company may link nodes of its own to ours, under our very labels: no pattern may step onto one."""
    unnamed = (f"ours{number}" for number in itertools.count())

    def guarded(node: re.Match[str]) -> str:
        name = node[1] or next(unnamed)
        if f"{name}.wg_key IS NOT NULL" in query.text[node.end() :].partition("\n")[0]:
            return node[0]
        return f"({name}:{node[2]} WHERE {_is_ours(name)})"

    text = _LINKED_NODE.sub(guarded, query.text)
    if "-[" in text and (query.for_each or len(_HAS_KEY.findall(text)) > 1):
        text = _HAS_KEY.sub(lambda found: _is_ours(found[1]), text)
    return replace(query, text=text)


def _is_ours(node: str) -> str:
    """Not IS NOT NULL: after a load, the planner may take that index for empty, and scan it for each row."""
    return f"coalesce({node}.wg_key, '') <> ''"


def collecting(query: Query) -> str:
    if query.for_each:
        return "\nUNION ALL\n".join(_in_parts(query))
    return f"{_rows(query)} LIMIT {MOST_COLLECTED + 1} RETURN collect(row)"


def _in_parts(query: Query) -> Iterator[str]:
    node = query.for_each
    for branch in query.text.split("\nUNION ALL\n"):
        label = re.findall(rf"\({node}:(\w+)", branch)[0]
        yield (
            f"MATCH (n:{label}) WHERE n.wg_key IS NOT NULL WITH collect(n) AS every "
            f"UNWIND range(0, size(every) - 1, {NODES_PER_RECORD}) AS start "
            f"WITH every[start..start + {NODES_PER_RECORD}] AS some "
            f"CALL (some) {{ CALL (some) {{ UNWIND some AS {node}\n{branch}\n}} "
            f"RETURN collect({_row(query)}) AS rows }} RETURN rows"
        )


def _rows(query: Query) -> str:
    body, order_by, order = query.text.partition("\nORDER BY")  # a subquery's order need not outlast it
    # While its index samples are older than a load, the planner may scan a label for each unwound key.
    body = _BY_KEYS.sub(r"MATCH (\2:\3) WHERE \2.wg_key IN \1", body)
    return f"CALL () {{\n{body}\n}} WITH * {order_by}{order} WITH {_row(query)} AS row"


def _row(query: Query) -> str:
    return f"[{', '.join(_cell(name, query.types.get(name)) for name in query.columns)}]"


def _cell(name: str, kind: str | None) -> str:
    if kind == schema.TIME:
        # In two parts, since a duration's own microseconds overflow in the year 2262.
        seconds = f"duration.inSeconds(localdatetime('1970-01-01T00:00'), `{name}`)"
        return f"{seconds}.seconds * 1000000 + `{name}`.microsecond"
    return f"`{name}`"


def _table(query: Query, rows: Sequence[Sequence[Any]]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(query.columns)
    named = zip(query.columns, columns, strict=True)
    return pa.table({name: pa.array(values, query.type_of(name)) for name, values in named})
