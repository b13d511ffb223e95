"""An order's downtime in hours, whatever unit its file has."""

import pandas as pd

from kg_ingest.errors import IngestError
from kg_ingest.parse.durations import header_time_unit, hours_in, split_durations
from kg_ingest.recognise.contents import BARE_CLOCK, CLOCK
from kg_ingest.recognise.header_words import UNKNOWN, meanings
from kg_ingest.tables.rows import Rows

LONGEST_HOURS = 10 * 365 * 24
# Stops that are whole numbers, and mostly longer than this, are as likely in minutes as in hours.
DOUBTFUL_MEDIAN = 15
TELLING_ROWS = 3
MOST_REVERSED = 0.2


def read_downtime(rows: Rows, dates: pd.Series | None) -> pd.Series | None:
    """None where the file does not say."""
    if "downtime_hours" in rows.picks:
        columns = {column: _hours(rows, column, dates) for column in rows.columns("downtime_hours")}
        hours = rows.summed("downtime_hours", columns)
    elif (span := _span(rows, dates)) is not None:
        hours = span
    else:
        return None
    impossible = (hours < 0) | (hours > LONGEST_HOURS)
    rows.reject(
        impossible, "a downtime of " + hours[impossible].map("{:g}".format).astype("str") + " h is impossible"
    )
    return hours.round(9)


def _span(rows: Rows, dates: pd.Series | None) -> pd.Series | None:
    """From the stop's start, which may be the order's date, to its end."""
    if "end" not in rows.picks or dates is None:
        return None
    if "start" in rows.picks:
        first, starts = str(rows.picks["start"]), _moments(rows, "start", dates.dt.normalize())
    elif "start" in meanings(first := rows.columns("date")[0]) or "end" in rows.layout.named:
        starts = dates.where(rows.cells[first].notna())
    else:
        return None
    hours = _between(starts, _moments(rows, "end", starts))
    if (hours.dropna() % 24 == 0).all() or (hours < 0).sum() > MOST_REVERSED * hours.count():
        return None  # days without times, or no start and end
    ends = [first, str(rows.picks["end"])]
    if hours.median() > 12 and rows.layout.columns[rows.columns("end")[0]].is_clock:  # the end stands first
        hours, ends = -hours % 24, ends[::-1]
    rows.report.notes.append(f"The downtime is from {' to '.join(ends)}.")
    return hours.where(hours >= 0)


def _moments(rows: Rows, name: str, since: pd.Series) -> pd.Series:
    """A time without a day is the next such time `since` then, which may be after midnight."""
    text = rows.filled(rows.text(name, whole=True))
    clock = rows.times_of_day(text.where(text.str.fullmatch(f"{CLOCK}|{BARE_CLOCK}")))
    later = since + (clock - (since - since.dt.normalize())) % pd.Timedelta(days=1)
    return later.fillna(rows.likely_dates(text))


def _hours(rows: Rows, column: str, dates: pd.Series | None) -> pd.Series:
    text, scale = split_durations(rows.filled(rows.cells[column]), header=column)
    numbers = rows.column_numbers(column, text)
    units = rows.text("downtime_unit")
    scale = scale.fillna(units.map({unit: hours_in(unit) for unit in units.dropna().unique()}).astype(float))
    if given := rows.given_unit(column, "downtime_hours"):
        if hours_in(given) is None:
            raise IngestError(f"{rows.sheet.name}: {column} is a time, in s, min, h or d, not in {given}.")
    elif (bare := numbers[scale.isna()].dropna()).any():
        given = _unit_of(rows, column, bare, dates)
    return numbers * scale.fillna(hours_in(given or "h"))


def _unit_of(rows: Rows, column: str, numbers: pd.Series, dates: pd.Series | None) -> str:
    named, samples = header_time_unit(column), [rows.layout.columns[column].shown(5)]
    if named and hours_in(named):
        return named
    unit = _shown_by_dates(rows, numbers, dates) or rows.inquiry.earlier.get("units", {}).get(column)
    stops = numbers[numbers > 0]
    is_doubtful = len(stops) >= TELLING_ROWS and (stops % 1 == 0).all() and stops.median() >= DOUBTFUL_MEDIAN
    if not unit and (is_doubtful or (named and meanings(named) == {UNKNOWN})):
        rows.inquiry.ask(f"In what unit is {column}?", "units", "min", "h", name=column, samples=samples)
    elif unit:
        rows.inquiry.showed.setdefault("units", {})[column] = unit
        rows.report.notes.append(f"{column} is read in {unit}, as the starts and ends show.")
    return unit or "h"


def _shown_by_dates(rows: Rows, numbers: pd.Series, starts: pd.Series | None) -> str | None:
    """The unit in which the column equals the time from the order's date to an end."""
    ends = [c for c in rows.layout.columns.values() if "finish" in meanings(c.header) and c.is_dates]
    some = numbers[numbers > 0].head(500)
    if starts is None or some.empty:
        return None
    for column in ends:
        spans = _between(starts[some.index], rows.likely_dates(column.cells[some.index]))
        for unit in ("h", "min", "s", "d"):
            if ((spans / (some * hours_in(unit)) - 1).abs() < 0.1).mean() >= 0.7:
                return unit
    return None


def _between(starts: pd.Series, ends: pd.Series) -> pd.Series:
    return (ends - starts).dt.total_seconds() / 3600
