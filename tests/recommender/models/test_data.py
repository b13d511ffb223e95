import numpy as np
import pytest

from recommender.errors import RecommenderError
from recommender.models.data import Dataset, Queries, Ragged


def test_sequences_are_in_time_order_and_ties_keep_theirs():
    users, items, steps = np.array([[2, 0, 2, 2], [0, 1, 2, 3], [5, 1, 3, 5]])
    histories = Dataset(3, 4, 4, 0, users, items, steps).sequences().items
    assert [histories[user].tolist() for user in range(3)] == [[1], [], [2, 0, 3]]


def test_rows_are_taken_whole_or_cut():
    rows = Ragged.from_lists([[1, 2, 3], [], [4, 5]])
    assert rows.take(np.array([2, 1, 0])).values.tolist() == [4, 5, 1, 2, 3]
    assert rows.take(np.array([0, 2]), np.array([2, 1])).values.tolist() == [1, 2, 4]


def test_no_interactions_is_a_clear_error():
    with pytest.raises(RecommenderError, match="no interactions"):
        Dataset(1, 1, 1, 0, np.zeros(0, int), np.zeros(0, int))


def test_numbers_out_of_range_are_refused():
    with pytest.raises(ValueError, match="items"):
        Dataset(1, 1, 1, 0, np.array([0]), np.array([-1]))
    sequences = Dataset(1, 1, 1, 0, np.array([0]), np.array([0])).sequences()
    with pytest.raises(ValueError, match="prefixes"):
        Queries(sequences, np.array([0]), np.array([2]))
