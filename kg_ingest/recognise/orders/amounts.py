"""The columns of an order's downtime and cost."""

from itertools import pairwise

import pandas as pd

from kg_ingest.options import Pick
from kg_ingest.parse.durations import hours_in
from kg_ingest.parse.numbers import read_numbers
from kg_ingest.recognise.columns import OWN_NAME, Layout
from kg_ingest.recognise.contents import SAMPLE, Column
from kg_ingest.recognise.header_words import UNKNOWN

_LENGTHS = {"hours", "duration", "time"}
_OF_ANY_SUM = {UNKNOWN, "total", "value", "actual", "order", "work"}


def take_downtime(layout: Layout) -> None:
    """A bare Duration may be the work's, so any column of downtime comes before it."""
    _bar_planned_durations(layout)
    known = {column: place for place, column in layout.candidates("downtime_hours")}
    loose = [column for _, column in layout.candidates("downtime_hours", loosely=True) if column not in known]
    stops = [c for c in loose if "downtime" in c.meanings and (not known or c.meanings & _LENGTHS)]
    if stops and not any(place == OWN_NAME or "downtime" in c.meanings for c, place in known.items()):
        layout.take("downtime_hours", stops[0])
    layout.take_best("downtime_hours")
    if "downtime_hours" in layout.picks:
        units = [column for column in layout.free if "unit" in column.meanings and not column.is_empty]
        layout.take("downtime_unit", *[c for c in units if all(map(hours_in, c.sample.unique()))][:1])


def _bar_planned_durations(layout: Layout) -> None:
    """A bare Duration right after a planned date is the time that is set aside."""
    for before, column in pairwise(layout.columns.values()):
        if column.meanings == {"duration"} and "planned" in before.meanings:
            layout.barred.add(column.header)


def take_cost(layout: Layout) -> None:
    """The total, else its shares added up."""
    is_given = "cost" in layout.picks
    layout.take_best("cost")
    shares = [column for _, column in layout.candidates("cost_share", loosely=True)]
    if whole := layout.column("cost"):
        if not is_given and "total" not in whole.meanings and shares and _is_less(whole, shares):
            layout.picks["cost"] = Pick(join=tuple(column.header for column in (*shares, whole)))
        return
    shares = shares or _bare_shares(layout)
    sums = [c for c in layout.free if c.meanings <= _OF_ANY_SUM and not c.is_empty and c.is_numbers]
    loose = [column for _, column in layout.candidates("cost", loosely=True) if column not in shares]
    loose += [
        c for c in sums if c.is_money or ("value" in c.meanings and (c.is_amounts or "total" in c.meanings))
    ]
    loose = loose or [c for c in sums if c.meanings - {"actual"} == {"total"} and c.is_amounts][:1]
    for whole in (*loose, *(column for column in sums if "total" in column.meanings)):
        others = [column for column in (*shares, *loose) if column is not whole]
        if (others and _adds_up(whole, others)) or (whole in loose and "total" in whole.meanings):
            layout.take("cost", whole)
    if "cost" not in layout.picks and shares:
        layout.picks["cost"] = Pick(join=tuple(column.header for column in shares + loose))
    if "cost" not in layout.picks and len(loose) > 1:
        layout.doubts["cost"] = ["+".join(column.header for column in loose), *(c.header for c in loose)]
    layout.take("cost", *loose[:1])


def _bare_shares(layout: Layout) -> list[Column]:
    """Labour alone may be hours, but beside an amount of Material it is money too."""
    amounts = {c: c.meanings - {"actual", "total"} for c in layout.free if not c.is_empty and c.is_numbers}
    has_goods = any(has in ({"material"}, {"part"}) and column.is_amounts for column, has in amounts.items())
    kinds = ({"labour"}, {"material"}, {"part"}, {"outside"})
    return [column for column, has in amounts.items() if has_goods and has in kinds]


def _adds_up(whole: Column, shares: list[Column]) -> bool:
    return bool((_over_shares(whole, shares) - 1).abs().le(0.02).mean() > 0.8)


def _is_less(whole: Column, shares: list[Column]) -> bool:
    """Then `Service cost` is one more share."""
    return bool(_over_shares(whole, shares).lt(0.98).mean() > 0.3)


def _over_shares(whole: Column, shares: list[Column]) -> pd.Series:
    total, *parts = (read_numbers(column.cells.head(SAMPLE), ".").fillna(0) for column in (whole, *shares))
    return (total / pd.concat(parts, axis=1).sum(axis=1)).dropna()
