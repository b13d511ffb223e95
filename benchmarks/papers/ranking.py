"""Full rankings with the seen items masked, and their quality."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from recommender.models.data import Ragged

USERS_PER_BLOCK = 512


def read_rows(file: Path) -> np.ndarray:
    """A file of whole numbers, such as kg_final.txt or ratings_final.txt."""
    return np.loadtxt(file, dtype=np.int64, ndmin=2)


def top_unseen(scores_of: Callable[[np.ndarray], np.ndarray], seen: Ragged, k: int) -> np.ndarray:
    """[users, k] Each user's best unseen items. `scores_of` maps a block of users to fresh scores."""
    top = []
    for users in np.array_split(np.arange(len(seen)), len(seen) // USERS_PER_BLOCK + 1):
        scores, block = scores_of(users), seen.take(users)
        scores[block.rows, block.values] = -np.inf
        top.append(torch.as_tensor(scores).topk(k).indices.numpy())
    return np.concatenate(top)


def quality_by_user(top: np.ndarray, targets: Ragged, k: int) -> dict[str, np.ndarray]:
    """Each measure at k for each user; NaN for one without targets."""
    stride = max(top.max(), targets.values.max()) + 1
    ranked = np.arange(len(top))[:, None] * stride + top[:, :k]
    hits = np.isin(ranked, targets.rows * stride + targets.values)
    ranks, reachable = np.arange(1, k + 1), np.clip(targets.lengths, 1, k)
    gains = 1 / np.log2(ranks + 1)
    measures = {
        "Precision": hits.mean(axis=1),
        "Recall": hits.sum(axis=1) / np.maximum(targets.lengths, 1),
        "MAP": (hits * hits.cumsum(axis=1) / ranks).sum(axis=1) / reachable,
        "NDCG": hits @ gains / gains.cumsum()[reachable - 1],
    }
    return {name: np.where(targets.lengths > 0, values, np.nan) for name, values in measures.items()}


def quality(top: np.ndarray, targets: Ragged, names: list[str], cutoffs: list[int]) -> dict[str, float]:
    """Means over the users, under names such as Recall@10."""
    at = {k: quality_by_user(top, targets, k) for k in cutoffs}
    return {f"{name}@{k}": float(np.nanmean(at[k][name])) for name in names for k in cutoffs}
