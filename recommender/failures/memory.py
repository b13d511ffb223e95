"""The texts of past work orders, searched for those most like a symptom."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from recommender.failures.log import Log, days_of
from recommender.failures.text import TextEncoder, words_of

NEIGHBOURS = 200
RECOGNISED = 0.4  # of a word's n-grams, by weight; one typo leaves about so many
REMEMBERED_ORDERS = 100_000


class Matches(NamedTuple):
    orders: np.ndarray
    """[cases, neighbours] Rows of `Memory.orders`, the most similar first."""
    similarity: np.ndarray
    """[cases, neighbours] 0 pads a short list."""
    name_similarity: np.ndarray
    """[cases, failures] The cosine with each failure's code and name."""
    name_coverage: np.ndarray
    """[cases, failures] How much of that name the text holds."""


class Memory:
    """Every corrective order with a text, coded or not, oldest first."""

    def __init__(self, log: Log, encoder: TextEncoder, first_day: int) -> None:
        """For cases on `first_day` or later, each of which searches the newest orders before its own day."""
        orders = log.records.orders.dropna(subset="description")
        self.orders = orders.iloc[
            max(0, np.searchsorted(days_of(orders["date"]), first_day) - REMEMBERED_ORDERS) :
        ]
        self.day = days_of(self.orders["date"])
        self.machine = log.machines.get_indexer(self.orders["machine"])
        self.failure = log.failures.get_indexer(self.orders["failure"])
        self._encoder = encoder
        self._text, texts = pd.factorize(self.orders["description"])
        self._vectors = encoder.encode(texts.tolist())
        self._by_ngram = self._vectors.T.tocsr()
        self._names = encoder.encode(names_of(log)).T.tocsr()

    def search(self, texts: Sequence[str], days: np.ndarray) -> Matches:
        asked = self._encoder.encode(texts)
        orders, similarity = (
            np.zeros((len(texts), NEIGHBOURS), np.int64),
            np.zeros((len(texts), NEIGHBOURS), "f4"),
        )
        for start in range(0, len(texts), 64):
            for case, cosines in enumerate((asked[start : start + 64] @ self._by_ngram).toarray(), start):
                end = np.searchsorted(self.day, days[case])
                earlier = cosines[self._text[max(0, end - REMEMBERED_ORDERS) : end]][
                    ::-1
                ]  # ties go to the newest
                close = np.arange(len(earlier))
                if len(earlier) > NEIGHBOURS:
                    close = np.flatnonzero(earlier >= np.partition(earlier, -NEIGHBOURS)[-NEIGHBOURS])
                best = close[np.argsort(-earlier[close], kind="stable")[:NEIGHBOURS]]
                orders[case, : len(best)], similarity[case, : len(best)] = end - 1 - best, earlier[best]
        coverage = asked.sign() @ self._names.power(2)
        return Matches(orders, similarity, (asked @ self._names).toarray(), coverage.toarray())

    def recognises(self, text: str) -> bool:
        """Whether some order, or some failure's name, holds most of one of the text's words."""
        words = self._encoder.encode([word for word in words_of(text) if word not in ENGLISH_STOP_WORDS])
        ngrams = np.unique(words.indices)
        shares = words[:, ngrams].power(2)
        return any(
            ((shares @ known[ngrams].sign()).data >= RECOGNISED).any()
            for known in (self._names, self._by_ngram)
        )

    def cosines_among(self, orders: np.ndarray) -> np.ndarray:
        vectors = self._vectors[self._text[orders]]
        return (vectors @ vectors.T).toarray()


def names_of(log: Log) -> list[str]:
    names = log.records.failures.set_index("failure")["name"].reindex(log.failures).fillna("")
    return [code if name in code else f"{code} {name}" for code, name in names.items()]
