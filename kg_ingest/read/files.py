"""A file or a DataFrame as grids of text, before anything is known about its header."""

import csv
import datetime as dt
import io
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import python_calamine

from kg_ingest.errors import IngestError
from kg_ingest.names import nearest
from kg_ingest.options import ReadOptions
from kg_ingest.read import limits
from kg_ingest.spreadsheet import unescaped

WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".parquet", *WORKBOOKS)
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
HEADER_WITHIN = 50  # rows

Recognise = Callable[[Sequence[str]], int]  # how many cells of a row are known headers


@dataclass
class Grid:
    """The rows under a header, indexed by their line. Columns are numbered; an empty cell is missing."""

    header: list[str]
    cells: pd.DataFrame
    typed: pd.DataFrame  # cells that were a number or a date, not text
    widths: pd.Series | None = None  # how many cells each line of a text file has
    sheet: str = ""
    separator: str = ""


def read_grids(source: Path | pd.DataFrame, options: ReadOptions, recognise: Recognise) -> list[Grid]:
    if isinstance(source, pd.DataFrame):
        return [_frame_grid(source)]
    try:
        limits.check_file(source)
        if source.suffix.lower() in WORKBOOKS:
            return _workbook_grids(source, options.sheet, recognise)
        if source.suffix.lower() == ".parquet":
            shape = pq.read_metadata(source)
            limits.check_shape(shape.num_rows, shape.num_columns)
            return [_frame_grid(pd.read_parquet(source, dtype_backend="pyarrow"))]
        return [_text_grid(_decoded(source.read_bytes(), options.encoding), recognise)]
    except (OSError, ValueError, LookupError, pa.ArrowException, python_calamine.CalamineError) as error:
        raise IngestError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding:
        text = content.decode(encoding)
    else:
        matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
        # Valid UTF-8 is UTF-8, however well `Âµm` may score as Windows-1252.
        text = str(min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default="\0"))
    if text.count("\0") * 20 > len(text):
        raise IngestError("it is not CSV, TSV, XLSX or Parquet. If it is text, name its --encoding.")
    return text.removeprefix("\ufeff")


def _text_grid(text: str, recognise: Recognise) -> Grid:
    lines = io.StringIO(text, newline=None).readlines()

    def header_fit(separator: str) -> tuple[int, int]:
        rows = (line[: limits.CELL_LENGTH].split(separator) for line in lines[:HEADER_WITHIN])
        return max(((recognise(row), len(row)) for row in rows), default=(0, 0))

    separator = max(",;\t|", key=header_fit)
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, ends = [], [0]
    try:
        for row in reader:
            rows.append(tuple(row))
            ends.append(reader.line_num)
    except csv.Error as error:
        reason = limits.LONG_CELL if "limit" in str(error) else "its quotation marks do not pair up"
        raise IngestError(f"line {ends[-1] + 1}: {reason}.") from None
    top = _header_row(rows, recognise)
    header, body, numbers = rows[top] if rows else (), rows[top + 1 :], pd.Index(ends[top + 1 : -1]) + 1
    widths = pd.Series([len(row) for row in body], index=numbers, dtype="int64")
    limits.check_shape(len(body), max(len(header), widths.to_numpy().max(initial=0)))
    cells = _tidy(_columns(body, widths)).apply(unescaped)
    typed = pd.DataFrame(False, index=numbers, columns=cells.columns)
    return Grid(list(header), cells, typed, widths, separator=separator)


def _columns(rows: list[tuple[str, ...]], widths: pd.Series) -> pd.DataFrame:
    """Rows of any length as columns, without a Python object for each missing cell."""
    cells = pd.array(pa.array(rows, pa.list_(pa.large_string())).flatten(), dtype="str")
    starts = widths.cumsum() - widths
    columns = {
        place: cells.take((starts + place).where(widths > place, -1).to_numpy(), allow_fill=True)
        for place in range(widths.to_numpy().max(initial=0))
    }
    return pd.DataFrame(columns, index=widths.index)


def _workbook_grids(path: Path, wanted: str | None, recognise: Recognise) -> list[Grid]:
    limits.check_workbook(path)
    grids = []
    with python_calamine.CalamineWorkbook.from_path(path) as workbook:
        if wanted is not None and wanted not in workbook.sheet_names:
            raise IngestError(f"it has no sheet {wanted}. {nearest(wanted, workbook.sheet_names)}")
        for name in [wanted] if wanted else workbook.sheet_names:
            rows = _sheet_rows(workbook.get_sheet_by_name(name, load_merged_cells=True))
            if rows:
                head = [[_as_text(cell) or "" for cell in row] for row in rows[:HEADER_WITHIN]]
                top = _header_row(head, recognise)
                body = pd.DataFrame(rows[top + 1 :], index=range(top + 2, len(rows) + 1), dtype=object)
                grids.append(Grid(head[top], *_text_and_typed(body), sheet=name))
    return grids


def _sheet_rows(sheet: python_calamine.CalamineSheet) -> list[list[Any]]:
    """A cell merged down over several rows holds for each of them."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _frame_grid(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names):
        frame = frame.reset_index(drop=bool(frame.columns.isin(frame.index.names).any()))
    limits.check_shape(*frame.shape)
    body = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    return Grid([str(name) for name in frame.columns], *_text_and_typed(body))


def _header_row(rows: Sequence[Sequence[str]], recognise: Recognise) -> int:
    """The first row with the most known headers or, with none known, the first of the fullest."""
    head = list(itertools.islice(rows, HEADER_WITHIN))
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    # A title is narrower than the table, even where it holds a word such as "Equipment".
    fits = [(2 * count > max(filled), recognise(row)) for row, count in zip(head, filled, strict=True)]
    return fits.index(max(fits)) if fits else 0


def _text_and_typed(body: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    text, typed = {}, {}
    for place, column in body.items():
        if column.dtype.kind in "iufM":
            text[place], typed[place] = column.astype("str").str.removesuffix(".0"), column.notna()
        elif isinstance(column.dtype, pd.StringDtype):
            text[place], typed[place] = column, False
        else:
            values = column.astype(object).where(column.notna(), None).tolist()
            text[place] = [_as_text(value) for value in values]
            typed[place] = [isinstance(value, int | float | dt.date) for value in values]
    return _tidy(pd.DataFrame(text, index=body.index)), pd.DataFrame(typed, index=body.index, dtype=bool)


def _as_text(value: Any) -> str | None:
    match value:
        case str() | None:
            return value
        case float():  # a spreadsheet's 3200 is the id 3200
            return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case dt.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case list() | np.ndarray():
            return "; ".join(map(str, value))
    return str(value)


def _tidy(cells: pd.DataFrame) -> pd.DataFrame:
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
