"""When one number stands for two orders, as after the numbers have started again."""

import pandas as pd

from cypher.keys import keys_of

UNNUMBERED = r"wo-[0-9a-f]{14}(?:-[0-9]+)?"  # the key of an order that had no number
TURN = r" ~[0-9]+$"

# One order's dates, from its report to its closing, lie closer together than this.
FAR_DAYS = 180


def numbered(ids: pd.Series, turn: int | pd.Series) -> pd.Series:
    return base_of(ids) + " ~" + (turn.astype("str") if isinstance(turn, pd.Series) else str(turn))


def base_of(ids: pd.Series) -> pd.Series:
    return ids.str.replace(TURN, "", regex=True)


def are_others(one: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
    """Whether each pair of `machine, date, description, failure` is two orders, or one and its correction.

    A correction changes the machine or the day. Another order differs in nearly everything. Where most
    pairs are two orders, the rest are too unless they are on the same day.
    """
    days = (one["date"].dt.normalize() - other["date"].dt.normalize()).dt.days.abs()
    moved = one["machine"].notna() & (one["machine"] != other["machine"])
    same_text, other_text = _compared(one["description"], other["description"])
    differs = other_text | (~same_text & _compared(one["failure"], other["failure"])[1])
    others = (days > 0) & ((moved & ~same_text) | ((days > FAR_DAYS) & (differs | moved)))
    if others.sum() >= max(2, (days > 0).sum() / 2):
        return others | ((days > 0) & (moved | (days > FAR_DAYS / 6)))
    return others


def _compared(one: pd.Series, other: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Where both are there and alike, and where both are there and not."""
    both = one.notna() & other.notna()
    alike = keys_of(one) == keys_of(other)
    return both & alike, both & ~alike
