"""`materials`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from wrenchgraph.attributes import parse_attributes
from wrenchgraph.cli.options import format_option, home_option, open_plant, pause_collector, top_option
from wrenchgraph.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pandas as pd

APART = {
    "partly": "Only some of the range passes: pick a grade",
    "unverified": "Unverified: a value is missing",
}
MOST_SHOWN = 3


def _pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    try:
        return parse_attributes(texts)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


@click.command()
@click.argument("part", required=False)
@click.option("--name", help="The name of a new part.")
@click.option(
    "--with",
    "attributes",
    multiple=True,
    callback=_pairs,
    metavar="KIND=VALUE",
    help='Its product, process, attribute or size, such as "wall_thickness=2 mm". Repeatable.',
)
@click.option(
    "--require", multiple=True, help='A hard limit, such as "yield_strength >= 250 MPa". Repeatable.'
)
@click.option("--like", metavar="MATERIAL", help="Substitutes for this material.")
@click.option(
    "--by", metavar="PROPERTY[/PROPERTY]", help="Order what passes, such as yield_strength/density."
)
@top_option
@format_option
@home_option
def materials(part: str | None, top: int, form: str, **question: Any) -> None:
    """The best materials for a part, known or new."""
    if not part and not any(question.values()):
        raise click.UsageError("Give a PART, or one of --name, --with, --require, --like and --by.")
    pause_collector()
    with open_plant() as plant:
        frame = plant.materials(part, top=top, **question)
    if form == "table":
        show_materials(frame)
    else:
        print_data(frame, form, [_heading(frame), *frame.attrs["notes"]])


def show_materials(frame: pd.DataFrame) -> None:
    say(_heading(frame))
    if limits := frame.attrs["limits"]:
        say(f"Requires {'; '.join(limit['text'] for limit in limits)}")
    for standing, rows in frame.groupby("standing", sort=False):
        say("", *([APART[standing]] if standing in APART else []))
        cells = [_cells(row) for row in rows.to_dict("records")]
        columns = [column for column in cells[0] if any(row[column] for row in cells)]
        spaced = any("\n" in cell for row in cells for cell in row.values())
        table = [[row[column] for column in columns] for row in cells]
        print_table(columns, table, right=["rank", "score"], spaced=spaced)
    if frame.attrs["notes"]:
        say("", *frame.attrs["notes"])


def _heading(frame: pd.DataFrame) -> str:
    about = frame.attrs
    part = " ".join(filter(None, [about["part"], about["name"]]))
    subject = f"Substitutes for {about['like']}" if about["like"] else "Materials"
    subject += f" {'in' if about['like'] else 'for'} {part}" if part else ""
    subject += f", now {'; '.join(about['made_of'])}" if about["made_of"] else ""
    return f"{subject} ({about['model']}, as of {about['as_of']:%Y-%m-%d})"


def _cells(row: dict[str, Any]) -> dict[str, str]:
    marks = ", ".join(mark for mark in ("untried", "atypical", "brittle") if row[mark])
    use = [f"typical use: {row['typical_use']}"] if isinstance(row["typical_use"], str) else []
    replaced = [f"replaced {row['replacements']:,} x"] if row["replacements"] else []
    order, _, value = row.get("by", "").partition(" ")
    score = f"{row['score']:.3f}".replace("0.000", "<.001").replace("nan", "")
    return {
        "rank": str(row["rank"]) if row["standing"] == "passes" else "",
        "material": row["material"] + (f" ({marks})" if marks else ""),
        "score": score,
        order: value,
        "margins": _lines(row["margins"]),
        **{effect: _lines(row.get(effect, [])) for effect in ("better", "worse", "different")},
        "why": _lines([*use, *row["similar_parts"]][:MOST_SHOWN]),
        "field record": _lines([*replaced, *row["field_record"]][:MOST_SHOWN]),
    }


def _lines(findings: list) -> str:
    return "\n".join(map(str, findings))
