"""The failure ranker: its parts, blended into calibrated probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from recommender.blend import fit_weights, pool
from recommender.failures.derived import Grouping
from recommender.failures.log import Cases, Log
from recommender.failures.rankers.counts import Counting, chance_of_novelty
from recommender.failures.rankers.evidence import EvidenceRanker
from recommender.failures.rankers.lesson import HeldOut, Part
from recommender.failures.rankers.network import SCORED_PAIRS, in_blocks
from recommender.failures.rankers.papers import AKCISRRanker, AKGPRanker
from recommender.failures.rankers.symptom import SymptomRanker, Symptoms
from recommender.failures.records import FailureRecords
from recommender.metrics import best_columns
from recommender.options import Options
from recommender.storage import State
from recommender.training import in_threads

T = TypeVar("T")

RANKERS: dict[str, type[Part]] = {
    "evidence": EvidenceRanker,
    "akcisr": AKCISRRanker,
    "akgp": AKGPRanker,
    "counts": Counting,
}
RECIPES = {"auto": ("evidence", "akcisr", "akgp"), **{name: (name,) for name in RANKERS}}
HELD_OUT_CASES = 2_500
DOUBT = 400.0  # the parts stop on the cases that weigh them, and failures come in bursts: both flatter a part
LEAST_TRAINING_CASES = 100
LEAST_HELD_OUT_CASES = 10


def log_of(records: FailureRecords, grouping: Grouping | None) -> Log:
    return Log(grouping.apply(records) if grouping else records)


def grouping_of(state: State) -> Grouping | None:
    return Grouping.from_state(state.parts["grouping"]) if "grouping" in state.parts else None


def can_learn(log: Log, held_out_from: int) -> bool:
    days = log.rankable(log.events).day
    training = int(np.count_nonzero(days < held_out_from))
    return training >= LEAST_TRAINING_CASES and len(days) - training >= LEAST_HELD_OUT_CASES


@dataclass(frozen=True)
class FailureModel:
    model: str
    parts: dict[str, Part]
    weights: dict[str, float]
    symptom: SymptomRanker
    weights_with_symptom: dict[str, float]
    learned_until: int
    """The first day of which it has seen nothing."""
    grouping: Grouping | None = None

    @classmethod
    def counting(cls, log: Log) -> Self:
        """For a log too short to learn from."""
        weights = {"counts": 1.0}
        return cls(
            "counts",
            {"counts": Counting()},
            weights,
            SymptomRanker.untrained(log),
            {"symptom": 1.0, **weights},
            log.today,
        )

    @classmethod
    def fit(cls, log: Log, held_out_from: int, model: str, options: Options) -> Self:
        """The parts learn from the days before `held_out_from`; the later ones stop them and weigh them."""
        earlier = log.before(held_out_from)
        cases = log.rankable(log.since(held_out_from)).spread(HELD_OUT_CASES)
        parts = {name: RANKERS[name].fit(earlier, HeldOut(log, cases), options) for name in RECIPES[model]}
        ranker = cls(model, parts, {}, SymptomRanker.fit(earlier, log, options), {}, log.today)
        weights = fit_weights(ranker.logits(log, cases), cases.failure, log.seen(cases), DOUBT)
        with_symptom = {"symptom": 1.0, **weights}
        if ranker.symptom.network:
            told = Symptoms.of_orders(log, held_out_from, HELD_OUT_CASES)
            logits = ranker.logits(log, told.cases, told.texts)
            with_symptom = fit_weights(logits, told.cases.failure, log.seen(told.cases))
        return replace(ranker, weights=weights, weights_with_symptom=with_symptom)

    def refit(self, log: Log, options: Options) -> Self:
        """The same recipe on a longer log. A part without weight is dropped, unless it is the first."""
        used = [name for name in self.parts if self.weights[name] or self.weights_with_symptom[name]]
        parts = {name: self.parts[name].refit(log, options) for name in used or list(self.parts)[:1]}
        return replace(self, parts=parts, symptom=self.symptom.refit(log), learned_until=log.today)

    def logits(self, log: Log, cases: Cases, texts: Sequence[str] | None = None) -> dict[str, np.ndarray]:
        """[cases, failures] from each part, the symptom's first where there are texts."""
        logits = {name: part.logits(log, cases) for name, part in self.parts.items()}
        return logits if texts is None else {"symptom": self.symptom.logits(log, cases, texts), **logits}

    def blend(self, log: Log, cases: Cases, logits: dict[str, np.ndarray]) -> np.ndarray:
        """[cases, failures] The chance that each is the next failure, given that one occurs.

        What a row lacks of one is the chance of a failure never seen before.
        """
        weights = self.weights_with_symptom if "symptom" in logits else self.weights
        # The floor keeps the order of a lone part whose weight fell to nothing.
        chances = pool(logits, {name: max(weights[name], 1e-3) for name in logits}, log.seen(cases))
        return chances * (1 - chance_of_novelty(log, cases))[:, None]

    def map_chances(
        self,
        log: Log,
        cases: Cases,
        condense: Callable[[Cases, np.ndarray], T],
        progress: Callable[[int, int], object] = lambda done, total: None,
    ) -> list[T]:
        """What `condense` makes of each block of cases and its chances. Blocks share the cores."""

        def of_block(rows: slice) -> T:
            return condense(cases[rows], self.blend(log, cases[rows], self.logits(log, cases[rows])))

        blocks, results = in_blocks(cases, len(log.failures), SCORED_PAIRS), []
        progress(0, len(blocks))
        for result in in_threads(of_block, blocks):
            results.append(result)
            progress(len(results), len(blocks))
        return results

    def state(self) -> State:
        settings = {
            name: getattr(self, name)
            for name in ("model", "weights", "weights_with_symptom", "learned_until")
        }
        parts = {**self.parts, "symptom": self.symptom, "grouping": self.grouping}
        return State(settings, parts={name: part.state() for name, part in parts.items() if part})

    @classmethod
    def from_state(cls, state: State, device: str) -> Self:
        saved = state.parts
        return cls(
            parts={
                name: RANKERS[name].from_state(part, device)
                for name, part in saved.items()
                if name in RANKERS
            },
            symptom=SymptomRanker.from_state(saved["symptom"], device),
            grouping=grouping_of(state),
            **state.settings,
        )


def likeliest(chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[cases, top] The failures with the highest chances, and those chances."""
    best = best_columns(chances)
    return best, np.take_along_axis(chances, best, axis=1)


def top_tens(log: Log, best: np.ndarray, chances: np.ndarray, labels: pd.DataFrame) -> pd.DataFrame:
    """Each row of `labels`, followed by `rank, failure, probability` of its `likeliest`."""
    case, place = np.nonzero(chances)
    table = labels.iloc[case].reset_index(drop=True)
    return table.assign(
        rank=place + 1, failure=log.failures[best[case, place]], probability=chances[case, place]
    )
