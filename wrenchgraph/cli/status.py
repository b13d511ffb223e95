"""`status`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from wrenchgraph.answers import question
from wrenchgraph.cli.options import open_plant
from wrenchgraph.cli.output import print_data, print_table, say
from wrenchgraph.cli.schedule import show_jobs

if TYPE_CHECKING:
    from jobs.registry.accuracy import LiveAccuracy
    from wrenchgraph.answers.status import Status

LOADS_SHOWN = 10
METRICS = {"hit@1": "first", "hit@3": "in top 3", "hit@10": "in top 10"}


@click.command()
@click.option(
    "--check", is_flag=True, help="Say only what is stale or failing, and exit with 1 if anything is."
)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
def status(check: bool, form: str) -> None:
    """Show what the graph holds, its runs, and whether all is well."""
    with open_plant() as plant:
        found: Status = plant.answer(question("status"))
    if form == "json":
        print_data(found.plain(), form)
    else:
        if not check:
            _show(found)
        say(*[f"Problem: {problem}" for problem in found.problems] or ["Nothing is stale or failing."])
    if check and not found.ok:
        raise click.exceptions.Exit(1)


def _show(found: Status) -> None:
    say(f"Workspace: {found.home}", f"Graph: {found.graph}")
    held = [f"{count:,} {name}" for name, count in found.counts.items() if count]
    say(f"Holds: {', '.join(held)}" if held else "The graph is empty. Load files with `wrenchgraph ingest`.")
    say("", *found.readiness["summary"], *found.readiness["warnings"])
    for task, state in found.tasks.items():
        if live := state.live:
            say("", f"Live {task} model: {live.model}, from run {live.trained_by}. {live.message}")
        if last := state.published:
            say(f"Results as of {last.as_of:%Y-%m-%d}, written {last.started:%Y-%m-%d %H:%M} UTC.")
    ages = {
        "newest corrective order {:,.0f} days": found.ages.record_days,
        "last load {:,.1f} days": found.ages.load_days,
        "results {:,.1f} hours": found.ages.results_hours,
    }
    if known := [words.format(age) for words, age in ages.items() if age is not None]:
        say("", f"Age: {', '.join(known)}.")
    if found.live_accuracy:
        _show_accuracy(found.live_accuracy)
    _list(
        "Newest loads", found.loads[::-1][:LOADS_SHOWN], ["load", "started", "records", "complete", "sources"]
    )
    _list("Newest runs", found.runs, ["run", "task", "step", "model", "outcome", "message"])
    if found.jobs:
        say("", "Jobs")
        show_jobs(found.jobs)
    say("", *found.notes)


def _show_accuracy(live: LiveAccuracy) -> None:
    say(
        "", f"Live accuracy, on the {live.cases:,} failures that came afterwards, {live.first} to {live.last}"
    )
    sides = {"published top ten": live.model, "machine's Pareto": live.baseline}
    rows = ([name, *(f"{side[metric]:.0%}" for metric in METRICS)] for name, side in sides.items())
    print_table(["", *METRICS.values()], rows, right=list(METRICS.values()))


def _list(title: str, rows: list[Any], columns: list[str]) -> None:
    if rows:
        say("", title)
        shown = [vars(row) | {"started": f"{row.started:%Y-%m-%d %H:%M}"} for row in rows]
        print_table(columns, ([row[name] for name in columns] for row in shown))
