"""A parts list whose levels say what contains what."""

import pandas as pd

from kg_ingest.tables.rows import Rows


def holders(rows: Rows) -> pd.DataFrame | None:
    """For each row, the index of its `parent` and of its `top` row. None where the levels show no tree."""
    depths = _depths(rows.text("level"))
    if depths.nunique() < 2:
        return None
    path: list[tuple[float, int]] = []
    found = {}
    for row, depth in depths.dropna().items():
        while path and path[-1][0] >= depth:
            path.pop()
        if path:
            found[row] = path[-1][1], path[0][1]
        path.append((depth, row))
    return pd.DataFrame.from_dict(found, orient="index", columns=["parent", "top"])


def _depths(levels: pd.Series) -> pd.Series:
    """Written as `3`, as `..3`, or as the path `1.2.1`."""
    if levels.str.fullmatch(r"\d+(\.\d+)+").any() and not levels.str.fullmatch(r"\d+\.0").any():
        return levels.str.count(r"\.").where(levels.str.fullmatch(r"\d+(\.\d+)*"))
    return levels.str.extract(r"^[-. *>_]*(\d{1,3})(?:\.0)?$")[0].astype("float64")
