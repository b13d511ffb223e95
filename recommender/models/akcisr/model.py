"""AKCISR's training: every interaction is a target, predicted from its user's earlier ones."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from recommender.models.akcisr.batch import Batch
from recommender.models.akcisr.config import AKCISRConfig
from recommender.models.akcisr.loss import loss
from recommender.models.akcisr.network import AKCISRNetwork
from recommender.models.akcisr.tables import sample_neighbours, similar_items
from recommender.models.base import PaperModel
from recommender.models.data import Dataset, Queries, Ragged, ranges
from recommender.models.graph import both_ways
from recommender.options import Progress


class AKCISR(PaperModel):
    config_type = AKCISRConfig
    network_type = AKCISRNetwork
    config: AKCISRConfig
    network: AKCISRNetwork

    def _prepare(self, dataset: Dataset, rng: np.random.Generator, progress: Progress) -> Callable[[], float]:
        config, network = self.config, self.network
        triples = both_ways(dataset)
        self._pretrain(triples, progress)
        counts = np.bincount(dataset.items, minlength=dataset.n_items) + 0.5
        with torch.no_grad():
            network.neighbours.copy_(
                torch.as_tensor(sample_neighbours(dataset, triples, config.neighbours, rng))
            )
            network.similar.copy_(torch.as_tensor(similar_items(dataset, config.similar)))
            network.output.bias.copy_(torch.as_tensor(np.log(counts / counts.mean())))
        optimiser = self._optimiser()
        questions = training_queries(dataset)

        def run_epoch() -> float:
            steps = [
                self._step(questions, targets)
                for targets in deal_batches(questions.sequences.items, config, rng)
            ]
            return optimiser.descend(loss(optimiser.live, *step) for step in steps)

        return run_epoch

    def _step(self, questions: Queries, targets: np.ndarray) -> tuple[Batch, Tensor, Tensor]:
        """A batch, with the next items of each query and their shares of the target [queries, horizon]."""
        config, queries, histories = self.config, questions.take(targets), questions.sequences.items
        ahead = targets[:, None] + np.arange(config.horizon)
        real = ahead < histories.offsets[queries.sequence + 1, None]
        shares = real * config.fading ** np.arange(config.horizon)
        shares /= shares.sum(axis=1, keepdims=True)
        return (
            Batch.of(queries, config, self.device),
            torch.as_tensor(histories.values[ahead * real], device=self.device),
            torch.as_tensor(shares, dtype=torch.float32, device=self.device),
        )


def training_queries(dataset: Dataset) -> Queries:
    """Query i asks for the i-th item of all the sequences end to end, knowing only earlier steps."""
    sequences = dataset.sequences()
    owner, first_of_step = sequences.items.rows, np.arange(len(dataset.users))
    if dataset.steps is not None:
        steps = dataset.by_user(dataset.steps).values
        first_of_step[1:] *= (np.diff(steps) != 0) | (np.diff(owner) != 0)
        first_of_step = np.maximum.accumulate(first_of_step)
    return Queries(sequences, owner, first_of_step - sequences.items.offsets[owner])


def deal_batches(histories: Ragged, config: AKCISRConfig, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """One epoch's batches, each made of random runs of neighbouring targets, in ascending order."""
    n_targets = len(histories.values)
    starts = np.arange(-rng.integers(config.run), n_targets, config.run)
    to_come = histories.offsets[np.searchsorted(histories.offsets, starts.clip(0), "right")] - starts
    chances = (to_come + config.horizon) ** -float(config.recency)
    size = min(len(starts), max(1, config.epoch_size // config.run))
    starts = rng.permutation(rng.choice(starts, size, replace=False, p=chances / chances.sum()))
    for chosen in np.array_split(starts, -(-len(starts) // max(1, config.batch_size // config.run))):
        targets = ranges(np.sort(chosen), np.full(len(chosen), config.run))
        yield targets[(targets >= 0) & (targets < n_targets)]
