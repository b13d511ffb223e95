"""Ranking by symptom: what the most similar past orders turned out to be, and which names it resembles."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from recommender.failures.log import Cases, Log
from recommender.failures.rankers.memory import REMEMBERED_ORDERS, Matches, Memory, names_of
from recommender.failures.rankers.network import CandidateNetwork, Inputs, in_blocks, sample_candidates
from recommender.failures.rankers.scopes import FLEET, MACHINE, Scope, choose_scopes
from recommender.options import Options
from recommender.storage import State
from recommender.text.vectors import TextEncoder
from recommender.training import seeded

STAGE = "Symptom ranker"
MOST_CASES = 5_000
LEAST_CASES = 100
UNTRAINED_WEIGHT = 12.0
REGRESSION_NEIGHBOURS = 48
ATTRIBUTE_SCOPES = 2


@dataclass(frozen=True)
class Symptoms:
    """Cases, each with its text."""

    cases: Cases
    texts: list[str]

    @classmethod
    def of_orders(cls, log: Log, since: int, most: int) -> Self:
        """The newest coded orders with a text, whose failure could have been suggested."""
        cases, texts = log.order_cases, log.coded_orders["description"]
        usable = texts.notna().to_numpy() & (cases.day >= since) & (log.first_day[cases.failure] < cases.day)
        rows = np.flatnonzero(usable)[-most:]
        return cls(cases[rows], texts.iloc[rows].tolist())


@dataclass(frozen=True)
class SymptomRanker:
    encoder: TextEncoder
    scopes: list[Scope]
    """Whose counts the network sees beside the text, the fleet's first."""
    network: CandidateNetwork | None = None
    """None where too few orders have a text to learn from; the closest match then counts at a fixed rate."""

    @classmethod
    def untrained(cls, log: Log) -> Self:
        texts = log.records.orders["description"].dropna().iloc[-REMEMBERED_ORDERS:]
        alike = [scope for scope in choose_scopes(log) if scope.among == "attribute"][:ATTRIBUTE_SCOPES]
        return cls(TextEncoder.fit([*texts.tolist(), *names_of(log)]), [FLEET, MACHINE, *alike])

    @classmethod
    def fit(cls, log: Log, later: Log, options: Options) -> Self:
        ranker = cls.untrained(log)
        training = Symptoms.of_orders(log, log.first_day[0], MOST_CASES)
        held_out = Symptoms.of_orders(later, log.today, MOST_CASES // 4)
        if len(training.cases) < LEAST_CASES or not len(held_out.cases):
            return ranker
        options.progress(STAGE, 0, 1)
        with seeded(options.seed) as rng:
            examples = ranker._examples(log, training, rng), ranker._examples(later, held_out, rng)
            return replace(ranker, network=CandidateNetwork.fit(*examples, None, STAGE, options))

    def refit(self, log: Log) -> Self:
        """The orders are searched when a symptom comes, so only the words' rarity is out of date."""
        return replace(self, encoder=self.untrained(log).encoder)

    def memory(self, log: Log, cases: Cases) -> Memory:
        """One for today's symptoms, and one for cases of any earlier day."""
        first_day = log.today if cases.day.min() >= log.today else log.first_day[0]
        return log.remember((self.encoder, first_day), lambda: Memory(log, self.encoder, first_day))

    def logits(self, log: Log, cases: Cases, texts: Sequence[str]) -> np.ndarray:
        memory = self.memory(log, cases)

        def block(rows: slice) -> np.ndarray:
            matches = memory.search(texts[rows], cases.day[rows])
            if self.network is None:
                return UNTRAINED_WEIGHT * np.maximum(closest_match(memory, matches), matches.name_similarity)
            return self.network.logits(_features(log, self.scopes, memory, cases[rows], matches))

        return np.concatenate([block(rows) for rows in in_blocks(cases, len(log.failures))])

    def _examples(self, log: Log, symptoms: Symptoms, rng: np.random.Generator) -> Inputs:
        memory = self.memory(log, symptoms.cases)

        def describe(rows: slice) -> Inputs:
            cases = symptoms.cases[rows]
            matches = memory.search(symptoms.texts[rows], cases.day)
            pairs, of_case, prior = _features(log, self.scopes, memory, cases, matches)
            likely = (
                np.maximum(closest_match(memory, matches), matches.name_similarity) ** 3
                + np.exp(prior / 2) / 20
            )
            candidates, correction = sample_candidates(likely * log.seen(cases), cases.failure, rng)
            chosen = np.arange(len(cases))[:, None], candidates
            return Inputs(pairs[chosen], of_case, prior[chosen] + correction)

        return Inputs.joined(map(describe, in_blocks(symptoms.cases, len(log.failures))))

    def state(self) -> State:
        parts = {"network": self.network.state()} if self.network else {}
        return State(
            {"scopes": [astuple(scope) for scope in self.scopes]}, {"rarity": self.encoder.rarity}, parts
        )

    @classmethod
    def from_state(cls, state: State, device: str) -> Self:
        network = CandidateNetwork.from_state(state.parts["network"], device) if state.parts else None
        return cls(
            TextEncoder(state.arrays["rarity"]),
            [Scope(*fields) for fields in state.settings["scopes"]],
            network,
        )


def closest_match(memory: Memory, matches: Matches) -> np.ndarray:
    """[cases, failures] The similarity of each failure's most similar order."""
    return _by_failure(np.maximum, memory, matches, matches.similarity)


def _by_failure(combine: np.ufunc, memory: Memory, matches: Matches, values: np.ndarray) -> np.ndarray:
    cases, failures = matches.name_similarity.shape
    table = np.zeros((cases, failures + 1), np.float32)  # the last column takes the uncoded orders
    if len(memory.orders):
        combine.at(
            table, (np.arange(cases)[:, None], memory.failure[matches.orders]), values.astype(np.float32)
        )
    return table[:, :-1]


def _features(log: Log, scopes: list[Scope], memory: Memory, cases: Cases, matches: Matches) -> Inputs:
    fleet, *others = (scope.counts(log, cases) for scope in scopes)
    near = matches.similarity
    age = np.maximum(cases.day[:, None] - memory.day[matches.orders], 0)
    same_machine = memory.machine[matches.orders] == cases.machine[:, None]
    votes = [
        near**2,
        near**4,
        near**8,
        near**4 * np.exp(-age / 30),
        near**4 * np.exp(-age / 365),
        near**4 * same_machine,
    ]
    sums = np.stack([_by_failure(np.add, memory, matches, vote) for vote in votes], axis=2)
    direct = [
        closest_match(memory, matches),
        _by_failure(np.add, memory, matches, near) / (fleet.of_candidate[..., -1] + 1),
        _by_failure(np.add, memory, matches, _regression_weights(memory, matches, age)),
        matches.name_similarity,
        matches.name_coverage,
    ]
    pairs = [
        np.log((sums + 1e-4) / (sums.sum(axis=1, keepdims=True) + 1e-2)) / 4 + 1,
        3 * np.stack(direct, axis=2),
        *(np.log(counts.of_candidate[..., 1:] + 0.1) / 2 for counts in (fleet, *others)),
    ]
    of_case = np.column_stack(
        [near[:, 0], near[:, 9], matches.name_similarity.max(axis=1, initial=0, where=log.seen(cases))]
    )
    return Inputs(np.concatenate(pairs, axis=2), of_case, np.log(fleet.shares()[..., -1] + 1e-4))


def _regression_weights(memory: Memory, matches: Matches, age: np.ndarray) -> np.ndarray:
    """[cases, neighbours] Kernel ridge regression on the nearest orders: copies of one text share a vote."""

    def kernel(cosine: np.ndarray, days: np.ndarray) -> np.ndarray:
        return (cosine + cosine**2) / 2 * (1 + np.exp(-np.abs(days) / 365))

    weights = np.zeros(matches.similarity.shape)
    for case, near in enumerate(matches.similarity[:, :REGRESSION_NEIGHBOURS]):
        size = int(np.count_nonzero(near))
        days = age[case, :size]
        gram = kernel(memory.cosines_among(matches.orders[case, :size]), days[:, None] - days)
        weights[case, :size] = np.linalg.solve(gram + np.eye(size), kernel(near[:size], days))
    return weights
