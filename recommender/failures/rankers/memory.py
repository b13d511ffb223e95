"""The texts of past work orders, searched for those most like a symptom."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.failures.log import Log, days_of
from recommender.metrics import best_columns
from recommender.text.encoder import TextEncoder
from recommender.text.words import stop_words, words_of

NEIGHBOURS = 200
RECOGNISED = 0.4  # of a word's n-grams, by weight; one typo leaves about so many
REMEMBERED_ORDERS = 100_000
TEXTS_PER_BLOCK = 32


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
        earlier = np.searchsorted(days_of(orders["date"]), first_day)
        self.orders = orders.iloc[max(0, earlier - REMEMBERED_ORDERS) :]
        self.day = days_of(self.orders["date"])
        self.machine = log.machines.get_indexer(self.orders["machine"])
        self.failure = log.failures.get_indexer(self.orders["failure"])
        self._encoder = encoder
        self._text, texts = pd.factorize(self.orders["description"])
        self._vectors = encoder.encode(texts.tolist())
        self._by_ngram = self._vectors.T.tocsr()
        self._names = encoder.encode(names_of(log)).T.tocsr()

    def search(self, texts: Sequence[str], days: np.ndarray) -> Matches:
        asked, shape = self._encoder.encode(texts), (len(texts), NEIGHBOURS)
        orders, similarity = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for case, cosines in enumerate(self._cosines(asked)):
            end = np.searchsorted(self.day, days[case])
            newest_first = cosines.take(self._text[max(0, end - REMEMBERED_ORDERS) : end][::-1])
            best = best_columns(newest_first[None], NEIGHBOURS)[0]
            orders[case, : len(best)], similarity[case, : len(best)] = end - 1 - best, newest_first[best]
        coverage = asked.sign() @ self._names.power(2)
        return Matches(orders, similarity, (asked @ self._names).toarray(), coverage.toarray())

    def recognises(self, text: str) -> bool:
        """Whether some order, or some failure's name, holds most of one of the text's words."""
        words = self._encoder.encode([word for word in words_of(text) if word not in stop_words()])
        ngrams = np.unique(words.indices)
        shares = words[:, ngrams].power(2)
        return any(
            ((shares @ known[ngrams].sign()).data >= RECOGNISED).any()
            for known in (self._names, self._by_ngram)
        )

    def cosines_among(self, orders: np.ndarray) -> np.ndarray:
        text, distinct = pd.factorize(self._text[orders])
        vectors = _compact(self._vectors[distinct])[0]
        return (vectors @ vectors.T.toarray())[text][:, text]  # a dense product would wake BLAS's threads

    def _cosines(self, asked: sparse.csr_array) -> Iterator[np.ndarray]:
        """[distinct texts] for each row. Most texts share some n-gram, so the product is dense."""
        for start in range(0, asked.shape[0], TEXTS_PER_BLOCK):
            vectors, ngrams = _compact(asked[start : start + TEXTS_PER_BLOCK])
            yield from np.ascontiguousarray((self._by_ngram[ngrams].T @ vectors.T.toarray()).T)


def _compact(vectors: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The columns that hold anything, and their numbers."""
    column, ngrams = pd.factorize(vectors.indices)
    return sparse.csr_array((vectors.data, column, vectors.indptr), (vectors.shape[0], len(ngrams))), ngrams


def names_of(log: Log) -> list[str]:
    names = log.records.failures.set_index("failure")["name"].reindex(log.failures).fillna("")
    return [code if name in code else f"{code} {name}" for code, name in names.items()]
