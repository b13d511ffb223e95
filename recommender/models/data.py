"""What the models learn from and what they are asked, all as whole numbers counted from 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from recommender.errors import RecommenderError


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_pairs(cls, rows: np.ndarray, values: np.ndarray, n_rows: int) -> Self:
        """Gather values by their row, keeping their order within it."""
        rows = np.asarray(rows, np.int64)
        offsets = np.concatenate([[0], np.bincount(rows, minlength=n_rows).cumsum()])
        return cls(np.asarray(values, np.int64)[np.argsort(rows, kind="stable")], offsets)

    @classmethod
    def from_lists(cls, lists: list[list[int]] | list[np.ndarray]) -> Self:
        values = np.concatenate([np.zeros(0), *lists]).astype(np.int64)
        return cls(values, np.cumsum([0, *map(len, lists)]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def rows(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def next_equal(self) -> np.ndarray:
        """For each value, where in `values` it stands next; past the end if nowhere."""
        order = np.argsort(self.values, kind="stable")
        recurs = np.diff(self.values[order]) == 0
        following = np.full(len(order), len(order))
        following[order[:-1][recurs]] = order[1:][recurs]
        return following

    def take(self, rows: np.ndarray, lengths: np.ndarray | None = None) -> "Ragged":
        """The given rows, whole or cut to their first `lengths` values."""
        lengths = self.lengths[rows] if lengths is None else lengths
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        return Ragged(self.values[ranges(self.offsets[rows], lengths)], offsets)


class Sizes(NamedTuple):
    users: int
    items: int
    entities: int
    relations: int


@dataclass(frozen=True)
class Dataset:
    """Interactions and a knowledge graph. Item i is entity i."""

    n_users: int
    n_items: int
    n_entities: int
    n_relations: int
    users: np.ndarray
    """[interactions] The user of each interaction. A pair of user and item may recur."""
    items: np.ndarray
    """[interactions]"""
    steps: np.ndarray | None = None
    """[interactions] Times, such as days; equal ones are simultaneous. Otherwise the order is the time."""
    groups: np.ndarray | None = None
    """[users] Users of one group, such as the parts of a product, are never context for one another."""
    triples: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """[triples, 3] Head, relation, tail. The models add the inverses. None may restate an interaction."""
    traits: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    """[pairs, 2] A user and an entity that describes it, such as an attribute or a word of its name."""

    def __post_init__(self) -> None:
        if not len(self.users):
            raise RecommenderError("There are no interactions to learn from.")
        if self.n_items > self.n_entities:
            raise ValueError("Every item is an entity, so there cannot be fewer entities than items.")
        if len(self.items) != len(self.users) or (
            self.steps is not None and len(self.steps) != len(self.users)
        ):
            raise ValueError("Users, items and steps must be equally long.")
        check_range("users", self.users, self.n_users)
        check_range("items", self.items, self.n_items)
        check_range("heads and tails", self.triples[:, ::2], self.n_entities)
        check_range("relations", self.triples[:, 1], self.n_relations)
        check_range("users with traits", self.traits[:, 0], self.n_users)
        check_range("traits", self.traits[:, 1], self.n_entities)

    @property
    def sizes(self) -> Sizes:
        return Sizes(int(self.n_users), int(self.n_items), int(self.n_entities), int(self.n_relations))

    def by_user(self, values: np.ndarray) -> Ragged:
        """One value for each interaction, as a row for each user in time order."""
        order = slice(None) if self.steps is None else np.argsort(self.steps, kind="stable")
        return Ragged.from_pairs(self.users[order], values[order], self.n_users)

    def sequences(self) -> "Sequences":
        """Every user, with all that this data set knows of it."""
        traits = Ragged.from_pairs(self.traits[:, 0], self.traits[:, 1], self.n_users)
        return Sequences(np.arange(self.n_users), self.by_user(self.items), traits)


@dataclass(frozen=True)
class Sequences:
    """Users as they are now, which may be more than a model was trained on."""

    users: np.ndarray
    """[sequences] The user's number in training, or -1 for a newcomer."""
    items: Ragged
    """Each one's items in time order."""
    traits: Ragged
    """Each one's trait entities."""

    def whole(self) -> "Queries":
        """One query for each sequence, after its last item."""
        return Queries(self, np.arange(len(self.users)), self.items.lengths)


@dataclass(frozen=True)
class Queries:
    """Each asks what follows a prefix of a sequence. The rest of the sequence has no effect."""

    sequences: Sequences
    sequence: np.ndarray
    """[queries] Which sequence."""
    prefix: np.ndarray
    """[queries] How many of its items are known; 0 leaves only the user and its traits."""

    def __post_init__(self) -> None:
        check_range("sequences", self.sequence, len(self.sequences.users))
        check_range("prefixes", self.prefix, self.sequences.items.lengths[self.sequence] + 1)

    def __len__(self) -> int:
        return len(self.sequence)

    def take(self, rows: np.ndarray) -> "Queries":
        return Queries(self.sequences, self.sequence[rows], self.prefix[rows])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers from each start onwards, so many of each, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def check_range(name: str, values: np.ndarray, stop: int | np.ndarray) -> None:
    if np.any(values < 0) or np.any(values >= stop):
        raise ValueError(f"Some {name} are out of range.")
