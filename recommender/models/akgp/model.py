"""AKGP's training: each step predicts one fold of the interactions from the others."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, softplus

from recommender.models.akgp.config import AKGPConfig
from recommender.models.akgp.network import AKGPNetwork, Links
from recommender.models.akgp.sampling import Targets, deal_folds, stratified_negatives
from recommender.models.base import PaperModel
from recommender.models.data import Dataset
from recommender.models.graph import both_ways, context_subgraph
from recommender.options import Progress

SAMPLES_PER_STEP = 1_000_000
"""Larger data is cut into more folds, which bounds a step's memory."""


class AKGP(PaperModel):
    config_type = AKGPConfig
    network_type = AKGPNetwork
    config: AKGPConfig
    network: AKGPNetwork

    def _prepare(self, dataset: Dataset, rng: np.random.Generator, progress: Progress) -> Callable[[], float]:
        config, device = self.config, self.device
        triples = both_ways(dataset)
        if config.context_subgraph:
            triples = context_subgraph(dataset, triples)
        self._pretrain(triples, progress)
        links = Links(dataset, triples, config.depth, device)
        optimiser = self._optimiser()
        n_folds = max(config.folds, len(dataset.users) * (1 + config.negatives) // SAMPLES_PER_STEP)
        # A target must not reach the towers that predict it, and with steps neither must what came later.
        is_context = torch.ne if dataset.steps is None else torch.lt

        def run_epoch() -> float:
            folds = deal_folds(dataset, n_folds, rng)
            order = rng.permutation(np.flatnonzero(np.bincount(folds)))
            steps = [Targets.of(dataset, folds, int(fold), device) for fold in order]
            fold_of = torch.as_tensor(folds, device=device)
            total = optimiser.descend(
                loss(optimiser.live, links, is_context(fold_of, targets.fold).float(), targets)
                * (len(targets.row) * len(steps) / len(folds))
                for targets in steps
            )
            # With a single day or group no step had any context, so the towers could make nothing of it.
            self.network.eval().settle(links, torch.full((len(folds),), float(len(steps) > 1), device=device))
            return total

        return run_epoch


def loss(network: AKGPNetwork, links: Links, context: Tensor, targets: Targets) -> Tensor:
    """Eq. 23 for one fold, as a mean over its targets. The optimiser adds the penalty."""
    users, items = network.towers(network.entity_table(links), links, context, targets.users)
    each = network.config.negatives
    if network.config.stratified:
        negatives, weights = stratified_negatives(users, items, targets, each)
    else:
        negatives = torch.randint(len(items), (len(targets.row), each), device=items.device)
        weights = items.new_ones(())
    candidates = embedding(torch.cat([targets.items[:, None], negatives], 1), items)
    scores = (users.index_select(0, targets.row)[:, None] * candidates).sum(-1)  # Eq. 22
    return softplus(-scores[:, 0]).mean() + (weights * softplus(scores[:, 1:])).mean()
