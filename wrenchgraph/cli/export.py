"""`export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wrenchgraph.cli.options import OUTPUT_FILE, home_option, open_plant
from wrenchgraph.cli.output import say

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument(
    "what", type=click.Choice(["failures", "materials", "triples", "histories", "derived", "orders"])
)
@click.option("--out", type=OUTPUT_FILE, required=True, help="A .csv, .tsv, .xlsx, .parquet or .json file.")
@home_option
def export(what: str, out: Path) -> None:
    """Write the top tens, or the graph, to a file.

    `orders` is every work order as it was understood, with what it is counted as.

    `derived` is the work orders whose failure was derived from their text. Correct its failure
    column and ingest it, and those become codes.
    """
    with open_plant() as plant:
        write_file(plant.export(what), out)


def write_file(table: pd.DataFrame, path: Path) -> None:
    from kg_ingest.spreadsheet import write_table

    write_table(table, path)
    as_of = f", as of {table['as_of'].max():%Y-%m-%d}" if "as_of" in table and len(table) else ""
    say(f"Wrote {len(table):,} rows to {path}{as_of}.", *table.attrs.get("notes", ()), aside=True)
