"""What several tables share: attributes, cells that list values, and the sample shown in a dry run."""

from collections.abc import Mapping

import pandas as pd

from cypher import schema
from kg_ingest.names import snake_case
from kg_ingest.recognise.headers import TABLES
from kg_ingest.tables.records import Records
from kg_ingest.tables.rows import Rows

SAMPLE_ROWS = 5


def listed_values(cells: pd.Series) -> pd.Series:
    """One entry for each value of `a; b`, under its row's index."""
    cells = cells.dropna()
    if not cells.str.contains(";").any():
        return cells
    values = cells.str.split(";").explode().astype("str").str.strip()
    return values[values != ""]


def link_attributes(rows: Rows, records: Records, keys: pd.Series, columns: Mapping[str, pd.Series]) -> None:
    link = schema.HAS[records.node]
    records.link(link, keys, rows.nothing(), kind=rows.nothing())  # with none, the old ones still go
    for name, values in columns.items():
        records.link(link, keys, values, kind=snake_case(name))
        if name not in TABLES[rows.table].fields:
            rows.report.attributes[snake_case(name)] = rows.report.columns.pop(name, name)


def keep_sample(rows: Rows, fields: pd.DataFrame) -> None:
    sample = fields[rows.good].head(SAMPLE_ROWS).dropna(axis=1, how="all")
    rows.report.sample = sample.astype(object).map(lambda v: "" if pd.isna(v) else str(v)).to_dict("records")
