"""RecTools' SASRec on the first 80% of each sequence: `FOLDER SECONDS`.

Prints a line for each epoch, of which there are at least two.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from pytorch_lightning import Trainer, seed_everything
from rectools.dataset import Dataset
from rectools.models import SASRecModel

from benchmarks.papers.sequences import CUTOFFS, read_stages
from benchmarks.papers.stopwatch import Stopwatch

LENGTH = 100


def quiet_trainer() -> Trainer:
    return Trainer(
        accelerator="cpu",
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )


def main(folder: Path, budget: float) -> None:
    _, stage = read_stages(folder)
    seen, users = stage.seen, np.arange(len(stage.seen))
    times = pd.to_datetime(np.arange(len(seen.values)), unit="s")
    dataset = Dataset.construct(
        pd.DataFrame({"user_id": seen.rows, "item_id": seen.values, "weight": 1.0, "datetime": times})
    )
    seed_everything(0, verbose=False)
    # Smaller batches and a higher rate than the defaults, to get further within a CPU budget.
    model = SASRecModel(
        n_factors=64,
        n_heads=2,
        session_max_len=LENGTH,
        batch_size=32,
        lr=0.003,
        get_trainer_func=quiet_trainer,
    )
    stopwatch, epochs = Stopwatch(), 0
    while epochs < 2 or stopwatch.seconds < budget:
        model.fit_partial(dataset, min_epochs=1, max_epochs=1)
        epochs += 1
        targets = epochs * int(np.clip(seen.lengths - 1, 0, LENGTH).sum())
        with stopwatch.paused() as seconds:
            ranked = model.recommend(users, dataset, max(CUTOFFS), filter_viewed=True)
            top = ranked.pivot(index="user_id", columns="rank", values="item_id").loc[users].to_numpy()
            print(json.dumps({"seconds": seconds, "targets": targets} | stage.quality(top)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
