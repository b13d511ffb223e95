"""`train`, `score`, `refresh` and `rollback`."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jobs.tasks.task import TASKS
from wrenchgraph.cli.export import write_file
from wrenchgraph.cli.options import (
    DAY,
    OUTPUT_FILE,
    device_option,
    home_option,
    open_plant,
    seed_option,
    task_option,
)
from wrenchgraph.cli.output import say

if TYPE_CHECKING:
    from jobs.registry.runs import Run

model_option = click.option(
    "--model",
    help="auto, evidence, akgp, akcisr (failures only) or counts. A named model always goes live; "
    "by default auto does, if it is no worse than counting and the live model.",
)
as_of_option = click.option(
    "--as-of", type=DAY, metavar="YYYY-MM-DD", help="Default: the day after the newest corrective order."
)
out_option = click.option(
    "--out", type=OUTPUT_FILE, help="Write the scores to this file, and leave the graph alone."
)


@click.command()
@task_option
@model_option
@device_option
@seed_option
@home_option
def train(task: str | None, model: str | None, device: str, seed: int) -> None:
    """Train new models on what the graph holds."""
    with open_plant() as plant:
        show_runs(plant.train(task, model=model, device=device, seed=seed))


@click.command()
@task_option
@as_of_option
@out_option
@device_option
@home_option
def score(task: str | None, as_of: datetime | None, out: Path | None, device: str) -> None:
    """Write the top tens back, from the live models."""
    with open_plant() as plant:
        if out:
            write_file(plant.preview(task or "failures", as_of=as_of, device=device), out)
        else:
            show_runs(plant.score(task, as_of=as_of, device=device))


@click.command()
@task_option
@model_option
@as_of_option
@out_option
@device_option
@seed_option
@home_option
def refresh(
    task: str | None, model: str | None, as_of: datetime | None, out: Path | None, device: str, seed: int
) -> None:
    """Train, then score."""
    with open_plant() as plant:
        if out:
            task = task or "failures"
            write_file(
                plant.preview(task, as_of=as_of, retrain=True, model=model, device=device, seed=seed), out
            )
        else:
            show_runs(plant.refresh(task, model=model, device=device, seed=seed, as_of=as_of))


@click.command()
@click.option("--task", type=click.Choice(TASKS), help="Default: each that has an earlier model.")
@device_option
@home_option
def rollback(task: str | None, device: str) -> None:
    """Go back to the model before, and publish from it.

    Scheduled jobs keep that model until you run `train` or `refresh` by hand.
    """
    with open_plant() as plant:
        show_runs(plant.rollback(task, device=device))


def show_runs(runs: list[Run]) -> None:
    say(*runs)
