"""One small network, shared by all candidates, that scores them under a softmax.

It holds nothing about any one machine or failure, so it ranks those that arrive after training.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from recommender.options import Options
from recommender.storage import State
from recommender.training import Optimiser, choose_device, load_weights, train, weights_of

HIDDEN = 32
CANDIDATES = 24
BATCH = 128
LEAST_STEPS = 30
MOST_EPOCHS = 12
RECENCY = 2.0  # the newest case weighs e to this power times the oldest
_RULED_OUT = -1e4


class Inputs(NamedTuple):
    pairs: np.ndarray
    """[cases, candidates, features]"""
    cases: np.ndarray
    """[cases, features]"""
    prior: np.ndarray
    """[cases, candidates] The logits to which the network adds its own."""

    @classmethod
    def joined(cls, blocks: Iterable["Inputs"]) -> Self:
        return cls(*map(np.concatenate, zip(*blocks, strict=True)))


class CandidateNetwork(nn.Module):
    def __init__(self, pair_features: int, case_features: int) -> None:
        super().__init__()
        # The last unit skips the hidden layers.
        self.of_pair = nn.Linear(pair_features, HIDDEN + 1, bias=False)
        self.of_case = nn.Linear(case_features, HIDDEN + 1)
        self.head = nn.Sequential(nn.SiLU(), nn.Linear(HIDDEN, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, 1))
        nn.init.zeros_(self.of_pair.weight[-1])
        self.epochs = 0

    def forward(self, pairs: Tensor, cases: Tensor, prior: Tensor) -> Tensor:
        return prior + self.finish(self.of_pair(pairs) + self.of_case(cases)[:, None])

    def finish(self, first_layer: Tensor) -> Tensor:
        hidden, direct = first_layer.split(HIDDEN, dim=-1)
        return (self.head(hidden) + direct)[..., 0]

    def tensors(self, *arrays: np.ndarray) -> list[Tensor]:
        return [torch.as_tensor(array, device=self.of_pair.weight.device) for array in arrays]

    @torch.no_grad()
    def logits(self, inputs: Inputs) -> np.ndarray:
        return self(*self.tensors(*inputs)).cpu().numpy()

    @classmethod
    def fit(
        cls,
        examples: Inputs,
        held_out: Inputs | None,
        epochs: int | None,
        stage: str,
        options: Options,
        start: Self | None = None,
    ) -> Self:
        """Learn from sampled candidates, oldest case first. `held_out` stops the training early."""
        network = cls(examples.pairs.shape[2], examples.cases.shape[1]).to(choose_device(options.device))
        if start:
            network.load_state_dict(start.state_dict())
        optimiser = Optimiser(network, learning_rate=5e-3, l2=2e-3)
        count = len(examples.prior)
        weights = np.exp(RECENCY * np.arange(count, dtype=np.float32) / count)
        *tensors, weight = network.tensors(*examples, weights / weights.mean())
        validation = network.tensors(*held_out) if held_out else None

        def losses() -> Iterable[Tensor]:
            for rows in torch.randperm(count).to(weight.device).split(min(BATCH, -(-count // LEAST_STEPS))):
                logits = optimiser.live(*(tensor.index_select(0, rows) for tensor in tensors))
                yield -(logits.log_softmax(1)[:, 0] * weight[rows]).mean()

        network.epochs = train(
            network,
            lambda: optimiser.descend(losses()),
            (lambda: network(*validation).log_softmax(1)[:, 0].mean().item()) if validation else None,
            stage=stage,
            epochs=epochs or MOST_EPOCHS,
            progress=options.progress,
        )
        return network

    def state(self) -> State:
        sizes = [self.of_pair.in_features, self.of_case.in_features]
        return State({"sizes": sizes, "epochs": self.epochs}, weights_of(self))

    @classmethod
    def from_state(cls, state: State, device: str) -> Self:
        network = cls(*state.settings["sizes"]).to(choose_device(device))
        network.epochs = state.settings["epochs"]
        load_weights(network, state.arrays)
        return network


def sample_candidates(
    likely: np.ndarray, targets: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """[cases, some] candidates with the target first, and what to add to their logits.

    Priority sampling: the more `likely` a failure, the surer it is drawn, and the correction makes
    the few that are drawn stand for all in the softmax. One with no likelihood is no candidate.
    """
    likely = np.pad(likely, [(0, 0), (0, 1)])  # so that there is always one more to set the threshold
    priority = likely / (1 - rng.random(likely.shape, np.float32))
    priority[np.arange(len(targets)), targets] = np.inf
    size = min(CANDIDATES, likely.shape[1] - 1)
    threshold, best = (one.numpy() for one in torch.from_numpy(priority).topk(size + 1))
    candidates = np.minimum(best[:, :size], likely.shape[1] - 2)
    drawn = np.take_along_axis(likely, best[:, :size], axis=1)
    correction = np.where(drawn > 0, np.log(np.maximum(1, threshold[:, size:] / (drawn + 1e-30))), _RULED_OUT)
    correction[:, 0] = 0
    return candidates, correction.astype(np.float32)
