"""From files, folders and DataFrames to checked records. Nothing here touches the graph."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from cypher import schema
from kg_ingest.errors import IngestError
from kg_ingest.names import nearest, squashed
from kg_ingest.options import ReadOptions
from kg_ingest.read.files import SUFFIXES
from kg_ingest.read.sheets import Sheet, read_sheets
from kg_ingest.recognise.headers import TABLES
from kg_ingest.recognise.layout import (
    Layout,
    check_columns_exist,
    check_layout,
    find_layout,
    header_recogniser,
    named_table,
)
from kg_ingest.report import REJECT_COLUMNS
from kg_ingest.tables.design import read_materials, read_parts
from kg_ingest.tables.maintenance import read_failures, read_machines, read_readings
from kg_ingest.tables.records import Records, combined
from kg_ingest.tables.rows import Rows
from kg_ingest.tables.work_orders import read_failure_report, read_work_orders

Source: TypeAlias = Path | str | pd.DataFrame


def open_tables(sources: Sequence[Source], options: ReadOptions) -> list[Rows]:
    recognise = header_recogniser(options)
    files = [(read_sheets(file, options, recognise), table) for file, table in _files(sources, options.table)]
    if not files:
        raise IngestError("There is nothing to load: name a file or a folder.")
    check_columns_exist(options, [sheet for sheets, _ in files for sheet in sheets])
    tables = [rows for sheets, table in files for rows in _file_tables(sheets, table, options)]
    if not any(TABLES[rows.table].keeps_others for rows in tables):
        fields = [name for rows in tables for name in TABLES[rows.table].fields]
        for name in (name for rows in tables for name in rows.picks if name not in fields):
            raise IngestError(f"{tables[0].table} has no field {name}. {nearest(name, fields)}")
    return tables


def read_records(tables: list[Rows], known_units: Mapping[str, str], source: str) -> dict[str, Records]:
    """The records of each kind of table, in the order in which they are written."""

    def of(table: str) -> list[Rows]:
        return [rows for rows in tables if rows.table == table]

    findings = [read_failure_report(rows) for rows in of("failure_report")]
    if findings and not of("work_orders"):
        raise IngestError("A failure report only adds to work orders. Load it in one call with their file.")
    report = pd.concat(findings, ignore_index=True).assign(matched=False) if findings else None
    materials = [read_materials(rows, source) for rows in of("materials")]
    units = dict(known_units)
    for records in materials:
        units.update(records.named(schema.HAS_VALUE[schema.MATERIAL])[["id", "unit"]].to_numpy())
    files = {
        "materials": materials,
        "parts": [read_parts(rows, units) for rows in of("parts")],
        "machines": [read_machines(rows) for rows in of("machines")],
        "failures": [read_failures(rows) for rows in of("failures")],
        "work_orders": [read_work_orders(rows, report) for rows in of("work_orders")],
        "readings": [read_readings(rows) for rows in of("readings")],
    }
    if report is not None and (unmatched := (~report["matched"]).sum()):
        of("failure_report")[0].report.notes.append(
            f"Rows that match no work order of this load: {unmatched:,}."
        )
    _check_units_apply(tables)
    for rows in tables:
        rows.report.ignored = [header for header in rows.cells if header not in (*rows.used, *REJECT_COLUMNS)]
    for table in files:
        _note_overridden(of(table), files[table])
    return {table: combined(records) for table, records in files.items() if records}


def _note_overridden(tables: list[Rows], files: list[Records]) -> None:
    if len(files) > 1:
        keys = pd.concat([records.rows["wg_key"] for records in files], keys=range(len(files)))
        for place, count in keys.duplicated(keep="last").groupby(level=0).sum().items():
            if count:
                tables[place].report.notes.append(f"Records that a later file replaces: {count:,}.")


def _check_units_apply(tables: list[Rows]) -> None:
    """A misspelt name would leave its column to be read without the unit."""
    for name in tables[0].options.units:
        if not any(squashed(name) in rows.unit_names for rows in tables):
            hint = nearest(name, dict.fromkeys(header for rows in tables for header in rows.cells))
            raise IngestError(
                f"A unit is given, but there is no column or property {name} with numbers. {hint}"
            )


def _files(sources: Sequence[Source], table: str | None) -> Iterator[tuple[Path | pd.DataFrame, str | None]]:
    """Each file, with its table where that is known."""
    for source in sources:
        if isinstance(source, pd.DataFrame):
            yield source, table
        elif not (path := Path(source)).is_dir():
            yield path, table or named_table(path.stem)
        else:
            files = [f for f in sorted(path.glob("[!.~]*")) if f.suffix.lower() in SUFFIXES and f.is_file()]
            if not files:
                raise IngestError(f"{path} holds no CSV, TSV, XLSX or Parquet file.")
            yield from ((file, named_table(file.stem) or table) for file in files)


def _file_tables(sheets: list[Sheet], table: str | None, options: ReadOptions) -> list[Rows]:
    """Of a workbook: the sheets named after a table, and those of the first table among the others."""
    found: list[tuple[Sheet, Layout, bool]] = []
    errors = []
    for sheet in sheets:
        named = named_table(sheet.tabs[0]) if sheet.tabs and not options.table else None
        try:
            layout = find_layout(sheet, named or table, options)
            if layout.missing:
                check_layout(layout, sheet)
            found.append((sheet, layout, bool(named)))
        except IngestError as error:
            if named:
                raise
            errors.append((len(sheet.cells), error))
    if not found:
        raise max(errors, key=lambda entry: entry[0])[1]
    main = min((layout.table for _, layout, _ in found), key=list(TABLES).index)
    tables = []
    for sheet, layout, is_named in found:
        if is_named or layout.table == main or not TABLES[layout.table].signs:
            check_layout(layout, sheet)
            tables.append(Rows(sheet, layout, options))
    for sheet in sheets:
        if not any(rows.sheet is sheet for rows in tables):
            tables[0].report.notes.append(f"Left out {sheet.name}, which has other columns.")
    return tables
