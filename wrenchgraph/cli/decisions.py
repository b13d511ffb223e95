"""`confirm` and `choose`."""

from typing import Any

import click

from wrenchgraph.cli.options import DAY, open_plant
from wrenchgraph.cli.output import say


@click.command()
@click.argument("machine")
@click.argument("failure")
@click.option("--symptom", default="", help="What was seen.")
@click.option("--remedy", default="", help="What fixed it.")
@click.option("--order", default="", help="Its number. Default: the machine's order of that day.")
@click.option("--day", type=DAY, help="Default: today.")
def confirm(machine: str, failure: str, **said: Any) -> None:
    """Record what a breakdown turned out to be."""
    from kg_ingest.load.sightings import JOINED

    with open_plant() as plant:
        report = plant.confirm(machine, failure, **said)
    say(*(note for note in report.tables[0].notes if note.startswith(JOINED)))
    say(f"{report.tables[0].source}. To take that back: wrenchgraph unload {report.load}")


@click.command()
@click.argument("part")
@click.argument("material")
@click.option("--reason", required=True, help="Why, for whoever comes after you.")
@click.option("--name", default="", help="Of a new part.")
@click.option("--require", multiple=True, help="A limit to keep with the part.")
def choose(part: str, material: str, **described: Any) -> None:
    """Record the material chosen for a part, and why."""
    with open_plant() as plant:
        report = plant.choose(part, material, **described)
    say(f"{report.tables[0].source}. To take that back: wrenchgraph unload {report.load}")
