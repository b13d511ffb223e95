"""The sheets of XLSX, XLS and ODS workbooks."""

import datetime as dt
import io
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pandas as pd
import xlrd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kg_ingest.errors import IngestError
from kg_ingest.names import listed, nearest
from kg_ingest.read import limits
from kg_ingest.read.grids import Grid, as_text, text_and_typed
from kg_ingest.read.header_row import HEADER_WITHIN, Recognise, find_header
from kg_ingest.read.survey import Merge, survey

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = "it is damaged, locked with a password, or no XLSX, XLS or ODS workbook."
_DAY_ZERO = dt.datetime(1899, 12, 31)

_Content = tuple[Iterable[list[Any]], list[Merge]]  # every row from the first, with None for an empty cell


@dataclass
class _Tab:
    name: str
    hidden: bool
    read: Callable[[], _Content]


def is_workbook(path: Path) -> bool:
    """By its content too: many programs write text and call it .xls."""
    return path.suffix.lower() in (".xlsx", ".xlsm", ".ods") or _start(path) in (_ZIP, _XLS)


def workbook_grids(path: Path, wanted: str | None, recognise: Recognise) -> tuple[list[Grid], list[str]]:
    allowance, grids = limits.Allowance(path.stat().st_size), []
    with (_xls_tabs if _start(path) == _XLS else _zipped_tabs)(path) as tabs:
        names = [tab.name for tab in tabs]
        if wanted is not None and wanted not in names:
            raise IngestError(f"it has no sheet {wanted}. {nearest(wanted, names)}")
        for tab in tabs:
            if tab.name == wanted or (wanted is None and not tab.hidden):
                grids.append(_grid(tab.name, _filled_rows(*tab.read(), allowance), recognise))
    hidden = [tab.name for tab in tabs if tab.hidden and wanted is None]
    return grids, [
        f"Left out what is hidden: {listed(hidden)}. --sheet reads a hidden sheet."
    ] if hidden else []


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


@contextmanager
def _zipped_tabs(path: Path) -> Iterator[list[_Tab]]:
    try:
        with ZipFile(path) as archive:
            merges = survey(archive, limits.Allowance(path.stat().st_size))
    except (BadZipFile, zlib.error, EOFError, ParseError, RuntimeError):
        raise IngestError(_DAMAGED) from None

    def read(book: CalamineWorkbook, name: str) -> _Content:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges is None)
        if sheet.start is None:
            return [], []
        margin = [None] * sheet.start[1]  # rows start at the first, but columns at the first that is filled
        rows = (margin + row for row in sheet.iter_rows(empty_as_none=True))
        if merges is not None:
            return rows, merges[name]
        return rows, [(top, column, bottom) for (top, column), (bottom, _) in sheet.merged_cell_ranges]

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield [
                _Tab(sheet.name, sheet.visible != SheetVisibleEnum.Visible, partial(read, book, sheet.name))
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        raise IngestError(_DAMAGED) from error


@contextmanager
def _xls_tabs(path: Path) -> Iterator[list[_Tab]]:
    """With xlrd, which keeps a shared text once and pads no row, where calamine would fill the memory."""
    try:
        book = xlrd.open_workbook(
            path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True, use_mmap=False
        )
    except Exception as error:  # xlrd raises whatever its unpacking of a damaged record does
        raise IngestError(_DAMAGED) from error

    def value(kind: int, stored: Any) -> Any:
        if kind == xlrd.XL_CELL_DATE and abs(stored) < 2_958_465:  # the year 9999
            if stored < (1 if book.datemode else 3_000):  # no order is from before 1908
                return dt.timedelta(days=stored)
            moment = xlrd.xldate_as_datetime(stored, book.datemode)
            return moment if stored % 1 else moment.date()
        if kind == xlrd.XL_CELL_BOOLEAN:
            return bool(stored)
        return None if kind == xlrd.XL_CELL_ERROR or stored == "" else stored

    def read(sheet: Any) -> _Content:
        rows = (list(map(value, sheet.row_types(n), sheet.row_values(n))) for n in range(sheet.nrows))
        return rows, [(top, column, end - 1) for top, end, column, _ in sheet.merged_cells]

    yield [_Tab(sheet.name, bool(sheet.visibility), partial(read, sheet)) for sheet in book.sheets()]


def _filled_rows(
    every: Iterable[list[Any]], merges: list[Merge], allowance: limits.Allowance
) -> dict[int, list[Any]]:
    """The rows that hold anything, by their place. A cell merged down holds for each of its rows."""
    rows = {place: row for place, row in enumerate(every) if row.count(None) < len(row)}
    places = list(rows)
    for top, column, bottom in merges:
        if column < len(rows.get(top, ())):
            below = places[bisect_right(places, top) : bisect_right(places, bottom)]
            allowance.fill(len(below), 0)
            for row in map(rows.__getitem__, below):
                row.extend([None] * (column + 1 - len(row)))
                row[column] = rows[top][column]
    allowance.span(len(rows), max(map(len, rows.values()), default=0), copies=2)
    allowance.fill(0, sum(len(cell) for row in rows.values() for cell in row if type(cell) is str))
    return rows


def _grid(name: str, rows: dict[int, list[Any]], recognise: Recognise) -> Grid:
    lines, cells = [place + 1 for place in rows], list(rows.values())
    head = [[as_text(cell) or "" for cell in row] for row in cells[:HEADER_WITHIN]] or [[]]
    top = find_header(head, recognise).place
    width = max(map(len, cells), default=0)
    for row in cells:
        row.extend([None] * (width - len(row)))
    body = pd.DataFrame(cells[top + 1 :], index=lines[top + 1 :], dtype=object).dropna(axis=1, how="all")
    return Grid(head[top], *text_and_typed(body.apply(_durations)), sheet=name)


def _durations(column: pd.Series) -> pd.Series:
    """Formatted as a time of day, 27 hours come as three o'clock on 1 January 1900."""
    early = [isinstance(cell, dt.date) and cell.year == 1900 for cell in column.tolist()]
    if not any(early):
        return column
    if set(column[early]) == {dt.date(1900, 1, 1)} and not any(isinstance(cell, dt.time) for cell in column):
        return column  # alone, that day is a program's "no date"
    return column.mask(early, column[early].map(lambda cell: pd.Timestamp(cell) - _DAY_ZERO).astype(object))
