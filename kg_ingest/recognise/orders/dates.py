"""The columns that say when an order's failure happened."""

import pandas as pd

from kg_ingest.options import Pick
from kg_ingest.parse.dates import read_dates, shown_order
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import SAMPLE, TELLING, Column
from kg_ingest.recognise.header_words import UNKNOWN

_PARTS = ("year", "month", "date")
_SILENT = {UNKNOWN, "date", "time", "order", "work"}  # such a header says nothing of which moment it is


def take_date(layout: Layout) -> None:
    if "date" not in layout.picks and (headed := layout.candidates("date", loosely=True)):
        _take_chain(layout, [column for _, column in headed])
    if "date" not in layout.picks:
        parts = [[column.header for column in layout.free if column.meanings == {part}] for part in _PARTS]
        if all(parts):
            layout.picks["date"] = Pick(join=tuple(headers[0] for headers in parts))
    if "date" not in layout.named:
        _take_time(layout)


def take_unnamed_date(layout: Layout) -> None:
    if "date" not in layout.picks:
        _take_chain(layout, [])
        layout.take("date", *(only if len(only := likely(layout)) == 1 else ()))
        _take_time(layout)


def likely(layout: Layout) -> list[Column]:
    return [column for column in layout.free if not column.is_empty and column.is_dates]


def _take_chain(layout: Layout, headed: list[Column]) -> None:
    """When it happened comes before when it was written down or done, and a plan comes last.

    A column whose header does not tell is placed by its dates: the earlier, the nearer to the failure.
    """
    silent = [
        column for column in likely(layout) if column.meanings <= _SILENT and UNKNOWN in column.meanings
    ]
    told = [column for column in headed if column not in silent]
    early = [column for column in told if not column.meanings & {"planned", "finish"}]
    done = [column for column in told if column not in early and "planned" not in column.meanings]
    if not early and len(silent + done) > 1:
        done, silent = sorted(done + silent, key=_typical_day), []
    ranked = sorted([*early, *done, *silent], key=_is_one_days_import)
    chain: list[Column] = []
    gaps = pd.Series(True, index=layout.sheet.cells.index)
    for column in (*ranked, *(column for column in told if column not in ranked)):
        if (filled := column.cells.str.contains("[1-9]") & gaps).any() or not chain:
            chain.append(column)
            gaps &= ~filled
    layout.take("date", *chain)


def _typical_day(column: Column) -> float:
    """Of the same rows in every column. One that is mostly empty is no first choice."""
    cells = column.cells.iloc[:: max(1, len(column.cells) // SAMPLE)]
    dates = read_dates(cells, pd.Series(False, cells.index), shown_order(cells) or "day-first", zone="UTC")
    if dates.count() < len(cells) / 2:
        return float("inf")
    return float((dates.ffill().bfill() - pd.Timestamp("2000-01-01")).dt.total_seconds().mean())


def _is_one_days_import(column: Column) -> bool:
    """Old orders that were brought over from another system were all created on that day."""
    days = column.sample.str.slice(0, 10)
    created = "created" in column.meanings and len(days) >= 2 * TELLING
    return created and bool(days.value_counts().iloc[0] > 0.5 * len(days))


def _take_time(layout: Layout) -> None:
    layout.take("time", _clock_of(layout, "date"))
    if "end" not in layout.named and (clock := _clock_of(layout, "end")):
        layout.picks["end"] = Pick(join=(*layout.picks["end"].columns, clock.header))


def _clock_of(layout: Layout, name: str) -> Column | None:
    date, clock = layout.column(name), layout.companion(name, "time", "hours")
    return (
        clock if date and clock and clock.is_time_of_day and not date.sample.str.contains(":").any() else None
    )
