"""The fleet as a whole."""

from datetime import datetime
from typing import Annotated

from jobs.tasks.freshness import published_are_stale
from jobs.workspace import Workspace
from wrenchgraph.answers.common.declaring import Answer, Losses, Utc, or_none
from wrenchgraph.answers.machines import machine_totals


class Fleet(Losses, Answer):
    machines: int
    failures: int
    first_failure: datetime | None
    last_failure: datetime | None
    model: str | None
    as_of: datetime | None
    scored: Annotated[Utc | None, "When the results were written."]
    behind: Annotated[bool, "Whether the records have changed since the failures were scored."]


def ask(workspace: Workspace) -> Fleet:
    """The fleet's totals, and how fresh the results are."""
    with workspace.store.reading() as graph:
        fleet, published = machine_totals(workspace, graph), graph.query("runs/published", task="failures")
        stale = published_are_stale(workspace, graph, "failures")
    last, run = fleet["last_failure"].max(), next(published.itertuples(), None)
    return Fleet(
        machines=len(fleet),
        failures=int(fleet["failures"].sum()),
        downtime_hours=or_none(fleet["downtime_hours"].sum(min_count=1)),
        cost=or_none(fleet["cost"].sum(min_count=1)),
        first_failure=or_none(fleet["first_failure"].min()),
        last_failure=or_none(last),
        model=run and run.model,
        as_of=run and run.as_of,
        scored=run and run.started,
        behind=stale or bool(run and last >= run.as_of),
    )
