from dataclasses import dataclass

from recommender.models.base import Config


@dataclass(frozen=True)
class AKGPConfig(Config):
    """The defaults suit a plant's records."""

    patience: int = 8
    """An epoch is only a few steps, so the first ones can look better than the next few."""
    learning_rate: float = 0.003
    embedding_rate: float = 0.05
    l2: float = 1e-4
    dropout: float = 0.3
    depth: int = 1
    """L, the layers of propagation."""
    spaces: int = 2
    """k, the projection spaces; it divides `dimensions`. 0 projects nothing, as in the variant /E."""
    context_subgraph: bool = True
    """Whether only the graph within one hop of the items and traits is used. Off in the variant /E."""
    attention: bool = True
    """Off in the variant /A, where all triples weigh the same."""
    stratified: bool = True
    """Off in the variant /S, where negatives are drawn uniformly."""
    negatives: int = 4
    """How many are drawn for each target. Together they weigh as much as the target."""
    folds: int = 8
    """The steps of an epoch. Each takes one fold of the interactions as its targets."""
