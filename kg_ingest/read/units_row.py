"""A row of units under the header, as data sheets and loggers have."""

import re
from dataclasses import replace

from kg_ingest.parse.durations import hours_in
from kg_ingest.parse.numbers import NUMBER
from kg_ingest.parse.spellings import meanings, respelt
from kg_ingest.read.grids import Grid

_NO_UNIT = r"(?i)-+|units?:?|[$€£]|EUR|USD|GBP"


def with_units_in_header(grid: Grid) -> Grid:
    """Such a row holds only units that stand above numbers, and none in the first column."""
    if len(grid.cells) < 2:
        return grid
    cells = grid.cells.iloc[0].dropna().items()
    written = {place: re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", cell) for place, cell in cells}
    units = {place: unit for place, unit in written.items() if not re.fullmatch(_NO_UNIT, unit)}
    named = [place for place, name in enumerate(grid.header) if name.strip()]
    if not written or not all(
        place in named[1:]
        and grid.cells[place].iloc[1:20].str.fullmatch(NUMBER).any()
        and (respelt(unit) or meanings(unit) or hours_in(unit))
        for place, unit in units.items()
    ):
        return grid
    header = [
        f"{name} ({units[place]})" if place in units and not name.endswith((")", "]")) else name
        for place, name in enumerate(grid.header)
    ]
    widths = None if grid.widths is None else grid.widths.iloc[1:]
    return replace(grid, header=header, cells=grid.cells.iloc[1:], typed=grid.typed.iloc[1:], widths=widths)
