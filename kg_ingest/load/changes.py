"""The part of the graph that a load touches, and how to get from one state of it to another."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from cypher import schema
from cypher.records import Records, fetch_records, is_in, no_records, stacked
from cypher.schema import Node
from cypher.store import Reader, Writer
from kg_ingest.load.holdings import Holdings
from kg_ingest.load.sightings import SIGHTING, span_of
from kg_ingest.report import Changes
from kg_ingest.tables.order_numbers import base_of

# A link's other end comes before its owner.
WRITING_ORDER = (
    *(schema.ATTRIBUTE, schema.PROPERTY, schema.PROCESS, schema.CAUSE, schema.REMEDY, schema.PRODUCT),
    *(schema.MEDIUM, schema.BAN),
    *(schema.MATERIAL, schema.PART, schema.MACHINE, schema.FAILURE, schema.WORK_ORDER, schema.READING),
)


@dataclass(frozen=True)
class Difference:
    added: Records
    changed: Records
    gone: pd.Series

    def __bool__(self) -> bool:
        return bool(len(self.added.rows) or len(self.changed.rows) or len(self.gone))

    def among(self, keys: pd.Series) -> Changes:
        keys = keys.drop_duplicates()
        added, changed = (int(is_in(keys, records.keys).sum()) for records in (self.added, self.changed))
        return Changes(added, changed, len(keys) - added - changed)


def touched_by(graph: Reader, said: Sequence[Records]) -> Holdings:
    """Every stored record that these describe, name, or may turn out to be."""
    keys: dict[Node, list[pd.Series]] = {node: [] for node in WRITING_ORDER}
    for records in said:
        keys[records.node].append(records.keys)
        for link, table in records.links.items():
            keys[link.other].append(table["other"])
    if graph.count(schema.WORK_ORDER):
        keys[schema.WORK_ORDER] += _related_orders(graph, said)
    held = Holdings()
    for node in reversed(WRITING_ORDER):
        if keys[node]:
            held.by_node[node] = fetch_records(graph, node, pd.concat(keys[node]).drop_duplicates())
        for link in (schema.REPLACED, schema.MADE_OF):  # for what a replaced part is made of
            if link.owner == node and len(others := held[node].links[link]["other"]):
                keys[link.other].append(others)
    return held


def everything(graph: Reader) -> Holdings:
    held = Holdings({node: fetch_records(graph, node, None) for node in WRITING_ORDER})
    failures = held[schema.FAILURE]
    held.by_node[schema.FAILURE] = failures.without(failures.keys[failures.rows["wg_derived"].fillna(False)])
    return held


def differences(before: Holdings, after: Holdings) -> dict[Node, Difference]:
    return {node: _difference(before[node], after[node]) for node in WRITING_ORDER}


def write(graph: Writer, changes: dict[Node, Difference]) -> None:
    """What goes goes last, so that an interrupted write has lost nothing."""
    for node, change in changes.items():
        links_own_kind = any(link.other == node for link in change.added.links)
        if links_own_kind:
            graph.put(node, change.added.rows, new=True)
        graph.put(node, change.added.rows, change.added.links, new=not links_own_kind)
        graph.put(node, change.changed.rows, change.changed.links)
    for node, change in reversed(changes.items()):
        graph.delete(node, change.gone.tolist())


def _related_orders(graph: Reader, said: Sequence[Records]) -> list[pd.Series]:
    related = []
    if parts := [records.keys for records in said if schema.MADE_OF in records.links]:
        links = graph.query("ingest/replaced_without_material")
        related.append(links["owner"][is_in(links["other"], pd.concat(parts))])
    if orders := [records.rows for records in said if records.node == schema.WORK_ORDER]:
        rows = pd.concat([table.filter(["wg_key", "wg_alias", "date"]) for table in orders])
        numbers, others = base_of(rows["wg_key"]), graph.query("ingest/order_aliases")
        is_related = is_in(base_of(others["wg_key"]), numbers) | is_in(others["wg_alias"], numbers)
        is_related |= others["wg_key"].str.fullmatch(SIGHTING)
        related += [numbers, others["wg_key"][is_related], rows.get("wg_alias", numbers[:0]).dropna()]
        if "date" in rows and rows["date"].count():
            days = {"earliest": rows["date"].min().normalize(), "latest": rows["date"].max()}
            moments = {name: day.to_pydatetime() for name, day in days.items()}
            related.append(graph.query("ingest/unnumbered_orders", **moments)["wg_key"])
            if len(seen := rows["date"][rows["wg_key"].str.fullmatch(SIGHTING)].dropna()):
                related.append(graph.query("ingest/orders_between", **span_of(seen))["wg_key"])
    return related


def _difference(old: Records, new: Records) -> Difference:
    if new is old:
        return Difference(no_records(new.node), no_records(new.node), old.keys[:0])
    kept = new.only(old.keys)
    differing = [kept.keys[:0]]
    if len(kept.rows):
        was = old.only(kept.keys)
        differing.append(_differing(kept.rows, was.rows)["wg_key"])
        differing += [_differing(table, was.links[link])["owner"] for link, table in kept.links.items()]
    return Difference(
        new.without(old.keys), kept.only(pd.concat(differing)), old.keys[~is_in(old.keys, new.keys)]
    )


def _differing(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """The rows that only one of the two tables has."""
    return stacked(new, old).drop_duplicates(keep=False)
