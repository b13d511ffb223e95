"""Sparse products whose pattern is fixed and whose weights may change with each step."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from recommender.models.data import Ragged


def row_sums(rows: Ragged, table: Tensor) -> Tensor:
    """[rows, width] For each row, the sum of the lines of `table` that it lists."""
    values, offsets = (torch.as_tensor(one, device=table.device) for one in (rows.values, rows.offsets[:-1]))
    return embedding_bag(values, table, offsets, mode="sum")


class Sparse:
    """A matrix with an entry at each (row, column). Entries at one place add up.

    It is kept both by row and by column, so a gradient is one more sum over rows: nothing is sorted or
    scattered during a step.
    """

    def __init__(self, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], device: torch.device):
        self._layouts = []
        for major, minor, size in ((rows, columns, shape[0]), (columns, rows, shape[1])):
            entries = Ragged.from_pairs(major, np.arange(len(major)), size)
            layout = (entries.values, minor[entries.values], entries.offsets[:-1])
            self._layouts.append([torch.as_tensor(one.astype(np.int32), device=device) for one in layout])

    def times(self, dense: Tensor, weights: Tensor | None = None, transposed: bool = False) -> Tensor:
        """The product with `dense`. The entries are 1, or the constants `weights` [entries]."""
        return _Product.apply(dense, self, weights, transposed)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, matrix: Sparse, weights: Tensor | None, transposed: bool) -> Tensor:
        ctx.operands = matrix, weights, transposed
        entries, columns, offsets = matrix._layouts[transposed]
        ordered = None if weights is None else weights.index_select(0, entries).to(dense.dtype)
        # Detached, or embedding_bag would prepare for a backward pass of its own.
        return embedding_bag(
            columns, dense.detach().contiguous(), offsets, mode="sum", per_sample_weights=ordered
        )

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        matrix, weights, transposed = ctx.operands
        return matrix.times(gradients[0], weights, not transposed), None, None, None
