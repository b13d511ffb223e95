"""Logistic regression, which gets the most from rare words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recommender.late import sklearn
from recommender.materials.rankers.features import Features
from recommender.materials.rankers.lesson import MaterialLesson
from recommender.options import Options
from recommender.storage import Stored

KNOTS = 8
"""A number acts through a line of this many straight pieces."""
UNSEEN_LOGIT = -4.0


@dataclass(frozen=True)
class Linear(Stored):
    weights: np.ndarray
    biases: np.ndarray

    @classmethod
    def fit(cls, lesson: MaterialLesson, options: Options) -> Self:
        lesson = lesson.with_sketches(options.seed)
        inputs, (rows, materials, shares) = _inputs(lesson.features), lesson.examples()
        weights = np.zeros((inputs.shape[1], lesson.chosen.shape[1]), np.float32)
        biases, seen = np.full(lesson.chosen.shape[1], UNSEEN_LOGIT), np.unique(materials)
        biases[seen] = 0
        if len(seen) > 1:
            fitted = sklearn().linear_model.LogisticRegression(tol=1e-3, max_iter=1_000)
            fitted.fit(inputs[rows], materials, shares)
            fitted_for = seen[-len(fitted.coef_) :]  # of two classes, only the second has weights
            weights[:, fitted_for], biases[fitted_for] = fitted.coef_.T, fitted.intercept_
        return cls(weights, biases)

    def logits(self, features: Features) -> np.ndarray:
        return _inputs(features) @ self.weights + self.biases


def _inputs(features: Features) -> sparse.csr_array:
    nearness = 1 - np.abs(features.numbers[:, :, None] * KNOTS - np.arange(KNOTS + 1))
    pieces = np.nan_to_num(nearness).clip(0).reshape(len(features), -1)
    dense = np.hstack([features.setting, pieces, np.zeros((len(features), 1))])  # never without a column
    return sparse.hstack([features.traits, features.spelling, sparse.csr_array(dense)], "csr", np.float32)
