"""From the clues to each failure's chance: by a fixed rule, and by what training adds to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from recommender.failures.rankers.network import RULED_OUT, CandidateNetwork, Inputs, sample_candidates
from recommender.failures.symptoms.casebook import Casebook, Search
from recommender.failures.symptoms.classifier import Classifier
from recommender.failures.symptoms.clues import clues
from recommender.failures.symptoms.relevance import held_down, margin
from recommender.options import Options
from recommender.storage import State, expected_shape
from recommender.text.meaning import Meaning
from recommender.threads import limited_threads

MEMBER = "diagnosis"
STAGE = "Learning symptoms"
RULE = {
    "root of regression": 1.23,
    "like's votes": 0.62,
    "likest by meaning": 0.65,
    "likest by spelling": 0.09,
    "name by meaning": 0.43,
    "name by spelling": 0.62,
    "log of kin": 1.82,
    "machine ever": 0.1,
    "like this season": 0.34,
    "new": 7.12,
    "novelty": 1.29,
}
"""A logit's share of each clue, fitted once on the early years of two real logs that people coded."""
LEARNED_SHARE = 0.75
"""Of what the network adds to the rule. It learned on a shorter log than it answers from, and overdoes it."""
MODERATION = 0.85
"""The slope of the real log-odds on the stated, for the first failure, in the early years of those logs."""
AGREEMENT = 1.5
"""What it adds to a logit, in strange wording, that the name has the symptom's component or problem."""
DERIVED_TRUST = 0.6
"""The words of an order always fit the failure that was derived from them, right or wrong."""
MOST_CASES, STAGES = 3_000, 3
LONG_LOG, CASES_OF_A_LONG_LOG = 25_000, 1_200
"""Its cases are dear, and so near its end that one stage will do."""
LEAST_CASES = 100
FIRST_SHARE = 0.15  # of the examples; before them there is too little to search
WITHOUT_MACHINE = 6  # one case in so many
EPOCHS = 25


class Learned(NamedTuple):
    """What a training found out about one plant's symptoms."""

    encoder: str
    """Its name, or empty where there was none. The network means nothing with another."""
    classifier: Classifier
    network: CandidateNetwork

    @classmethod
    def of(cls, book: Casebook, meaning: Meaning | None, until: int, options: Options) -> Self | None:
        """From the orders before that day, each asked as on its own day. None where they are too few."""
        examples = book.examples[book.cases.day[book.examples] < until]
        most, stages = (MOST_CASES, STAGES) if len(examples) < LONG_LOG else (CASES_OF_A_LONG_LOG, 1)
        orders = examples[int(FIRST_SHARE * len(examples)) :][-most:]
        orders = orders[book.cases.day[orders] > book.first_day.min()]
        if len(orders) < LEAST_CASES:
            return None
        rng = np.random.default_rng(options.seed)
        with limited_threads(1):  # its products are so small that threads on a busy host treble the time
            lessons = Inputs.joined(_lessons(book, orders, stages, rng, options))
        network = CandidateNetwork.fit(lessons, None, EPOCHS, "Weighing the clues", options)
        return cls(meaning.name if meaning else "", Classifier.fit(book, until, rng), network)

    def state(self) -> State:
        members = {"classifier": self.classifier.state(), "network": self.network.state()}
        return State({"encoder": self.encoder}, members=members)

    @classmethod
    @expected_shape()
    def from_state(cls, state: State) -> Self:
        classifier, network = state.members["classifier"], state.members["network"]
        return cls(
            state.settings["encoder"], Classifier.from_state(classifier), CandidateNetwork.from_state(network)
        )


@dataclass(frozen=True)
class Diagnoser:
    book: Casebook
    classify: Callable[..., np.ndarray] | None
    network: CandidateNetwork | None
    trust: np.ndarray
    """[failures]"""

    @classmethod
    def of(cls, book: Casebook, learned: Learned | None) -> Self:
        coded = book.cases.failure >= 0
        failure, count = book.cases.failure[coded], len(book.failures)
        derived = np.bincount(failure, book.derived[coded], count) / np.bincount(failure, minlength=count)
        trust = 1 - derived * (1 - DERIVED_TRUST)
        if learned is None:
            return cls(book, None, None, trust)
        return cls(book, learned.classifier.scorer(book), learned.network, trust)

    def chances(self, found: Search) -> np.ndarray:
        """[failures] What they lack of one is the chance of a failure never seen before, or of none."""
        inputs = _inputs(self.book, found, self.classify)
        learned = self.network.logits(inputs) - inputs.prior if self.network else 0
        # Training met only the plant's own wording. In other words, what a failure's name means says more.
        strange = found.strangeness
        chances = _softmax((inputs.prior + LEARNED_SHARE * (1 - 0.6 * strange) * learned)[0])[:-1]
        chances = _tilted(chances, 3 * strange * found.cosines.meaning[self.book.names])
        if strange and not self.network:  # which has learned better what this plant's words stand for
            agreement = self.book.interpreter.agreement(found.symptom)
            agreed = _tilted(chances, AGREEMENT * np.sqrt(strange) * agreement)
            # It often repeats what the words have said, so it reorders the list but makes it no surer.
            chances = agreed * min(1, chances.max() / agreed.max(initial=1e-30))
        chances = _moderated(chances) if self.network else chances
        return held_down(chances * self.trust, margin(self.book, found))


def _tilted(chances: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Their sum stays as it is."""
    tilted = chances * np.exp(logits)
    return tilted * chances.sum() / max(tilted.sum(), 1e-30)


def _moderated(chances: np.ndarray) -> np.ndarray:
    """The first failure's chance moves towards even, and the others make room or take it up."""
    first = chances.argmax()
    odds = np.clip(chances[first], 1e-6, 1 - 1e-6) / max(1 - chances[first], 1e-6)
    moderated = chances / (1 + odds**MODERATION) * (1 + odds)
    moderated[first] = 1 - 1 / (1 + odds**MODERATION)
    return moderated


def _inputs(book: Casebook, found: Search, classify: Callable[..., np.ndarray] | None) -> Inputs:
    of_failure, of_case = clues(
        book, found, classify(found.probe) if classify else np.zeros(len(book.failures))
    )
    by_rule = sum(weight * of_failure[name] for name, weight in RULE.items())
    prior = np.where(np.append(book.first_day < found.day, True), by_rule, np.float32(RULED_OUT))
    return Inputs(np.array(list(of_failure.values())).T[None], of_case[None], prior[None])


def _lessons(
    book: Casebook, orders: np.ndarray, stages: int, rng: np.random.Generator, options: Options
) -> Iterator[Inputs]:
    """The network must learn how far to trust the classifier on orders that it has not seen."""
    edges = np.linspace(0, len(orders), stages + 1).astype(int)
    for start, stop in pairwise(edges):
        options.progress(STAGE, start, len(orders))
        some = orders[start:stop]
        classify = Classifier.fit(book, book.cases.day[some[0]], rng).scorer(book)
        searches = book.replay(some, with_machine=np.arange(len(some)) % WITHOUT_MACHINE > 0)
        for found, failure in zip(searches, book.cases.failure[some], strict=True):
            pairs, of_case, prior = _inputs(book, found, classify)
            truth = failure if book.first_day[failure] < found.day else len(book.failures)
            likely = _softmax(0.7 * prior[0] + pairs[0, :, 0])
            chosen, correction = sample_candidates(likely[None], np.array([truth]), rng)
            yield Inputs(pairs[:, chosen[0]], of_case, prior[:, chosen[0]] + correction)
    options.progress(STAGE, len(orders), len(orders))


def _softmax(logits: np.ndarray) -> np.ndarray:
    """SciPy's would add a tenth to a command's time, in imports."""
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
