"""AKCISR's protocol: the end of each user's sequence is the target of one full ranking."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.papers.ranking import quality, read_rows
from recommender.models.data import Dataset, Ragged

CUTOFFS = [10, 15, 20]


@dataclass(frozen=True)
class Stage:
    """What may be learnt from, and what follows it."""

    dataset: Dataset
    seen: Ragged
    targets: Ragged

    def quality(self, top: np.ndarray) -> dict[str, float]:
        return quality(top, self.targets, ["Recall", "MAP", "NDCG"], CUTOFFS)


def read_stages(folder: Path) -> tuple[Stage, Stage]:
    """Tuning (70% of each sequence, then 10%) and testing (80%, then 20%).

    A line of sequences_all.txt is a user's id, then its items in time order.
    """
    lines = (folder / "sequences_all.txt").read_text().splitlines()
    histories = [np.array(line.split()[1:], np.int64) for line in lines]
    triples = read_rows(folder / "kg_final.txt")
    n_items = 1 + max(history.max(initial=0) for history in histories)
    sizes = (len(histories), n_items, max(n_items, 1 + triples[:, ::2].max()), 1 + triples[:, 1].max())

    def stage(wholes: list[np.ndarray], held_out: list[int]) -> Stage:
        parts = [np.split(whole, [len(whole) - n]) for whole, n in zip(wholes, held_out, strict=True)]
        seen, targets = (Ragged.from_lists(list(side)) for side in zip(*parts, strict=True))
        return Stage(Dataset(*sizes, seen.rows, seen.values, triples=triples), seen, targets)

    testing = stage(histories, [len(history) // 5 for history in histories])
    earlier = [testing.seen[user] for user in range(len(histories))]
    return stage(earlier, [len(history) // 10 for history in histories]), testing
