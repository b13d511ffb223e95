"""Whether a newly trained model may go live."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from recommender.metrics import gain_over
from recommender.storage import State

LEAST_CASES = 30
LEAST_CLUSTERS = 5


@dataclass(frozen=True)
class Trained:
    """What training gives."""

    model: str
    state: State | None
    """The model to make live, or None where the live one should stay."""
    message: str
    """What was decided and why, for people."""
    figures: dict[str, Any] = field(default_factory=dict)
    """Weights, settings and validation figures, for the run's record. Anything that JSON can hold."""


@dataclass(frozen=True)
class Verdict:
    lost_to: list[str]
    message: str
    figures: dict[str, Any]


def judge(ranks: np.ndarray, rivals: Mapping[str, np.ndarray], clusters: np.ndarray) -> Verdict:
    """A model passes unless its MRR on unseen cases is worse than a rival's beyond noise.

    A rival's rank is NaN on a case that it learned from; such cases are left out for that rival.
    """
    lost_to, findings, figures = [], [], {}
    for name, rival in rivals.items():
        unseen = ~np.isnan(rival)
        if unseen.sum() < LEAST_CASES or len(np.unique(clusters[unseen])) < LEAST_CLUSTERS:
            findings.append(f"too few unseen records to compare with {name}")
            continue
        low, high = gain_over(ranks[unseen], rival[unseen], clusters[unseen])
        own, theirs, cases = np.mean(1 / ranks[unseen]), np.mean(1 / rival[unseen]), int(unseen.sum())
        figures[name] = {"cases": cases, "mrr": float(own), "rival_mrr": float(theirs), "gain": [low, high]}
        findings.append(f"MRR {own:.3f} against {theirs:.3f} for {name} on {cases:,} unseen records")
        if high < 0:
            lost_to.append(name)
    message = "; ".join(findings)
    return Verdict(lost_to, f"{message[:1].upper()}{message[1:]}.", figures)
