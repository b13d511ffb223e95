"""Every work order as it was understood."""

from datetime import datetime
from typing import Literal

from jobs.operations.orders import understood_orders
from jobs.workspace import Workspace
from wrenchgraph.answers.common.declaring import Listing, Losses


class UnderstoodOrder(Losses):
    work_order: str
    machine: str
    date: datetime
    counted: Literal["failure", "preventive", "cancelled", "ignored"]
    type: str | None
    status: str | None
    failure: str | None
    cause: str | None
    description: str | None
    remedy: str | None
    part: str | None


def ask(workspace: Workspace) -> Listing[UnderstoodOrder]:
    """Every work order with what it is counted as, the oldest first."""
    with workspace.store.reading() as graph:
        return Listing(items=workspace.remembered("orders", graph, lambda: understood_orders(graph)))
