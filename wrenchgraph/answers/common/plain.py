"""From pandas to plain Python, where a missing value is None."""

from typing import Any

import pandas as pd


def or_none(value: Any) -> Any:
    return None if pd.isna(value) else value


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    names, cells = list(table.columns), table.to_numpy(object, na_value=None).tolist()
    return [dict(zip(names, row, strict=True)) for row in cells]


def with_rows(record: dict[str, Any]) -> dict[str, Any]:
    return {name: rows_of(part) if isinstance(part, pd.DataFrame) else part for name, part in record.items()}
