import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from recommender.failures.log import Cases, Log
from recommender.failures.rankers.counts import chance_of_novelty, machine_pareto
from recommender.failures.rankers.network import CANDIDATES, sample_candidates
from recommender.failures.rankers.tally import HALF_LIVES, NEVER, Tally
from tests.recommender.failures.planted import records_of

KEY_AND_DAY = st.tuples(st.integers(0, 3), st.integers(-30, 400))


@given(st.lists(KEY_AND_DAY, max_size=40), KEY_AND_DAY)
def test_a_tally_is_the_sum_over_earlier_days(events, asked):
    keys, days = np.array(events, int).reshape(-1, 2).T
    ages = asked[1] - days[(keys == asked[0]) & (days < asked[1])]
    counts, gap = Tally(keys, days).before(np.array(asked[:1]), np.array(asked[1:]))
    assert counts[0] == pytest.approx((0.5 ** (ages[:, None] / HALF_LIVES)).sum(axis=0), rel=1e-5, abs=1e-9)
    assert gap[0] == min(ages, default=NEVER)


def test_an_event_is_one_machine_failure_and_day():
    log = Log(
        records_of(
            [("a", 1, "leak", None), ("a", 1, "leak", None), ("a", 1, "jam", None), ("a", 2, None, "?")]
        )
    )
    assert len(log.events) == 2


def test_the_pareto_puts_own_counts_first_and_the_fleet_second():
    fleet = [("b", day, "jam", None) for day in range(9)] + [("b", 9, "power", None)]
    log = Log(records_of([*fleet, ("a", 3, "leak", None)]))
    scores = machine_pareto(log, Cases.on(log.today, np.array([0])))[0]
    assert log.failures[np.argsort(-scores)].tolist() == ["leak", "jam", "power"]


def test_the_chance_of_novelty_is_the_recent_share_of_first_sightings():
    log = Log(records_of([("a", day, f"new {day}" if day % 4 == 0 else "leak", None) for day in range(400)]))
    assert chance_of_novelty(log, Cases.on(log.today, np.array([0]))) == pytest.approx(0.25, abs=0.01)


def test_sampled_candidates_stand_for_all():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=8 * CANDIDATES)
    likely = np.tile(rng.uniform(0.2, 1, len(logits)).astype("f4"), (4_000, 1))
    candidates, correction = sample_candidates(likely, np.full(len(likely), 7), rng)
    assert (candidates[:, 0] == 7).all()
    assert np.exp(logits[candidates] + correction).sum(axis=1).mean() == pytest.approx(
        np.exp(logsumexp(logits)), rel=0.02
    )
