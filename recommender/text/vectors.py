"""Shop-floor text as vectors. Character n-grams forgive typos and clipped words, in any language.

scikit-learn takes a second to import, so that waits for a text: scoring has none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from recommender.matrices import unit_rows

# Only those that share too few letters with their word. A plant's own are learned from its log.
ABBREVIATIONS = {
    "assy": "assembly",
    "bkr": "breaker",
    "bkt": "bucket",
    "brg": "bearing",
    "brgs": "bearings",
    "ctrl": "control",
    "cyl": "cylinder",
    "fwd": "forward",
    "gbox": "gearbox",
    "gbx": "gearbox",
    "hyd": "hydraulic",
    "lh": "left",
    "lhs": "left",
    "lk": "leak",
    "lkg": "leaking",
    "lvl": "level",
    "mtr": "motor",
    "pmp": "pump",
    "pwr": "power",
    "rh": "right",
    "rhs": "right",
    "rpl": "replace",
    "temp": "temperature",
    "vib": "vibration",
    "vlv": "valve",
    "wtr": "water",
    "xfmr": "transformer",
}
_SLASHED = re.compile(r"\b(\w)/(\w)\b")  # L/H, O/H
_UNSPACED = re.compile("([\u3040-\u9fff])(?=([\u3040-\u9fff]))")  # Chinese and Japanese: a pair is a word
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~]+")  # \w would cut the words of scripts with vowel signs


def words_of(text: str) -> list[str]:
    text = _UNSPACED.sub(r"\1\2 ", _SLASHED.sub(r"\1\2", text.casefold()))
    return [ABBREVIATIONS.get(word, word) for word in _WORD.findall(text)]


def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


@dataclass(frozen=True, eq=False)
class TextEncoder:
    """TF-IDF. The n-grams are hashed, so words that come after training need no vocabulary."""

    rarity: np.ndarray

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self:
        counts = _ngram_counts(texts)
        having = np.bincount(counts.indices, minlength=counts.shape[1])
        return cls((np.log((1 + len(texts)) / (1 + having)) + 1).astype(np.float32))

    def encode(self, texts: Sequence[str]) -> sparse.csr_array:
        """[texts, n-grams] Rows of length one, so that their products are cosines."""
        vectors = _ngram_counts(texts)
        vectors.data = (1 + np.log(vectors.data)) * self.rarity[vectors.indices]
        return unit_rows(vectors)


def _ngram_counts(texts: Sequence[str]) -> sparse.csr_array:
    """Cutting a word into n-grams is slow, and words and whole texts repeat, so each is cut once."""
    from sklearn.feature_extraction.text import HashingVectorizer

    ngrams = HashingVectorizer(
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
