"""Two ensembles of trees, which take numbers as numbers. scikit-learn grows them, and numpy walks them."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from recommender.materials.rankers.features import Features
from recommender.materials.rankers.lesson import Lesson, Ranker
from recommender.matrices import matrix
from recommender.options import Options
from recommender.storage import State

TRAITS, SETTING = 250, 36
"""How many of the first columns of each a tree may split on."""

FOREST_TREES = 100
FOREST_EXAMPLES = 500_000
"""Over all trees: a long list needs fewer of them."""
FOREST_DOUBT = 0.02
"""The share of the vote that goes by popularity, so that no material is ruled out."""

ROUNDS, STEP, DAMPING = 100, 0.08, 0.15
PARTS_PER_LEAF = 30
SPLIT_ON = 4_000
"""A round's splits are chosen on at most so many parts. Its steps come from all."""
MIXTURES = 4
"""A round's splits are chosen on so many random mixtures of the materials' gradients."""


class Forest(Ranker):
    """Extremely randomised trees."""

    @staticmethod
    def learn(lesson: Lesson, options: Options) -> State:
        from sklearn.tree import ExtraTreeClassifier

        rows, materials, shares = lesson.examples()
        inputs, rng = _inputs(lesson.features), np.random.default_rng(options.seed)
        examples = np.asfortranarray(inputs[rows])
        tried, trees = _tried(lesson.features, inputs.shape[1], 0.5), []
        n_trees = int(np.clip(FOREST_EXAMPLES // len(rows), FOREST_TREES // 2, FOREST_TREES))
        for seed in rng.integers(2**31, size=n_trees):
            tree = ExtraTreeClassifier(max_features=tried, min_samples_split=5, random_state=seed)
            leaves = tree.fit(examples, materials, shares).apply(examples)
            votes = shares / np.bincount(leaves, shares)[leaves] * (1 - FOREST_DOUBT) / n_trees
            shape = (tree.tree_.node_count, lesson.chosen.shape[1])
            trees.append((_splits(tree), matrix(leaves, materials, shape, votes)))
        return _state(trees, FOREST_DOUBT * lesson.popularity)

    def logits(self, features: Features) -> np.ndarray:
        return np.log(_total(self.state, features))


class Boosting(Ranker):
    """Gradient boosting with one tree a round for all materials, so that many materials cost little."""

    @staticmethod
    def learn(lesson: Lesson, options: Options) -> State:
        from sklearn.tree import DecisionTreeRegressor

        inputs, rng = _inputs(lesson.features), np.random.default_rng(options.seed)
        n_parts, n_materials = lesson.chosen.shape
        start, chosen, sample = np.log(lesson.popularity), lesson.chosen.astype("f4"), min(n_parts, SPLIT_ON)
        logits, trees = np.tile(start.astype("f4"), (n_parts, 1)), []
        size = {
            "max_features": _tried(lesson.features, inputs.shape[1], 1.0),
            "max_leaf_nodes": 8 + sample // PARTS_PER_LEAF,
        }
        for seed in rng.integers(2**31, size=ROUNDS):
            chances = softmax(logits, axis=1)
            gradients, mixtures = chosen - chances, rng.normal(size=(n_materials, MIXTURES)).astype("f4")
            rows = rng.choice(n_parts, sample, replace=False) if sample < n_parts else slice(None)
            tree = DecisionTreeRegressor(**size, random_state=seed)
            leaves = tree.fit(inputs[rows], gradients[rows] @ mixtures).apply(inputs)
            within = matrix(leaves, np.arange(n_parts), (tree.tree_.node_count, n_parts)).astype("f4")
            curvature = within @ (chances * (1 - chances)) + DAMPING
            steps = STEP * (within @ gradients / curvature).clip(-4, 4)  # Newton's step
            logits += steps[leaves]
            trees.append((_splits(tree), sparse.csr_array(steps)))
        return _state(trees, start)

    def logits(self, features: Features) -> np.ndarray:
        return _total(self.state, features)


def _inputs(features: Features) -> np.ndarray:
    numbers = np.nan_to_num(features.numbers, nan=-0.5)
    traits = features.traits[:, :TRAITS].toarray() > 0
    never_empty = np.zeros((len(features), 1))
    return np.hstack([numbers, traits, features.setting[:, :SETTING], never_empty], dtype=np.float32)


def _tried(features: Features, columns: int, most: float) -> int:
    """How many columns a split chooses among. Words do best with few, and numbers with many."""
    numbers = features.numbers.shape[1]
    share = 0.1 + (most - 0.1) * min(numbers / 4, 1)
    return int(np.clip(share * columns, 1, 60 + 2 * numbers))


def _splits(tree: Any) -> dict[str, np.ndarray]:
    """Each node's column and threshold, and how far on its two children lie. A leaf's column is negative."""
    nodes = tree.tree_
    children = np.stack([nodes.children_left, nodes.children_right], 1) - np.arange(nodes.node_count)[:, None]
    return {
        "column": nodes.feature.astype(np.int16),
        "threshold": nodes.threshold.copy(),
        "children": children.astype(np.int32),
    }


def _state(trees: list[tuple[dict[str, np.ndarray], sparse.csr_array]], start: np.ndarray) -> State:
    splits, leaves = zip(*trees, strict=True)
    values = sparse.vstack(leaves, "csr", np.float32)
    arrays = {name: np.concatenate([tree[name] for tree in splits]) for name in splits[0]}
    arrays |= {"values": values.data, "materials": values.indices, "offsets": values.indptr}
    roots = np.cumsum([0, *(table.shape[0] for table in leaves[:-1])])
    return State(arrays=arrays | {"roots": roots, "start": start})


def _total(state: State, features: Features) -> np.ndarray:
    """[parts, materials] The sum of the leaves that each part falls in."""
    inputs, arrays = _inputs(features), state.arrays
    column, roots = arrays["column"], arrays["roots"]
    nodes, rows = np.tile(roots, len(inputs)), np.repeat(np.arange(len(inputs)), len(roots))
    walking = np.flatnonzero(column[nodes] >= 0)
    while len(walking):
        at = nodes[walking]
        right = inputs[rows[walking], column[at]] > arrays["threshold"][at]
        nodes[walking] = at = at + arrays["children"][at, right.astype(int)]
        walking = walking[column[at] >= 0]
    shape = (len(column), len(arrays["start"]))
    values = sparse.csr_array((arrays["values"], arrays["materials"], arrays["offsets"]), shape=shape)
    reached = matrix(rows, nodes, (len(inputs), len(column)), np.ones(len(rows), np.float32))
    return arrays["start"] + (reached @ values).toarray()
