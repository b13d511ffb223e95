"""AKGP with parts for users and materials for items. A part starts from its traits alone."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from recommender.late import with_torch
from recommender.materials.rankers.features import Features
from recommender.materials.rankers.lesson import MaterialLesson
from recommender.matrices import matrix
from recommender.models.data import Dataset
from recommender.options import Options, silent
from recommender.storage import State
from recommender.threads import limited_threads

BANDS = 12
TOWER = ("table", "aggregate_user.weight", "aggregate_user.bias", "item_vectors")
SETTINGS = {"epochs": 20, "folds": 4, "learning_rate": 0.01, "l2": 1e-4, "dropout": 0.3}


@dataclass(frozen=True)
class AKGPByTraits:
    """The entities are the materials, the bands of numbers, the traits, then the catalogue's own."""

    saved: State
    spaces: int
    tower: tuple[np.ndarray, ...]
    """The arrays of `TOWER`."""

    @classmethod
    def fit(cls, lesson: MaterialLesson, options: Options) -> Self:
        lesson = lesson.with_sketches(options.seed)
        (n_parts, n_materials), known = lesson.chosen.shape, lesson.triples
        first_trait = n_materials + BANDS * lesson.features.numbers.shape[1]
        names = lesson.traits.append(pd.Index(known["trait"])).unique()  # a process is one entity for both
        relations, kinds = pd.factorize(known["kind"])
        tails = first_trait + names.get_indexer(known["trait"])
        rows, materials, _ = lesson.examples()
        dataset = Dataset(
            n_users=n_parts,
            n_items=n_materials,
            n_entities=first_trait + len(names),
            n_relations=max(len(kinds), 1),
            users=rows,
            items=materials,
            groups=lesson.groups,
            triples=np.stack([known["material"].to_numpy(int), relations, tails], axis=1),
            traits=np.stack(_traits(lesson.features, n_materials), axis=1),
        )
        akgp = with_torch("models.akgp")
        with limited_threads(1):  # with steps so small, threads on a busy host mostly wait for each other
            model = akgp.AKGP.fit(dataset, akgp.AKGPConfig(**SETTINGS), replace(options, progress=silent))
        return cls.from_state(model.state(), options.device)

    def state(self) -> State:
        return self.saved

    @classmethod
    def from_state(cls, state: State, device: str) -> Self:
        return cls(state, state.settings["config"]["spaces"], tuple(state.arrays[name] for name in TOWER))

    def logits(self, features: Features) -> np.ndarray:
        """The user tower of a newcomer, from the saved weights: importing PyTorch would treble the wait."""
        table, weight, bias, materials = self.tower
        traits = matrix(*_traits(features, len(materials)), (len(features), len(table))).astype(table.dtype)
        sums = (traits @ table).reshape(len(features), -1, len(weight) // self.spaces + 1)
        layers = (sums[..., :-1] / sums[..., -1:].clip(1e-6)).reshape(len(features), -1)  # Eq. 15 to 19
        parts = np.tanh(layers @ weight.T + bias)  # Eq. 20
        return parts @ materials[:, :-1].T + materials[:, -1]  # Eq. 22


def _traits(features: Features, n_materials: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a part and an entity that describes it."""
    measured, numbers = np.nonzero(~np.isnan(features.numbers))
    bands = BANDS * numbers + np.minimum(features.numbers[measured, numbers] * BANDS, BANDS - 1).astype(int)
    rows, traits = features.traits.nonzero()
    entities = np.concatenate([bands, BANDS * features.numbers.shape[1] + traits])
    return np.concatenate([measured, rows]), n_materials + entities
