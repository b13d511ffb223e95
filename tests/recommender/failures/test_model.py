from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from recommender import storage
from recommender.failures.backtest import Trial
from recommender.failures.consultation import consult
from recommender.failures.log import Cases, Log
from recommender.failures.model import FailureModel
from recommender.failures.rankers.counts import chance_of_novelty
from recommender.failures.rankers.features import features
from recommender.failures.rankers.lesson import Inquiry
from recommender.options import Options
from recommender.threads import limited_threads
from tests.recommender.failures import planted

TEST_DAY = 320


def prepare(orders, readings=None, model="auto", test_day=TEST_DAY, kinds=None):
    records = planted.records_of(orders, kinds or planted.fleet(), readings)
    return Trial.prepare(records, model, Options(), planted.day(test_day))


def likeliest(model, log, machine):
    return consult(model, log, machine)["failure"].tolist()


@pytest.fixture(scope="module")
def trial():
    return prepare(planted.orders_with_habits())


def test_it_finds_what_counting_misses(trial):
    result = trial.failures()
    assert result.value("auto", "hit@1") > 0.7 > 0.6 > result.value("machine's Pareto", "hit@1")
    assert result.value("auto", "calibration error") < 0.12
    assert "auto beats counting" in result.verdict
    assert {"evidence", "akcisr", "akgp", "fleet's Pareto"} < set(result.figures["model"])
    assert {"repeat on the machine", "20 or more earlier"} < set(result.figures["cases_of"])
    assert result.predictions.columns.tolist() == ["machine", "date", "rank", "failure", "probability"]
    assert not result.predictions.duplicated(["machine", "date", "rank"]).any()


def test_probabilities_leave_room_for_a_failure_never_seen(trial):
    cases = trial.log.since(trial.test_from)
    (chances,) = trial.model.map_chances(Inquiry(trial.log, cases), lambda _, chances: chances)
    novelty = chance_of_novelty(trial.log, cases)
    assert (novelty > 0).all()
    assert chances.sum(axis=1) + novelty == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("changed_from", [TEST_DAY, TEST_DAY + 30])
def test_nothing_leaks_from_the_day_itself_or_later(changed_from):
    """Every order, reading, triple and machine from a day on is changed, and that day's rankings are not."""

    def rankings(changed):
        orders = [
            order for order in planted.orders_with_habits(500) if not changed or order[1] < changed_from
        ]
        rng = np.random.default_rng(0)
        readings = [
            (
                "press-0x",
                "vibration",
                day,
                rng.normal() + 9 * (day % 20 > 16 or (changed and day >= changed_from)),
            )
            for day in range(400)
        ]
        kinds, learned = planted.fleet(), [("leak", "reseal", 5)]
        if changed:
            kinds["a newcomer"] = "press"
            orders += [
                (machine, changed_from + n % 3, "a novelty", "oil leak") for n, machine in enumerate(kinds)
            ]
            learned += [("jam", "reseal", changed_from)]
        records = planted.records_of(orders, kinds, readings)
        facts = [
            ("Failure", head, "FIXED_BY", "Remedy", tail, planted.day(day)) for head, tail, day in learned
        ]
        triples = pd.concat([records.triples, pd.DataFrame(facts, columns=records.triples.columns)])
        trial = Trial.prepare(replace(records, triples=triples), "auto", Options(), planted.day(TEST_DAY))
        log = trial.log
        cases = Cases.on(
            trial.test_from + changed_from - TEST_DAY, log.machines.get_indexer(list(planted.fleet()))
        )
        tables = {
            "plain": trial.model.chances(Inquiry(log, cases)),
        }
        return pd.concat({name: pd.DataFrame(table, columns=log.failures) for name, table in tables.items()})

    before, after = rankings(changed=False), rankings(changed=True)
    assert not after.pop("a novelty").any()
    pd.testing.assert_frame_equal(before, after, atol=1e-6, rtol=0)


def test_a_new_machine_is_ranked_from_its_attributes(trial):
    log = Log(
        planted.records_of(planted.orders_with_habits(), planted.fleet() | {"n1x": "press", "n2x": "lathe"})
    )
    assert set(likeliest(trial.model, log, "n1x")[:3]) == set(planted.HABITS["press"])
    assert set(likeliest(trial.model, log, "n2x")[:3]) == set(planted.HABITS["lathe"])


def test_a_code_that_came_after_training_is_ranked(trial):
    later = [("press-0x", day, "cracked frame", "weld split") for day in range(400, 440, 4)]
    log = Log(planted.records_of(planted.orders_with_habits() + later, planted.fleet()))
    assert likeliest(trial.model, log, "press-0x")[0] == "cracked frame"


@pytest.fixture(scope="module")
def with_states():
    return prepare(*planted.orders_and_readings(), "evidence", 400)


def test_operating_state_foretells_a_planted_failure(with_states):
    with_state = with_states.failures()
    without = prepare(planted.orders_and_readings()[0], None, "evidence", 400).failures()
    assert with_state.value("evidence", "hit@1") > without.value("evidence", "hit@1") + 0.15


def test_scoring_by_distinct_counts_equals_the_network_on_each_pair(trial, with_states, monkeypatch):
    monkeypatch.setattr("recommender.failures.model.SCORED_PAIRS", 100)
    for one in (trial, with_states):
        log, evidence, cases = one.log, one.model.rankers["evidence"], one.log.since(one.test_from)
        every = np.tile(np.arange(len(log.failures)), (len(cases), 1))
        plain = evidence.network.logits(features(log, evidence.scopes, cases, every))
        assert evidence.logits(Inquiry(log, cases)) == pytest.approx(plain, abs=1e-4)
        with limited_threads(2):
            blocks = one.model.map_chances(Inquiry(log, cases), lambda _, chances: chances)
        whole = one.model.chances(Inquiry(log, cases))
        assert len(blocks) > 1
        assert np.concatenate(blocks) == pytest.approx(whole, abs=1e-4)


def test_a_saved_model_scores_alike(trial, tmp_path):
    storage.save(trial.model.lean().state(), tmp_path)
    loaded = FailureModel.from_state(storage.load(tmp_path), "cpu")
    pd.testing.assert_frame_equal(*(consult(model, trial.log, "press-0x") for model in (trial.model, loaded)))


def test_the_last_failure_of_a_quiet_plant_does_not_lead_every_list():
    orders = planted.orders_with_habits(count=60, days=2400)
    records = planted.records_of([*orders, ("press-0x", 2460, "one-off", None)], planted.fleet())
    model, log = FailureModel.untrained(records)
    lists = pd.concat(consult(model, log, machine) for machine in log.machines.drop("press-0x"))
    assert lists["probability"][lists["failure"] == "one-off"].max() < 0.15
    busy = Log(planted.records_of(planted.orders_with_habits()))
    assert busy.next_day == busy.today
