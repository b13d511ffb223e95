"""Dates as they are written in any country, in the plant's clock time."""

from collections import Counter

import pandas as pd
import pyarrow as pa

from kg_ingest.errors import UnsettledError
from kg_ingest.parse.words import WORDS, any_of, folded
from kg_ingest.parse.zones import clock_times, named_zone, split_offsets

ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}  # year, month, day

_LONGEST = 80  # characters
_EARLIEST = pd.Timestamp("1901-01-01")  # an earlier date is a program's "no date"
_LATEST = pd.Timestamp("9999-12-30")  # and a later one its "never", which no zone may push past the calendar
_ISO = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?)?"
_COMPACT = (
    (r"^([0-9]{4})([0-9]{2})([0-9]{2})[T ]?([0-9]{2})([0-9]{2})([0-9]{2})(Z?)$", r"\1-\2-\3 \4:\5:\6\7"),
    (r"^([0-9]{4})([0-9]{2})([0-9]{2})\b", r"\1-\2-\3"),
)
_TIDYING = (
    (rf"[ -]{any_of(WORDS['dates']['fillers'])}([ ,] ?[0-9a-ln-z]|[ ,] ?m[a-z]|$)", r" \1"),  # not `a m`
    (r"^([0-9]{1,2})([a-z]{3})([0-9]{2,4}):?", r"\1 \2 \3 "),  # 15JAN2024:14:30
    ("[年月日]", " "),
)
_PARTS = (
    rf"^(?:{any_of(WORDS['dates']['weekdays'])}[a-z]*[., ]+)??"
    r"(?P<a>\d{1,4}|[a-z]{3,10})(?:st|nd|rd|th|er|o)?(?P<mark>[-/. ]+)"
    r"(?P<b>\d{1,2}|[a-z]{3,10})(?:st|nd|rd|th)?[-/., ]+(?P<c>\d{1,4})\.?"
    r"(?:[-t, ]+(?P<hour>[01]?\d|2[0-4])[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" *(?:(?P<half>[ap])\.? ?m?\.?|h|hrs)?)? *$"
).replace(r"\d", "[0-9]")
_SPREADSHEET_DAYS = r"[2-6][0-9]{4}(?:[.,][0-9]+)?"  # 1954 to 2091, where a date has lost its format
_OPTION = "date_order", "day-first", "month-first"


def _month_numbers() -> dict[str, str]:
    starts = {
        (name[:length], str(number))
        for number, names in enumerate(WORDS["dates"]["months"], 1)
        for name in names.split()
        for length in range(3, len(name) + 1)
    }
    meanings = Counter(start for start, _ in starts)
    return {start: number for start, number in starts if meanings[start] == 1}


_MONTHS = _month_numbers()


def read_dates(
    text: pd.Series, typed: pd.Series, order: str | None, usual: str | None = None, zone: str | None = None
) -> pd.Series:
    """NaT where a cell is no date. `typed` marks the cells that a spreadsheet held as dates.

    `usual` is the order of an earlier such file, for when no row settles it. `zone` is the plant's.
    """
    plant_zone = named_zone(zone) if zone else None
    text, offsets, iso = _prepared(text)
    dates = pd.to_datetime(text.where(iso), format="ISO8601", errors="coerce").astype("datetime64[us]")
    if (counted := text.str.fullmatch(_SPREADSHEET_DAYS)).any():
        days = text[counted].str.replace(",", ".").astype("float64")
        dates[counted] = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s")
    if (left := text.notna() & ~iso & ~counted).any():
        codes, distinct = text[left].factorize()
        written = _Written(pd.Series(distinct))
        order = order or written.settled_order(usual, beside_typed=_may_be_swapped(dates[typed].dropna()))
        dates[left] = written.dates(order).to_numpy()[codes]
    dates = dates.where(dates >= _EARLIEST)
    return dates if offsets is None else clock_times(dates, offsets.where(dates < _LATEST), plant_zone)


def shown_order(text: pd.Series) -> str | None:
    """The order that a column of dates such as `13/02/2024` proves. ISO dates and month names prove none."""
    text, _, iso = _prepared(text)
    if (left := text[~iso].dropna().drop_duplicates()).empty:
        return None
    possible = _Written(left).possible_orders()
    return possible[0] if len(possible) == 1 else None


def looks_like_dates(text: pd.Series) -> pd.Series:
    """Whether each cell is a date in some order. A number of days and a time alone are not."""
    cells = text.astype("str").reset_index(drop=True)
    cells = cells.mask(cells.str.fullmatch(_SPREADSHEET_DAYS))
    untyped = pd.Series(False, index=cells.index)
    # Many an order number reads as a day in some far year.
    found = [read_dates(cells, untyped, order, zone="UTC").dt.year.between(1950, 2099) for order in ORDERS]
    return pd.concat(found, axis=1).any(axis=1).set_axis(text.index)


def has_utc_stamps(text: pd.Series) -> bool:
    """Whether the column has times in UTC, and none with another offset to show the plant's zone."""
    offsets = _prepared(text)[1]
    return offsets is not None and bool(offsets.abs().max() == pd.Timedelta(0))


def _may_be_swapped(typed: pd.Series) -> bool:
    """A spreadsheet of another country turns only days up to 12 into dates, and leaves the rest as text."""
    return len(typed) > 0 and bool((typed.dt.day > 12).mean() < 0.2)


def _prepared(text: pd.Series) -> tuple[pd.Series, pd.Series | None, pd.Series]:
    """The text without offsets, the offsets, and which cells are then ISO dates."""
    if (iso := text.str.fullmatch(_ISO))[text.notna()].all():
        return text, None, iso
    text = text.where(text.str.len() <= _LONGEST)
    for pattern, replacement in _COMPACT:
        text = text.str.replace(pattern, replacement, regex=True)
    text, offsets = split_offsets(text)
    return text, offsets, text.str.fullmatch(_ISO)


class _Written:
    """Dates that are not ISO, read in each order."""

    def __init__(self, text: pd.Series) -> None:
        self.text, text = text, folded(text)
        for pattern, replacement in (_TIDYING[0], *_TIDYING):  # fillers come in pairs too: `a las`
            text = text.str.replace(pattern, replacement, regex=True)
        parts = text.astype(pd.ArrowDtype(pa.string())).str.extract(_PARTS).astype("str")  # faster in Arrow
        self.parts = parts = parts.mask(parts == "")
        fields = [parts[name].map(_MONTHS).astype("str").fillna(parts[name]) for name in "ab"] + [parts["c"]]
        self.days = pd.DataFrame(
            {name: _assembled(*(fields[place] for place in places)) for name, places in ORDERS.items()}
        )
        self.shown_by_form = {
            "day-first": parts["b"].isin(_MONTHS),
            "month-first": parts["a"].isin(_MONTHS),
            "year-first": parts["a"].str.len().eq(4) & ~parts["a"].isin(_MONTHS),
        }
        numeric = ~pd.DataFrame(self.shown_by_form).any(axis=1)
        # The dates whose form leaves the order open.
        self.open = self.days[numeric & self.days[["day-first", "month-first"]].notna().any(axis=1)]

    def possible_orders(self) -> list[str]:
        parts = self.parts.loc[self.open.index]
        year_may_lead = ((parts["mark"] == "-") & (parts["c"].str.len() == 2)).all()
        orders = [order for order in ORDERS if year_may_lead or order != "year-first"]
        return [order for order in orders if self.open[order].notna().all()]

    def settled_order(self, usual: str | None, beside_typed: bool) -> str:
        if self.open.empty:
            return "day-first"
        text, possible = self.text[self.open.index], self.possible_orders()
        day_first, month_first = self.open["day-first"], self.open["month-first"]
        if beside_typed:
            raise UnsettledError(
                f"it mixes real dates with text such as '{text.iloc[0]}', so the spreadsheet may have "
                f"swapped day and month in the real ones. Check them.",
                *_OPTION,
            )
        if usual and self.open[usual].notna().all():
            return usual
        if "year-first" in possible:
            raise UnsettledError(f"'{text.iloc[0]}' may start with the year.", *_OPTION, "year-first")
        if not possible:
            only_day, only_month = text[month_first.isna()].iloc[0], text[day_first.isna()].iloc[0]
            raise UnsettledError(f"'{only_day}' has the day first, but '{only_month}' the month.", *_OPTION)
        if len(possible) > 1 and len(differing := text[day_first != month_first]):
            raise UnsettledError(f"no row shows whether '{differing.iloc[0]}' has the day first.", *_OPTION)
        return possible[0]

    def dates(self, order: str) -> pd.Series:
        days, parts = self.days[order], self.parts
        for name, shown in self.shown_by_form.items():
            # 24-Jan-15 may start with the year too.
            days = days.mask(
                shown & ((name, order) != ("day-first", "year-first") or days.isna()), self.days[name]
            )
        hour, minute, second = (
            parts[name].str.replace(",", ".").astype("float64").fillna(0)
            for name in ("hour", "minute", "second")
        )
        hour = hour.where(parts["half"].isna() | (hour > 12), hour % 12 + 12 * (parts["half"] == "p"))
        microseconds = ((hour * 3600 + minute * 60 + second) * 1e6 + 0.01).astype("int64")
        return days + microseconds.astype("timedelta64[us]")


def _assembled(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    text = year + "-" + month + "-" + day
    short = pd.to_datetime(text.where(year.str.len() == 2), format="%y-%m-%d", errors="coerce")
    full = pd.to_datetime(text.where(year.str.len() == 4), format="%Y-%m-%d", errors="coerce")
    return full.astype("datetime64[us]").fillna(short)
