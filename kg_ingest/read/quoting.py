"""Lines to rows of cells. A row with broken quoting is read as it was meant, or else marked, alone."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg_ingest.errors import IngestError
from kg_ingest.read import limits
from kg_ingest.read.header_row import data_columns

_MOST_LINES = 30  # of a row that needs mending
_MOST_QUOTES = 2 * limits.COLUMNS


def split_rows(lines: list[str], separator: str) -> tuple[pa.ListArray, Sequence[int], list[int]]:
    """The rows, the line on which each starts, and the lines of those that stay broken."""
    texts, starts = pa.array(lines, pa.large_string()), range(1, len(lines) + 1)
    if not pc.any(pc.match_substring(texts, '"')).as_py():
        return pc.split_pattern(pc.utf8_rtrim(texts, "\n"), separator), starts, []
    with suppress(csv.Error):
        rows = list(map(tuple, csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
        if len(rows) == len(lines):
            return _listed(rows), starts, []
    rows, own_starts, broken = _split_row_by_row(lines, separator)
    return _listed(rows), own_starts, broken


def _listed(rows: list[tuple[str, ...]]) -> pa.ListArray:
    """Three times as quick as Arrow is with the nested lists."""
    ends = np.fromiter(accumulate(map(len, rows), initial=0), "int32")
    return pa.ListArray.from_arrays(ends, pa.array(list(chain.from_iterable(rows)), pa.large_string()))


def _split_row_by_row(lines: list[str], separator: str) -> tuple[list[tuple[str, ...]], list[int], list[int]]:
    rows: list[tuple[str, ...]] = []
    starts, broken, done = [], [], 0
    widths = [len(split_line(line, separator)) for line in lines[:200]]
    width = mode([width for width in widths if 2 * width > max(widths)] or [1])
    while done < len(lines):
        first, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                end = first + reader.line_num
                if end > done + 1 and _swallows_rows(lines[done:end], rows[-1:], separator, width):
                    raise csv.Error
                rows.append(tuple(row))
                starts.append(done + 1)
                done = end
        except csv.Error:
            if len(lines[done]) > limits.CELL_LENGTH:
                raise IngestError(f"line {done + 1}: {limits.LONG_CELL}.") from None
            mended, taken = _mended(lines[done : done + _MOST_LINES], separator, width)
            rows.append(tuple(mended or split_line(lines[done], separator)))
            starts.append(done + 1)
            if not mended:
                broken.append(done + 1)
            done += taken
    return rows, starts, broken


def split_line(line: str, separator: str) -> list[str]:
    """One line by itself, whatever its quoting."""
    return next(
        csv.reader([line[: limits.CELL_LENGTH].rstrip("\n")], delimiter=separator, skipinitialspace=True)
    )


def _swallows_rows(lines: list[str], before: list[tuple[str, ...]], separator: str, width: int) -> bool:
    """Whether a cell of several lines holds a row, as when an inch mark closes a quotation left open."""
    likely = [cells for line in lines[1:] if len(cells := split_line(line, separator)) == width]
    if not likely:
        return False
    shapes = [data_columns(row) for row in (*before, lines[0].rstrip().split(separator)) if len(row) == width]
    # The end of a true cell of several lines is followed by the rest of its own row, which has such a shape.
    opened = len(split_line(lines[0], separator)) - 1
    return any(
        (shape := data_columns(cells)) and shape in shapes and (shape[0] < opened or len(likely) > 1)
        for cells in likely
    )


def _mended(lines: list[str], separator: str, width: int) -> tuple[list[str] | None, int]:
    """The first row, and how many lines it takes. Only a mark before a separator closes a cell."""
    mark = re.escape(separator)
    cell = re.compile(rf'{mark} *(?:"(.*?)" *(?={mark}|\Z)|([^{mark}]*))', flags=re.DOTALL)
    text = ""
    for taken, line in enumerate(lines, 1):
        text += line
        if text.count('"') > _MOST_QUOTES or (taken > 1 and len(split_line(line, separator)) >= width):
            break
        for escaped in (text.replace('\\"', "\0"), text):  # a path may end in a backslash
            found = cell.findall(separator + escaped.rstrip("\n"))
            is_open = any(bare.startswith('"') and bare.count('"') % 2 for _, bare in found)
            if len(found) == width and not is_open:
                return [
                    (quoted.replace('""', '"') or bare).replace("\0", '"') for quoted, bare in found
                ], taken
    return None, 1
