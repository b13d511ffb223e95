"""The columns that say which orders are preventive or cancelled. They must be found under any header."""

import pandas as pd

from kg_ingest.recognise.columns import OWN_NAME, Layout
from kg_ingest.recognise.contents import FEW_VALUES, Column
from kg_ingest.recognise.header_words import UNKNOWN
from kg_ingest.recognise.work_words import FAULT, ROUTINE, kinds_of_work, named_as

# A header with one of these speaks of something other than the order's own type, status or text.
ELSEWHERE = {
    *("machine", "thing", "place", "location", "site", "register", "component", "unit"),
    *("person", "other", "part", "material", "item"),
}
FEW_TYPES = 15
_OF_NO_TYPE = {*ELSEWHERE, "remedy", "text", "title", "comment", "id", "status", "failure", "code"}
_OF_NO_STATUS = {*ELSEWHERE, "title", "problem", "type", "cause", "failure", "category"}


def take_kinds(layout: Layout) -> None:
    _take_statuses(layout)
    _take_ticks(layout)
    _take_type(layout)


def _take_statuses(layout: Layout) -> None:
    by_contents = [column for column in layout.plain_columns if _may_be_status(column)]
    _take(layout, "status", "statuses", by_contents)
    # SAP has a status of the system and one of the user, and either may cancel an order.
    others = [column for _, column in layout.candidates("status", loosely=True)]
    others += [column for column in by_contents if column in layout.free]
    layout.take("other_status", next((c for c in others if _has(c, "statuses", "cancelled")), None))


def _take_ticks(layout: Layout) -> None:
    ticks = [column for column in layout.free if column.is_ticks and not column.meanings & ELSEWHERE]
    headers = named_as(pd.Series([column.header for column in ticks], dtype="str"), "types")
    for column, kind in zip(ticks, headers, strict=True):
        layout.take("is_preventive", column if kind == "preventive" else None)
    # Alone, a tick for Follow-up or Urgent does not say that the other orders are no failures.
    if "is_preventive" in layout.picks:
        for column, kind in zip(ticks, headers, strict=True):
            layout.take("is_failure", column if kind == "failure" else None)


def _take_type(layout: Layout) -> None:
    # A reason that reads Preventive or Breakdown is a type, unless it is all that says what happened.
    has_text = layout.candidates("description", loosely=True)
    barred = _OF_NO_TYPE if has_text else {*_OF_NO_TYPE, "cause", "problem"}
    by_contents = [c for c in layout.plain_columns if not c.meanings & barred and _may_be_type(c)]
    _take(layout, "type", "types", by_contents)


def take_unnamed_type(layout: Layout) -> None:
    """A column of a few codes, of which one has the routine texts and another the faults."""
    texts = layout.column("description")
    if not texts or not layout.is_telling or layout.picks.keys() & {"type", "is_preventive", "plan"}:
        return
    work = kinds_of_work(texts.sample)
    signs = pd.DataFrame({"routine": work.isin(ROUTINE), "fault": work == FAULT})
    for column in layout.plain_columns if signs["routine"].mean() >= 0.05 else ():
        if column.distinct <= FEW_TYPES and not column.meanings & {*ELSEWHERE, "status"}:
            shares = signs.groupby(column.cells).mean()
            is_routine = (shares["routine"] >= 0.3) & (shares["fault"] <= 0.15)
            found = signs["routine"][column.cells[signs.index].isin(shares.index[is_routine])].sum()
            if found >= 0.8 * signs["routine"].sum() and shares["fault"].max() >= 0.5:
                layout.take("type", column)


def _take(layout: Layout, name: str, section: str, by_contents: list[Column]) -> None:
    if name in layout.picks:
        return
    headed = layout.candidates(name, loosely=True)
    if headed and headed[0][0] == OWN_NAME and _known_share(headed[0][1], section) > 0.5:
        layout.take(name, headed[0][1])
        return
    sure = [c for _, c in headed if UNKNOWN not in c.meanings or _known_share(c, section) > 0.2]
    if not sure and not by_contents and layout.is_telling:  # its values may be the plant's own codes
        sure = [column for _, column in headed if 1 < column.distinct <= FEW_TYPES][:1]
    # Between two, the one whose values are understood. A header that says so counts for a little.
    scores = {
        column: _known_share(column, section) + 0.25 * (column in sure) for column in (*sure, *by_contents)
    }
    layout.take(name, max(scores, key=lambda column: round(scores[column], 1), default=None))


def _may_be_status(column: Column) -> bool:
    if column.meanings & _OF_NO_STATUS or column.meanings == {"text"} or not _is_of_names(column):
        return False
    # CAN and DUP are as likely a department.
    words = column.sample[column.sample.str.len() > 4].drop_duplicates()
    is_plain = bool(named_as(words, "statuses").eq("cancelled").any()) and column.distinct <= FEW_TYPES
    return is_plain or (_has(column, "statuses", "cancelled") and _known_share(column, "statuses") >= 0.5)


def _may_be_type(column: Column) -> bool:
    if (
        not _is_of_names(column)
        or not _has(column, "types", "preventive")
        or _known_share(column, "types") < 0.4
    ):
        return False
    if column.meanings & {"cause", "problem"}:  # as a cause, Lubrication is no chore
        return bool(column.sample.str.contains(r"(?i)\b(?:pr[eéä]vent|p?pm\b|planned|scheduled)").any())
    return bool(column.meanings & {"category", "type", "group"}) or _has(column, "types", "failure")


def _is_of_names(column: Column) -> bool:
    words = column.sample.str.count(r"\pL+")
    return column.sample.nunique() <= FEW_VALUES and words.mean() <= 3 and column.sample.str.len().mean() >= 2


def _has(column: Column, section: str, group: str) -> bool:
    return bool(named_as(column.sample.drop_duplicates(), section).str.endswith(group).any())


def _known_share(column: Column, section: str) -> float:
    counts = column.sample.value_counts(normalize=True)
    return float(counts[named_as(counts.index.to_series(), section).notna()].sum())
