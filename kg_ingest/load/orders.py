"""What merging a work order adds to merging any record: whose codes hold, and what it counts as."""

from dataclasses import replace

import pandas as pd

from cypher import schema
from cypher.records import Records, is_in, looked_up, stacked, typed
from kg_ingest.load.fields import merged
from kg_ingest.recognise.catch_all import is_catch_all
from kg_ingest.recognise.counting import counted
from kg_ingest.recognise.verdicts import FAILURE
from kg_ingest.tables.corrections import CONFIRMED
from kg_ingest.tables.order_kinds import TYPELESS

NO_FAILURE = ""
"""On the link to a cause that is itself ranked, and so is the cause of no failure."""


def merged_orders(old: Records, said: Records) -> Records:
    new = merged(old, _sparing_remedies(old, _sparing_codes(old, said)))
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
    """A cause never takes the place of a failure code, nor an empty cell that of a confirmed one.

    A code is confirmed when it takes the place of one derived from the text, or comes as a correction.
    """
    if schema.FOUND not in said.links or old.rows.empty:
        return said
    rows, found, was_found = said.rows.copy(), said.links[schema.FOUND], old.links[schema.FOUND]
    stored = old.rows.set_index("wg_key")[["wg_code_source", "wg_code_kind", "wg_corrected", "corrective"]]
    stored = looked_up(said.keys, stored.assign(is_described=old.rows["description"].notna().array))
    source, has_code = stored["wg_code_source"], is_in(said.keys, found["owner"])
    is_confirmed = source == CONFIRMED
    spared = is_confirmed & ~has_code
    spared |= (rows["wg_code_source"] == "cause") & (is_confirmed | (source == "failure"))
    if "wg_corrected" in rows:
        replaced = looked_up(said.keys, was_found.sort_values("other").set_index("owner")["other"])
        rows["wg_corrected"] = (
            stored["wg_corrected"].fillna(replaced.where(has_code)).fillna(rows["wg_corrected"])
        )
    elif stored["wg_corrected"].count():
        spared |= is_in(said.keys, _still_uncorrected(old, found))
    for name in rows.columns.intersection(["wg_code_source", "wg_code_kind"]):
        rows[name] = rows[name].astype("str").mask(spared, stored[name])
    kept = was_found[is_in(was_found["owner"], said.keys[spared])]
    was_derived = (
        stored["corrective"].eq(True)
        & stored["is_described"].eq(True)
        & ~is_in(said.keys, was_found["owner"])
    )
    is_confirmed |= was_derived.fillna(False) & has_code & (rows["wg_code_source"] == "failure")
    rows["wg_code_source"] = rows["wg_code_source"].mask(is_confirmed, CONFIRMED)
    found = stacked(found[~is_in(found["owner"], said.keys[spared])], kept)
    return replace(said, rows=rows, links=said.links | {schema.FOUND: found})


def _sparing_remedies(old: Records, said: Records) -> Records:
    """What a person gave with a code outlives an export's empty cell, as that code does."""
    if schema.FIXED_BY not in said.links or not old.rows["wg_corrected"].count():
        return said
    given, stored = said.links[schema.FIXED_BY], old.links[schema.FIXED_BY]
    corrected = old.keys[old.rows["wg_corrected"].notna() & ~is_in(old.keys, given["owner"])]
    spared = stored[is_in(stored["owner"], corrected)].filter(list(given))
    return replace(said, links=said.links | {schema.FIXED_BY: stacked(given, spared)})


def _still_uncorrected(old: Records, found: pd.DataFrame) -> pd.Series:
    """The corrected orders to which a file gives a catch-all, or the code that was corrected."""
    replaced = looked_up(found["owner"], old.rows.set_index("wg_key")["wg_corrected"]).dropna()
    again = found.loc[replaced.index]
    words = again["other"] + " " + again.get("name", again["other"]).fillna("")
    return again["owner"][(again["other"] == replaced) | is_catch_all(words)]


def _attributed(links: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """A cause or remedy belongs to one of the order's failures: the only one, if it names no other."""
    if links.empty:
        return links.copy()
    only = found.drop_duplicates("owner", keep=False).set_index("owner")["other"]
    holds = is_in(links["owner"] + "\n" + links["failure"], found["owner"] + "\n" + found["other"])
    return links.assign(
        failure=links["failure"].where(holds, looked_up(links["owner"], only))
    ).drop_duplicates()
