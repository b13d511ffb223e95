"""Checked records in the graph's terms, ready to be compared with it and written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cypher import schema
from cypher.keys import keys_of
from cypher.schema import Link, Node
from kg_ingest.read.limits import ID_LENGTH


@dataclass
class Records:
    """The nodes that a table describes, and every link that they own.

    Beside the link's own columns, its table holds the `id` and the properties of the node that it names.
    """

    node: Node
    rows: pd.DataFrame
    links: dict[Link, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of(cls, node: Node, settled: pd.DataFrame, keys: pd.Series, ids: pd.Series) -> "Records":
        """`settled` is indexed by key; `keys` and `ids` are those of each row in the file."""
        spellings = commonest(pd.DataFrame({"wg_key": keys, "id": ids})).set_index("wg_key")["id"]
        rows = settled[[name for name in node.own_properties if name in settled]]
        return cls(node, rows.assign(id=spellings).rename_axis("wg_key").reset_index())

    def link(self, link: Link, owners: pd.Series, names: pd.Series, **columns: Any) -> None:
        """Link each row's record to what the row names, unless it names nothing or was rejected."""
        names = names.dropna()
        if (long := names.str.len() > ID_LENGTH).any():  # a remedy or an attribute may be free text
            names = names.mask(long, names.str.slice(0, ID_LENGTH - 1) + "…")
        table = pd.DataFrame({"id": names})
        for name, values in {"owner": owners, **columns}.items():
            table[name] = values.reindex(names.index) if isinstance(values, pd.Series) else values
        table = table[is_in(table["owner"], self.rows["wg_key"])].reset_index(drop=True)
        identity = ["kind", "id"] if link.other == schema.ATTRIBUTE else ["id"]
        table["other"] = keys_of(*(table[name] for name in identity))
        self.links[link] = (
            pd.concat([self.links[link], table], ignore_index=True) if link in self.links else table
        )

    def named(self, link: Link) -> pd.DataFrame:
        """The nodes at the other end."""
        table = self.links[link].rename(columns={"other": "wg_key"}).dropna(subset="id")
        return commonest(table[[name for name in link.other.properties if name in table]])

    def link_table(self, link: Link) -> pd.DataFrame:
        return self.links[link].reindex(columns=list(link.columns)).drop_duplicates()

    def only(self, keys: pd.Series) -> "Records":
        links = {link: table[is_in(table["owner"], keys)] for link, table in self.links.items()}
        return Records(self.node, self.rows[is_in(self.rows["wg_key"], keys)], links)


def combined(files: Sequence[Records]) -> Records:
    """Files of one table count as loads in a row: the last to describe a record wins it whole."""
    if len(files) == 1:
        return files[0]
    rows = pd.concat([records.rows for records in files], keys=range(len(files)))
    rows = rows.drop_duplicates("wg_key", keep="last")
    file_of = rows.index.get_level_values(0)
    winners = [records.only(rows["wg_key"][file_of == place]) for place, records in enumerate(files)]
    links = {
        link: pd.concat(
            [records.links[link] for records in (files if link == schema.CONTAINS else winners)],
            ignore_index=True,
        )
        for link in files[0].links
    }
    return Records(files[0].node, rows.reset_index(drop=True), links)


def commonest(nodes: pd.DataFrame) -> pd.DataFrame:
    """One row for each key, with its commonest spelling; a tie goes by the alphabet."""
    if nodes["wg_key"].is_unique:
        return nodes
    counted = nodes.value_counts(sort=False).reset_index()
    ranked = counted.sort_values(["count", "id"], ascending=[False, True])
    return ranked.drop_duplicates("wg_key").drop(columns="count")


def is_in(values: pd.Series, others: pd.Series) -> pd.Series:
    """`Series.isin` goes through Python objects, which takes seconds for a large plant."""

    first, second = (pa.array(column.astype("str"), pa.large_string()) for column in (values, others))
    return pd.Series(pc.is_in(first, value_set=second).to_numpy(zero_copy_only=False), index=values.index)
