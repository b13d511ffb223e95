"""What a load would do to the graph. A dry run stops here; a real one writes exactly this."""

from dataclasses import dataclass, replace

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
from cypher.schema import Link
from cypher.store import Reader, Writer
from kg_ingest.errors import IngestError
from kg_ingest.report import Changes
from kg_ingest.tables.records import Records, is_in


@dataclass(frozen=True)
class Plan:
    records: Records
    unchanged: pd.Series  # keys
    changes: Changes

    def write(self, graph: Writer, load: str) -> None:
        records = self.records
        own_kind = [link for link in records.links if link.other == records.node]
        if own_kind:  # a parent that the same file describes is spelled as it is there
            graph.mention(records.node, records.rows[["wg_key", "id"]], load)
        for link in records.links:
            graph.mention(link.other, records.named(link), load)
        graph.mention(records.node, self.unchanged.to_frame("wg_key"), load)
        if len(self.unchanged):
            records = records.only(records.rows["wg_key"][~is_in(records.rows["wg_key"], self.unchanged)])
        graph.put(
            records.node, records.rows, {link: records.link_table(link) for link in records.links}, load
        )


def plan(graph: Reader, records: Records) -> Plan:
    present = fetch_nodes(graph, records.node, records.rows["wg_key"], ["wg_key"])["wg_key"]
    old = fetch_nodes(graph, records.node, present, list(records.rows))
    if records.node == schema.MATERIAL:  # the starter catalogue never overwrites the user's own
        starters = records.rows["wg_key"][records.rows["source"] == "starter"]
        yielding = starters[is_in(starters, old["wg_key"][old["source"] == "user"])]
        records = records.only(records.rows["wg_key"][~is_in(records.rows["wg_key"], yielding)])
        old = old[~is_in(old["wg_key"], yielding)]
    keys = old["wg_key"]
    old_links = {link: fetch_links(graph, link, keys) for link in records.links}
    links = {link: _carried_over(link, table, old_links[link]) for link, table in records.links.items()}
    records = replace(records, links=links)
    differing = []
    if len(keys):
        known = records.only(keys)
        differing = [_differing(known.rows, old, "wg_key")]
        differing += [_differing(known.link_table(link), table, "owner") for link, table in old_links.items()]
    unchanged = keys[~is_in(keys, pd.concat(differing))] if differing else keys
    changes = Changes(len(records.rows) - len(keys), len(keys) - len(unchanged), len(unchanged))
    return Plan(records, unchanged, changes)


def check_dimensions(every: list[Records], known_units: dict[str, str]) -> None:
    """One property never holds two dimensions."""
    units = dict(known_units)
    for records in every:
        if link := schema.HAS_VALUE.get(records.node):
            for name, unit in records.links[link][["id", "unit"]].drop_duplicates().to_numpy():
                if units.setdefault(name, unit) != unit:
                    here, there = (f"in {text}" if text else "a plain number" for text in (unit, units[name]))
                    raise IngestError(
                        f"{name} is {here} here, but {there} in other records. Give its unit with "
                        f'--unit "{name}=UNIT", or another name with --map "NAME=COLUMN".'
                    )


def note_replaced_materials(graph: Writer) -> None:
    """Give a replaced part's link the material that the part has now, where it has none yet."""
    orders = graph.query("ingest/replaced_without_material")
    if orders.empty:
        return
    links = fetch_links(graph, schema.REPLACED, orders["wg_key"])
    made_of = graph.query("ingest/part_materials", parts=links["other"].unique().tolist())
    materials = made_of.sort_values("material").groupby("part")["material"].agg("; ".join)
    links["material"] = links["material"].fillna(links["other"].map(materials))
    graph.put(schema.WORK_ORDER, orders, {schema.REPLACED: links})


def _carried_over(link: Link, new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """The two things that outlast the replacing of a record."""
    if link == schema.CONTAINS:  # its place in products that this load does not name
        return pd.concat([new, old[~is_in(old["other"], new["other"])]], ignore_index=True)
    if link == schema.REPLACED:  # what a part was made of when it failed
        return new.merge(old, on=["owner", "other"], how="left")
    return new


def _differing(new: pd.DataFrame, old: pd.DataFrame, key: str) -> pd.Series:
    """The keys of the rows that only one of the two tables has."""
    both = pd.concat([table for table in (new, old) if len(table)] or [old], ignore_index=True)
    return both.drop_duplicates(keep=False)[key]
