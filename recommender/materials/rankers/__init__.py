"""The rankers that a model blends. Each learns from a `Lesson` and is nothing but a `State` afterwards."""

from recommender.materials.rankers.akgp import Graph
from recommender.materials.rankers.counts import Counts
from recommender.materials.rankers.lesson import Lesson, Ranker
from recommender.materials.rankers.linear import Linear
from recommender.materials.rankers.trees import Boosting, Forest

RANKERS: dict[str, type[Ranker]] = {
    "forest": Forest,
    "boosting": Boosting,
    "linear": Linear,
    "akgp": Graph,
    "counts": Counts,
}

__all__ = ["RANKERS", "Lesson", "Ranker"]
