"""`backup` and `restore`."""

from pathlib import Path

import click

from wrenchgraph.cli.options import OUTPUT_FILE, home_option, open_plant
from wrenchgraph.cli.output import say


@click.command()
@click.argument("file", type=OUTPUT_FILE)
@home_option
def backup(file: Path) -> None:
    """Write the graph and its models to one portable archive."""
    with open_plant() as plant:
        say(f"Wrote {file}: {_listed(plant.backup(file))}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--replace", is_flag=True, help="Put the backup in place of all that wrenchgraph keeps in the graph."
)
@home_option
def restore(file: Path, replace: bool) -> None:
    """Read an archive from either store into an empty graph."""
    with open_plant() as plant:
        say(f"Restored {_listed(plant.restore(file, replace=replace))}.")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
