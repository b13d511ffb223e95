"""The parts list."""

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


def ask(workspace: Workspace, search: Search = "") -> Listing[ListedPart]:
    """The parts whose id, name, product, process or material match."""
    return Listing(items=matching(from_design(workspace, _listed), search))


def _listed(design: Design) -> pd.DataFrame:
    every = design.parts
    table = every.table[["part", "name"]].replace({"name": {"": None}})
    for kind in (PRODUCT, PROCESS):
        facts = every.values_of(kind)
        table[kind] = joined(facts["value"], facts["row"])
    table["material"] = joined(every.uses["material"], every.uses["row"])
    requires = ["; ".join(limit.text for limit in limits) or None for limits in every.table["requirements"]]
    return searchable(table.assign(requires=requires), list(table))
