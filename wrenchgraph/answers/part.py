"""One part's record."""

import numpy as np

from cypher import schema
from jobs.tasks.materials.records import remembered_records
from jobs.workspace import Workspace
from wrenchgraph.answers.common.declaring import Answer, OwnId
from wrenchgraph.answers.common.finding import find
from wrenchgraph.answers.common.tables import lists_by_kind


class PartRecord(Answer):
    part: str
    name: str | None
    made_of: list[str]
    requires: list[str]
    attributes: dict[str, list[str]]


def ask(workspace: Workspace, part: OwnId) -> PartRecord:
    """A part's materials, requirements and attributes."""
    with workspace.store.reading() as graph:
        part, design = find(graph, schema.PART, part), remembered_records(workspace, graph).design
    one, units = design.parts.take(np.flatnonzero(design.parts.table["part"] == part)), design.catalogue.units
    sizes = {kind: [units[kind].show(size, size)] for (_, kind), size in one.numbers.stack().dropna().items()}
    return PartRecord(
        part=part,
        name="".join(one.table["name"]) or None,
        made_of=one.uses["material"].tolist(),
        requires=[limit.text for limits in one.table["requirements"] for limit in limits],
        attributes=lists_by_kind(one.facts) | sizes,
    )
