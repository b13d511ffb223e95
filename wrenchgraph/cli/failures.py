"""`failures`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from wrenchgraph.cli.options import format_option, home_option, open_plant, pause_collector, top_option
from wrenchgraph.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pandas as pd

MEANING = (
    "Chance: that this is the next failure, given that one occurs. "
    "Hours, cost, causes and fixes come from the whole fleet's orders."
)


@click.command()
@click.argument("machine")
@click.option("--symptom", help="What is seen, in your own words.")
@click.option(
    "--by",
    type=click.Choice(["probability", "downtime", "cost"]),
    default="probability",
    show_default=True,
    help="Downtime and cost order by the loss to expect.",
)
@click.option("--explain", is_flag=True, help="Show all the evidence, causes, remedies and work orders.")
@top_option
@format_option
@home_option
def failures(machine: str, symptom: str | None, by: str, explain: bool, top: int, form: str) -> None:
    """Show a machine's likeliest next failures, and why."""
    pause_collector()
    with open_plant() as plant:
        ranking = plant.failures(machine, symptom=symptom, by=by, top=top)
    if form == "table":
        show_failures(ranking, explain)
    else:
        print_data(ranking, form, [_title(ranking), *ranking.attrs["notes"]])


def show_failures(ranking: pd.DataFrame, explain: bool = False) -> None:
    from wrenchgraph.answers.common.plain import rows_of

    numbers = {
        "hours": ("downtime_hours", ",.2f"),
        "cost": ("cost", ",.0f"),
        "expected": ("expected_loss", ",.2f"),
    }
    numbers = {
        title: spec
        for title, spec in numbers.items()
        if spec[0] in ranking and ranking[spec[0]].notna().any()
    }
    rows = [
        [
            row["rank"],
            _label(row),
            f"{row['probability']:.1%}" if row["probability"] >= 0.001 else "<0.1%",
            *(_number(row[column], spec) for column, spec in numbers.values()),
            "\n".join(_details(row) if explain else _summary(row)),
        ]
        for row in rows_of(ranking)
    ]
    say(_title(ranking), *ranking.attrs["notes"], "")
    print_table(
        ["#", "failure", "chance", *numbers, "why"], rows, right=["#", "chance", *numbers], spaced=explain
    )
    say("", MEANING + ("" if explain else " --explain shows more."))
    if similar := ranking.attrs["similar_orders"]:
        say("", "The most similar past work orders")
        columns = ["work_order", "machine", "date", "failure", "description"]
        print_table(
            columns,
            ([(order | {"date": order["date"].date()})[name] for name in columns] for order in similar),
        )


def _title(ranking: pd.DataFrame) -> str:
    about = ranking.attrs
    name = f" {about['name']}" if about["name"] else ""
    basis = f"{about['model']}, as of {about['as_of']:%Y-%m-%d}"
    return f"Likeliest failures of {about['machine']}{name} ({basis})"


def _label(row: dict[str, Any]) -> str:
    name = f" {row['name']}" if row["name"] and row["name"] not in row["failure"] else ""
    marks = {
        "catch-all": row["catch_all"],
        "derived": row["derived"],
        "fleet only": row["basis"] == "fleet only",
    }
    return row["failure"] + name + "".join(f" [{mark}]" for mark, holds in marks.items() if holds)


def _summary(row: dict[str, Any]) -> list[str]:
    findings = {"Cause": row["causes"], "Fix": row["remedies"] or [row["standard_remedy"]]}
    usual = " ".join(f"{title}: {names[0]}." for title, names in findings.items() if names and names[0])
    return row["evidence"][:1] + [usual] * bool(usual)


def _details(row: dict[str, Any]) -> list[str]:
    lists = {
        title: row[title.lower().replace(" ", "_")]
        for title in ("Causes", "Remedies", "Parts", "Work orders")
    }
    texts = {title: ", ".join(names) for title, names in lists.items()}
    texts |= {"Standard remedy": row["standard_remedy"], "Path": row["path"]}
    return row["evidence"] + [f"{title}: {text}" for title, text in texts.items() if text]


def _number(value: float | None, spec: str) -> str:
    return "" if value is None else format(value, spec)
