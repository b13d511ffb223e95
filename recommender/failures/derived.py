"""Failures for a log without codes: its descriptions, grouped and named."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.failures.records import FailureRecords
from recommender.late import sklearn
from recommender.storage import Stored
from recommender.text.encoder import TextEncoder
from recommender.text.words import stop_words, words_of

CODED_SHARE = 0.2  # a log with fewer codes than this counts as uncoded
MOST_TEXTS = 10_000
MOST_GROUPS = 150
LEAST_SIMILARITY = 0.2
NAME_WORDS = 3

# What was done, and on which side, says nothing of what failed.
_DEEDS = """
    adjust change changeout changed check checked fit fitted fix fixed inspect install investigate need needs
    new please remove repair repaired repairs replace replaced replacement require required swap left right
    text work working
"""


@dataclass(frozen=True)
class Grouping(Stored):
    rarity: np.ndarray
    """Of the `TextEncoder` that the centres rest on."""
    ngrams: np.ndarray
    centres: np.ndarray
    """[groups, ngrams]"""
    names: pd.Index

    @staticmethod
    def is_needed(records: FailureRecords) -> bool:
        orders = records.orders
        usable = orders["failure"].notna() | orders["description"].notna()
        return bool(orders["failure"].count() < CODED_SHARE * usable.sum())

    @classmethod
    def fit(cls, records: FailureRecords) -> Self | None:
        """None where the log has codes of its own, or no text to group."""
        if not cls.is_needed(records):
            return None
        orders = records.orders
        uncoded = orders.loc[orders["failure"].isna(), "description"].dropna().iloc[-MOST_TEXTS:]
        texts = [text for text in map(_gist, uncoded) if text]
        if not texts:
            return None
        encoder = TextEncoder.of_texts(texts)
        vectors = encoder.encode(texts)
        ngrams = np.unique(vectors.indices)
        vectors = vectors[:, ngrams]
        centres = _centres(vectors, min(MOST_GROUPS, len(set(texts)), round(1.5 * len(texts) ** 0.5)))
        cosines = vectors @ centres.T
        members = pd.Series(texts).groupby(cosines.argmax(axis=1))
        names = [_name(group.tolist()) for _, group in members]
        return cls(encoder.rarity, ngrams, centres[list(members.groups)], pd.Index(names))

    def assignments(self, records: FailureRecords) -> pd.DataFrame:
        """The uncoded orders that are near a group, with its name as their failure."""
        orders, failures = records.orders, records.failures
        uncoded = orders[orders["failure"].isna() & orders["description"].notna()]
        text, texts = pd.factorize(uncoded["description"])
        vectors = TextEncoder(self.rarity).encode([_gist(text) for text in texts])
        cosines = vectors[:, self.ngrams] @ self.centres.T
        # A name that the plant has as a code is that code, and may be one to ignore.
        ids = failures["failure"]
        codes = ids.mask(failures["ignored"]).set_axis(ids.str.casefold()).to_dict()
        names = pd.Series([codes.get(name, name) for name in self.names], dtype="str")
        nearest = names.iloc[cosines.argmax(axis=1)].where(cosines.max(axis=1) >= LEAST_SIMILARITY)
        return uncoded.assign(failure=nearest.iloc[text].array).dropna(subset="failure")

    def apply(self, records: FailureRecords) -> FailureRecords:
        failure = records.orders["failure"].fillna(self.assignments(records)["failure"])
        return replace(records, orders=records.orders.assign(failure=failure))


@cache
def _filler() -> frozenset[str]:
    return (stop_words() - {"fire", "no", "system", "top", "bottom"}) | set(_DEEDS.split())


def _centres(vectors: sparse.csr_array, groups: int) -> np.ndarray:
    """[groups, ngrams] Each of length one."""
    vectors.indices, vectors.indptr = vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32)
    fewer_groups = sklearn().exceptions.ConvergenceWarning  # which will do
    with warnings.catch_warnings(action="ignore", category=fewer_groups):
        clusters = sklearn().cluster.KMeans(groups, random_state=0, max_iter=30).fit(vectors)
    return sklearn().preprocessing.normalize(clusters.cluster_centers_)


def _gist(text: str) -> str:
    words = (word for word in words_of(text) if word not in _filler())
    return " ".join(word for word in words if len(word) > 1 and not any(map(str.isdigit, word)))


def _name(texts: list[str]) -> str:
    """The words that most of the group shares, in the order in which it mostly writes them."""
    lists = [list(dict.fromkeys(text.split())) for text in texts]
    commonest = Counter(word for words in lists for word in words).most_common(NAME_WORDS)
    chosen: list[str] = []
    for word, count in commonest:
        if count >= 0.4 * commonest[0][1] and not any(word[:4] == other[:4] for other in chosen):
            chosen.append(word)
    orders = Counter(tuple(word for word in words if word in chosen) for words in lists)
    return " ".join(max([tuple(chosen), *orders], key=lambda order: (len(order), orders[order])))
