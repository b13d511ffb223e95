"""Ranking one machine on the spot: every failure, and with a symptom if there is one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from recommender.failures.log import Cases, Log
from recommender.failures.model import FailureModel
from recommender.failures.rankers.lesson import Inquiry

LEAST_SIMILARITY = 0.1


@dataclass(frozen=True)
class Consultation:
    ranking: pd.DataFrame
    """`failure, probability` of every failure seen so far, the likeliest first."""
    similar_orders: pd.DataFrame
    """`work_order, machine, date, failure, description, similarity`, the most similar first."""
    notes: list[str]


def consult(model: FailureModel, log: Log, machine: str, symptom: str = "") -> Consultation:
    asked = Inquiry(log, Cases.on(log.today, log.machines.get_indexer([machine])))
    memory = model.symptom.memory(asked) if symptom else None
    similar, notes = log.records.orders.iloc[:0].assign(similarity=0.0), []
    if memory and memory.recognises(symptom):
        asked, matches = replace(asked, symptoms=[symptom]), memory.search([symptom], asked.cases.day)
        close = matches.similarity[0] > max(LEAST_SIMILARITY, matches.similarity.max() / 2)
        similar = memory.orders.iloc[matches.orders[0, close]].assign(similarity=matches.similarity[0, close])
        if model.grouping:
            notes.append("The failures come from text, so a chance here only says which one the words fit.")
        if not model.symptom.network:
            notes.append("Too few orders have a text to learn from, so these probabilities are rough.")
    elif symptom:
        notes.append("Nothing in the symptom resembles a past order or a failure's name, so it is not used.")
    chances = model.chances(asked)[0]
    order = np.argsort(-chances, kind="stable")
    ranking = pd.DataFrame({"failure": log.failures[order], "probability": chances[order]})
    return Consultation(ranking, similar, notes)
