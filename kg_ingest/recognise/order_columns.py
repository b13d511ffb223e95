"""The columns of a file of work orders, of which no two systems write the same."""

import pandas as pd

from kg_ingest.names import squashed
from kg_ingest.options import Pick
from kg_ingest.parse.durations import hours_in
from kg_ingest.recognise.columns import OWN_NAME, Layout, bare
from kg_ingest.recognise.contents import FEW_VALUES, TELLING, Column, follows
from kg_ingest.recognise.header_words import meanings
from kg_ingest.recognise.knowledge import VENDORS
from kg_ingest.recognise.work_words import named_as

FLAGS = ("is_failure", "is_preventive", "is_cancelled")
# A header with one of these speaks of something other than the order's own type, status or text.
_ELSEWHERE = {
    "site",
    "machine",
    "thing",
    "place",
    "location",
    "person",
    "other",
    "register",
    "part",
    "material",
    "item",
}


def find_order_columns(layout: Layout) -> None:
    _take_vendors(layout)
    for name in (*FLAGS, "notification", "work_order", "place", "plant", "plan", "end"):
        layout.take_best(name)
    if "is_failure" in layout.picks:
        layout.supplied.add("failure")
    _take_machine(layout)
    _take_date(layout)
    _take_kinds(layout)
    _take_failure(layout)
    for name in ("cause_group", "cause", "remedy", "part", "downtime_hours", "cost"):
        layout.take_best(name)
    _take_description(layout)
    _take_amounts(layout)
    # Two columns for one of these differ too little to stop a load.
    for name in (*FLAGS, "place", "plant", "plan", "end", "remedy", "cause_group"):
        layout.doubts.pop(name, None)


def find_by_contents(layout: Layout) -> None:
    """For a file that is known to hold work orders: what its headers left open."""
    if "date" not in layout.picks and len(dates := likely(layout, "date")) == 1:
        layout.take("date", *dates)
        _take_time(layout)
    if not layout.picks.keys() & {"failure", "cause", "description"} and (spread := _one_of_several(layout)):
        layout.picks["failure"] = Pick(first=spread, keep_name=True)
    prose = [column for column in likely(layout, "description") if column.is_prose]
    if len(prose) == 1 and (prose[0].is_free_text or not layout.picks.keys() & {"failure", "cause"}):
        layout.take("description", *prose)


def likely(layout: Layout, name: str) -> list[Column]:
    """Columns to propose for a field that no header names, the likeliest first."""
    free = [column for column in layout.free if not column.is_empty and not column.is_flag]
    if name == "date":
        return [column for column in free if column.is_dates]
    free = [column for column in free if not column.is_dates and not column.is_clock]
    if name == "machine":
        hints = {"machine", "thing", "unit", "tag", "location", "name"}
        others = {"cost", "hours", "duration", "downtime", "person", "type", "quantity", "other", "status"}
        named = [c for c in free if not meanings(c.header) & others and not c.is_free_text and c.distinct > 1]
        return sorted(
            named, key=lambda c: (not meanings(c.header) & hints, c.distinct_share > 0.9, -c.distinct)
        )
    words = [column for column in free if not column.is_numbers and not meanings(column.header) & _ELSEWHERE]
    return sorted(words, key=lambda column: -column.sample.str.len().mean())


def _take_vendors(layout: Layout) -> None:
    present = {squashed(header): column for header, column in reversed(list(layout.columns.items()))}
    for name, vendor in VENDORS.items():
        marks = {mark for mark in vendor.marks if squashed(mark) in present}
        if len(marks) > 1 and marks & set(vendor.one_of or marks):
            layout.vendor = name
            layout.barred |= {present[h].header for h in map(squashed, vendor.misleading) if h in present}
            for field, headers in vendor.fields.items():
                columns = [c for h in map(squashed, headers) if (c := present.get(h)) in layout.free]
                if field in vendor.sums and columns:
                    layout.picks.setdefault(field, Pick(join=tuple(column.header for column in columns)))
                layout.take(field, *columns)
            return


def _take_machine(layout: Layout) -> None:
    layout.take_best("machine")
    if "place" not in layout.picks:
        layout.take_best("machine", loosely=True)
    if "machine" not in layout.named:
        layout.take("machine_name", layout.companion("machine", "name", "text"))
    if (place := layout.picks.pop("place", None)) and "machine" not in layout.named:
        known = layout.picks["machine"].first if "machine" in layout.picks else ()
        layout.picks["machine"] = Pick(first=(*known, *place.first))


def _take_date(layout: Layout) -> None:
    """When it happened comes before when it was written down, and a plan comes last."""
    if "date" not in layout.picks:
        ranked = [column for _, column in layout.candidates("date", loosely=True)]
        ranked.sort(key=_is_one_days_import)
        chain: list[Column] = []
        gaps = pd.Series(True, index=layout.sheet.cells.index)
        for column in ranked:
            if (filled := column.cells.str.contains("[1-9]") & gaps).any() or not chain:
                chain.append(column)
                gaps &= ~filled
        layout.take("date", *chain)
    if "date" not in layout.picks:
        parts = [[c.header for c in layout.free if meanings(c.header) == {part}] for part in _DATE_PARTS]
        if all(parts):
            layout.picks["date"] = Pick(join=tuple(headers[0] for headers in parts))
    if "date" not in layout.named:
        _take_time(layout)


_DATE_PARTS = ("year", "month", "date")


def _is_one_days_import(column: Column) -> bool:
    """Old orders that were brought over from another system were all created on that day."""
    days = column.sample.str.slice(0, 10)
    created = "created" in meanings(column.header) and len(days) >= 2 * TELLING
    return created and bool(days.value_counts().iloc[0] > 0.5 * len(days))


def _take_time(layout: Layout) -> None:
    date, clock = layout.column("date"), layout.companion("date", "time")
    if date and clock and clock.is_clock and not date.sample.str.contains(":").any():
        layout.take("time", clock)


def _take_kinds(layout: Layout) -> None:
    """A column that says which orders are preventive or cancelled must be found, whatever its header."""
    for name, section, telling in (("status", "statuses", "cancelled"), ("type", "types", "preventive")):
        if name in layout.picks:
            continue
        headed = layout.candidates(name)
        # The field's own name holds, unless another column says more of what matters.
        if headed and headed[0][0] == OWN_NAME and _known_share(headed[0][1], section):
            layout.take(name, headed[0][1])
            continue
        named = [column for _, column in headed]
        others = [c for c in layout.free if c not in named and _may_tell(layout, c, section, telling)]
        best = max([*named, *others], key=lambda c: round(_known_share(c, section), 1), default=None)
        layout.take(name, best)


def _may_tell(layout: Layout, column: Column, section: str, telling: str) -> bool:
    has = meanings(column.header)
    reserved = {*_ELSEWHERE, "cause", "remedy", "text", "title", "comment", "problem", "status", "id"}
    reserved |= {"failure", "code"} if section == "types" else {"type"}
    if has & reserved or column.is_empty or column.sample.nunique() > FEW_VALUES or column.is_flag:
        return False
    verdicts = named_as(column.sample[column.sample.str.len() > 1], section)
    is_kind = bool(has & {"category", "type", "group"}) or verdicts.nunique() > 1
    return is_kind and (verdicts == telling).any() and verdicts.count() >= 0.6 * len(column.sample)


def _known_share(column: Column, section: str) -> float:
    return 0.0 if column.is_empty else float(named_as(column.sample, section).notna().mean())


def _take_failure(layout: Layout) -> None:
    layout.take_best("failure_group")
    layout.take_best("failure")
    if not (code := layout.column("failure")) or layout.picks["failure"].join:
        layout.picks.pop("failure_group", None)
        return
    texts = [c for c in layout.free if {"code", "text"} <= meanings(c.header) <= _FAILURE_TEXT]
    name = layout.companion("failure", "name", "text") or next(iter(texts), None)
    # Beside a code, `Failure description` is its name in one system and the order's own text in the next.
    if name and ("code" in meanings(name.header) or (code.distinct_share < 0.5 and follows(name, code))):
        layout.take("failure_name", name)
        layout.take_best("failure_family")


_FAILURE_TEXT = {"failure", "problem", "code", "text"}


def _take_description(layout: Layout) -> None:
    if "description" in layout.picks:
        return
    ranked = layout.candidates("description") or layout.candidates("description", loosely=True)
    titles = [column for _, column in ranked if "title" in meanings(column.header)]
    best = titles or [column for place, column in ranked if place == ranked[0][0]]
    if len(best) > 1:  # SAP calls the texts of the equipment and of its location Description too
        headers = list(layout.columns)
        before = {c: meanings(headers[headers.index(c.header) - 1]) for c in best}
        best.sort(key=lambda c: (bool(before[c] & {"machine", "place"}), -c.distinct))
    rest = [
        c for _, c in ranked if c not in best and best[0].filled_share < 1 and bare(c.header) == "description"
    ]
    layout.take("description", *best[:1], *rest[:1])


def _take_amounts(layout: Layout) -> None:
    if "cost" not in layout.picks and (shares := layout.candidates("cost_share")):
        layout.picks["cost"] = Pick(join=tuple(column.header for _, column in shares))
    if "downtime_hours" in layout.picks:
        units = [c for c in layout.free if "unit" in meanings(c.header) and not c.is_empty]
        layout.take("downtime_unit", *[c for c in units if all(map(hours_in, c.sample.unique()))][:1])


def _one_of_several(layout: Layout) -> tuple[str, ...]:
    """Neighbouring columns of which each row fills one, as where each trade has a column for its faults."""
    best: list[Column] = []
    run: list[Column] = []
    for column in layout.columns.values():
        if column not in layout.free or column.is_numbers or column.is_flag or column.filled_share > 0.9:
            run = []
            continue
        run = [*run, column]
        best = max(best, run, key=len)
    if len(best) < 3 or (layout.sheet.cells[[c.header for c in best]].count(axis=1) == 1).mean() < 0.95:
        return ()
    return tuple(column.header for column in best)
