"""Merging by field: a column that a file lacks leaves the stored value, and one that it has replaces it."""

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from cypher.records import Records, is_in, looked_up, stacked, typed
from cypher.schema import Link


def merged(old: Records, said: Records) -> Records:
    """`old` has those of the file's records that are stored."""
    rows = said.rows.reset_index(drop=True)
    if len(old.rows):
        lacking = old.rows.set_index("wg_key").drop(columns=list(rows), errors="ignore")
        rows = rows.join(looked_up(rows["wg_key"], lacking))
    links = {
        link: _merged_links(link, table, said) if link in said.links else table
        for link, table in old.links.items()
    }
    return Records(said.node, typed(rows, said.node.recorded), links)


def _merged_links(link: Link, old: pd.DataFrame, said: Records) -> pd.DataFrame:
    new = said.links[link]
    # A property that the file does not give outlasts it, as what a part was made of when it failed.
    if len(old) and (lacking := [name for name in link.properties if name not in new]):
        new = new.merge(old[["owner", "other", *lacking]], on=["owner", "other"], how="left")
    if len(old) and link in schema.HAS_VALUE.values():
        new = _with_other_ends(new, old, said.stated or [])
    return stacked(typed(new, link.columns).drop_duplicates(), old[_are_left_alone(link, old, said)])


def _with_other_ends(new: pd.DataFrame, old: pd.DataFrame, stated: list[str]) -> pd.DataFrame:
    """A file with only the low end of a range leaves the high one, unless the two would cross."""
    stored = looked_up(new["owner"] + "\n" + new["other"], old.set_index(old["owner"] + "\n" + old["other"]))
    for end, given in (("low", "high"), ("high", "low")):
        alone = (new["id"] + f"\n{given}").isin(stated) & ~(new["id"] + f"\n{end}").isin(stated)
        filled = new.assign(**{end: new[end].mask(alone, stored[end])})
        new = filled.mask(filled["low"] > filled["high"], new, axis=0)
    return new


def _are_left_alone(link: Link, old: pd.DataFrame, said: Records) -> pd.Series:
    if said.stated is None:
        return pd.Series(False, old.index)
    if link.type == schema.CONTAINS.type:  # a part's place in what this file does not name
        return ~is_in(old["other"], said.links[link]["other"])
    if link in schema.HAS.values():
        return ~old["kind"].isin(said.stated)
    if link in schema.HAS_VALUE.values():
        return ~old["other"].isin([key_of(name) for name in said.stated])
    return pd.Series(False, old.index)
