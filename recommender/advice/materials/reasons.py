"""Why each material is on a list."""

from collections.abc import Sequence

import numpy as np

from recommender.advice.materials.catalogue import Catalogue
from recommender.advice.materials.design import Design
from recommender.advice.materials.families import is_brittle
from recommender.advice.materials.finding import Finding
from recommender.advice.materials.parts import Parts
from recommender.advice.materials.screening import Requirement

SIMILAR_PARTS = 3
LEAST_SIMILARITY = 0.4


def margins(
    catalogue: Catalogue, requirements: Sequence[Requirement], rows: np.ndarray
) -> list[list[Finding]]:
    each = [requirement.findings(catalogue, rows) for requirement in requirements]
    return [[findings[place] for findings in each] for place in range(len(rows))]


def brittle(catalogue: Catalogue, requirements: Sequence[Requirement], rows: np.ndarray) -> list[bool]:
    """Against a least strength: a brittle material's figure may be for compression."""
    loaded = any("strength" in one.property and one.operator[0] == ">" for one in requirements)
    return [loaded and is_brittle(family) for family in catalogue.families[rows]]


def stands_for(design: Design, rows: np.ndarray) -> list[list[str]]:
    """The other names under which the parts lists know each material, the narrowest first."""
    leads = design.joining.leads
    narrowest = np.argsort(leads.sum(axis=1), kind="stable")
    names = design.used.to_numpy()[narrowest]
    return [
        [name for name in names[leads[narrowest, row]] if name != design.catalogue.ids[row]] for row in rows
    ]


def similar_parts(design: Design, part: Parts, rows: np.ndarray) -> list[list[Finding]]:
    """The likest parts that are made of each material, or of a name that stands for it."""
    uses, table = design.parts.uses, design.parts.table
    similarity = design.similarity.to(part)[uses["row"]]
    order = np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity >= LEAST_SIMILARITY)]
    owners, used = uses["row"].to_numpy()[order], design.used.get_indexer(uses["material"].iloc[order])
    lists = []
    for row in rows:
        found: dict[int, Finding] = {}
        for place in np.flatnonzero(design.joining.leads[used, row]):
            if len(found) == SIMILAR_PARTS:
                break
            owner, material = owners[place], design.used[used[place]]
            code, name = table["part"].iat[owner], table["name"].iat[owner]
            text = f"{code} {name}".strip() + f" ({material})" * (material != design.catalogue.ids[row])
            found.setdefault(owner, Finding(part=code, name=name, material=material, text=text))
        lists.append(list(found.values()))
    return lists
