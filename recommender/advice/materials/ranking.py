"""Every part's top ten."""

import numpy as np
import pandas as pd

from recommender.advice.materials.design import Design
from recommender.advice.materials.screening import Standing, screen
from recommender.metrics import best_columns

BLOCK = 2_048


def rank_all(design: Design, chances: np.ndarray) -> pd.DataFrame:
    """From [parts, used] chances, the best ten of the materials that meet each part's requirements."""
    catalogue, lists = design.catalogue, []
    which, asked = pd.factorize(design.parts.table["requirements"])
    allowed = (
        np.array([screen(catalogue, some) == Standing.PASSES for some in asked]) & design.joining.candidates
    )
    for rows in np.array_split(np.arange(len(chances)), -(-len(chances) // BLOCK)):
        parts = design.parts.take(rows)
        scores = np.where(allowed[which[rows]], design.scores(parts, chances[rows]), -np.inf)
        lists.append(top_tens(parts.table["part"], catalogue.ids, scores))
    return pd.concat(lists, ignore_index=True)


def top_tens(parts: pd.Series, materials: pd.Index, scores: np.ndarray) -> pd.DataFrame:
    """Columns `part`, `rank`, `material` and `score`. A score of minus infinity is never listed."""
    best = best_columns(scores)
    rows, places = np.nonzero(np.isfinite(np.take_along_axis(scores, best, axis=1)))
    columns = best[rows, places]
    lists = {"part": parts.to_numpy()[rows], "rank": places + 1, "material": materials[columns]}
    return pd.DataFrame(lists | {"score": scores[rows, columns]})
