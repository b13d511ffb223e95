"""The parts list and the catalogue, from the records that the materials look-up keeps in memory."""

from typing import Any

import numpy as np
import pandas as pd

from cypher import schema
from jobs.tasks.lists import find
from jobs.tasks.materials.records import remembered_records
from jobs.workspace import Workspace
from recommender.materials.catalogue import Catalogue
from recommender.materials.knowledge.families import lineage
from recommender.materials.parts import PROCESS, PRODUCT, Parts
from recommender.materials.records import Design
from wrenchgraph.answers.common.tables import joined, lists_by_kind, matching, searchable

EXAMPLES = 50


def parts(workspace: Workspace, search: str) -> pd.DataFrame:
    with workspace.store.reading() as graph:
        design = remembered_records(workspace, graph).design
        return matching(workspace.remembered("parts list", graph, lambda: _listed(design.parts)), search)


def part(workspace: Workspace, name: str) -> dict[str, Any]:
    with workspace.store.reading() as graph:
        name, design = find(graph, schema.PART, name), remembered_records(workspace, graph).design
    one, units = design.parts.take(np.flatnonzero(design.parts.table["part"] == name)), design.catalogue.units
    numbers = one.numbers.stack().dropna()
    return {
        "part": name,
        "name": "".join(one.table["name"]) or None,
        "made_of": one.uses["material"].tolist(),
        "requires": [limit.text for limits in one.table["requirements"] for limit in limits],
        "attributes": lists_by_kind(one.facts)
        | {kind: [units[kind].show(value, value)] for (_, kind), value in numbers.items()},
    }


def part_fields(workspace: Workspace) -> pd.DataFrame:
    with workspace.store.reading() as graph:
        design = remembered_records(workspace, graph).design
        return workspace.remembered("part fields", graph, lambda: _fields(design)).copy()


def catalogue(workspace: Workspace) -> pd.DataFrame:
    with workspace.store.reading() as graph:
        design = remembered_records(workspace, graph).design
        return workspace.remembered("catalogue values", graph, lambda: _values(design.catalogue)).copy()


def _listed(every: Parts) -> pd.DataFrame:
    table = every.table[["part", "name"]].replace({"name": {"": None}})
    for kind in (PRODUCT, PROCESS):
        facts = every.values_of(kind)
        table[kind] = joined(facts["value"], facts["row"])
    table["material"] = joined(every.uses["material"], every.uses["row"])
    requires = ["; ".join(limit.text for limit in limits) or None for limits in every.table["requirements"]]
    return searchable(table.assign(requires=requires), list(table))


def _fields(design: Design) -> pd.DataFrame:
    facts, units = design.parts.facts, design.catalogue.units
    fields = [
        (kind, False, "", sorted(values.value_counts().index[:EXAMPLES]))
        for kind, values in facts.groupby("kind")["value"]
    ]
    fields += [(kind, True, units[kind].name, []) for kind in design.parts.numbers]
    return pd.DataFrame(fields, columns=["kind", "numeric", "unit", "examples"])


def _values(known: Catalogue) -> pd.DataFrame:
    rows, columns = np.nonzero(known.low.notna().to_numpy())
    low, high = (ends.to_numpy(float)[rows, columns] for ends in (known.low, known.high))
    names = known.low.columns[columns].tolist()
    units = [known.units[name] for name in names]
    return pd.DataFrame(
        {
            "material": known.ids[rows],
            "family": known.families[rows],
            "broad_family": np.array([(lineage(one) or [""])[-1] for one in known.families], object)[rows],
            "source": known.table["source"].to_numpy()[rows],
            "property": pd.array(names, "str"),
            "low": np.where(np.isfinite(low), low, np.nan),
            "high": np.where(np.isfinite(high), high, np.nan),
            "text": [unit.show(*ends) for unit, *ends in zip(units, low, high, strict=True)],
            "unit": [unit.name for unit in units],
            "scale": [unit.scale for unit in units],
            "offset": [unit.offset for unit in units],
        }
    )
