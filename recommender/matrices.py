"""Sparse matrices of who belongs where."""

import numpy as np
import pandas as pd
from scipy import sparse


def matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> sparse.csr_array:
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return sparse.csr_array((np.ones(len(rows)) if values is None else values, places), shape=shape)


def membership(rows: np.ndarray, groups: np.ndarray, n_parts: int) -> sparse.csr_array:
    """[parts, groups] 1 where a part is in a group. The groups are in order of first appearance."""
    group, names = pd.factorize(groups)
    return matrix(rows, group, (n_parts, len(names)))


def sum_of_others(inside: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """[parts, columns] The sum of `values` over the other parts of each part's groups."""
    return inside @ (inside.T @ values) - inside.sum(axis=1)[:, None] * values


def unit_rows(table: sparse.csr_array) -> sparse.csr_array:
    table = table.tocsr()
    lengths = np.sqrt(table.power(2).sum(axis=1)).clip(1e-12).repeat(np.diff(table.indptr))
    return sparse.csr_array((table.data / lengths, table.indices, table.indptr), table.shape)
