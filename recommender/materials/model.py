"""A trained model: rankers over a part's description, blended, then corrected by the part's siblings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from recommender.materials.parts import Parts
from recommender.materials.rankers.akgp import AKGPByTraits
from recommender.materials.rankers.counts import CountingByKind
from recommender.materials.rankers.features import Features, Vocabulary
from recommender.materials.rankers.lesson import MaterialLesson
from recommender.materials.rankers.linear import Linear
from recommender.materials.rankers.trees import Boosting, Forest
from recommender.materials.siblings import sibling_logits
from recommender.ranker import Ranker
from recommender.storage import State, expected_shape

MaterialRanker = Ranker[MaterialLesson, Features]
RANKERS: dict[str, type[MaterialRanker]] = {
    "forest": Forest,
    "boosting": Boosting,
    "linear": Linear,
    "akgp": AKGPByTraits,
    "counts": CountingByKind,
}
BLOCK = 4_096
OWN = "description"


@dataclass(frozen=True)
class MaterialModel:
    materials: pd.Index
    vocabulary: Vocabulary
    rankers: dict[str, MaterialRanker]
    weights: dict[str, float]
    sibling_weights: dict[str, float]
    """Of each scope of siblings, and of the part's `OWN` description beside them."""
    learned: pd.Index
    """The parts that the rankers learned from, and so would recognise."""
    signatures: np.ndarray
    held_out: np.ndarray
    """[learned, materials] Their logits from rankers that had not seen their products."""

    def chances(self, parts: Parts, materials: pd.Index) -> np.ndarray:
        """[parts, materials] A part's own material is no evidence for it; those of its siblings are.

        `materials` are those in use now. One that is new since training starts from a single part's share.
        """
        columns = self.materials.get_indexer(materials)
        own = softmax(self._logits(parts), axis=1)[:, columns]
        own[:, columns < 0] = 1 / (len(self.learned) + 1)
        own = own.clip(1e-12) / own.clip(1e-12).sum(axis=1, keepdims=True)
        if parts.uses.empty:
            return own
        logits = sibling_logits(parts, shares_of(parts, materials), own)
        informed = np.any([scope.any(axis=1) for scope in logits.values()], axis=0)
        logits[OWN] = np.log(own)
        corrected = sum(weight * logits[name] for name, weight in self.sibling_weights.items())
        return np.where(informed[:, None], softmax(corrected, axis=1), own)

    def _logits(self, parts: Parts) -> np.ndarray:
        features = self.vocabulary.features(parts)
        place = self.learned.get_indexer(parts.table["part"])
        logits = self.held_out[place].astype(float)
        unchanged = np.isclose(self.signatures[place], signatures_of(features), rtol=0, atol=1e-6)
        fresh = np.flatnonzero((place < 0) | ~unchanged)
        for start in range(0, len(fresh), BLOCK):
            rows = fresh[start : start + BLOCK]
            block = features.take(rows)
            logits[rows] = sum(self.weights[name] * one.logits(block) for name, one in self.rankers.items())
        return logits

    def state(self) -> State:
        settings = {
            "materials": list(self.materials),
            "learned": list(self.learned),
            "weights": self.weights,
            "sibling_weights": self.sibling_weights,
        }
        members = {name: ranker.state() for name, ranker in self.rankers.items()}
        arrays = {"signatures": self.signatures, "held_out": self.held_out}
        return State(settings, arrays, members | {"vocabulary": self.vocabulary.state()})

    @classmethod
    @expected_shape()
    def from_state(cls, state: State, device: str = "auto") -> Self:
        settings, saved = state.settings, state.members
        needed = [name for name, weight in settings["weights"].items() if weight or name in saved]
        return cls(
            pd.Index(settings["materials"]),
            Vocabulary.from_state(saved["vocabulary"]),
            {name: RANKERS[name].from_state(saved[name], device) for name in needed},
            settings["weights"],
            settings["sibling_weights"],
            pd.Index(settings["learned"]),
            **state.arrays,
        )


def shares_of(parts: Parts, materials: pd.Index) -> np.ndarray:
    """[parts, materials] What each part is made of. The row of a part with a material adds up to 1."""
    chosen = np.zeros((len(parts), len(materials)))
    chosen[parts.uses["row"], materials.get_indexer(parts.uses["material"])] = 1
    return chosen / chosen.sum(axis=1, keepdims=True).clip(1)


def signatures_of(features: Features) -> np.ndarray:
    """[parts] A number that changes when a part's description does."""
    blocks = (features.traits, features.spelling, np.nan_to_num(features.numbers, nan=-1))
    sums = [block @ np.cos(np.arange(block.shape[1]) + shift / 3) for shift, block in enumerate(blocks)]
    return np.sum(sums, axis=0)
