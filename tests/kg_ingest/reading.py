"""What a source is read as, and what a graph holds, in forms that are easy to compare."""

import pandas as pd
import xlsxwriter

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
from kg_ingest.options import ReadOptions
from kg_ingest.sources import open_tables, read_records
from kg_ingest.tables.rejects import set_aside


class Read:
    def __init__(self, *sources, rejects_folder=None, **options):
        tables = open_tables(sources, ReadOptions(**options))
        self.records = list(read_records(tables, {}, "user").values())[-1]
        for rows in tables:
            set_aside(rows, rejects_folder)
        self.reports = [rows.report for rows in tables]
        self.report = self.reports[0]

    def __getitem__(self, name):
        return [None if pd.isna(value) else value for value in self.records.rows.sort_values("id")[name]]

    def links(self, kind, *columns):
        """Each link's owner key, the id at its other end, and these columns."""
        (table,) = (table for link, table in self.records.links.items() if link.type == kind)
        return as_set(table[["owner", "id", *columns]])

    def values(self, owner):
        links = self.links("HAS_VALUE", "low", "high", "unit")
        return {name: tuple(value) for key, name, *value in links if key == owner}

    def everything(self):
        return as_set(self.records.rows), [as_set(table) for table in self.records.links.values()]


def as_set(frame):
    return set(frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None))


def nodes(store, node, *columns):
    with store.reading() as graph:
        return as_set(fetch_nodes(graph, node, None, ["wg_key", *columns])[list(columns)])


def links(store, link):
    """Sorted, not a set, so that a doubled link shows."""
    with store.reading() as graph:
        table = fetch_links(graph, link, None)
    return sorted(table.astype(object).fillna("").itertuples(index=False, name=None))


def work_orders(store):
    owned = [link for link in schema.RECORD_LINKS if link.owner == schema.WORK_ORDER]
    rows = nodes(store, schema.WORK_ORDER, "id", *schema.WORK_ORDER.own_properties)
    return rows, {link.type: links(store, link) for link in owned}


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path
