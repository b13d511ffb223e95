"""What the models read of the knowledge graph, worked out once before training."""

import numpy as np

from recommender.models.data import Dataset


def both_ways(dataset: Dataset) -> np.ndarray:
    """[triples, 3] The distinct triples and their inverses, by head, relation and tail.

    Of R relations, r has the inverse R + r. The number 2R is left for a loop from an entity to itself.
    """
    forward = dataset.triples.astype(np.int64)
    backward = forward[:, ::-1] + [0, dataset.n_relations, 0]
    shape = (dataset.n_entities, 2 * dataset.n_relations + 1, dataset.n_entities)
    keys = np.sort(np.ravel_multi_index(tuple(np.concatenate([forward, backward]).T), shape))
    return np.stack(np.unravel_index(keys[np.diff(keys, prepend=-1) > 0], shape), axis=1)


def within(hops: int, dataset: Dataset, triples: np.ndarray) -> np.ndarray:
    """[entities] Whether each lies within so many hops of an item or a trait."""
    reached = np.arange(dataset.n_entities) < dataset.n_items
    reached[dataset.traits[:, 1]] = True
    for _ in range(hops):
        reached[triples[reached[triples[:, 0]], 2]] = True
    return reached


def context_subgraph(dataset: Dataset, triples: np.ndarray) -> np.ndarray:
    """The triples among the items, the traits and their neighbours (AKGP, 4.1.3)."""
    return triples[within(1, dataset, triples)[triples[:, ::2]].all(axis=1)]
