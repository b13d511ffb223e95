"""AKCISR on its paper's data sets. docs/benchmarks.md has the protocol and the figures."""

from argparse import Namespace
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.papers.ranking import quality_by_user, top_unseen
from benchmarks.papers.sequences import CUTOFFS, Stage, read_stages
from benchmarks.papers.stopwatch import Stopwatch
from benchmarks.papers.studies import Paper, Row, Study, arithmetic_rate, run_peer
from recommender.models.akcisr import AKCISR, AKCISRConfig
from recommender.options import Options

# Chosen on MovieLens-1M's validation part.
CONFIG = AKCISRConfig(
    dimensions=64,
    epochs=20,
    epoch_size=100_000,
    recency=0.7,
    batch_size=1024,
    run=4,
    learning_rate=0.014,
    embedding_rate=0.014,
    l2=3e-6,
    dropout=0.15,
    user_dropout=0.9,
    memory=20,
    repeats=127,
    horizon=20,
    fading=0.85,
)
SHORT = replace(CONFIG, epochs=3)
"""The budget of each variant and of each point of a sweep."""

UNTRAINED_GRAPH = {"pretraining_epochs": 0}
VARIANTS = {
    "(1) U + S": {"depth": 0, "long_term": "off", "co_occurrence": "off"} | UNTRAINED_GRAPH,
    "(2) U + S (graph)": {"long_term": "off", "co_occurrence": "off"} | UNTRAINED_GRAPH,
    "(3) U + S (graph) + L": {"co_occurrence": "off"} | UNTRAINED_GRAPH,
    "(4) U + S (graph) + L (graph)": {"long_term": "graph", "co_occurrence": "off"} | UNTRAINED_GRAPH,
    "(5) U + S (graph) + L + I": {"co_occurrence": "plain"} | UNTRAINED_GRAPH,
    "(6) U + S (graph) + L + I (similar)": UNTRAINED_GRAPH,
    "(7) with TransD": {},
    "(7) less the repeat term": {"repeats": 0},
    "(7) with one next item for a target": {"horizon": 1},
}
SWEEPS = {"neighbours": (2, 4, 6, 8), "depth": (1, 2, 3), "similar": (2, 4, 6, 8)}
BARS = {
    ("ml-1m", "AKCISR", "Recall@10"): (0.18, 0.2),
    ("ml-1m", "AKCISR", "NDCG@10"): (0.268, 0.295),
    ("ml-1m", "AKCISR against SASRec", "times the Recall@10"): (1, None),
    ("ml-1m", "AKCISR against SASRec", "times the NDCG@10"): (1, None),
    ("ml-1m", "AKCISR against SASRec", "times as soon"): (3, 10),
    ("ml-1m", "AKCISR against SASRec", "times the targets a second"): (2.5, 5),
}


def rank_all(model: AKCISR, stage: Stage) -> np.ndarray:
    queries = stage.dataset.sequences().whole()
    return top_unseen(lambda users: model.scores(queries.take(users)), stage.seen, max(CUTOFFS))


def ranking_of(config: AKCISRConfig, stage: Stage, options: Namespace) -> np.ndarray:
    return rank_all(AKCISR.fit(stage.dataset, config, Options(device=options.device)), stage)


def learning_curve(config: AKCISRConfig, stage: Stage, options: Namespace, seed: int = 0) -> pd.DataFrame:
    """The quality after each epoch, with the CPU seconds of training so far. It never stops early."""
    curve = []

    def record(model: AKCISR) -> float:
        with stopwatch.paused() as seconds:
            top = rank_all(model, stage)
            curve.append({"seconds": seconds} | stage.quality(top) | by_activity(top, stage))
        return len(curve)

    stopwatch = Stopwatch()
    AKCISR.fit(stage.dataset, config, Options(seed, options.device), record)
    return pd.DataFrame(curve)


def baselines(stage: Stage) -> dict[str, np.ndarray]:
    """Rankings by popularity, and by how often an item came within five places after the user's last ten."""
    items, owners, n_items = stage.seen.values, stage.seen.rows, stage.dataset.n_items
    follows = sparse.csr_array((n_items, n_items))
    for gap in range(1, 6):
        same_user = (owners[:-gap] == owners[gap:]).astype(float)
        follows += sparse.csr_array((same_user, (items[:-gap], items[gap:])), follows.shape)
    counts = np.bincount(items, minlength=n_items).astype(float)
    age = stage.seen.offsets[owners + 1] - np.arange(len(items))
    lately = sparse.csr_array(
        ((age <= 10) / age / counts[items], (owners, items)), (len(stage.seen), n_items)
    )
    lately.eliminate_zeros()
    scorers = {
        "Popularity": lambda users: np.tile(counts, (len(users), 1)),
        "Transition counts": lambda users: (lately[users] @ follows).toarray(),
    }
    return {name: top_unseen(scorer, stage.seen, max(CUTOFFS)) for name, scorer in scorers.items()}


def by_activity(top: np.ndarray, stage: Stage) -> dict[str, float]:
    """NDCG@10 in four groups of users, each holding a quarter of the interactions (the paper's Fig. 7)."""
    sizes = stage.seen.lengths + stage.targets.lengths
    limits = np.quantile(sizes.repeat(sizes), [0.25, 0.5, 0.75, 1], method="lower")
    ndcg = pd.Series(quality_by_user(top, stage.targets, 10)["NDCG"]).groupby(
        limits[np.searchsorted(limits, sizes)]
    )
    return {f"NDCG@10, users with up to {limit}": mean for limit, mean in ndcg.mean().items()}


def headline(options: Namespace) -> Generator[Row, None, list[pd.DataFrame]]:
    """The figures are those of the last epoch. The curves are returned only to be timed."""
    _, stage = read_stages(options.folder)
    for name, top in baselines(stage).items():
        yield name, stage.quality(top) | by_activity(top, stage)
    curves = [learning_curve(CONFIG, stage, options, seed) for seed in range(options.seeds)]
    runs = pd.DataFrame(curve.iloc[-1] for curve in curves)
    yield "AKCISR", runs.mean().to_dict()
    yield "AKCISR, deviation over seeds", runs[["Recall@10", "NDCG@10"]].std().to_dict()
    return curves


def validation(options: Namespace) -> Iterator[Row]:
    stage, _ = read_stages(options.folder)
    for epoch, values in learning_curve(CONFIG, stage, options).iterrows():
        yield f"epoch {epoch + 1}", values[["seconds", "Recall@10", "NDCG@10"]].to_dict()


def variants(options: Namespace) -> Iterator[Row]:
    _, stage = read_stages(options.folder)
    for name, changes in VARIANTS.items():
        quality = stage.quality(ranking_of(replace(SHORT, **changes), stage, options))
        yield name, {measure: value for measure, value in quality.items() if measure.endswith("@20")}


def sweeps(options: Namespace) -> Iterator[Row]:
    """On the validation part, since a sweep is a choice of settings."""
    stage, results = read_stages(options.folder)[0], {}
    for setting, values in SWEEPS.items():
        for value in values:
            if (config := replace(SHORT, **{setting: value})) not in results:
                results[config] = stage.quality(ranking_of(config, stage, options))
            yield (
                f"{setting} {value}",
                {measure: results[config][measure] for measure in ("Recall@10", "NDCG@10")},
            )


def peers(options: Namespace) -> Iterator[Row]:
    """The headline beside SASRec, which is given its best epoch on the test part."""
    epochs = run_peer("rectools", "sasrec", options, int(options.budget))
    best = max(epochs, key=lambda epoch: epoch["NDCG@10"])
    yield "SASRec", best
    curves = yield from headline(options)
    seconds = np.mean(
        [min(run["seconds"][run["NDCG@10"] >= best["NDCG@10"]], default=np.inf) for run in curves]
    )
    yield "AKCISR at SASRec's NDCG@10", {"seconds": seconds}
    ours = sum(run.iloc[-1] for run in curves) / len(curves)
    ratios = {f"times the {name}": ours[name] / best[name] for name in ("Recall@10", "NDCG@10")}
    yield "AKCISR against SASRec", ratios | {"times as soon": best["seconds"] / seconds}


def speed(options: Namespace) -> Iterator[Row]:
    """One after the other. A target is one position with its own softmax, whatever the horizon."""
    _, stage = read_stages(options.folder)
    warming_up, *_, last = run_peer("rectools", "sasrec", options, 1)
    theirs = (last["targets"] - warming_up["targets"]) / (last["seconds"] - warming_up["seconds"])
    yield "SASRec", {"targets a second": theirs}
    rate = arithmetic_rate(lambda: AKCISR.fit(stage.dataset, SHORT, Options(device="cpu")))
    ours = SHORT.epochs * min(SHORT.epoch_size, len(stage.seen.values)) / rate["seconds"]
    yield "AKCISR", {"targets a second": ours} | rate
    yield "AKCISR against SASRec", {"times the targets a second": ours / theirs}


def activity_panel(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    lines = table.filter(like="users with").dropna().T.rename(lambda column: column.split()[-1])
    return {"NDCG@10": lines.rename_axis("users with up to so many interactions")}


def sweep_panels(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {name: table.filter(like=name, axis=0).rename(lambda row: row.split()[-1]) for name in SWEEPS}


STUDIES = {
    "headline": Study(headline, activity_panel),
    "validation": Study(validation),
    "variants": Study(variants),
    "sweeps": Study(sweeps, sweep_panels),
    "peers": Study(peers, activity_panel),
    "speed": Study(speed),
}
main = Paper("akcisr", "ml-1m", STUDIES, BARS).main
