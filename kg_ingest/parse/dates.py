"""Dates as they are written in any country. A time stays the plant's clock time: a zone is dropped."""

import calendar

import pandas as pd

from kg_ingest.errors import UnsettledError

ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}  # year, month, day

_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
_ZONE = r"(?i)(:\d\d(?:\.\d+)?(?: ?[ap]m)?) ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"
_PARTS = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
    r"(?P<a>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/. ]+)(?P<b>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"[-/., ]+(?P<c>\d{1,4})\.?"
    r"(?:[t, ]+(?P<hour>[01]?\d|2[0-4])[:.](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap])?\.?m?\.?)?$"
)
_MONTHS = {
    name[:length].lower(): str(number)
    for number, name in enumerate(calendar.month_name)
    for length in (3, 4, 9)
    if name
}
_SPREADSHEET_DAYS = r"[2-6]\d{4}(?:[.,]\d+)?"  # 1954 to 2091, where a date has lost its format
_OPTION = "date_order", "day-first", "month-first"


def read_dates(text: pd.Series, typed: pd.Series, order: str | None) -> pd.Series:
    """NaT where a cell is no date. `typed` marks the cells that a spreadsheet held as dates."""
    if not (iso := text.str.fullmatch(_ISO))[text.notna()].all():
        text = text.str.replace(_ZONE, r"\1", regex=True)
        text = text.str.replace(r"^(\d{4})(\d\d)(\d\d)\b", r"\1-\2-\3", regex=True)
        iso = text.str.fullmatch(_ISO)
    dates = pd.to_datetime(text.where(iso), format="ISO8601", errors="coerce").astype("datetime64[us]")
    if (counted := text.str.fullmatch(_SPREADSHEET_DAYS)).any():
        days = text[counted].str.replace(",", ".").astype("float64")
        dates[counted] = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s")
    if (written := text.notna() & ~iso & ~counted).any():
        beside_typed = bool((typed & dates.notna()).any())
        dates[written] = _written_dates(text[written], order, beside_typed).astype("datetime64[us]")
    return dates.where(dates >= pd.Timestamp("1901-01-01"))  # earlier ones are a program's "no date"


def _written_dates(text: pd.Series, order: str | None, beside_typed: bool) -> pd.Series:
    parts = text.str.lower().str.extract(_PARTS)
    fields = [parts[name].replace(_MONTHS) for name in "abc"]
    readings = {name: _assembled(*(fields[place] for place in places)) for name, places in ORDERS.items()}
    shown_by_form = {
        "year-first": parts["a"].str.fullmatch(r"\d{4}"),
        "month-first": parts["a"].isin(_MONTHS),
        "day-first": parts["b"].isin(_MONTHS) & (order != "year-first"),
    }
    numeric = parts["a"].notna() & ~pd.DataFrame(shown_by_form).any(axis=1)
    if order is None and numeric.any():
        short = (parts["mark"] == "-") & (parts["c"].str.len() == 2)
        possible = pd.DataFrame(readings)[numeric]
        order = _settled_order(text, possible, beside_typed, bool(short[numeric].all()))
    days = readings[order or "day-first"]
    for name, shown in reversed(shown_by_form.items()):
        days = days.mask(shown, readings[name])
    hour, minute, second = (parts[name].astype("float64").fillna(0) for name in ("hour", "minute", "second"))
    hour = hour.where(parts["half"].isna() | (hour > 12), hour % 12 + 12 * (parts["half"] == "p"))
    return days + pd.to_timedelta(hour * 3600 + minute * 60 + second, unit="s")


def _assembled(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    text = year + "-" + month + "-" + day
    short = pd.to_datetime(text.where(year.str.len() == 2), format="%y-%m-%d", errors="coerce")
    full = pd.to_datetime(text.where(year.str.len() == 4), format="%Y-%m-%d", errors="coerce")
    return full.astype("datetime64[us]").fillna(short)


def _settled_order(text: pd.Series, readings: pd.DataFrame, beside_typed: bool, year_may_lead: bool) -> str:
    day_first, month_first = readings["day-first"], readings["month-first"]
    valid = text[readings.index][day_first.notna() | month_first.notna()]
    if valid.empty:
        return "day-first"  # they are no dates either way
    if beside_typed:
        raise UnsettledError(
            f"it mixes real dates with text such as '{valid.iloc[0]}', so the spreadsheet may have swapped "
            f"day and month in the real ones. Check them.",
            *_OPTION,
        )
    if year_may_lead and readings["year-first"].notna().all():
        raise UnsettledError(f"'{valid.iloc[0]}' may start with the year.", *_OPTION, "year-first")
    only_day, only_month = valid[month_first.isna()], valid[day_first.isna()]
    if len(only_day) and len(only_month):
        raise UnsettledError(
            f"'{only_day.iloc[0]}' has the day first, but '{only_month.iloc[0]}' the month.", *_OPTION
        )
    if len(only_day) or len(only_month):
        return "day-first" if len(only_day) else "month-first"
    if len(open_dates := valid[day_first != month_first]):
        raise UnsettledError(f"no row shows whether '{open_dates.iloc[0]}' has the day first.", *_OPTION)
    return "day-first"
