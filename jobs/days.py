"""Days start at the plant's midnight, and have no time zone."""

from datetime import date, datetime, timedelta

from jobs.errors import RefusedError

FIRST_YEAR, LAST_YEAR = 1900, 2199


def midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day)


def asked_day(day: date | str | None) -> datetime | None:
    """The midnight of a day that a user gave."""
    if day is None:
        return None
    try:
        start = midnight(date.fromisoformat(day) if isinstance(day, str) else day)
    except (AttributeError, TypeError, ValueError):
        raise RefusedError(f"{day!r} is no date. Write it as YYYY-MM-DD.") from None
    if not FIRST_YEAR <= start.year <= LAST_YEAR:
        raise RefusedError(f"{start.date()} is out of range. Give a day from {FIRST_YEAR} to {LAST_YEAR}.")
    return start


def next_midnight(day: date) -> datetime:
    return midnight(day) + timedelta(days=1)


def today() -> datetime:
    return midnight(date.today())


def tomorrow() -> datetime:
    """An order from then on is a plan or a slip, and is no failure yet."""
    return next_midnight(date.today())
