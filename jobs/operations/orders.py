"""Every work order as it was understood."""

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_nodes
from cypher.records import fetch_records, is_in, looked_up
from cypher.schema import Link
from cypher.store import Reader

COLUMNS = [
    *("work_order", "machine", "date", "counted", "type", "failure", "description", "remedy"),
    *("downtime_hours", "cost", "status", "cause", "part"),
]
_LINKED = {
    "machine": schema.HAD,
    "failure": schema.FOUND,
    "remedy": schema.FIXED_BY,
    "cause": schema.CAUSED_BY,
    "part": schema.REPLACED,
}


def understood_orders(graph: Reader) -> pd.DataFrame:
    """One row an order, the oldest first. Several failures, remedies or parts are parted by semicolons."""
    orders = fetch_records(graph, schema.WORK_ORDER, None)

    def names(link: Link) -> pd.Series:
        pairs = orders.links[link][["owner", "other"]].drop_duplicates()
        ids = looked_up(pairs["other"], pd.Series(graph.ids(link.other), dtype="str")).set_axis(
            pairs["owner"]
        )
        several = ids.index.duplicated(keep=False)
        joined = ids[several].sort_values().groupby(level=0).agg("; ".join).astype("str")
        return looked_up(orders.keys, pd.concat([ids[~several], joined]))

    codes, found = fetch_nodes(graph, schema.FAILURE, None, ["wg_key", "ignore"]), orders.links[schema.FOUND]
    counting = found["owner"][~is_in(found["other"], codes["wg_key"][codes["ignore"].eq(True)])]
    ignored = is_in(orders.keys, found["owner"]) & ~is_in(orders.keys, counting) & orders.rows["corrective"]
    table = orders.rows.rename(columns={"id": "work_order"}).assign(
        counted=orders.rows["counted"].mask(ignored, "ignored"),
        **{name: names(link) for name, link in _LINKED.items()},
    )
    return table[COLUMNS].sort_values(["date", "work_order"], ignore_index=True)
