"""The commonest material for a part's kind, then the commonest of all."""

import numpy as np
import pandas as pd

from recommender.materials.rankers.features import Features
from recommender.materials.rankers.lesson import Lesson, Ranker
from recommender.options import Options
from recommender.storage import State


class Counts(Ranker):
    needs_sketches = False

    @staticmethod
    def learn(lesson: Lesson, options: Options) -> State:
        counts = pd.DataFrame(lesson.chosen).groupby(lesson.features.kinds).sum()
        return State(
            {"kinds": list(counts.index)}, {"counts": counts.to_numpy(), "popularity": lesson.popularity}
        )

    def logits(self, features: Features) -> np.ndarray:
        counts = pd.DataFrame(self.state.arrays["counts"], index=self.state.settings["kinds"])
        return np.log(
            counts.reindex(features.kinds, fill_value=0).to_numpy() + self.state.arrays["popularity"]
        )
