"""RecBole's KGCN or RippleNet on a split: `FOLDER SECONDS MODEL`. Prints a line for its best epoch."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.data.interaction import Interaction
from recbole.utils import get_model, get_trainer, init_seed

from benchmarks.papers.clicks import CUTOFFS, Split, auc, f1, read_split
from benchmarks.papers.ranking import top_unseen
from benchmarks.papers.stopwatch import Stopwatch

PATIENCE = 5
# The width and the neighbourhoods that the models' authors give for their data sets.
SETTINGS = {
    "KGCN": {"embedding_size": 16, "neighbor_sample_size": 8, "n_iter": 1},
    "RippleNet": {"embedding_size": 16, "n_hop": 2, "n_memory": 32},
}


def prepare(split: Split, name: str) -> tuple[Config, Any]:
    """Write the split as RecBole's atomic files in the working folder, and load its training part."""
    data = split.dataset
    training, held_out = np.stack([data.users, data.items], axis=1), np.concatenate([split.valid, split.test])
    files = {
        "train.inter": ("user_id item_id", training),
        "valid.inter": ("user_id item_id", split.valid[:, :2]),  # only so that every item has a number
        "test.inter": ("user_id item_id", held_out[:, :2]),
        "kg": ("head_id relation_id tail_id", data.triples),
        "link": ("item_id entity_id", np.union1d(data.items, held_out[:, 1])[:, None].repeat(2, axis=1)),
    }
    Path("split").mkdir()
    for suffix, (columns, rows) in files.items():
        header = "\t".join(f"{column}:token" for column in columns.split())
        np.savetxt(f"split/split.{suffix}", rows, "%d", "\t", header=header, comments="")
    settings = {"data_path": ".", "benchmark_filename": ["train", "valid", "test"], "use_gpu": False}
    settings |= {"load_col": None, "learning_rate": 0.005, "train_batch_size": 1024}
    config = Config(name, "split", config_dict=settings | SETTINGS[name])
    init_seed(0, reproducibility=False)
    return config, data_preparation(config, create_dataset(config))[0]


def main(folder: Path, budget: float, name: str) -> None:
    split = read_split(folder)
    config, loader = prepare(split, name)
    user_ids, item_ids = (
        torch.tensor([loader._dataset.field2token_id[field].get(str(number), 0) for number in range(count)])
        for field, count in (("user_id", split.dataset.n_users), ("item_id", split.dataset.n_items))
    )
    torch.optim.Adam([torch.zeros(1)])  # the first optimiser pays for imports

    def predict(pairs: np.ndarray) -> np.ndarray:
        batch = Interaction({"user_id": user_ids[pairs[:, 0]], "item_id": item_ids[pairs[:, 1]]})
        return model.predict(batch).numpy()

    def scores_of(users: np.ndarray) -> np.ndarray:
        known = user_ids[users].clamp_min(1)  # a user without training pairs is in no measure
        blocks = [model.full_sort_predict(Interaction({"user_id": few})) for few in known.split(4)]
        return torch.cat(blocks).view(len(users), -1)[:, item_ids].numpy()

    stopwatch = Stopwatch()
    model = get_model(name)(config, loader._dataset)
    trainer, curve = get_trainer(config["MODEL_TYPE"], name)(config, model), []
    while stopwatch.seconds < budget and (not curve or len(curve) - np.argmax(curve) <= PATIENCE):
        trainer._train_epoch(loader, len(curve))
        with stopwatch.paused() as seconds, torch.no_grad():
            curve.append(auc(split.valid, predict(split.valid)))
            if curve[-1] == max(curve):
                best = {"seconds": seconds, "epochs": len(curve), "validation AUC": curve[-1]}
                weights = {key: value.clone() for key, value in model.state_dict().items()}
    model.load_state_dict(weights)
    with torch.no_grad():
        stopwatch = Stopwatch()
        top = top_unseen(scores_of, split.dataset.by_user(split.dataset.items), max(CUTOFFS))
        best["ranking seconds"], logits = stopwatch.seconds, predict(split.test)
    best |= {"AUC": auc(split.test, logits), "F1": f1(split.test, logits)}
    print(json.dumps(best | split.ranking_quality(top)))


if __name__ == "__main__":
    arguments = Path(sys.argv[1]).resolve(), float(sys.argv[2]), sys.argv[3]
    del sys.argv[1:]  # RecBole reads them too
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # RecBole writes its logs into the working folder
        main(*arguments)
