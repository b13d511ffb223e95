"""AKGP's protocol: labelled pairs of user and item, split 6:2:2 at random."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from benchmarks.papers.ranking import quality, read_rows
from recommender.models.data import Dataset, Ragged

CUTOFFS = [5, 10, 20, 50, 100]


@dataclass(frozen=True)
class Split:
    dataset: Dataset
    """The training part's positive pairs, and the graph."""
    valid: np.ndarray
    """[pairs, 3] User, item and label, of the users that have a positive pair in training."""
    test: np.ndarray

    def positives(self, pairs: np.ndarray) -> Ragged:
        users, items, _ = pairs[pairs[:, 2] == 1].T
        return Ragged.from_pairs(users, items, self.dataset.n_users)

    def ranking_quality(self, top: np.ndarray) -> dict[str, float]:
        return quality(top, self.positives(self.test), ["Precision", "Recall"], CUTOFFS)

    def thinned(self, share: float) -> "Split":
        """With a random share of the training pairs, and the same pairs to predict."""
        data = self.dataset
        kept = np.random.default_rng(0).random(len(data.users)) < share
        return replace(self, dataset=replace(data, users=data.users[kept], items=data.items[kept]))


def read_split(folder: Path) -> Split:
    """The split in train.txt, valid.txt and test.txt, or else a fixed one of ratings_final.txt."""
    if (folder / "train.txt").exists():
        parts = [read_rows(folder / f"{part}.txt") for part in ("train", "valid", "test")]
    else:
        pairs = np.random.default_rng(0).permutation(read_rows(folder / "ratings_final.txt"))
        parts = np.split(pairs, [len(pairs) * 6 // 10, len(pairs) * 8 // 10])
    triples = read_rows(folder / "kg_final.txt")
    n_users, n_items, _ = 1 + np.concatenate(parts).max(axis=0)
    users, items, _ = parts[0][parts[0][:, 2] == 1].T
    n_entities, n_relations = max(n_items, 1 + triples[:, ::2].max()), 1 + triples[:, 1].max()
    dataset = Dataset(n_users, n_items, n_entities, n_relations, users, items, triples=triples)
    return Split(dataset, *(part[np.isin(part[:, 0], users)] for part in parts[1:]))


def auc(pairs: np.ndarray, logits: np.ndarray) -> float:
    """The chance that a positive pair outscores a negative one, a tie counting half."""
    positive = pairs[:, 2] == 1
    return float((rankdata(logits)[positive].mean() - (positive.sum() + 1) / 2) / (~positive).sum())


def f1(pairs: np.ndarray, logits: np.ndarray) -> float:
    """With a pair called positive above a logit of 0, which is a probability of a half."""
    positive, called = pairs[:, 2] == 1, logits > 0
    return float(2 * (positive & called).sum() / (positive.sum() + called.sum()))
