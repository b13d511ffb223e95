"""Two tables of one shape that stand side by side on a sheet are read as one."""

from dataclasses import replace

import pandas as pd

from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.header_words import meanings, unnumbered


def unfolded(sheet: Sheet) -> Sheet:
    headers = list(sheet.cells)
    left, right = headers[: len(headers) // 2], headers[len(headers) // 2 :]
    if len(left) != len(right) or len(left) < 2 or unnumbered(right[-1]) != left[-1]:
        return sheet
    if any(meanings(a) & _KEYS != meanings(b) & _KEYS for a, b in zip(left, right, strict=True)):
        return sheet
    if not meanings(left[0]) & _KEYS or _differ_in_subject(left[0], right[0]):
        return sheet

    def stacked(table: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([table[left], table[right].set_axis(left, axis=1)], ignore_index=True)

    cells, places = stacked(sheet.cells), pd.concat([sheet.places] * 2, ignore_index=True)
    filled = cells.notna().any(axis=1)
    cells, typed, places = (t[filled].reset_index(drop=True) for t in (cells, stacked(sheet.typed), places))
    note = f"The table that starts at {right[0]} is read with the one beside it."
    return replace(sheet, cells=cells, typed=typed, places=places, notes=[*sheet.notes, note])


_KEYS = {"code", "id"}


def _differ_in_subject(first: str, second: str) -> bool:
    """`Asset code, Description, Failure code, Description` is one table."""
    return bool((meanings(first) ^ meanings(second)) - {"?", "minor", "major"})
