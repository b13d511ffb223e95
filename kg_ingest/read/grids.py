"""The grid of text that every kind of source becomes."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from kg_ingest.errors import IngestError
from kg_ingest.read import limits


@dataclass
class Grid:
    """The rows under a header, indexed by their line. Columns are numbered; an empty cell is missing."""

    header: list[str]
    cells: pd.DataFrame
    typed: pd.DataFrame  # cells that were a number or a date, not text
    widths: pd.Series | None = None  # how many cells each line of a text file has
    broken: list[int] = field(default_factory=list)  # the lines whose quotation marks cannot be paired up
    sheet: str = ""
    separator: str = ""


def text_and_typed(body: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    text, typed = {}, {}
    for place, column in body.items():
        if column.dtype.kind in "iufM":
            text[place], typed[place] = column.astype("str").str.removesuffix(".0"), column.notna()
        elif isinstance(column.dtype, pd.StringDtype):
            text[place], typed[place] = column, False
        else:
            values = column.astype(object).where(column.notna(), None).tolist()
            text[place] = [as_text(value) for value in values]
            typed[place] = [isinstance(value, int | float | dt.date) for value in values]
    return tidied(pd.DataFrame(text, index=body.index)), pd.DataFrame(typed, index=body.index, dtype=bool)


def as_text(value: Any) -> str | None:
    match value:
        case str() | None:
            return value
        case float():  # a spreadsheet's 3200 is the id 3200
            return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case dt.timedelta():
            minutes, seconds = divmod(abs(whole := round(value.total_seconds())), 60)
            return f"{'-' if whole < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case list() | np.ndarray():
            return "; ".join(map(str, value))
    return str(value)


def tidied(cells: pd.DataFrame) -> pd.DataFrame:
    tidy = {}
    for place, column in cells.items():
        text = column.astype("str")
        if text.str.contains("[^\x01-\x7f]").any():
            text = text.str.normalize("NFC").str.replace("[\u00a0\u202f]", " ", regex=True)
            text = text.str.replace("[\\x00\u200b\ufeff]", "", regex=True)
        text = text.str.strip()
        if text.str.len().max() > limits.CELL_LENGTH:
            raise IngestError(f"line {text.str.len().idxmax()}: {limits.LONG_CELL}.")
        tidy[place] = text.mask(text == "")
    return pd.DataFrame(tidy, index=cells.index)
