"""Which stored order each of a file's orders is. Mostly it is the one with its number, but not always.

Numbers start again. SAP knows one job by its notification and by its order. And an order without a number
is known by its content, of which the next file may have more or less.
"""

from collections import Counter
from dataclasses import replace

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.records import Records, is_in, looked_up, stacked, typed
from kg_ingest.tables.order_numbers import KEPT_APART, UNNUMBERED, are_others, base_of, numbered

UNKNOWN = "Orders that are not in the graph, and so are left out"


def identified(said: Records, held: Records) -> tuple[Records, Records, Counter[str]]:
    """The file's orders under the keys that they are stored by, and the stored ones likewise."""
    remarks = Counter[str]()
    if len(held.rows):
        said, held, remarks[KEPT_APART] = _matched(said, _absorbed(held, _raised_for(said, held)))
    if not _is_whole(said):
        remarks[UNKNOWN] = int((~is_in(said.keys, held.keys)).sum())
        said = said.only(held.keys)
    return said, held, +remarks


def _matched(said: Records, held: Records) -> tuple[Records, Records, int]:
    """With how many orders were kept apart from another of their number."""
    mine, theirs = _facts(said), _facts(held)
    matches = _by_number(mine, theirs)
    by_alias = _by_alias(_less(mine, matches.index), held)
    by_alias = by_alias[~is_in(by_alias, matches)]
    matches = pd.concat([matches, by_alias])
    twins = _by_content(said, _less(mine, matches.index), _less(theirs, matches))
    is_numbered = ~twins.index.str.fullmatch(UNNUMBERED)
    matches = pd.concat([matches, twins[~is_numbered], twins.index[is_numbered].to_series()])
    held = _absorbed(held, twins[is_numbered])
    apart = _free_keys(_less(mine, matches.index).index, held.keys) if _is_whole(said) else matches[:0]
    return _under(said, held, matches[matches != matches.index], apart, by_alias.index), held, len(apart)


def _less(facts: pd.DataFrame, keys: pd.Index | pd.Series) -> pd.DataFrame:
    return facts[~is_in(facts.index.to_series(), pd.Series(keys)).to_numpy()]


def _is_whole(said: Records) -> bool:
    return "date" in said.rows and schema.HAD in said.links


def _facts(orders: Records) -> pd.DataFrame:
    def first(link: schema.Link) -> pd.Series:
        table = orders.links.get(link, pd.DataFrame({"owner": [], "other": []}, dtype="str"))
        table = table.sort_values("other") if len(table) > len(orders.rows) else table
        return looked_up(orders.keys, table.set_index("owner")["other"])

    facts = typed(orders.rows, {"date": schema.TIME, "description": schema.TEXT})
    return facts.assign(machine=first(schema.HAD), failure=first(schema.FOUND)).set_axis(orders.keys)


def _by_number(mine: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """The stored key of each order that has the number of one, and is not another order."""
    keys = mine.index.to_series()
    stored = looked_up(keys, theirs[["machine", "date"]])
    machines, dates = stored["machine"], stored["date"]
    lacking = mine["date"].isna() | mine["machine"].isna()
    same = machines.notna() & (lacking | ((machines == mine["machine"]) & (dates == mine["date"])))
    if same.all():
        return keys
    left = pd.DataFrame({"mine": keys[~same & ~lacking].array})
    right = pd.DataFrame({"theirs": theirs.index[~is_in(theirs.index.to_series(), keys[same])]})
    pairs = left.assign(base=base_of(left["mine"])).merge(right.assign(base=base_of(right["theirs"])))
    one, other = (
        facts.loc[pairs[side]].set_axis(pairs.index) for facts, side in ((mine, "mine"), (theirs, "theirs"))
    )
    pairs["moved"], pairs["apart"] = one["machine"] != other["machine"], (one["date"] - other["date"]).abs()
    # A number that has started again twice has two pairs, and only the nearer one speaks of the file.
    pairs = pairs.sort_values(["apart", "moved", "theirs"]).drop_duplicates("mine")
    pairs = pairs[~are_others(one.loc[pairs.index], other.loc[pairs.index], int(same.sum()))].drop_duplicates(
        "theirs"
    )
    return pd.concat([keys[same], pairs.set_index("mine")["theirs"]])


def _by_alias(mine: pd.DataFrame, held: Records) -> pd.Series:
    aliased = held.rows.dropna(subset="wg_alias").sort_values("wg_key")
    return looked_up(mine.index.to_series(), aliased.set_index("wg_alias")["wg_key"]).dropna()


def _raised_for(said: Records, held: Records) -> pd.Series:
    """For each of the file's notifications, its order, where that is stored as a job of its own."""
    if "wg_alias" not in said.rows:
        return pd.Series([], dtype="str")
    alone = held.keys[held.rows["wg_alias"].isna() & ~is_in(held.keys, said.keys)]
    rows = said.rows[is_in(said.rows["wg_alias"], alone)].sort_values("wg_key").drop_duplicates("wg_alias")
    return rows.set_index("wg_key")["wg_alias"]


def _by_content(said: Records, mine: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """Pairs new orders with unnumbered ones that agree with them in all that both sides have."""
    pairs = pd.Series([], index=mine.index[:0], dtype="str")
    if mine.empty or not _is_whole(said):
        return pairs
    is_near = theirs["date"].between(mine["date"].min().normalize(), mine["date"].max())
    theirs = theirs[theirs.index.str.fullmatch(UNNUMBERED) & is_near]
    has = {"description": "description" in said.rows, "failure": schema.FOUND in said.links}
    stated = [name for name in has if has[name]]
    is_all = len(mine) == len(theirs)
    # Those with the most to compare go first.
    for filled, alike in reversed(list(theirs.groupby([theirs[name].notna() for name in has]))):
        shared = [name for name, is_filled in zip(has, filled, strict=True) if is_filled and name in stated]
        if shared or is_all:  # the machine and the time alone must pair them all
            days_only = bool((alike["date"] == alike["date"].dt.normalize()).all())
            contents = _contents(_less(mine, pairs.index), shared, days_only)
            found = looked_up(contents, alike.index.to_series(_contents(alike, shared, days_only)))
            pairs = pd.concat([pairs, found.dropna()])
    return pairs


def _contents(facts: pd.DataFrame, shared: list[str], days_only: bool) -> pd.Series:
    dates = facts["date"].dt.normalize() if days_only else facts["date"]
    columns = (facts["machine"], dates.astype("int64").astype("str"), *(facts[name] for name in shared))
    content = keys_of(*(column.fillna("") for column in columns))
    return content + "\n" + content.groupby(content).cumcount().astype("str")


def _absorbed(held: Records, old_keys: pd.Series) -> Records:
    """Each of `old_keys` becomes the order that its index names, and fills what that leaves empty."""
    if old_keys.empty:
        return held
    moving = held.only(old_keys)
    moving.rows = moving.rows.assign(wg_alias=moving.keys)
    moving = moving.rekeyed(pd.Series(old_keys.index, index=old_keys.array))
    staying = held.without(old_keys)
    there = staying.only(moving.keys)
    rows = stacked(there.rows, moving.rows).groupby("wg_key", as_index=False).first()
    links = {
        link: stacked(table, moving.links[link][~is_in(moving.links[link]["owner"], table["owner"])])
        for link, table in there.links.items()
    }
    return staying.without(moving.keys).plus(Records(held.node, rows, links))


def _free_keys(unmatched: pd.Index, taken: pd.Series) -> pd.Series:
    """A new key for each of these that another order has."""
    waiting = unmatched.to_series()[is_in(unmatched.to_series(), taken)]
    taken, given, turn = pd.concat([taken, unmatched.to_series()]), [waiting[:0]], 2
    while len(waiting):
        keys = numbered(waiting, turn)
        is_free = ~is_in(keys, taken) & ~keys.duplicated()
        given.append(keys[is_free])
        waiting, turn = waiting[~is_free], turn + 1
    return pd.concat(given)


def _under(
    said: Records, held: Records, stored: pd.Series, apart: pd.Series, keeping_dates: pd.Index
) -> Records:
    """An order's dates are later than its notification's, which says when it happened."""
    if stored.empty and apart.empty:
        return said
    rows, theirs = said.rows.copy(), held.rows.set_index("wg_key")
    keys = looked_up(said.keys, stored)
    turns = looked_up(said.keys, apart).str.extract(r"(\d+)$")[0] if len(apart) else keys[:0]
    rows["id"] = (
        looked_up(keys, theirs["id"]).fillna(numbered(rows["id"][turns.index], turns)).fillna(rows["id"])
    )
    if "date" in rows and len(keeping_dates):
        dates = looked_up(keys, theirs["date"])
        rows["date"] = dates.where(is_in(said.keys, keeping_dates.to_series())).fillna(rows["date"])
    return replace(said, rows=rows).rekeyed(pd.concat([stored, apart]))
