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
    """Tuning (70% of each sequence, then 10%) and testing (80%, then 20%, unless the files split it)."""
    if (whole := folder / "sequences_all.txt").exists():
        histories = list(_read_sequences(whole).values())
        tested = [len(history) // 5 for history in histories]
    else:
        train, test = (_read_sequences(folder / name) for name in ("train.txt", "test.txt"))
        ends = [test.get(user, items[:0]) for user, items in train.items()]
        histories, tested = list(map(np.append, train.values(), ends)), list(map(len, ends))
    triples = read_rows(folder / "kg_final.txt")
    n_items = 1 + max(history.max(initial=0) for history in histories)
    sizes = (len(histories), n_items, max(n_items, 1 + triples[:, ::2].max()), 1 + triples[:, 1].max())

    def stage(wholes: list[np.ndarray], held_out: list[int]) -> Stage:
        parts = [np.split(whole, [len(whole) - n]) for whole, n in zip(wholes, held_out, strict=True)]
        seen, targets = (Ragged.from_lists(list(side)) for side in zip(*parts, strict=True))
        return Stage(Dataset(*sizes, seen.rows, seen.values, triples=triples), seen, targets)

    testing = stage(histories, tested)
    earlier = [testing.seen[user] for user in range(len(histories))]
    tuned_on = np.minimum([len(history) // 10 for history in histories], testing.seen.lengths)
    return stage(earlier, tuned_on.tolist()), testing


def _read_sequences(file: Path) -> dict[int, np.ndarray]:
    """A line is a user's id, then its items in time order."""
    rows = (np.array(line.split(), np.int64) for line in file.read_text().splitlines() if line.strip())
    return {int(row[0]): row[1:] for row in rows}
