"""Records of one label with the links that they own: as a file states them, or as the graph holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
from cypher.schema import Link, Node
from cypher.store import Reader

Table = TypeVar("Table", pd.Series, pd.DataFrame)

DTYPES = {
    schema.TEXT: "str",
    schema.NUMBER: "float64",
    schema.INTEGER: "Int64",
    schema.FLAG: "boolean",
    schema.TIME: "datetime64[us]",
}


@dataclass
class Records:
    """From a file, these have only the columns and links that it has, and each link also has the `id`
    and properties of the node that it names."""

    node: Node
    rows: pd.DataFrame
    links: dict[Link, pd.DataFrame] = field(default_factory=dict)
    stated: list[str] | None = None
    """The kinds of attribute and the properties that the file has columns for. None is all of them."""

    @property
    def keys(self) -> pd.Series:
        return self.rows["wg_key"]

    def only(self, keys: pd.Series) -> Self:
        return self._filtered(keys, True)

    def without(self, keys: pd.Series) -> Self:
        return self._filtered(keys, False)

    def rekeyed(self, keys: pd.Series) -> Self:
        """`keys` maps some of the old keys to new ones."""
        if keys.empty:
            return self

        def mapped(column: pd.Series) -> pd.Series:
            return looked_up(column, keys).fillna(column)

        links = {link: table.assign(owner=mapped(table["owner"])) for link, table in self.links.items()}
        return replace(self, rows=self.rows.assign(wg_key=mapped(self.keys)), links=links)

    def plus(self, other: "Records") -> Self:
        links = {link: stacked(table, other.links[link]) for link, table in self.links.items()}
        return replace(self, rows=stacked(self.rows, other.rows), links=links)

    def named(self, link: Link) -> pd.DataFrame:
        """The nodes at the other end of a file's links."""
        table = self.links[link].rename(columns={"other": "wg_key"})
        return commonest(table[[name for name in link.other.properties if name in table]])

    def _filtered(self, keys: pd.Series, wanted: bool) -> Self:
        kept = is_in(self.keys, keys) == wanted
        if kept.all():
            return self
        gone = self.keys[~kept]
        by, side = (gone, False) if len(gone) < kept.sum() else (self.keys[kept], True)
        links = {link: table[is_in(table["owner"], by) == side] for link, table in self.links.items()}
        return replace(self, rows=self.rows[kept], links=links)


def links_of(node: Node) -> list[Link]:
    return [link for link in schema.RECORD_LINKS if link.owner == node]


@cache
def no_records(node: Node) -> Records:
    links = {link: typed(pd.DataFrame(), link.columns) for link in links_of(node)}
    return Records(node, typed(pd.DataFrame(), node.recorded), links)


def fetch_records(graph: Reader, node: Node, keys: pd.Series | None) -> Records:
    """Those of these records that exist, or with no `keys` all."""
    rows = fetch_nodes(graph, node, keys, list(node.recorded))
    if rows.empty:
        return no_records(node)
    owners = None if keys is None else rows["wg_key"]
    links = {link: typed(fetch_links(graph, link, owners), link.columns) for link in links_of(node)}
    return Records(node, typed(rows, node.recorded), links)


def typed(table: pd.DataFrame, types: Mapping[str, str]) -> pd.DataFrame:
    """Exactly these columns, each in the one type that it is compared in; an absent one is empty."""
    columns = {
        name: table[name].astype(DTYPES[kind]) if name in table else _empty(table.index, kind)
        for name, kind in types.items()
    }
    return pd.DataFrame(columns, copy=False)


def stacked(*tables: pd.DataFrame) -> pd.DataFrame:
    filled = [table for table in tables if len(table)] or [tables[0]]
    return pd.concat(filled, ignore_index=True)


def commonest(nodes: pd.DataFrame) -> pd.DataFrame:
    """One row for each key, with its commonest spelling; a tie goes by the alphabet."""
    if nodes["wg_key"].is_unique:
        return nodes
    counted = nodes.value_counts(sort=False, dropna=False).reset_index()
    ranked = counted.sort_values(["count", *nodes], ascending=[False, *(True for _ in nodes)])
    return ranked.groupby("wg_key", as_index=False, sort=False).first().drop(columns="count")


# pandas does these two through Python objects, which takes seconds for a large plant.


def is_in(values: pd.Series, others: pd.Series) -> pd.Series:
    if values.empty or others.empty:
        return pd.Series(False, index=values.index)
    if len(values) == len(others) and _arrow(values).equals(_arrow(others)):  # a hundred times quicker
        return pd.Series(True, index=values.index)
    return pd.Series(_places(values, others) >= 0, index=values.index)


def looked_up(keys: pd.Series, table: Table) -> Table:
    """The value or row that `table`, which is indexed by key, has first for each of these."""
    places = _places(keys, table.index)
    if isinstance(table, pd.Series):
        return pd.Series(table.array.take(places, allow_fill=True), index=keys.index)
    columns = {name: column.array.take(places, allow_fill=True) for name, column in table.items()}
    return pd.DataFrame(columns, index=keys.index, copy=False)


def _places(values: pd.Series, among: pd.Series | pd.Index) -> np.ndarray:
    if among.empty:
        return np.full(len(values), -1)
    return pc.index_in(_arrow(values), value_set=_arrow(among)).fill_null(-1).to_numpy()


def _arrow(column: pd.Series | pd.Index) -> pa.ChunkedArray:
    return pa.table([pa.array(column.astype("str"), pa.large_string())], ["keys"])["keys"]


def _empty(index: pd.Index, kind: str) -> pd.Series:
    return pd.Series(pd.array([], dtype=DTYPES[kind]).take(np.full(len(index), -1), allow_fill=True), index)
