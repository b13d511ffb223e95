"""Machines, failure codes and readings."""

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.schema import Node
from kg_ingest.tables.common import keep_sample, link_attributes
from kg_ingest.tables.records import Records, commonest
from kg_ingest.tables.rows import Rows


def read_machines(rows: Rows) -> Records:
    parents = rows.text("parent")
    fields = {"name": rows.text("name"), "retired": rows.dates("retired"), "parent": parents}
    records, keys = _described(rows, schema.MACHINE, "machine", fields)
    records.link(schema.PART_OF, keys, parents.mask(keys_of(parents) == keys))
    return records


def read_failures(rows: Rows) -> Records:
    fields = {"name": rows.text("name"), "remedy": rows.text("remedy"), "ignore": rows.flags("ignore")}
    return _described(rows, schema.FAILURE, "failure", fields)[0]


def read_readings(rows: Rows) -> Records:
    """One record for each machine, signal and day."""
    readings = pd.DataFrame(
        {
            "machine": rows.text("machine", required=True),
            "signal": rows.text("signal", required=True),
            "date": rows.dates("date", required=True),
            "value": rows.numbers("value"),
        }
    )
    if gaps := (rows.good & readings["value"].isna()).sum():  # a sensor's gap is no mistake
        rows.report.notes.append(f"Rows without a value, which are left out: {gaps:,}.")
    keep_sample(rows, readings)
    readings = readings.assign(date=readings["date"].dt.normalize())[rows.good].dropna()
    for name in ("machine", "signal"):
        keys = keys_of(readings[name])
        spellings = commonest(pd.DataFrame({"wg_key": keys, "id": readings[name]}))
        readings[name] = spellings.set_index("wg_key")["id"].reindex(keys).array
    grouped = readings.groupby(["machine", "signal", "date"])["value"]
    days = grouped.agg(mean="mean", low="min", high="max", samples="size").reset_index()
    identity = days["machine"], days["signal"], days["date"].astype("str")
    keys, ids = keys_of(*identity), identity[0] + " " + identity[1] + " " + identity[2]
    records = Records.of(schema.READING, days.set_axis(keys), keys, ids)
    records.link(schema.MEASURED, keys, days["machine"])
    return records


def _described(
    rows: Rows, node: Node, id_field: str, fields: dict[str, pd.Series]
) -> tuple[Records, pd.Series]:
    ids = rows.text(id_field, required=True)
    keys = keys_of(ids)
    attributes = {name: rows.text(name) for name in rows.others()}
    table = pd.DataFrame(attributes | fields)
    records = Records.of(node, rows.settle(keys, ids, table), keys, ids)
    link_attributes(rows, records, keys, attributes)
    keep_sample(rows, pd.DataFrame({id_field: ids, **fields}))
    return records, keys
