"""A file or a DataFrame as grids of text, before anything is known about its columns."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from kg_ingest.errors import IngestError
from kg_ingest.options import ReadOptions
from kg_ingest.read import limits
from kg_ingest.read.frames import frame_grid, parquet_grid
from kg_ingest.read.grids import Grid
from kg_ingest.read.header_row import Recognise
from kg_ingest.read.text import text_grid
from kg_ingest.read.workbooks import is_workbook, workbook_grids

__all__ = ["SUFFIXES", "Recognise", "read_grids"]

# What is taken from a folder. A .txt file there is more often a note than a table, so it has to be named.
SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods")


def read_grids(
    source: Path | pd.DataFrame, options: ReadOptions, recognise: Recognise
) -> tuple[list[Grid], list[str]]:
    """The grids, and notes on how the file was read."""
    if isinstance(source, pd.DataFrame):
        return [frame_grid(source)], []
    try:
        limits.check_file(source)
        if source.suffix.lower() == ".parquet":
            return [parquet_grid(source)], []
        if is_workbook(source):
            return workbook_grids(source, options.sheet, recognise)
        grid, notes = text_grid(source.read_bytes(), options.encoding, recognise)
        return [grid], notes
    except (OSError, ValueError, LookupError, pa.ArrowException) as error:
        raise IngestError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from error
