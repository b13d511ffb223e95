"""Sizes far above real use. What exceeds one is refused before it can exhaust the memory."""

import csv
import re
import zipfile
from pathlib import Path

from kg_ingest.errors import IngestError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
COLUMNS = 1_000
CELLS = 100_000_000
CELL_LENGTH = csv.field_size_limit()
ID_LENGTH = 1_500  # Neo4j cannot index more than 8 kB
LONG_CELL = f"a cell is longer than the limit of {CELL_LENGTH:,} characters, or a quotation is never closed"

_CHUNK = 2**24


def check_file(path: Path) -> None:
    if (size := path.stat().st_size) > FILE_BYTES:
        raise IngestError(f"it has {size / 1e9:.1f} GB, and the limit is {FILE_BYTES / 1e9:g} GB. Split it.")


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise IngestError(f"it has {columns:,} columns, and the limit is {COLUMNS:,}.")
    if rows * columns > CELLS:
        raise IngestError(f"it spans {rows:,} rows of {columns} cells, and the limit is {CELLS:,} cells.")


def check_workbook(path: Path) -> None:
    """A small workbook can unpack to a huge one, and one far-off cell makes a sheet span all before it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if (size := sum(entry.file_size for entry in archive.infolist())) > UNPACKED_BYTES:
                raise IngestError(
                    f"it unpacks to {size / 1e9:.1f} GB, and the limit is {UNPACKED_BYTES / 1e9:g} GB."
                )
            for name in archive.namelist():
                if "worksheets/" in name:
                    check_shape(*_span(archive, name))
    except zipfile.BadZipFile:
        raise IngestError("it is damaged, locked with a password, or no XLSX workbook.") from None


def _span(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    """The last row and column that hold a value; a cell that is only formatted closes its own tag."""
    rows, letters = 0, {b"A"}
    with archive.open(name) as sheet:
        while chunk := sheet.read(_CHUNK):
            if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', chunk):
                letters.update(column for column, _ in cells)
                rows = max(rows, int(cells[-1][1]))
    numbers = (sum((code - 64) * 26**place for place, code in enumerate(column[::-1])) for column in letters)
    return rows, max(numbers)
