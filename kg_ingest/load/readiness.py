"""Whether the records in the graph are fit to learn from, and what to mend first."""

from datetime import datetime

import pandas as pd

from cypher.keys import keys_of
from cypher.store import Reader
from kg_ingest.load.plausibility import odd_values
from kg_ingest.load.readiness_text import Facts, in_words
from kg_ingest.recognise.catch_all import ROUTINE_WORDS, is_catch_all, pattern_of

# Rules of thumb: with less, a ranking is little more than a count of what is common.
ENOUGH_EVENTS = 200
ENOUGH_PARTS = 50
SILENT_DAYS = 365
GAP_DAYS = 30
GAP_TIMES_USUAL = 20
PLACEHOLDER_SHARE, PLACEHOLDER_TIMES_USUAL = 0.1, 100
SHOWN = 20


def readiness(graph: Reader, now: datetime | None = None) -> Facts:
    """Plain data: `maintenance` and `design` (None without such records), and all of it as sentences.

    `summary` says what there is, and `warnings` what deserves a look.
    """
    parts = graph.query("ingest/part_details")
    maintenance, design = _maintenance(graph, parts, now or datetime.now()), _design(graph, parts)
    return {"maintenance": maintenance, "design": design, **in_words(maintenance, design)}


def _maintenance(graph: Reader, parts: pd.DataFrame, now: datetime) -> Facts | None:
    dates = graph.query("ingest/order_dates")
    if dates.empty:
        return None
    machines, failures = graph.query("ingest/machine_activity", now=now), graph.query("ingest/failure_use")
    uncoded = graph.query("ingest/uncoded_orders", routine=pattern_of(ROUTINE_WORDS)).fillna(0).iloc[0]
    past = dates.loc[dates["date"] <= now, "date"].dt.normalize().drop_duplicates().sort_values()
    active = machines[machines["retired"].isna()]
    silent = active[active["last"] < past.max() - pd.Timedelta(days=SILENT_DAYS)].sort_values("last")

    ranked = failures[(failures["events"] > 0) & ~failures["ignored"]]
    ranked = ranked.sort_values(["events", "failure"], ascending=[False, True])
    words = ranked["failure"] + " " + ranked["name"].fillna("")
    routine = ranked[words.str.fullmatch(pattern_of(ROUTINE_WORDS))]
    events = int(machines["events"].sum())
    crowded = machines["events"] > max(
        PLACEHOLDER_SHARE * events,
        PLACEHOLDER_TIMES_USUAL * machines["events"][machines["events"] > 0].median(),
    )
    return {
        "work_orders": int(dates["orders"].sum()),
        "events": events,  # corrective orders, less those with an ignored code
        "machines": len(machines),
        "failures": len(ranked),
        "median_events_per_machine": float(machines["events"].median()),
        "machines_without_events": int((machines["events"] == 0).sum()),
        "uncoded": int(uncoded["orders"]),
        "described": int(uncoded["described"]),  # of the uncoded
        "catch_all": _tally(ranked[is_catch_all(words)]),
        "routine": _tally(routine, int(uncoded["routine"])),
        "silent_machines": _some(silent["machine"]),
        "placeholders": _some(machines["machine"][crowded].sort_values()),
        "first_date": _day(past.min()),
        "last_date": _day(past.max()),
        "gaps": _gaps(past),
        "future_orders": int(dates.loc[dates["date"] > now, "orders"].sum()),
        "unmatched": {
            "machines": _unmatched(machines["machine"], machines["described"]),
            "failures": _unmatched(failures["failure"], failures["described"]),
            "parts": _unmatched(parts["part"], parts["described"]),
        },
        "enough": bool(
            events >= ENOUGH_EVENTS and (len(ranked) > 1 or uncoded["described"] >= ENOUGH_EVENTS)
        ),
        "needed": ENOUGH_EVENTS,
    }


def _design(graph: Reader, parts: pd.DataFrame) -> Facts | None:
    materials, with_material = graph.query("ingest/material_use"), int(parts["has_material"].sum())
    if materials.empty and not parts["described"].any():
        return None
    catalogue = materials[materials["source"].notna()]
    aliases = catalogue["aliases"].dropna().str.split("; ").explode()
    names = pd.concat([catalogue["material"], catalogue["name"], catalogue["family"], aliases])
    matched = keys_of(materials["material"]).isin(keys_of(names.dropna()))
    used = int((materials["parts"] > 0).sum())
    return {
        "parts": len(parts),
        "parts_with_material": with_material,
        "materials_used": used,
        "catalogue_materials": len(catalogue),
        "unmatched": {"materials": _unmatched(materials["material"], matched)},
        "odd_values": odd_values(graph.query("ingest/material_values")),
        "enough": with_material >= ENOUGH_PARTS and used > 1,
        "needed": ENOUGH_PARTS,
    }


def _gaps(days: pd.Series) -> list[list[str | None]]:
    """The longest first. A plant with an order a month has no gap of 30 days."""
    spans = pd.DataFrame({"start": days.shift(), "end": days, "length": days.diff().dt.days}).dropna()
    long = spans[spans["length"] > max(GAP_DAYS, GAP_TIMES_USUAL * spans["length"].median())]
    return [[_day(gap.start), _day(gap.end)] for gap in long.nlargest(SHOWN, "length").itertuples()]


def _tally(failures: pd.DataFrame, uncoded: int = 0) -> Facts:
    names = (failures["failure"] + " (" + failures["name"] + ")").fillna(failures["failure"])
    return {"events": int(failures["events"].sum()) + uncoded, "failures": names.tolist()}


def _unmatched(ids: pd.Series, described: pd.Series) -> Facts:
    """Where no table describes any of them, there is nothing for them to match."""
    return _some(ids[~described & described.any()].sort_values())


def _some(ids: pd.Series) -> Facts:
    return {"count": len(ids), "ids": ids.head(SHOWN).tolist()}


def _day(moment: pd.Timestamp) -> str | None:
    return None if pd.isna(moment) else f"{moment:%Y-%m-%d}"
