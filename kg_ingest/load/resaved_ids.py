"""Ids that a program has saved as decimal numbers, so that 5401 would become a second machine, 5401.0."""

from collections.abc import Collection

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_nodes
from cypher.schema import Node
from cypher.store import Reader
from kg_ingest.errors import IngestError
from kg_ingest.tables.records import Records, is_in

TABLE_OF = {
    schema.MACHINE: "machines",
    schema.FAILURE: "failures",
    schema.PART: "parts",
    schema.WORK_ORDER: "work_orders",
}


def refuse_resaved_ids(graph: Reader, every: Collection[Records]) -> None:
    """Some plants do have a 1 and a 1.0, so the two are never merged: their own table must list both."""
    for node, table in TABLE_OF.items():
        listed = _numbers([records.rows["wg_key"] for records in every if records.node == node])
        named = [links["other"] for one in every for link, links in one.links.items() if link.other == node]
        keys = _numbers([listed, *named])
        twins = keys.str.removesuffix(".0").where(keys.str.endswith(".0"), keys + ".0")
        doubled = is_in(twins, keys) | is_in(twins, _stored(graph, node, twins))
        doubled &= ~(is_in(keys, listed) & is_in(twins, listed))
        if (new := doubled & ~is_in(keys, _stored(graph, node, keys[doubled]))).any():
            key, twin = keys[new].iloc[0], twins[new].iloc[0]
            raise IngestError(
                f"{key} and {twin} would be two {table.replace('_', ' ')}, so nothing was loaded. If some "
                "program saved the ids as decimal numbers, export them again as text. If they do differ, "
                f"list both in one {table} table."
            )


def _numbers(columns: list[pd.Series]) -> pd.Series:
    keys = pd.concat([pd.Series([], dtype="str"), *columns]).astype("str")
    return keys[keys.str.fullmatch(r"[0-9]+(?:\.0)?")].drop_duplicates(ignore_index=True)


def _stored(graph: Reader, node: Node, keys: pd.Series) -> pd.Series:
    return fetch_nodes(graph, node, keys, ["wg_key"])["wg_key"]
