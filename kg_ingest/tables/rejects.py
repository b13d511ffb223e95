"""Rows that cannot be loaded go to a file, which can be mended and loaded in its turn."""

import hashlib
from pathlib import Path

import pandas as pd

from kg_ingest.errors import IngestError
from kg_ingest.report import REJECT_COLUMNS
from kg_ingest.spreadsheet import csv_text, write_table
from kg_ingest.tables.rows import UNDATED, Rows

# More rejects than both of these, or than half the rows, show that the file is misread as a whole.
MANY_ROWS = 10
MANY_SHARE = 0.1
SHOWN = 5


def set_aside(rows: Rows, folder: Path | None) -> None:
    """Report the rejected rows and, given a folder, write them there. Refuses a table with many."""
    report, reasons = rows.report, rows.reasons.dropna()
    if reasons.empty:
        return
    places = rows.sheet.places.loc[reasons.index]
    lines = places["line"].astype("str")
    lines = lines + " of " + places["tab"] if len(rows.sheet.tabs) > 1 else lines
    report.rejected = len(reasons)
    report.reasons = ("line " + lines + ": " + reasons)[~reasons.duplicated()].head(SHOWN).tolist()
    if len(marks := rows.sheet.decimal_marks) == 1:  # the rejected rows alone may not show it
        rows.inquiry.showed["decimal"] = "comma" if marks == {","} else "point"
    if folder:
        line, reason, overflow = REJECT_COLUMNS
        cells, beyond = _as_written(rows, reasons.index), places["overflow"].replace("", "(empty)")
        beyond = beyond.fillna(cells.get(overflow, beyond))
        cells = cells.drop(columns=list(REJECT_COLUMNS), errors="ignore")
        # An ignored column may hold personal details; only a shifted row cannot be mended without it.
        private = cells.columns.intersection(report.ignored).difference(
            [*rows.options.keep, *rows.options.skip]
        )
        cells.loc[beyond.isna(), private] = None
        rejects = pd.concat([lines.rename(line), reasons.rename(reason), cells], axis=1)
        if beyond.notna().any():
            rejects[overflow] = beyond
        report.rejects_file = str(_write_once(rejects, folder, Path(rows.sheet.file).stem))
    total = len(rows.cells)
    misread = (reasons != UNDATED).sum()  # an order that is still open may have no date yet
    if (
        len(reasons) >= total
        or len(reasons) > max(2, total / 2)
        or misread > max(MANY_ROWS, MANY_SHARE * total)
    ):
        where = f"\nAll of them are in {report.rejects_file}." if folder else ""
        raise IngestError(
            f"{report.source}: {len(reasons):,} of {total:,} rows cannot be read as {report.table}, "
            "so nothing was loaded." + "".join(f"\n  {reason}" for reason in report.reasons) + where
        )


def _as_written(rows: Rows, which: pd.Index) -> pd.DataFrame:
    """A spreadsheet's own numbers become text, so they take the decimal mark of the text beside them."""
    cells, mark = rows.sheet.cells.loc[which], rows.options.decimal
    if mark == "point" or (mark is None and rows.sheet.decimal_marks != {","}):
        return cells
    with_comma = cells.apply(lambda column: column.str.replace(r"^(-?\d+)\.(\d+)$", r"\1,\2", regex=True))
    return cells.mask(rows.sheet.typed.loc[which] & cells.columns.isin(rows.numeric), with_comma)


def _write_once(rejects: pd.DataFrame, folder: Path, stem: str) -> Path:
    """Named by its content, and never written over: someone may be mending it."""
    digest = hashlib.sha256(csv_text(rejects).encode()).hexdigest()[:8]
    path = folder / f"{stem[:100]}-rejects-{digest}.csv"
    if not path.exists():
        write_table(rejects, path)
    return path
