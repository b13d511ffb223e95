"""What each of AKGP's steps sees: its targets, its context and its negatives (4.4)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from recommender.models.data import Dataset

CANDIDATES = 32
"""How many of the items a user's negatives are drawn from, in one step."""
USERS_PER_POOL = 8
"""How many users share their candidates, which makes scoring them a matrix product."""


def deal_folds(dataset: Dataset, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    """[interactions] A fold for each: a period where there are steps, else whole groups, else at random."""
    if dataset.steps is not None:
        cuts = np.quantile(dataset.steps, (np.arange(n_folds) + rng.random()) / n_folds, method="lower")
        return np.searchsorted(cuts, dataset.steps)
    if dataset.groups is not None:
        groups, group = np.unique(dataset.groups[dataset.users], return_inverse=True)
        return rng.permutation(len(groups))[group] % n_folds
    return rng.permutation(len(dataset.users)) % n_folds


@dataclass(frozen=True)
class Targets:
    """One fold's interactions, by user."""

    fold: int
    users: Tensor
    """[users] The distinct ones."""
    row: Tensor
    """[targets] Each target's place in `users`."""
    items: Tensor
    """[targets]"""
    turn: Tensor
    """[targets] Which of its user's targets each one is."""
    turns: Tensor
    """[targets] How many targets its user has."""

    @classmethod
    def of(cls, dataset: Dataset, folds: np.ndarray, fold: int, device: torch.device) -> "Targets":
        chosen = np.flatnonzero(folds == fold)
        chosen = chosen[np.argsort(dataset.users[chosen], kind="stable")]
        users, first, row, counts = np.unique(dataset.users[chosen], True, True, True)
        fields = (users, row, dataset.items[chosen], np.arange(len(row)) - first[row], counts[row])
        return cls(fold, *(torch.as_tensor(field, dtype=torch.int64, device=device) for field in fields))


@torch.no_grad()
def stratified_negatives(users: Tensor, items: Tensor, targets: Targets, each: int) -> tuple[Tensor, Tensor]:
    """Negatives and their weights, both [targets, each], from the towers [users, d] and [items, d].

    A user's candidates are sorted by score and cut into groups of equal score mass, one group for each
    draw, so the few high scorers are always met. A draw weighs as much as its group is large: the loss
    has the mean that uniform draws would give it, and less noise.
    """
    device, size = users.device, min(CANDIDATES, len(items))
    n_pools = -(-len(users) // USERS_PER_POOL)
    shuffled = torch.randperm(len(items), device=device)
    pools = shuffled[torch.arange(n_pools * size, device=device) % len(items)].view(n_pools, size)
    padded = torch.nn.functional.pad(users, (0, 0, 0, n_pools * USERS_PER_POOL - len(users)))
    scores = padded.view(n_pools, USERS_PER_POOL, -1) @ torch.nn.functional.embedding(pools, items).mT
    mass, order = (scores.flatten(0, 1).sigmoid().nan_to_num() + 1e-4).sort(1)

    # All users lie on one line, on which user u's mass stretches from u to u + 1.
    mass = (mass.double() / mass.double().sum(1, keepdim=True)).flatten()
    ends = mass.cumsum(0)
    draws = targets.turn[:, None] * each + torch.arange(each + 1, device=device)
    n_draws = targets.turns[:, None] * each
    cuts = targets.row[:, None] + draws.double() / n_draws
    cut_candidate = torch.searchsorted(ends, cuts).clamp_max(len(ends) - 1)
    places = cut_candidate + 1 - (ends[cut_candidate] - cuts) / mass[cut_candidate]
    widths = places.diff()
    drawn = (places[:, :-1] + torch.rand_like(widths) * widths).long()
    row = targets.row[:, None]
    candidate = order[row, (drawn - row * size).clamp(0, size - 1)]
    return pools[row // USERS_PER_POOL, candidate], (widths * n_draws / size).to(users.dtype)
