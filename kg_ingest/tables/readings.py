"""Readings: one record for each machine, signal and day."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cypher import schema
from cypher.keys import keys_of
from cypher.records import Records, commonest, looked_up
from kg_ingest.tables.common import add_links, keep_sample, records_of
from kg_ingest.tables.rows import Rows


def read_readings(rows: Rows) -> Records:
    readings = pd.DataFrame(
        {
            "machine": rows.text("machine", required=True),
            "signal": rows.text("signal", required=True),
            "date": rows.dates("date", required=True),
            "value": rows.numbers("value"),
        }
    )
    if gaps := int((rows.good & readings["value"].isna()).sum()):  # a sensor's gap is no mistake
        rows.report.left_out["have no value"] = gaps
    keep_sample(rows, readings)
    readings = readings[rows.good].dropna()
    for name in ("machine", "signal"):
        keys = keys_of(readings[name])
        spellings = commonest(pd.DataFrame({"wg_key": keys, "id": readings[name]}))
        readings[name] = looked_up(keys, spellings.set_index("wg_key")["id"])
    day = readings["date"].dt.normalize()
    grouped = readings.assign(date=day).groupby(["machine", "signal", "date"])
    samples = {"day": grouped.ngroup(), "second": (readings["date"] - day).dt.total_seconds()}
    days = grouped.size().index.to_frame(index=False).join(summarised(readings.assign(**samples)))
    identity = days["machine"], days["signal"], days["date"].astype("str")
    keys, ids = keys_of(*identity), identity[0] + " " + identity[1] + " " + identity[2]
    records = records_of(schema.READING, days.set_axis(keys), keys, ids)
    add_links(records, schema.MEASURED, keys, days["machine"])
    return records


def summarised(samples: pd.DataFrame) -> pd.DataFrame:
    """From the `second` and `value` of each sample, the figures of its `day`."""
    samples = samples[["day", "second", "value"]].sort_values(["day", "second", "value"])
    days = samples.groupby("day")["value"].agg(mean="mean", low="min", high="max", samples="size")
    texts = pc.binary_join_element_wise(
        *(pa.array(samples[name]).cast(pa.string()) for name in ("second", "value")), "="
    )
    lists = pa.ListArray.from_arrays(np.r_[0, days["samples"].cumsum()], texts)
    return days.assign(wg_samples=pd.array(pc.binary_join(lists, " "), dtype="str"))


def samples_of(texts: pd.Series) -> pd.DataFrame:
    """The other way: each sample's `day` is its text's index."""
    lists = pc.split_pattern(pa.array(texts, pa.string()), " ")
    numbers = pc.split_pattern(pc.list_flatten(lists), "=")
    second, value = pc.list_flatten(numbers).cast(pa.float64()).to_numpy().reshape(-1, 2).T
    days = texts.index.repeat(pc.list_value_length(lists).to_numpy())
    return pd.DataFrame({"day": days, "second": second, "value": value})
