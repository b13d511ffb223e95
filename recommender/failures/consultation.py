"""Ranking one machine on the spot: every failure, not only the ten that were written back."""

import numpy as np
import pandas as pd

from recommender.failures.log import Cases, Log
from recommender.failures.model import FailureModel
from recommender.failures.rankers.lesson import Inquiry


def consult(model: FailureModel, log: Log, machine: str) -> pd.DataFrame:
    """`failure, probability` of every failure seen so far, the likeliest first."""
    chances = model.chances(Inquiry(log, Cases.on(log.next_day, log.machines.get_indexer([machine]))))[0]
    order = np.argsort(-chances, kind="stable")
    return pd.DataFrame({"failure": log.failures[order], "probability": chances[order]})
