"""The parts list."""

from typing import Annotated

import pandas as pd

from jobs.workspace import Workspace
from recommender.materials.parts import PROCESS, PRODUCT
from recommender.materials.records import Design
from wrenchgraph.answers.common.declaring import Listing, Row, Search
from wrenchgraph.answers.common.tables import from_design, joined, matching, searchable


class ListedPart(Row):
    part: str
    name: str | None
    product: str | None
    process: str | None
    material: str | None
    requires: str | None


class PartsList(Listing):
    items: Annotated[pd.DataFrame, ListedPart]


def ask(workspace: Workspace, search: Search = "") -> PartsList:
    """The parts whose id, name, product, process or material match."""
    return PartsList(items=matching(from_design(workspace, _listed), search))


def _listed(design: Design) -> pd.DataFrame:
    every = design.parts
    table = every.table[["part", "name"]].replace({"name": {"": None}})
    for kind in (PRODUCT, PROCESS):
        facts = every.values_of(kind)
        table[kind] = joined(facts["value"], facts["row"])
    table["material"] = joined(every.uses["material"], every.uses["row"])
    requires = ["; ".join(limit.text for limit in limits) or None for limits in every.table["requirements"]]
    return searchable(table.assign(requires=requires), list(table))
