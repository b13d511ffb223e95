"""Failures as a `jobs.tasks.task.Task`."""

from datetime import datetime

import numpy as np
import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.store import Reader, Writer
from jobs.tasks.failures import symptoms
from jobs.tasks.failures.casebook import keep_casebook
from jobs.tasks.failures.orders import drop_unused
from jobs.tasks.failures.paper_logits import keep_logits
from jobs.tasks.failures.records import export as export  # a part of the task
from jobs.tasks.failures.records import keep_digest as keep_facts
from jobs.tasks.lists import renumbered
from jobs.tasks.watch import publishing as watch
from jobs.workspace import Workspace
from recommender.backtest import Backtest
from recommender.errors import RecommenderError
from recommender.failures import training
from recommender.failures.backtest import Trial
from recommender.failures.log import Cases, Log
from recommender.failures.model import RECIPES, FailureModel, likeliest, top_tens
from recommender.failures.rankers.lesson import Inquiry
from recommender.failures.records import FailureRecords
from recommender.failures.symptoms.diagnosis_backtest import backtest_diagnosis
from recommender.gate import Trained
from recommender.options import Options
from recommender.storage import State

MODELS = tuple(RECIPES)
RESULTS = schema.LIKELY_FAILURE


def train(records: FailureRecords, model: str | None, live: State | None, options: Options) -> Trained:
    rival = FailureModel.from_state(live, options.device) if live else None
    trained = symptoms.with_symptoms(training.train(records, model, rival, options), records, options)
    return watch.with_forecast(trained, records, live, gated=not model)


def untrained(records: FailureRecords) -> State:
    return FailureModel.untrained(records)[0].state()


def rank(records: FailureRecords, state: State, options: Options) -> pd.DataFrame:
    ranker = FailureModel.from_state(state, options.device)
    log = Log(records)
    if not len(log.events):
        raise RecommenderError("No corrective work order has a failure code. Run `wrenchgraph refresh`.")
    in_service_on = records.as_of if records.is_past else max(records.as_of, datetime.now())
    cases = Cases.on(log.next_day, np.flatnonzero(~(records.machines["retired"] <= in_service_on)))
    if not len(cases):
        return pd.DataFrame(columns=["machine", "rank", "failure", "probability"])

    def lists_of(block: Inquiry, chances: np.ndarray) -> pd.DataFrame:
        return top_tens(
            log, *likeliest(chances), pd.DataFrame({"machine": log.machines[block.cases.machine]})
        )

    lists = ranker.map_chances(Inquiry(log, cases), lists_of, options.progress)
    return renumbered(pd.concat(lists, ignore_index=True))


def lists_stand(graph: Reader, run: str) -> bool:
    return False  # a machine's retirement comes with the day alone


def publish(graph: Writer, records: FailureRecords, state: State, ranking: pd.DataFrame, run: str) -> None:
    results = ranking.assign(owner=keys_of(ranking["machine"]), other=keys_of(ranking["failure"]))
    graph.replace_results(RESULTS, results, run)
    drop_unused(graph)
    watch.publish(graph, records, state, run)


def keep_digest(workspace: Workspace, graph: Reader, records: FailureRecords, run: str) -> None:
    keep_facts(workspace, graph, records, run)
    keep_logits(workspace, graph, records, run)
    keep_casebook(workspace, graph, records)


def backtest(
    records: FailureRecords, what: str, model: str, options: Options, test_from: datetime | None
) -> Backtest:
    if what == "diagnosis":
        return backtest_diagnosis(records, model, options, test_from)
    return Trial.prepare(records, model, options, test_from).failures()
