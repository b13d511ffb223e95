"""`status`."""

from typing import Any

import click

from wrenchgraph.cli.options import home_option, open_plant
from wrenchgraph.cli.output import print_data, print_table, say


@click.command()
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@home_option
def status(form: str) -> None:
    """Show what the graph holds, its loads and its runs."""
    with open_plant() as plant:
        facts = plant.status()
    if form == "json":
        print_data(facts, form)
    else:
        _show(facts)


def _show(facts: dict[str, Any]) -> None:
    say(f"Workspace: {facts['home']}", f"Graph: {facts['graph']}")
    held = [f"{count:,} {name}" for name, count in facts["counts"].items() if count]
    say(f"Holds: {', '.join(held)}" if held else "The graph is empty. Load files with `wrenchgraph ingest`.")
    say("", *facts["readiness"]["summary"], *facts["readiness"]["warnings"])
    for task, state in facts["tasks"].items():
        if live := state["live"]:
            say("", f"Live {task} model: {live['model']}, from run {live['trained_by']}. {live['message']}")
        if last := state["published"]:
            say(f"Results as of {last['as_of']:%Y-%m-%d}, written {last['started']:%Y-%m-%d %H:%M} UTC.")
    _list("Loads", facts["loads"][::-1], ["load", "started", "records", "complete", "sources"])
    _list("Newest runs", facts["runs"], ["run", "task", "step", "model", "outcome", "message"])


def _list(title: str, rows: list[dict[str, Any]], columns: list[str]) -> None:
    if rows:
        say("", title)
        shown = [row | {"started": f"{row['started']:%Y-%m-%d %H:%M}"} for row in rows]
        print_table(columns, ([row[name] for name in columns] for row in shown))
