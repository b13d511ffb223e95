"""Every part's top ten."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from recommender.materials.knowledge.screening import Standing, screen
from recommender.materials.parts import Parts
from recommender.materials.records import Design
from recommender.metrics import best_columns


def rank_all(design: Design, chances_of: Callable[[Parts], np.ndarray]) -> pd.DataFrame:
    """The best ten of the materials that meet each part's requirements. Chances are [parts, used]."""
    catalogue, lists = design.catalogue, []
    for rows in design.parts.blocks(len(catalogue)):
        parts = design.parts.take(rows)
        which, asked = pd.factorize(parts.table["requirements"])
        passes = np.array([screen(catalogue, some) == Standing.PASSES for some in asked])[which]
        scores = design.scores(parts, chances_of(design.parts.among_siblings(parts))[: len(parts)])
        scores[~(passes & design.joining.candidates)] = -np.inf
        lists.append(top_tens(parts.table["part"], catalogue.ids, scores))
    return pd.concat(lists).sort_values(["part", "rank"], ignore_index=True)


def top_tens(parts: pd.Series, materials: pd.Index, scores: np.ndarray) -> pd.DataFrame:
    """Columns `part`, `rank`, `material` and `score`. A score of minus infinity is never listed."""
    best = best_columns(scores)
    rows, places = np.nonzero(np.isfinite(np.take_along_axis(scores, best, axis=1)))
    columns = best[rows, places]
    lists = {"part": parts.to_numpy()[rows], "rank": places + 1, "material": materials[columns]}
    return pd.DataFrame(lists | {"score": scores[rows, columns]})
