"""Sizes far above real use. What exceeds one is refused before it can exhaust the memory."""

import csv
from pathlib import Path

from kg_ingest.errors import IngestError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
COLUMNS = 1_000
CELLS = 100_000_000
CELL_LENGTH = csv.field_size_limit()
ID_LENGTH = 1_500  # Neo4j cannot index more than 8 kB
LONG_CELL = f"a cell is longer than the limit of {CELL_LENGTH:,} characters"


def check_file(path: Path) -> None:
    if (size := path.stat().st_size) > FILE_BYTES:
        raise IngestError(f"it has {size / 1e9:.1f} GB, and the limit is {FILE_BYTES / 1e9:g} GB. Split it.")


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise IngestError(f"it has {columns:,} columns, and the limit is {COLUMNS:,}.")
    if rows * columns > CELLS:
        raise IngestError(f"it spans {rows:,} rows of {columns} cells, and the limit is {CELLS:,} cells.")


class Allowance:
    """How far a workbook may grow when it is opened: a fixed amount, and more for each byte of the file.

    Real ones stay well within it. A stray cell, a repeat or a shared text can make gigabytes of a few bytes.
    """

    def __init__(self, file_bytes: int) -> None:
        self.unpacked = min(UNPACKED_BYTES, 100_000_000 + 200 * file_bytes)
        self.spanned = 12_000_000 + 5 * file_bytes
        self.cells = 1_000_000 + 2 * file_bytes
        self.characters = 40_000_000 + 20 * file_bytes

    def unpack(self, size: int) -> None:
        if size > self.unpacked:
            raise IngestError(
                f"it unpacks to {size / 1e6:,.0f} MB, and the limit for it is {self.unpacked / 1e6:,.0f} MB."
            )

    def span(self, rows: int, columns: int, copies: int = 1) -> None:
        self.spanned -= rows * columns * copies
        if self.spanned < 0:
            raise IngestError(
                f"a sheet spans {rows:,} rows of {columns:,} cells, most of them empty. "
                "Delete the stray cells below or beside the table."
            )
        check_shape(rows, columns)

    def fill(self, cells: int, characters: int) -> None:
        self.cells -= cells
        self.characters -= characters
        if min(self.cells, self.characters) < 0:
            raise IngestError(
                "it repeats cells or long texts so often that it would fill the memory. Save it as CSV."
            )
