"""What merging a work order adds to merging any record: whose codes hold, and what it counts as."""

from dataclasses import replace

import pandas as pd

from cypher import schema
from cypher.records import Records, is_in, looked_up, stacked, typed
from kg_ingest.load.fields import merged
from kg_ingest.recognise.counting import counted
from kg_ingest.recognise.verdicts import FAILURE
from kg_ingest.tables.order_kinds import TYPELESS

CONFIRMED = "confirmed"
NO_FAILURE = ""
"""On the link to a cause that is itself ranked, and so is the cause of no failure."""


def merged_orders(old: Records, said: Records) -> Records:
    new = merged(old, _sparing_codes(old, said))
    rows, found = new.rows, new.links[schema.FOUND]
    if TYPELESS in said.rows:
        # A flag's verdict stands, though it gave the order no type.
        is_open = rows["type"].isna() & (rows["wg_type_verdict"].isna() | ("description" in said.rows))
        rows["wg_type_verdict"] = rows["wg_type_verdict"].mask(is_open, said.rows[TYPELESS].array)
    counts = counted(rows, is_in(new.keys, found["owner"]))
    rows = typed(rows.assign(counted=counts, corrective=counts == FAILURE), new.node.recorded)
    ranks_causes = new.keys[rows["wg_code_source"] == "cause"]
    causes = _attributed(new.links[schema.CAUSED_BY], found)
    causes["failure"] = causes["failure"].mask(is_in(causes["owner"], ranks_causes), NO_FAILURE)
    findings = {schema.CAUSED_BY: causes, schema.FIXED_BY: _attributed(new.links[schema.FIXED_BY], found)}
    return replace(new, rows=rows, links=new.links | findings)


def _sparing_codes(old: Records, said: Records) -> Records:
    """A cause never takes the place of a failure code, nor an empty cell that of a confirmed one."""
    if schema.FOUND not in said.links or old.rows.empty:
        return said
    rows, stored = said.rows.copy(), old.rows.set_index("wg_key")
    stored, found = looked_up(said.keys, stored[["wg_code_source", "wg_code_kind"]]), said.links[schema.FOUND]
    source = stored["wg_code_source"]
    is_confirmed = source == CONFIRMED
    spared = is_confirmed & ~is_in(said.keys, found["owner"])
    spared |= (rows["wg_code_source"] == "cause") & (is_confirmed | (source == "failure"))
    for name in rows.columns.intersection(["wg_code_source", "wg_code_kind"]):
        rows[name] = rows[name].astype("str").mask(spared, stored[name])
    kept = old.links[schema.FOUND][is_in(old.links[schema.FOUND]["owner"], said.keys[spared])]
    found = stacked(found[~is_in(found["owner"], said.keys[spared])], kept)
    # Loading a corrected list twice, or correcting it again, leaves its codes confirmed.
    rows["wg_code_source"] = rows["wg_code_source"].mask(is_confirmed, CONFIRMED)
    return replace(said, rows=rows, links=said.links | {schema.FOUND: found})


def _attributed(links: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """A cause or remedy belongs to one of the order's failures: the only one, if it names no other."""
    if links.empty:
        return links.copy()
    only = found.drop_duplicates("owner", keep=False).set_index("owner")["other"]
    holds = is_in(links["owner"] + "\n" + links["failure"], found["owner"] + "\n" + found["other"])
    return links.assign(
        failure=links["failure"].where(holds, looked_up(links["owner"], only))
    ).drop_duplicates()
