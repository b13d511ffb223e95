"""What several tables share: records and their links, cells that list values, and a dry run's sample."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.records import Records, commonest, is_in, looked_up, stacked
from cypher.schema import Link, Node
from kg_ingest.names import snake_case
from kg_ingest.read.limits import ID_LENGTH
from kg_ingest.recognise.knowledge import TABLES
from kg_ingest.tables.rows import Rows

SAMPLE_ROWS = 5


def records_of(node: Node, settled: pd.DataFrame, keys: pd.Series, ids: pd.Series) -> Records:
    """`settled` is indexed by key; `keys` and `ids` are those of each row in the file."""
    spellings = pd.DataFrame({"wg_key": keys, "id": ids})
    spellings = (commonest(spellings) if len(keys) > len(settled) else spellings).set_index("wg_key")["id"]
    rows = (
        settled[[name for name in node.own_properties if name in settled]].rename_axis("wg_key").reset_index()
    )
    return Records(node, rows.assign(id=looked_up(rows["wg_key"], spellings)), stated=[])


def add_links(records: Records, link: Link, owners: pd.Series, names: pd.Series, **columns: Any) -> None:
    """Link each row's record to what the row names, unless it names nothing or was rejected."""
    names = names.dropna()
    if (long := names.str.len() > ID_LENGTH).any():  # a remedy or an attribute may be free text
        names = names.mask(long, names.str.slice(0, ID_LENGTH - 1) + "…")
    table = pd.DataFrame({"id": names})
    for name, values in {"owner": owners, **columns}.items():
        table[name] = values.reindex(names.index) if isinstance(values, pd.Series) else values
    table = table[is_in(table["owner"], records.keys)].reset_index(drop=True)
    identity = ["kind", "id"] if link.other == schema.ATTRIBUTE else ["id"]
    table["other"] = keys_of(*(table[name].astype("str") for name in identity))
    records.links[link] = stacked(records.links[link], table) if link in records.links else table


def listed_values(cells: pd.Series) -> pd.Series:
    """One entry for each value of `a; b`, under its row's index."""
    cells = cells.dropna()
    if not cells.str.contains(";").any():
        return cells
    values = cells.str.split(";").explode().astype("str").str.strip()
    return values[values != ""]


def link_attributes(rows: Rows, records: Records, keys: pd.Series, columns: Mapping[str, pd.Series]) -> None:
    link = schema.HAS[records.node]
    add_links(records, link, keys, rows.nothing(), kind=rows.nothing())  # an empty column clears its kind
    records.stated = sorted(map(snake_case, {*rows.others(), *columns}))
    for name, values in columns.items():
        add_links(records, link, keys, values, kind=snake_case(name))
        if name not in TABLES[rows.table].fields:
            rows.report.attributes[snake_case(name)] = rows.report.columns.pop(name, name)


def keep_sample(rows: Rows, fields: pd.DataFrame) -> None:
    sample = fields[rows.good].head(SAMPLE_ROWS).dropna(axis=1, how="all")
    rows.report.sample = sample.astype(object).map(lambda v: "" if pd.isna(v) else str(v)).to_dict("records")
