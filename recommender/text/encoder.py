"""Texts as TF-IDF vectors of the pieces of their words, which forgives typos and clipped words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.late import sklearn
from recommender.matrices import matrix, unit_rows
from recommender.text.names import words_of_name
from recommender.text.words import words_of

LEAST_COUNT = 2
MOST_COLUMNS = 4_000


@dataclass(frozen=True, eq=False)
class TextEncoder:
    rarity: np.ndarray
    pieces: pd.Index | None = None
    """What the columns stand for. None where they are hashed, so that words that come later count too."""

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Self:
        """For searching free text."""
        counts = _hashed_counts(texts)
        having = np.bincount(counts.indices, minlength=counts.shape[1])
        return cls(_rarity(len(texts) + 1, having + 1).astype(np.float32))

    @classmethod
    def of_names(cls, names: Sequence[str]) -> Self:
        """For learning a weight for each piece, which takes few columns."""
        having = commonest(piece for name in names for piece in _pieces(name))
        return cls(_rarity(len(names), having.to_numpy()), having.index)

    def encode(self, texts: Sequence[str]) -> sparse.csr_array:
        """[texts, pieces] Rows of length one, so that their products are cosines."""
        vectors = _hashed_counts(texts) if self.pieces is None else _listed_counts(texts, self.pieces)
        vectors.data = (1 + np.log(vectors.data)) * self.rarity[vectors.indices]
        return unit_rows(vectors)


def commonest(terms: Iterable[str]) -> pd.Series:
    """The counts of the terms that are worth a column, the highest first."""
    ordered = pd.Series(Counter(terms), dtype=int).sort_index().sort_values(ascending=False, kind="stable")
    return ordered[ordered >= LEAST_COUNT].iloc[:MOST_COLUMNS]


def _rarity(texts: int, having: np.ndarray) -> np.ndarray:
    return 1 + np.log(texts / having)


def _hashed_counts(texts: Sequence[str]) -> sparse.csr_array:
    """Cutting a word into n-grams is slow, and words and whole texts repeat, so each is cut once."""
    ngrams = sklearn().feature_extraction.text.HashingVectorizer(
        analyzer="char_wb",
        ngram_range=(2, 4),
        n_features=2**18,
        strip_accents="unicode",
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    text, distinct = pd.factorize(np.array(texts, object))
    lists = [words_of(one) for one in distinct]
    word, words = pd.factorize(np.array([word for words in lists for word in words], object))
    offsets = np.cumsum([0, *map(len, lists)])
    usage = sparse.csr_array((np.ones(len(word), np.float32), word, offsets), (len(lists), len(words) + 1))
    return sparse.csr_array(usage @ ngrams.transform([*words, ""]))[text]


def _listed_counts(names: Sequence[str], pieces: pd.Index) -> sparse.csr_array:
    name, distinct = pd.factorize(np.array(names, object))
    lists = [_pieces(one) for one in distinct]
    rows = np.repeat(np.arange(len(lists)), [len(some) for some in lists])
    columns = pieces.get_indexer([piece for some in lists for piece in some])
    return matrix(rows[columns >= 0], columns[columns >= 0], (len(lists), len(pieces)))[name]


@lru_cache(maxsize=100_000)
def _pieces(name: str) -> tuple[str, ...]:
    """The runs of three and four letters in each word, and each code such as M8x20."""
    padded = [f" {word} " for word in words_of_name(name)]
    runs = [word[at : at + size] for word in padded for size in (3, 4) for at in range(len(word) - size + 1)]
    codes = [code for code in name.casefold().split() if not code.isalpha() and not code.isdigit()]
    return tuple(dict.fromkeys(runs + codes))
