"""Ranking one machine on the spot: every failure, and with a symptom if there is one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recommender.failures.log import Cases, Log
from recommender.failures.model import FailureModel

LEAST_SIMILARITY = 0.1


@dataclass(frozen=True)
class Consultation:
    ranking: pd.DataFrame
    """`failure, probability` of every failure seen so far, the likeliest first."""
    similar_orders: pd.DataFrame
    """`work_order, machine, date, failure, description, similarity`, the most similar first."""
    notes: list[str]


def consult(ranker: FailureModel, log: Log, machine: str, symptom: str = "") -> Consultation:
    case = Cases.on(log.today, log.machines.get_indexer([machine]))
    memory = ranker.symptom.memory(log, case) if symptom else None
    similar, texts, notes = log.records.orders.iloc[:0].assign(similarity=0.0), None, []
    if memory and memory.recognises(symptom):
        texts, matches = [symptom], memory.search([symptom], case.day)
        close = matches.similarity[0] > max(LEAST_SIMILARITY, matches.similarity.max() / 2)
        similar = memory.orders.iloc[matches.orders[0, close]].assign(similarity=matches.similarity[0, close])
        if ranker.grouping:
            notes.append("The failures come from text, so a chance here only says which one the words fit.")
        if not ranker.symptom.network:
            notes.append("Too few orders have a text to learn from, so these probabilities are rough.")
    elif symptom:
        notes.append("Nothing in the symptom resembles a past order or a failure's name, so it is not used.")
    chances = ranker.blend(log, case, ranker.logits(log, case, texts))[0]
    order = np.argsort(-chances, kind="stable")
    return Consultation(
        pd.DataFrame({"failure": log.failures[order], "probability": chances[order]}), similar, notes
    )
