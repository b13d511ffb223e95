"""When one number stands for two orders, as after the numbers have started again."""

import pandas as pd

from cypher.keys import keys_of

UNNUMBERED = r"wo-[0-9a-f]{14}(?:-[0-9]+)?"  # the key of an order that had no number
KEPT_APART = "Orders whose number an earlier order has, kept apart as NUMBER ~2"
TURN = r" ~[0-9]+$"

# One order's dates, from its report to its closing, lie closer together than this.
FAR_DAYS = 180
NEAR_DAYS = 7
MANY = 10  # orders, which no chance corrects in the same way


def numbered(ids: pd.Series, turn: int | pd.Series) -> pd.Series:
    return base_of(ids) + " ~" + (turn.astype("str") if isinstance(turn, pd.Series) else str(turn))


def base_of(ids: pd.Series) -> pd.Series:
    return ids.str.replace(TURN, "", regex=True)


def are_others(one: pd.DataFrame, other: pd.DataFrame, agreeing: int = 0) -> pd.Series:
    """Whether each pair of `machine, date, description, failure` is two orders, or one and its correction.

    A correction changes the machine or the day; another order differs in nearly everything. Where most
    pairs look like two, the numbers have started again, and less will do. `agreeing` counts further
    pairs that are plainly one order.
    """
    days = (one["date"].dt.normalize() - other["date"].dt.normalize()).dt.days.abs()
    moved = one["machine"].notna() & (one["machine"] != other["machine"])
    same_text, other_text = _compared(one["description"], other["description"])
    differs = other_text | (~same_text & _compared(one["failure"], other["failure"])[1])
    far = (days > FAR_DAYS) & ~_are_misdated(one["date"], other["date"], days)
    plain = ((days > 0) & moved & ~same_text) | ((days > FAR_DAYS) & (differs | moved))
    likely = plain | ((days > NEAR_DAYS) & differs) | (far & ~same_text)
    is_most = likely.sum() >= max(2, (days > 0).sum() / 2) and likely.sum() >= min(agreeing, MANY)
    return plain | (is_most & (days > 0) & (moved | differs | (days > NEAR_DAYS)))


def _are_misdated(one: pd.Series, other: pd.Series, days: pd.Series) -> pd.Series:
    """Day and month changed places, or all were out by the same time."""
    swapped = (one.dt.day == other.dt.month) & (one.dt.month == other.dt.day) & (one.dt.year == other.dt.year)
    return swapped | (days.max() - days.min() <= 1)


def _compared(one: pd.Series, other: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Where both are there and alike, and where both are there and not."""
    both = one.notna() & other.notna()
    alike = keys_of(one) == keys_of(other)
    return both & alike, both & ~alike
