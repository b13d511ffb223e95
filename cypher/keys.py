"""`wg_key`, the private identity of a node: one id in any letter case or spacing has one key."""

import unicodedata

import pandas as pd

SEPARATOR = "\x1f"  # counts as white space, so that no single id's key can hold it


def key_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def keys_of(*columns: pd.Series) -> pd.Series:
    """The key of each row. Several columns make a compound key, such as an attribute's kind and value."""
    first, *others = (_column_keys(column) for column in columns)
    for other in others:
        first = first + SEPARATOR + other
    return first


def _column_keys(column: pd.Series) -> pd.Series:
    if column.dtype == "str" and not column.str.contains("[^ -~]|  |^ | $").any():
        return column.str.lower()  # the same for plain ASCII, and ten times quicker
    codes, names = pd.factorize(column)
    keys = pd.array([key_of(name) for name in names.tolist()], dtype="str")
    return pd.Series(keys.take(codes, allow_fill=True), index=column.index)
