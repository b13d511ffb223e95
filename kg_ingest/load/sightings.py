"""A breakdown that a person confirmed without its number: an order of its own, until the real one loads."""

import hashlib
from datetime import datetime

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from cypher.records import Records, is_in, looked_up, stacked
from kg_ingest.load.orders import merged_orders
from kg_ingest.recognise.catch_all import is_catch_all
from kg_ingest.recognise.work_words import FAULT, kinds_of_work
from kg_ingest.tables.corrections import CONFIRMED

SIGHTING = r"seen-[0-9]{6}-[0-9a-f]{6}"
JOINED = "Breakdowns confirmed without a number that count with their own work order"
# Its order may have been raised the night before, or booked after the weekend.
DAYS_BEFORE, DAYS_AFTER = 1, 3


def number_for(machine: str, day: datetime, trouble: str) -> str:
    """The same trouble again that day is a second tap or a second thought, and no second breakdown."""
    digest = hashlib.sha256(key_of(f"{machine} {trouble}").encode()).hexdigest()[:6]
    return f"SEEN-{day:%y%m%d}-{digest}"


def span_of(days: pd.Series) -> dict[str, datetime]:
    """In which the orders of sightings on these days lie."""
    return {
        "earliest": (days.min().normalize() - pd.Timedelta(days=DAYS_BEFORE)).to_pydatetime(),
        "latest": (days.max().normalize() + pd.Timedelta(days=DAYS_AFTER + 1)).to_pydatetime(),
    }


def joined(orders: Records, said: Records) -> tuple[Records, pd.Series]:
    """Each sighting becomes a correction of its order, whichever came first. With the order of each."""
    is_sighting = orders.keys.str.startswith("seen-")
    if not is_sighting.any():
        return orders, pd.Series([], dtype="str")
    is_sighting &= orders.keys.str.fullmatch(SIGHTING)
    pairs = _pairs(orders, is_sighting, said)
    if pairs.empty:
        return orders, pairs
    seen, own = orders.only(pairs.index.to_series()).rekeyed(pairs), orders.only(pairs)
    new = merged_orders(own, _as_correction(seen, own))
    return orders.without(pd.concat([pairs, pairs.index.to_series()])).plus(new), pairs


def _pairs(orders: Records, is_sighting: pd.Series, said: Records) -> pd.Series:
    """Only pairs of which the file has a side, so that a load needs no more of the graph than it touches."""
    failed = orders.rows["corrective"].fillna(False)
    seen = _facts(orders.only(orders.keys[failed & is_sighting])).dropna(subset="code")
    machines = orders.links[schema.HAD]
    theirs = machines["owner"][is_in(machines["other"], seen["machine"])]
    own = _facts(orders.only(orders.keys[failed & ~is_sighting & is_in(orders.keys, theirs)]))
    days = pd.DataFrame({"later": range(-DAYS_BEFORE, DAYS_AFTER + 1)})
    seen = seen.merge(days, how="cross")
    seen["day"] += pd.to_timedelta(seen["later"], unit="D")
    pairs = seen.merge(own, on=["machine", "day"], suffixes=("", "_own"))
    is_now = is_in(pairs["key"], said.keys) & ("date" in said.rows)
    pairs = pairs[is_now | (is_in(pairs["key_own"], said.keys) & ~pairs["is_corrected_own"])]
    taken: dict[str, str] = {}
    for sighting, order in _likeliest_first(pairs):
        if sighting not in taken and order not in taken.values():
            taken[sighting] = order
    return pd.Series(taken, dtype="str")


def _facts(orders: Records) -> pd.DataFrame:
    codes = orders.links[schema.FOUND].sort_values("other").groupby("owner")["other"].agg(" ".join)
    return pd.DataFrame(
        {
            "key": orders.keys,
            "machine": looked_up(orders.keys, orders.links[schema.HAD].set_index("owner")["other"]),
            "day": orders.rows["date"].dt.normalize(),
            "code": looked_up(orders.keys, codes.astype("str")),
            "text": orders.rows["description"],
            "is_corrected": orders.rows["wg_corrected"].notna(),
        }
    )


def _likeliest_first(pairs: pd.DataFrame) -> list[tuple[str, str]]:
    """An order of that day is the breakdown. One of another day must agree, or name no other trouble."""
    if pairs.empty:
        return []
    mine, theirs = (_stems(pairs[f"code{side}"], pairs[f"text{side}"]) for side in ("", "_own"))
    shared = pd.Series([len(one & other) for one, other in zip(mine, theirs, strict=True)], pairs.index)
    same_code = pairs["code"] == pairs["code_own"]
    is_coded = pairs["code_own"].notna() & ~is_catch_all(pairs["code_own"])
    is_vague = ~is_coded & (kinds_of_work(pairs["text_own"]) != FAULT)
    apart, agrees = pairs["later"].abs(), same_code | (shared > 0)
    pairs = pairs.assign(agrees=agrees, same_code=same_code, shared=shared, apart=apart)
    order = {"agrees": False, "is_corrected_own": True, "apart": True, "same_code": False, "shared": False}
    order |= {"key": True, "key_own": True}
    pairs = pairs[(apart == 0) | agrees | ((apart == 1) & is_vague)]
    pairs = pairs.sort_values(list(order), ascending=list(order.values()))
    return list(zip(pairs["key"], pairs["key_own"], strict=True))


def _stems(codes: pd.Series, texts: pd.Series) -> list[set[str]]:
    words = (codes.fillna("") + " " + texts.fillna("")).str.lower().astype(object)
    return [set(found) for found in words.str.findall(r"\b([^\W\d_]{4})")]


def _as_correction(seen: Records, own: Records) -> Records:
    """An order that has the person's code among its own keeps them all, and it keeps its text and remedy."""
    found, given = seen.links[schema.FOUND], own.links[schema.FOUND]
    agreeing = found.merge(given)["owner"]
    links = {
        schema.FOUND: stacked(
            found[~is_in(found["owner"], agreeing)], given[is_in(given["owner"], agreeing)]
        ),
        schema.FIXED_BY: stacked(own.links[schema.FIXED_BY], seen.links[schema.FIXED_BY]),
    }
    texts = looked_up(seen.keys, own.rows.set_index("wg_key")["description"])
    rows = seen.rows[["wg_key", "wg_code_kind"]].assign(
        description=texts.fillna(seen.rows["description"]), wg_code_source=CONFIRMED, wg_corrected=""
    )
    return Records(seen.node, rows, links)
