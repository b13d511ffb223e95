"""Text files with a separator between their cells."""

import io
import re

import pandas as pd
import pyarrow as pa

from kg_ingest.errors import IngestError
from kg_ingest.read import limits
from kg_ingest.read.encodings import decoded
from kg_ingest.read.grids import Grid, tidied
from kg_ingest.read.header_row import HEADER_WITHIN, Recognise, find_header
from kg_ingest.read.quoting import split_line, split_rows
from kg_ingest.spreadsheet import unescaped

SEPARATORS = "\t;,|"  # where two fit alike, the first is the less likely to stand in a text

_MARKUP = re.compile(r"(?i)\s*(<(\?xml|!doctype|html|table|meta|head|style|div)\b|mime-version:)")


def text_grid(content: bytes, encoding: str | None, recognise: Recognise) -> tuple[Grid, list[str]]:
    text, notes = decoded(content, encoding)
    if _MARKUP.match(text):
        raise IngestError("it is a web page or XML. Open it in a spreadsheet, and save it as XLSX or CSV.")
    lines = io.StringIO(text.removesuffix("\x1a"), newline=None).readlines()
    del text
    if named := re.fullmatch(r'(?i)"?sep=([^\w"\n])"?[,;\s]*', lines[0] if lines else ""):
        separator, lines[0] = named[1], "\n"
    else:
        fits = {separator: _fit(lines, separator, recognise) for separator in SEPARATORS}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else ","
    rows, starts, broken = split_rows(lines, separator)
    head = rows[: 2 * HEADER_WITHIN].to_pylist()
    top = find_header(head, recognise).place
    header, body, numbers = head[top] if head else (), rows[top + 1 :], pd.Index(starts[top + 1 :])
    widths = pd.Series(body.value_lengths().to_numpy().astype("int64"), index=numbers)
    limits.check_shape(len(body), max(len(header), widths.to_numpy().max(initial=0)))
    cells = tidied(_columns(body, widths)).apply(unescaped)
    typed = pd.DataFrame(False, index=numbers, columns=cells.columns)
    return Grid(list(header), cells, typed, widths, broken, separator=separator), notes


def _fit(lines: list[str], separator: str, recognise: Recognise) -> tuple[int, ...]:
    """How well a separator makes a header, and rows of its width under it."""
    rows = [split_line(line, separator) for line in lines[:HEADER_WITHIN]] or [[]]
    header = find_header(rows, recognise)
    width = len(rows[header.place])
    alike = sum(len(row) in (width, width + 1) for row in rows[header.place :])
    return (header.lead, header.is_text, alike, width) if width > 1 else ()


def _columns(rows: pa.ListArray, widths: pd.Series) -> pd.DataFrame:
    """Rows of any length as columns, without a Python object for each missing cell."""
    cells = pd.array(rows.flatten(), dtype="str")
    starts = widths.cumsum() - widths
    columns = {
        place: cells.take((starts + place).where(widths > place, -1).to_numpy(), allow_fill=True)
        for place in range(widths.to_numpy().max(initial=0))
    }
    return pd.DataFrame(columns, index=widths.index)
