"""Days start at the plant's midnight, and have no time zone."""

from datetime import date, datetime, timedelta


def midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day)


def next_midnight(day: date) -> datetime:
    return midnight(day) + timedelta(days=1)


def today() -> datetime:
    return midnight(date.today())


def tomorrow() -> datetime:
    """An order from then on is a plan or a slip, and is no failure yet."""
    return next_midnight(date.today())
