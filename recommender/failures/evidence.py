"""The evidence ranker: recent counts along the graph, scored by the candidate network."""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
import torch

from recommender.failures.features import blocks, features, log_usual_share
from recommender.failures.log import Cases, Log
from recommender.failures.network import CandidateNetwork, Inputs, in_blocks, sample_candidates, sampled
from recommender.failures.part import HeldOut
from recommender.failures.scopes import FLEET, MACHINE, Scope, choose_scopes
from recommender.storage import State
from recommender.training import Options, seeded

MOST_CASES = 30_000  # the newest; older events still count in their features
STAGE = "Evidence ranker"


@dataclass(frozen=True)
class EvidenceRanker:
    scopes: list[Scope]
    network: CandidateNetwork

    @classmethod
    def fit(cls, log: Log, held_out: HeldOut, options: Options) -> Self:
        options.progress(STAGE, 0, 1)
        scopes = choose_scopes(log)
        with seeded(options.seed) as rng:
            training, validation = (
                examples(log, scopes, log.events, rng),
                examples(held_out.log, scopes, held_out.cases, rng),
            )
            return cls(scopes, CandidateNetwork.fit(training, validation, None, STAGE, options))

    def refit(self, log: Log, options: Options) -> Self:
        options.progress(STAGE, 0, 1)
        scopes = choose_scopes(log)
        with seeded(options.seed) as rng:
            training = examples(log, scopes, log.events, rng)
            return type(self)(
                scopes, CandidateNetwork.fit(training, None, self.network.epochs, STAGE, options)
            )

    def logits(self, log: Log, cases: Cases) -> np.ndarray:
        return np.concatenate(
            [self._logits(log, cases[rows]) for rows in in_blocks(cases, len(log.failures))]
        )

    @torch.no_grad()
    def _logits(self, log: Log, cases: Cases) -> np.ndarray:
        """The first layer is linear, so each block's share of it is worked out once for each group."""
        network, total, case_features, column = self.network, None, [], 0
        for block in blocks(log, self.scopes, cases, None):
            pairs, row = network.tensors(block.pairs, block.row)
            share = pairs @ network.of_pair.weight[:, column : column + pairs.shape[2]].T
            column += pairs.shape[2]
            if total is None:
                total = share.index_select(0, row)
            else:
                total += share if len(share) == 1 else share.index_select(0, row)
            case_features.append(block.cases[block.row])
        total += network.of_case(*network.tensors(np.concatenate(case_features, axis=1)))[:, None]
        return log_usual_share(log, cases, None) + network.finish(total).cpu().numpy()

    def state(self) -> State:
        return State(
            {"scopes": [astuple(scope) for scope in self.scopes]}, parts={"network": self.network.state()}
        )

    @classmethod
    def from_state(cls, state: State, device: str) -> Self:
        scopes = [Scope(*fields) for fields in state.settings["scopes"]]
        return cls(scopes, CandidateNetwork.from_state(state.parts["network"], device))


def examples(log: Log, scopes: list[Scope], events: Cases, rng: np.random.Generator) -> Inputs:
    """The features of each event's own failure, first, and of a sample of its rivals."""
    cases = log.rankable(events)[-MOST_CASES:]

    def describe(rows: slice) -> Inputs:
        block = cases[rows]
        _, first, day = np.unique(block.day, return_index=True, return_inverse=True)
        fleet = FLEET.counts(log, block[first]).shares()[..., 1:].sum(axis=2)[day]
        own = MACHINE.counts(log, block).shares()[..., 2::2].sum(axis=2)
        candidates, correction = sample_candidates((fleet + 2 * own) ** 0.75, block.failure, rng)
        inputs = features(log, scopes, block, candidates)
        return inputs._replace(prior=inputs.prior + correction)

    return sampled(cases, len(log.failures) // 4 + 1, describe)
