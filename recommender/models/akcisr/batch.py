"""Queries laid out for the network. A position that several of them read stands once, with no padding."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from recommender.models.akcisr.config import AKCISRConfig
from recommender.models.data import Queries, ranges


@dataclass(frozen=True)
class Spans:
    """The last few items of each query's prefix, as stretches of one list of positions."""

    items: Tensor
    """[positions]"""
    owners: Tensor
    """[positions] Each one's place among the batch's sequences."""
    places: Tensor
    """[positions] Each one's place within its sequence."""
    starts: Tensor
    """[queries]"""
    stops: Tensor
    """[queries]"""

    @classmethod
    def of(cls, queries: Queries, owner: np.ndarray, most: int, device: torch.device) -> "Spans":
        histories = queries.sequences.items
        offsets = histories.offsets[queries.sequence]
        ends, lengths = offsets + queries.prefix, np.minimum(queries.prefix, most)
        fresh = np.minimum(lengths, np.diff(ends, prepend=0))  # those that the query before did not read
        places = ranges(queries.prefix - fresh, fresh)
        items, stops = histories.values[places + offsets.repeat(fresh)], fresh.cumsum()
        fields = (items, owner.repeat(fresh), places, stops - lengths, stops)
        return cls(*(_on(device, field) for field in fields))


@dataclass(frozen=True)
class Batch:
    users: Tensor
    """[sequences] Numbers in training, or -1."""
    traits: Tensor
    """[traits] Those of each sequence, end to end."""
    trait_offsets: Tensor
    """[sequences]"""
    owner: Tensor
    """[queries] Each one's place among the sequences."""
    short: Spans
    long: Spans
    recent: Tensor
    """[queries, repeats] Each one's last items, newest first."""
    is_latest: Tensor
    """[queries, repeats] Whether that item exists and did not come again before the query."""

    @classmethod
    def of(cls, queries: Queries, config: AKCISRConfig, device: torch.device) -> "Batch":
        """From queries in order of sequence and prefix."""
        distinct, owner = np.unique(queries.sequence, return_inverse=True)
        traits = queries.sequences.traits.take(distinct)
        return cls(
            _on(device, queries.sequences.users[distinct]),
            _on(device, traits.values),
            _on(device, traits.offsets[:-1]),
            _on(device, owner),
            Spans.of(queries, owner, config.window, device),
            Spans.of(queries, owner, config.memory, device),
            *(torch.as_tensor(one, device=device) for one in _recent(queries, config.repeats)),
        )


def _recent(queries: Queries, most: int) -> tuple[np.ndarray, np.ndarray]:
    histories, ages = queries.sequences.items, np.arange(1, 1 + most)
    ends = (histories.offsets[queries.sequence] + queries.prefix)[:, None]
    if not len(histories.values):
        return np.zeros((len(queries), most), np.int64), np.zeros((len(queries), most), bool)
    places = np.maximum(ends - ages, 0)
    is_latest = (ages <= queries.prefix[:, None]) & (histories.next_equal[places] >= ends)
    return histories.values[places], is_latest


def _on(device: torch.device, indices: np.ndarray) -> Tensor:
    return torch.as_tensor(indices, dtype=torch.int64, device=device)
