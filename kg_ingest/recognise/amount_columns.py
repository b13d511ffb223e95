"""The columns of an order's downtime and cost."""

import pandas as pd

from kg_ingest.options import Pick
from kg_ingest.parse.durations import hours_in
from kg_ingest.parse.numbers import read_numbers
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import SAMPLE, Column
from kg_ingest.recognise.header_words import UNKNOWN, meanings


def take_downtime(layout: Layout) -> None:
    """A bare Duration may be the work's, so any column of downtime comes before it."""
    stops = [
        c for _, c in layout.candidates("downtime_hours", loosely=True) if "downtime" in meanings(c.header)
    ]
    is_alone = not layout.candidates("downtime_hours")
    if stops and UNKNOWN in (has := meanings(stops[0].header)) and (is_alone or has & {"hours", "time"}):
        layout.take("downtime_hours", stops[0])
    layout.take_best("downtime_hours")
    if "downtime_hours" in layout.picks:
        units = [c for c in layout.free if "unit" in meanings(c.header) and not c.is_empty]
        layout.take("downtime_unit", *[c for c in units if all(map(hours_in, c.sample.unique()))][:1])


def take_cost(layout: Layout) -> None:
    """The total, else its shares added up."""
    layout.take_best("cost")
    if "cost" in layout.picks:
        return
    loose = [column for _, column in layout.candidates("cost", loosely=True)]
    shares = [column for _, column in layout.candidates("cost_share", loosely=True)]
    totals = [c for c in layout.free if "total" in meanings(c.header) and c.is_numbers and c not in shares]
    for whole in (*loose, *totals):
        others = [column for column in (*shares, *loose) if column is not whole]
        if (others and _adds_up(whole, others)) or (whole in loose and "total" in meanings(whole.header)):
            layout.take("cost", whole)
    if added := shares + loose if shares else loose[:1]:
        layout.picks.setdefault("cost", Pick(join=tuple(column.header for column in added)))
    if not shares and len(loose) > 1 and layout.picks["cost"].join:
        layout.doubts["cost"] = [column.header for column in loose]


def _adds_up(whole: Column, shares: list[Column]) -> bool:
    total, *parts = (read_numbers(c.cells.head(SAMPLE), ".").fillna(0) for c in (whole, *shares))
    return bool(
        ((total - pd.concat(parts, axis=1).sum(axis=1)).abs() <= 0.02 * total.abs())[total != 0].mean() > 0.8
    )
