"""`export`, `backup` and `restore`."""

from pathlib import Path
from typing import get_args

import click

from jobs.operations import Export
from wrenchgraph.cli.options import OUTPUT_FILE, open_plant
from wrenchgraph.cli.output import say, write_file


@click.command()
@click.argument("what", type=click.Choice(get_args(Export)))
@click.option("--out", type=OUTPUT_FILE, required=True, help="A .csv, .tsv, .xlsx, .parquet or .json file.")
@click.option("--class", "machine_class", default="", help="For fmea: a machine type, model or the like.")
def export(what: str, out: Path, machine_class: str) -> None:
    """Write the top tens, or the graph, to a file.

    `watch` is every machine's chance of a breakdown within 7 and 30 days.

    `orders` is every work order as it was understood, with what it is counted as.

    `derived` is the work orders whose failure was derived from their text. Correct it and
    ingest it, and those codes hold and teach.

    `fmea` is each class of machine's components and failure modes, to start an FMEA from.
    """
    with open_plant() as plant:
        write_file(plant.export(what, machine_class=machine_class), out)


@click.command()
@click.argument("file", type=OUTPUT_FILE)
def backup(file: Path) -> None:
    """Write the graph and its models to one portable archive."""
    with open_plant() as plant:
        say(f"Wrote {file}: {_listed(plant.backup(file))}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--replace", is_flag=True, help="Put the backup in place of all that wrenchgraph keeps in the graph."
)
def restore(file: Path, replace: bool) -> None:
    """Read an archive from either store into an empty graph."""
    with open_plant() as plant:
        say(f"Restored {_listed(plant.restore(file, replace=replace))}.")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
