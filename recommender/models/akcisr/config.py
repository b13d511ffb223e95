from dataclasses import dataclass
from typing import Literal

from recommender.models.base import Config


@dataclass(frozen=True)
class AKCISRConfig(Config):
    """The defaults suit a plant's records."""

    epochs: int = 15
    patience: int = 2
    hidden: int = 32
    """The width of the GRU."""
    window: int = 5
    """Z, the items of the short-term sequence."""
    memory: int = 64
    """The most items of the long-term sequence."""
    neighbours: int = 6
    """N, the neighbours sampled for each entity."""
    depth: int = 1
    """A, the rounds of aggregation over the graph; 0 leaves the graph out."""
    similar: int = 6
    """M, the similar items of each item."""
    long_term: Literal["off", "plain", "graph"] = "plain"
    """What the long-term module reads: embeddings as they are, or aggregated over the graph."""
    co_occurrence: Literal["off", "plain", "similar"] = "similar"
    """What the co-occurrence module reads: embeddings as they are, or aggregated over similar items."""
    repeats: int = 64
    """For so many items back, an item's score gains a learned term for how lately the user last had it."""
    horizon: int = 1
    """How many of the next items share the target's probability."""
    fading: float = 1.0
    """Each of those gets this much of the share of the one before."""
    user_dropout: float = 0.3
    """How often training treats a user as a newcomer, so that its traits learn to stand in for it."""
    batch_size: int = 256
    run: int = 16
    """How many targets in a row of one user stay together in a batch, and so share their work."""
    epoch_size: int = 16_000
    """The most targets in an epoch. Larger data is sampled anew for each."""
    recency: float = 0.0
    """How far that sample favours late targets: a chance falls as this power of the items still to come."""
