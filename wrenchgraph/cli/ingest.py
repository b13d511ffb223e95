"""`ingest` and `unload`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg_ingest.recognise.knowledge import TABLES
from wrenchgraph.cli.asking import ask, is_attended
from wrenchgraph.cli.options import format_option, open_plant
from wrenchgraph.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    from kg_ingest.report import LoadReport, TableReport

SHOWN_TYPES = 12


def _pairs(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    split = str.rsplit if option.name == "count" else str.split
    pairs = [[side.strip() for side in split(text, "=", 1)] for text in texts]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise click.BadParameter(f"write it as {option.metavar}")
    if len(dict(pairs)) < len(pairs):
        raise click.BadParameter("a name is given twice")
    return dict(pairs)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--as", "table", type=click.Choice(list(TABLES)), help="Default: by the file's name or its columns."
)
@click.option(
    "--map",
    "columns",
    metavar="FIELD=COLUMN",
    multiple=True,
    callback=_pairs,
    help="A+B joins two columns; A|B takes the first that is filled.",
)
@click.option("--mapping", type=click.Path(path_type=Path), help="A TOML file with these options, and more.")
@click.option(
    "--unit", "units", metavar="COLUMN=UNIT", multiple=True, callback=_pairs, help="Where the file has none."
)
@click.option("--machine", metavar="NAME", help="The one that a file without a machine column is about.")
@click.option("--preventive", metavar="TYPE", multiple=True, help="One more type that is planned work.")
@click.option("--corrective", metavar="TYPE", multiple=True, help="A type whose orders are all failures.")
@click.option(
    "--count",
    metavar="VALUE=AS",
    multiple=True,
    callback=_pairs,
    help="Count a type, status or text as failure, preventive, cancelled, ignored or by-text.",
)
@click.option("--ids", type=click.Choice(["same", "different"]), help="Of 1001, 001001 and 1001.0.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="Make no attribute or value of this column.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="Take this column for nothing at all.")
@click.option("--date-order", type=click.Choice(["day-first", "month-first", "year-first"]))
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark.")
@click.option("--sheet", help="Default: every sheet with the table's header.")
@click.option("--encoding", help="Default: UTF-8, UTF-16 or Windows-1252.")
@click.option("--timezone", metavar="ZONE", help="The plant's, such as Europe/Berlin, for times with a zone.")
@click.option("--ask-again", is_flag=True, help="Pass over the answers about earlier files of this kind.")
@click.option("--starter-materials", is_flag=True, help="Load typical values for common materials.")
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and change nothing.")
@format_option
def ingest(
    paths: tuple[Path, ...], starter_materials: bool, dry_run: bool, form: str, **options: Any
) -> None:
    """Load CSV, TSV, XLSX, XLS, ODS or Parquet files, or folders of them.

    Loading again is safe: a file changes only the records and the columns that it has.
    """
    if not paths and not starter_materials:
        raise click.UsageError("Name a file or a folder, or give --starter-materials.")
    if starter_materials and dry_run:
        raise click.UsageError("--dry-run is for your own files: leave out --starter-materials.")
    with open_plant() as plant:
        asking = ask if is_attended() else None
        reports = [plant.ingest(paths, dry_run=dry_run, ask=asking, **options)] if paths else []
        if starter_materials:
            reports.append(plant.load_starter_catalogue())
        readiness = None if dry_run else plant.readiness()
    if form == "table":
        for report in reports:
            _print_load(report)
        if readiness and readiness["summary"]:
            say("", "Readiness", *(f"  {line}" for line in readiness["summary"]))
            say(*(f"  ! {line}" for line in readiness["warnings"]))
    elif form == "json":
        print_data({"loads": [asdict(report) for report in reports], "readiness": readiness}, form)
    else:
        _print_changes_as_csv(reports)


@click.command()
@click.argument("load")
def unload(load: str) -> None:
    """Take a load out again; `status` lists them."""
    with open_plant() as plant:
        deleted = plant.unload(load)
    say(f"Deleted {deleted:,} nodes. The graph is as the other loads alone would have left it.")


def _print_load(report: LoadReport) -> None:
    for table in report.tables:
        _print_reading(table)
        if report.dry_run and table.sample:
            print_table(list(table.sample[0]), (list(row.values()) for row in table.sample))
        say("")
    say("Dry run: nothing was written. It would leave:" if report.dry_run else f"Load {report.load}:")
    for name, changes in report.changes.items():
        say(
            f"  {name}: {changes.added:,} added, {changes.changed:,} changed, {changes.unchanged:,} unchanged"
        )
    if report.rejected:
        say(f"  rows rejected: {report.rejected:,}")


def _print_reading(table: TableReport) -> None:
    vendor = f" from {table.vendor}" if table.vendor else ""
    filtered = f", less {table.filtered:,} that the mapping leaves out" if table.filtered else ""
    say(f"{table.source}: {table.rows:,} rows of {table.table}{vendor}{filtered}")
    for title, columns in (
        ("fields", table.columns),
        ("values", table.values),
        ("attributes", table.attributes),
    ):
        if columns:
            pairs = (name if name == column else f"{name} <- {column}" for name, column in columns.items())
            say(f"  {title}: {'; '.join(pairs)}")
    if table.ignored:
        say(f"  ignored: {'; '.join(table.ignored)}")
    say(*(f"  rows left out, which {why}: {count:,}" for why, count in table.left_out.items()))
    for counted_as in ("corrective", "preventive", "cancelled", "ignored"):
        met = [t for t in table.types if t["counted_as"] == counted_as]
        for one in met[:SHOWN_TYPES]:
            say(f"  counted as {counted_as}: {one['type'] or 'no type'} ({one['orders']:,}), {one['reason']}")
        if rest := met[SHOWN_TYPES:]:
            say(f"  counted as {counted_as}: {sum(t['orders'] for t in rest):,} more, of {len(rest)} types")
    say(*(f"  {note}" for note in table.notes))
    if table.rejected:
        where = f", in {table.rejects_file}" if table.rejects_file else ""
        say(f"  rejected: {table.rejected:,}{where}", *(f"    {reason}" for reason in table.reasons))


def _print_changes_as_csv(reports: list[LoadReport]) -> None:
    import pandas as pd

    rows = [
        {
            "load": report.load,
            "table": name,
            **asdict(changes),
            "rejected": sum(table.rejected for table in report.tables if table.table == name),
        }
        for report in reports
        for name, changes in report.changes.items()
    ]
    print_data(pd.DataFrame(rows), "csv")
