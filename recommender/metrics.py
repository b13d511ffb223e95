"""How good a ranking is, and how sure we can be of that."""

import numpy as np
import pandas as pd

TOP = 10
RESAMPLES = 1_000
CALIBRATION_BINS = 10


def best_columns(scores: np.ndarray, top: int = TOP) -> np.ndarray:
    """[cases, top] The columns of each row's highest scores, best first; ties go to the earlier column."""
    if scores.shape[1] <= top or np.isnan(scores).any():
        return np.argsort(-scores, axis=1, kind="stable")[:, :top]
    # Sorting only what reaches each row's cut is many times quicker than sorting the row.
    cut = np.partition(scores, -top, axis=1)[:, -top, None]
    rows, columns = np.divmod(np.flatnonzero(scores >= cut), scores.shape[1])
    order = np.lexsort((-scores[rows, columns], rows))
    return columns[order[np.searchsorted(rows, np.arange(len(scores)))[:, None] + np.arange(top)]]


def ranks_of(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row's rank of its target column, ties broken as in `best_columns`.

    A score of minus infinity marks what could not be suggested at all, and ranks at infinity.
    """
    own = scores[np.arange(len(targets)), targets][:, None]
    earlier = np.arange(scores.shape[1]) < targets[:, None]
    ahead = ((scores > own) | ((scores == own) & earlier)).sum(axis=1)
    return np.where(np.isneginf(own[:, 0]), np.inf, ahead + 1.0)


def case_metrics(ranks: np.ndarray) -> pd.DataFrame:
    """One row for each case; a metric is its column's mean."""
    hits = {f"hit@{cut}": ranks <= cut for cut in (1, 3, TOP)}
    gains = {"mrr": 1 / ranks, f"ndcg@{TOP}": (ranks <= TOP) / np.log2(ranks + 1)}
    return pd.DataFrame(hits | gains, dtype=float)


def intervals(values: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """[2, columns] The 95% bootstrap interval of each column's mean, resampling whole clusters.

    Cases of one week, or of one product, are not independent.
    """
    cluster, draws = _resample(clusters)
    totals = pd.DataFrame(values).groupby(cluster).sum().to_numpy()
    means = (draws @ totals) / (draws @ np.bincount(cluster))[:, None]
    return np.percentile(means, [2.5, 97.5], axis=0)


def gain_over(ranks: np.ndarray, rival: np.ndarray, clusters: np.ndarray) -> list[float]:
    """The two ends of the paired 95% interval of the gain in MRR over a rival, on the same cases."""
    return intervals((1 / ranks - 1 / rival)[:, None], clusters)[:, 0].tolist()


def calibration_bins(confidence: np.ndarray, correct: np.ndarray) -> pd.DataFrame:
    """Bins of equal count: how sure the top suggestion was said to be, and how often it was right."""
    cases = pd.DataFrame({"stated": confidence, "observed": correct.astype(float)})
    bins = cases.groupby(_bin_of(confidence))
    return bins.mean().assign(cases=bins.size()).reset_index(drop=True)


def calibration_error(confidence: np.ndarray, correct: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The mean gap between stated and observed over those bins, then the ends of its 95% interval."""
    cluster, draws = _resample(clusters)
    gaps = np.zeros((draws.shape[1], CALIBRATION_BINS))
    np.add.at(gaps, (cluster, _bin_of(confidence)), confidence - correct)
    resampled = np.abs(draws @ gaps).sum(axis=1) / (draws @ np.bincount(cluster))
    return np.array([np.abs(gaps.sum(axis=0)).sum() / len(cluster), *np.percentile(resampled, [2.5, 97.5])])


def _bin_of(confidence: np.ndarray) -> np.ndarray:
    return confidence.argsort(kind="stable").argsort() * CALIBRATION_BINS // len(confidence)


def _resample(clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each case's cluster number, and [resamples, clusters] how often each cluster is drawn."""
    cluster, names = pd.factorize(clusters)
    even = np.full(len(names), 1 / len(names))
    return cluster, np.random.default_rng(0).multinomial(len(names), even, size=RESAMPLES).astype(float)
