"""What a person has settled. Each is a small load, so it is backed up, learned from and can be unloaded.

Someone is waiting for it, so nothing is prepared for later questions, as it is after other loads.
"""

from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_nodes
from cypher.keys import key_of, keys_of
from jobs.coding import load
from jobs.days import asked_day, today
from jobs.workspace import Workspace
from kg_ingest.load.sightings import number_for
from kg_ingest.options import ReadOptions
from kg_ingest.report import LoadReport
from kg_ingest.tables.corrections import AS_DERIVED
from wrenchgraph.answers import part as part_record
from wrenchgraph.answers import work_orders
from wrenchgraph.answers.common.finding import find
from wrenchgraph.errors import NotFoundError, WrenchgraphError


def confirm(
    workspace: Workspace,
    machine: str,
    failure: str,
    *,
    symptom: str = "",
    remedy: str = "",
    order: str = "",
    day: date | str | None = None,
) -> LoadReport:
    """An order that exists keeps its own date and text. Without its number, the machine and day find it."""
    _need(machine=machine, failure=failure)
    with workspace.store.reading() as graph:
        machine = find(graph, schema.MACHINE, machine)
    failure = code_named(workspace, failure)
    when = asked_day(day or None) or today()
    if when > today():
        raise WrenchgraphError(f"{when.date()} is in the future.")
    title = f"Confirmed {failure} on {machine} ({order.strip() or when.date()})"
    order = order.strip() or number_for(machine, when, symptom or failure)
    row = {"work_order": order, "failure": failure, AS_DERIVED: failure, "remedy": remedy}
    stored = work_orders.ask(workspace, order).items
    if stored.empty:
        row |= {"machine": machine, "date": f"{when.date()}", "type": "corrective", "description": symptom}
    elif (other := stored["machine"][0]) != machine:
        raise WrenchgraphError(f"{order} is an order of {other}, not of {machine}.")
    return _load(workspace, "work_orders", row, title)


def choose(
    workspace: Workspace,
    part: str,
    material: str,
    *,
    reason: str,
    name: str = "",
    require: Sequence[str] = (),
    attributes: Mapping[str, Sequence[str]] | None = None,
) -> LoadReport:
    """The part, known or new, is then made of that material. What it is to `require` adds to its own."""
    _need(part=part, material=material, reason=reason)
    try:
        own = part_record.ask(workspace, part).requires
    except NotFoundError:
        own = []
    row = {kind: "; ".join(values) for kind, values in (attributes or {}).items()}
    row |= {"part": part, "name": name, "material": material, "choice_reason": reason}
    row["requires"] = "; ".join(dict.fromkeys([*own, *require])) if require else ""
    return _load(workspace, "parts", row, f"Chose {material} for {part}")


def code_named(workspace: Workspace, text: str) -> str:
    """People type a code's name as often as the code. Any other text is a new code."""
    with workspace.store.reading() as graph:
        codes = fetch_nodes(graph, schema.FAILURE, None, ["wg_key", "id", "name", "merged_into"])
    codes, key = codes[codes["merged_into"].isna()].sort_values("id"), key_of(text)
    for column in ("id", "name"):
        found = codes["id"][keys_of(codes[column].fillna("")) == key]
        if key and len(found) == 1:
            return found.iloc[0]
        if key and len(found):
            raise WrenchgraphError(f"Several codes are named {text!r}. Give one of {', '.join(found[:10])}.")
    return " ".join(text.split())


def _need(**texts: str) -> None:
    if blank := [name for name, text in texts.items() if not text.strip()]:
        raise WrenchgraphError(f"Give the {' and the '.join(blank)}.")


def _load(workspace: Workspace, table: str, row: Mapping[str, str], title: str) -> LoadReport:
    """An empty cell would clear what is stored, so it is left out."""
    frame = pd.DataFrame([{name: text for name, text in row.items() if text.strip()}])
    frame.attrs["source"] = title
    return load(workspace, [frame], ReadOptions(table=table))
