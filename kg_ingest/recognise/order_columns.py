"""The columns of a file of work orders, of which no two systems write the same."""

import pandas as pd

from kg_ingest.names import squashed
from kg_ingest.options import Pick
from kg_ingest.recognise.amount_columns import take_cost, take_downtime
from kg_ingest.recognise.columns import OWN_NAME, Layout, bare
from kg_ingest.recognise.contents import FEW_VALUES, TELLING, Column, follows
from kg_ingest.recognise.header_words import UNKNOWN, meanings
from kg_ingest.recognise.knowledge import VENDORS
from kg_ingest.recognise.work_words import named_as

# A header with one of these speaks of something other than the order's own type, status or text.
ELSEWHERE = {
    *("machine", "thing", "place", "location", "site", "register"),
    *("person", "other", "part", "material", "item"),
}
FLAGS = ("is_failure", "is_preventive", "is_cancelled")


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
    for name in ("cause_group", "cause", "remedy", "part"):
        layout.take_best(name)
    _take_description(layout)
    take_downtime(layout)
    take_cost(layout)
    # Two columns for one of these differ too little to stop a load.
    for name in (*FLAGS, "place", "plant", "plan", "end", "remedy", "cause_group", "part"):
        layout.doubts.pop(name, None)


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
        _prefer_its_code(layout)
        take_machine_name(layout)
    if (place := layout.picks.pop("place", None)) and "machine" not in layout.named:
        known = layout.picks["machine"].first if "machine" in layout.picks else ()
        layout.picks["machine"] = Pick(first=(*known, *place.first))


def _prefer_its_code(layout: Layout) -> None:
    """A bare `Code` that goes with the machine is the machine's, and no failure's."""
    machine = layout.column("machine")
    if not machine or machine.is_ids or len(machine.sample) < TELLING:
        return
    for code in layout.free:
        if (
            meanings(code.header) <= {"code", "id", "tag"}
            and follows(machine, code)
            and code.distinct_share < 0.5
        ):
            layout.picks |= {"machine": Pick(first=(code.header,)), "machine_name": layout.picks["machine"]}
            return


def take_machine_name(layout: Layout) -> None:
    if machine := layout.column("machine"):
        names = [column for _, column in layout.candidates("machine_name") if follows(column, machine)]
        layout.take("machine_name", layout.companion("machine", "name", "text") or next(iter(names), None))


def _take_date(layout: Layout) -> None:
    """When it happened comes before when it was written down, and a plan comes last."""
    if "date" not in layout.picks:
        ranked = [column for _, column in layout.candidates("date", loosely=True)]
        ranked.sort(key=lambda c: ("planned" in meanings(c.header), _is_one_days_import(c)))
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
        take_time(layout)


_DATE_PARTS = ("year", "month", "date")


def _is_one_days_import(column: Column) -> bool:
    """Old orders that were brought over from another system were all created on that day."""
    days = column.sample.str.slice(0, 10)
    created = "created" in meanings(column.header) and len(days) >= 2 * TELLING
    return created and bool(days.value_counts().iloc[0] > 0.5 * len(days))


def take_time(layout: Layout) -> None:
    date, clock = layout.column("date"), layout.companion("date", "time")
    if date and clock and clock.is_clock and not date.sample.str.contains(":").any():
        layout.take("time", clock)


def _take_kinds(layout: Layout) -> None:
    """A column that says which orders are preventive or cancelled must be found, whatever its header."""
    for name, section, telling in (("status", "statuses", "cancelled"), ("type", "types", "preventive")):
        if name in layout.picks:
            continue
        headed = layout.candidates(name, loosely=True)
        # The field's own name holds, unless another column says more of what matters.
        if headed and headed[0][0] == OWN_NAME and _known_share(headed[0][1], section):
            layout.take(name, headed[0][1])
            continue
        named = [c for _, c in headed if UNKNOWN not in meanings(c.header) or _known_share(c, section) > 0.2]
        others = [c for c in layout.free if c not in named and _may_tell(layout, c, section, telling)]
        best = max([*named, *others], key=lambda c: round(_known_share(c, section), 1), default=None)
        layout.take(name, best)


def _may_tell(layout: Layout, column: Column, section: str, telling: str) -> bool:
    has = meanings(column.header)
    reserved = {*ELSEWHERE, "cause", "remedy", "text", "title", "comment", "problem", "status", "id"}
    reserved |= {"failure", "code"} if section == "types" else {"type"}
    if has & reserved or column.is_empty or column.sample.nunique() > FEW_VALUES or column.is_flag:
        return False
    verdicts = named_as(column.sample[column.sample.str.len() > 1], section)
    is_kind = bool(has & {"category", "type", "group"}) or verdicts.nunique() > 1
    return is_kind and verdicts.str.endswith(telling).any() and verdicts.count() >= 0.6 * len(column.sample)


def _known_share(column: Column, section: str) -> float:
    return 0.0 if column.is_empty else float(named_as(column.sample, section).notna().mean())


def _take_failure(layout: Layout) -> None:
    layout.take_best("failure_group")
    layout.take_best("failure")
    if not layout.picks.keys() & {"failure", "cause"}:
        _take_loose_failure(layout)
    if not (code := layout.column("failure")) or layout.picks["failure"].join:
        layout.picks.pop("failure_group", None)
        return
    texts = [c for c in layout.free if {"code", "text"} <= meanings(c.header) <= _FAILURE_TEXT]
    name = layout.companion("failure", "name", "text") or next(iter(texts), None)
    # Beside a code, `Failure description` is its name in one system and the order's own text in the next.
    if name and ("code" in meanings(name.header) or (code.distinct_share < 0.5 and follows(name, code))):
        layout.take("failure_name", name)
        layout.take_best("failure_family")


def _take_loose_failure(layout: Layout) -> None:
    for _, column in layout.candidates("failure", loosely=True):
        if meanings(column.header) >= {"code"} and meanings(column.header) & {"failure", "problem"}:
            layout.take("failure", column)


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
