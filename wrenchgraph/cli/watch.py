"""`watch`."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Any

import click

from recommender.text.wording import counted, failure_label
from wrenchgraph.answers import question
from wrenchgraph.cli.options import DAY, by_loss_option, format_option, open_plant, pause_collector
from wrenchgraph.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    from wrenchgraph.answers.common.suspects import Suspect
    from wrenchgraph.answers.watch import WatchList

NUMBERS = {"hours": "downtime_hours", "cost": "cost", "came": "breakdowns"}


@click.command()
@click.option("--days", type=int, default=7, show_default=True, help="How far to look ahead.")
@click.option("--under", metavar="PARENT", help="Only this line, site or other group.")
@by_loss_option
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="Rows to show.")
@click.option("--as-of", type=DAY, metavar="YYYY-MM-DD", help="Default: after the newest breakdown.")
@click.option("--explain", is_flag=True, help="Show each machine's three likeliest failures.")
@format_option
def watch(explain: bool, form: str, **asked: Any) -> None:
    """Show the machines likeliest to break down soon, and why."""
    pause_collector()
    with open_plant() as plant:
        found = plant.answer(question("watch"), **asked)
    if form == "table":
        show_watch(found, explain)
    else:
        print_data(found.items, form, [_title(found), *found.notes, found.track_record])


def show_watch(found: WatchList, explain: bool = False) -> None:
    say(_title(found), *found.notes, "")
    if found.items.empty:
        say("No machine is in service.")
        return
    filled = found.items.dropna(axis="columns", how="all")
    numbers = {title: column for title, column in NUMBERS.items() if column in filled}
    rows = [
        [
            row.rank,
            "\n".join(filter(None, [row.machine, row.name, row.parent])),
            _chance(row.probability),
            *(_number(getattr(row, column)) for column in numbers.values()),
            "\n".join(row.reasons),
            "\n".join(map(_suspected, found.failures_of(row.machine)[: None if explain else 1])),
        ]
        for row in found.rows
    ]
    columns = ["#", "machine", "chance", *numbers, "why", *(["likeliest"] if found.likely_failures else [])]
    print_table(columns, [row[: len(columns)] for row in rows], right=["#", "chance", *numbers], spaced=True)
    say("", _totals(found), found.track_record)


def _title(found: WatchList) -> str:
    last = found.as_of + timedelta(found.days - 1)
    scope = f" of {found.under}" if found.under else ""
    return (
        f"Watch list{scope}, as of {found.as_of:%Y-%m-%d}: {counted(found.days, 'day')}, to {last:%Y-%m-%d}"
    )


def _totals(found: WatchList) -> str:
    items = found.items
    text = (
        f"Chance: of at least one breakdown in these days. Expect {found.expected:,.1f} breakdowns on "
        f"{counted(found.machines, 'machine')}, {items['expected'].sum():,.1f} of them on those listed."
    )
    if found.breakdowns is None:
        return text
    return f"{text} There came {found.breakdowns:,}, {items['breakdowns'].sum():,} of them on those listed."


def _suspected(one: Suspect) -> str:
    lines = [f"{failure_label(one.failure, one.name)} ({one.probability:.0%})"]
    lines += [f"Fix: {one.fix}"] if one.fix else []
    return "\n".join(lines + ([f"Parts: {', '.join(one.parts)}"] if one.parts else []))


def _number(value: float) -> str:
    return f"{value:,.{0 if isinstance(value, int) or value >= 10 else 1 if value >= 1 else 2}f}"


def _chance(probability: float) -> str:
    return ">99%" if probability > 0.99 else f"{probability:.0%}" if probability >= 0.01 else "<1%"
