"""The tables in a source: named columns of text, with the sheets that share a header stacked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from kg_ingest.errors import IngestError, NoRecordsError, UnsettledError
from kg_ingest.names import listed, squashed
from kg_ingest.options import ReadOptions
from kg_ingest.parse.numbers import decimal_marks
from kg_ingest.read.files import read_grids
from kg_ingest.read.grids import Grid
from kg_ingest.read.header_row import Recognise
from kg_ingest.read.units_row import with_units_in_header


@dataclass
class Sheet:
    file: str
    tabs: list[str]  # the workbook's sheets that it came from
    cells: pd.DataFrame
    typed: pd.DataFrame
    places: pd.DataFrame  # each row's tab and line, and its `overflow`: what it has beyond the header
    separator: str
    notes: list[str] = field(default_factory=list)  # on the whole file, so only its first sheet has them

    @property
    def name(self) -> str:
        return f"{self.file} ({listed(self.tabs, 2)})" if self.tabs else self.file

    def find(self, column: str) -> str | None:
        """The header as this file spells it."""
        if column in self.cells:
            return column
        return next((header for header in self.cells if squashed(header) == squashed(column)), None)

    @cached_property
    def decimal_marks(self) -> set[str]:
        text = self.cells.head(1000).mask(self.typed.head(1000))
        return decimal_marks(pd.Series(text.to_numpy().ravel(), dtype="str"))


def read_sheets(source: Path | pd.DataFrame, options: ReadOptions, recognise: Recognise) -> list[Sheet]:
    file = source.name if isinstance(source, Path) else source.attrs.get("source", "DataFrame")
    try:
        grids, notes = read_grids(source, options, recognise)
    except UnsettledError as error:
        raise UnsettledError(f"{file}: {error.problem}", error.option, *error.choices) from None
    except IngestError as error:
        raise IngestError(f"{file}: {error}") from error
    alike: dict[frozenset[str], list[Sheet]] = {}
    for sheet in (_sheet(file, grid) for grid in grids if len(grid.cells) and any(grid.header)):
        if len(sheet.cells):
            alike.setdefault(frozenset(map(squashed, sheet.cells)), []).append(sheet)
    if not alike:
        is_sound = any(recognise(grid.header) > 1 for grid in grids)  # and no error message in its place
        raise (NoRecordsError if is_sound else IngestError)(
            " ".join([f"{file}: it has no rows under a header.", *notes])
        )
    sheets = [_stacked(sheets) for sheets in alike.values()]
    sheets[0].notes = [f"{file}: {note}" for note in notes]
    return sheets


def matches(values: pd.Series, patterns: Iterable[str]) -> pd.Series:
    """Letter case does not count, and `*` is a wildcard. Only "" matches an empty cell."""
    wanted = [pattern.casefold().replace("[", "[[]").replace("?", "[?]") for pattern in patterns]
    found = [
        value
        for value in values.dropna().unique().tolist()
        if any(fnmatchcase(value.casefold(), pattern) for pattern in wanted)
    ]
    return values.isin(found) | (values.isna() & ("" in wanted))


def _sheet(file: str, grid: Grid) -> Sheet:
    grid = with_units_in_header(grid)
    names = _column_names(grid.header)
    cells = grid.cells.reindex(columns=list(names)).astype("str")
    repeated_header = pd.Series(True, index=cells.index)
    for place in names:
        repeated_header &= cells[place] == grid.header[place].strip()
    # A printed list has its page titles to the left of the table's frame.
    rows = _has_content(grid.cells.loc[:, min(names, default=0) :]) & ~repeated_header | cells.index.isin(
        grid.broken
    )
    places = pd.DataFrame({"tab": grid.sheet, "line": cells.index, "overflow": _overflow(grid, names, rows)})
    typed = grid.typed.reindex(columns=list(names), fill_value=False)
    frames = (frame[rows].rename(columns=names).reset_index(drop=True) for frame in (cells, typed, places))
    cells, typed, places = frames
    return Sheet(file, [grid.sheet] if grid.sheet else [], cells, typed, places, grid.separator)


def _has_content(cells: pd.DataFrame) -> pd.Series:
    """Not an empty row, nor a ruled line of dashes."""
    found = pd.Series(False, index=cells.index)
    for _, column in cells.items():
        if not found.all():
            found |= column.str.contains("[^-=_*`+| ]")
    return found


def _column_names(header: list[str]) -> dict[int, str]:
    """A repeated header is numbered: `Description`, `Description #2`."""
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for place, cell in enumerate(header):
        if name := " ".join(cell.split()):
            seen[name.casefold()] += 1
            names[place] = name if seen[name.casefold()] == 1 else f"{name} #{seen[name.casefold()]}"
    return names


def _overflow(grid: Grid, names: dict[int, str], rows: pd.Series) -> pd.Series:
    """A separator inside a text pushes a row past the header, even if only by an empty cell.

    A row whose quoting is broken may be shifted too.
    """
    beyond = grid.cells.loc[:, max(names, default=0) + 1 :]
    shifted = beyond.notna().any(axis=1) | beyond.index.isin(grid.broken)
    if grid.widths is not None and rows.any():
        shifted |= grid.widths > max(len(grid.header), np.bincount(grid.widths[rows]).argmax())
    overflow = [", ".join(row) for row in beyond[shifted].fillna("").to_numpy()]
    return pd.Series(overflow, index=beyond.index[shifted], dtype="str").reindex(beyond.index)


def _stacked(sheets: list[Sheet]) -> Sheet:
    first = sheets[0]
    if len(sheets) == 1:
        return first
    return Sheet(
        first.file,
        [tab for sheet in sheets for tab in sheet.tabs],
        pd.concat([sheet.cells.rename(columns=first.find) for sheet in sheets], ignore_index=True),
        pd.concat([sheet.typed.rename(columns=first.find) for sheet in sheets], ignore_index=True),
        pd.concat([sheet.places for sheet in sheets], ignore_index=True),
        first.separator,
    )
