"""`status`."""

from typing import Any

import click

from wrenchgraph.cli.options import home_option, open_plant
from wrenchgraph.cli.output import print_data, print_table, say
from wrenchgraph.cli.schedule import show_jobs

LOADS_SHOWN = 10
METRICS = {"hit@1": "first", "hit@3": "in top 3", "hit@10": "in top 10"}


@click.command()
@click.option(
    "--check", is_flag=True, help="Say only what is stale or failing, and exit with 1 if anything is."
)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@home_option
def status(check: bool, form: str) -> None:
    """Show what the graph holds, its runs, and whether all is well."""
    with open_plant() as plant:
        facts = plant.status()
    if form == "json":
        print_data(facts, form)
    else:
        if not check:
            _show(facts)
        say(*(f"Problem: {problem}" for problem in facts["problems"]))
        say(*["Nothing is stale or failing."] * facts["ok"])
    if check and not facts["ok"]:
        raise click.exceptions.Exit(1)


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
    _show_ages(facts["ages"])
    _show_accuracy(facts["live_accuracy"])
    _list(
        "Newest loads",
        facts["loads"][::-1][:LOADS_SHOWN],
        ["load", "started", "records", "complete", "sources"],
    )
    _list("Newest runs", facts["runs"], ["run", "task", "step", "model", "outcome", "message"])
    if facts["jobs"]:
        say("", "Jobs")
        show_jobs(facts["jobs"])
    say("", *facts["notes"])


def _show_ages(ages: dict[str, float | None]) -> None:
    words = {
        "record_days": "newest corrective order {:,.0f} days",
        "load_days": "last load {:,.1f} days",
        "results_hours": "results {:,.1f} hours",
    }
    if known := [words[name].format(age) for name, age in ages.items() if age is not None]:
        say("", f"Age: {', '.join(known)}.")


def _show_accuracy(accuracy: dict[str, Any] | None) -> None:
    if accuracy:
        cases = (
            f"{accuracy['cases']:,} failures that came afterwards, {accuracy['first']} to {accuracy['last']}"
        )
        say("", f"Live accuracy, on the {cases}")
        sides = {"model": "published top ten", "baseline": "machine's Pareto"}
        rows = (
            [name, *(f"{accuracy[side][metric]:.0%}" for metric in METRICS)] for side, name in sides.items()
        )
        print_table(["", *METRICS.values()], rows, right=list(METRICS.values()))


def _list(title: str, rows: list[dict[str, Any]], columns: list[str]) -> None:
    if rows:
        say("", title)
        shown = [row | {"started": f"{row['started']:%Y-%m-%d %H:%M}"} for row in rows]
        print_table(columns, ([row[name] for name in columns] for row in shown))
