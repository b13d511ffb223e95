"""Records in memory, and the one way in which a file's records are merged into them.

A load merges into the part of the graph that it touches. `unload` merges all the other loads into nothing.
"""

from collections import Counter
from dataclasses import dataclass, field, replace

import pandas as pd

from cypher import schema
from cypher.records import Records, is_in, looked_up, no_records, stacked, typed
from cypher.schema import Node
from kg_ingest.load.fields import merged
from kg_ingest.load.order_identity import identified
from kg_ingest.load.orders import merged_orders
from kg_ingest.load.sightings import JOINED, joined
from kg_ingest.names import listed
from kg_ingest.tables.readings import samples_of, summarised


@dataclass
class Holdings:
    by_node: dict[Node, Records] = field(default_factory=dict)

    def __getitem__(self, node: Node) -> Records:
        return self.by_node.get(node) or no_records(node)

    def copy(self) -> "Holdings":
        return Holdings(dict(self.by_node))

    def take_in(self, said: Records) -> tuple[pd.Series, Counter[str]]:
        """Gives the keys of the records that it described, and counts of what is worth a word."""
        node, held, remarks = said.node, self[said.node], Counter[str]()
        if node == schema.WORK_ORDER:
            said, held, remarks = identified(said, held)
        elif node == schema.MATERIAL:
            said, held = _own_before_starter(said, held)
        old = held.only(said.keys)
        if node == schema.WORK_ORDER:
            new = merged_orders(old, said)
        else:
            new = merged(old, _with_whole_days(said, old) if node == schema.READING else said)
        if node == schema.FAILURE:
            new.rows = new.rows.assign(ignore=new.rows["ignore"].fillna(False))
        self.by_node[node] = held.without(said.keys).plus(new)
        for link in said.links:
            self._mention(link.other, said.named(link))
        self._mark_recorded(said)
        if node in (schema.WORK_ORDER, schema.PART):
            self._note_replaced_materials()
        return self._join_sightings(said, remarks) if node == schema.WORK_ORDER else said.keys, remarks

    def _join_sightings(self, said: Records, remarks: Counter[str]) -> pd.Series:
        """Gives the keys of the file's orders as they then are."""
        orders, pairs = joined(self[said.node], said)
        self.by_node[said.node] = orders
        if len(pairs):
            remarks[f"{JOINED} ({listed(orders.only(pairs).rows['id'], 3)})"] = len(pairs)
        return said.rekeyed(pairs).keys

    def _mention(self, node: Node, named: pd.DataFrame) -> None:
        """A node that is only named is made if need be, and takes a name if it has none."""
        held = self[node]
        rows = held.rows
        if "name" in named and named["name"].count():
            names = looked_up(held.keys, named.set_index("wg_key")["name"])
            rows = rows.assign(name=rows["name"].fillna(names))
        missing = typed(named[~is_in(named["wg_key"], held.keys)], node.recorded)
        self.by_node[node] = replace(held, rows=stacked(rows, missing))

    def _mark_recorded(self, said: Records) -> None:
        """A failure that was derived from text is a code from the moment that a file names it."""
        if said.node == schema.FAILURE or schema.FOUND in said.links:
            held = self[schema.FAILURE]
            self.by_node[schema.FAILURE] = replace(
                held, rows=typed(held.rows.assign(wg_derived=False), held.node.recorded)
            )

    def _note_replaced_materials(self) -> None:
        """A replaced part's link takes the material that the part has now, where it has none yet."""
        orders, made_of = self[schema.WORK_ORDER], self[schema.PART].links[schema.MADE_OF]
        links = orders.links[schema.REPLACED]
        made_of = made_of[is_in(made_of["owner"], links["other"][links["material"].isna()])]
        if len(made_of):
            names = looked_up(made_of["other"], self[schema.MATERIAL].rows.set_index("wg_key")["id"])
            materials = names.sort_values().groupby(made_of["owner"]).agg("; ".join)
            links = links.assign(material=links["material"].fillna(looked_up(links["other"], materials)))
            self.by_node[schema.WORK_ORDER] = replace(orders, links=orders.links | {schema.REPLACED: links})


def _own_before_starter(said: Records, held: Records) -> tuple[Records, Records]:
    """The starter catalogue never overwrites the user's material, nor lends it a typical value."""
    own = held.keys[held.rows["source"] == "user"]
    said = said.without(said.keys[(said.rows["source"] == "starter") & is_in(said.keys, own)])
    return said, held.without(said.keys[~is_in(said.keys, own)])


def _with_whole_days(said: Records, old: Records) -> Records:
    """A day keeps its stored samples, bar those at times that the file has too."""
    rows = said.rows.reset_index(drop=True)
    stored = looked_up(rows["wg_key"], old.rows.set_index("wg_key")["wg_samples"])
    mixed = stored.notna() & rows["wg_samples"].notna() & (stored != rows["wg_samples"])
    if mixed.any():
        new, earlier = samples_of(rows["wg_samples"][mixed]), samples_of(stored[mixed])
        times = ["day", "second"]
        earlier = earlier[
            ~pd.MultiIndex.from_frame(earlier[times]).isin(pd.MultiIndex.from_frame(new[times]))
        ]
        days = summarised(pd.concat([earlier, new]))
        rows.loc[days.index, days.columns] = days
    return replace(said, rows=rows)
