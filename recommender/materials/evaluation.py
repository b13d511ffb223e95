"""The backtest: train without some products, and rank their parts from their descriptions."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from recommender.advice.materials.catalogue import Catalogue
from recommender.advice.materials.parts import Parts
from recommender.advice.materials.ranking import top_tens
from recommender.backtest import Backtest, tabulate, verdict
from recommender.errors import RecommenderError
from recommender.gate import LEAST_CASES
from recommender.materials.folds import Folds
from recommender.materials.model import shares_of
from recommender.materials.training import Study, best_ranks, describe_weights
from recommender.progress import silent
from recommender.training import Options

POPULARITY, BY_KIND = "popularity", "by kind"
METRICS = ["hit@1", "hit@3", "mrr"]
Split = tuple[np.ndarray, np.ndarray]


def backtest(
    parts: Parts, catalogue: Catalogue, model: str, options: Options, splits: Iterable[Split] | None = None
) -> Backtest:
    """`splits` are masks of the parts to learn from and to test; by default, folds of whole products."""
    folds = Folds(parts, options.seed)
    if folds.known.sum() < LEAST_CASES:
        raise RecommenderError(
            f"A backtest needs {LEAST_CASES} parts with a material, and there are {folds.known.sum()}."
        )
    splits = list(folds if splits is None else splits)
    recipes = ["auto", "evidence", "akgp"] if model == "auto" else [model]
    materials = pd.Index(sorted(set(parts.uses["material"])))
    chosen = shares_of(parts, materials)
    helped = [f"{model} with siblings"] if folds.by_product else []
    scores = {name: np.full(chosen.shape, -np.inf) for name in (*recipes, *helped, BY_KIND, POPULARITY)}
    weights = []
    for done, (learned, tested) in enumerate(splits):
        options.progress("Backtest", done, len(splits))
        training, test = parts.take(np.flatnonzero(learned)), parts.take(np.flatnonzero(tested))
        study = Study(training, catalogue, [*recipes, "counts"], replace(options, progress=silent))
        models = {name: study.model(name) for name in recipes} | {BY_KIND: study.model("counts")}
        seen, unaided = models[model].materials, replace(test, uses=test.uses.iloc[:0])
        cells = np.ix_(tested, materials.get_indexer(seen))
        for name, trained in models.items():
            scores[name][cells] = trained.chances(unaided, seen)
        for name in helped:
            scores[name][tested] = models[model].chances(test, materials)
        scores[POPULARITY][cells] = study.lesson.popularity
        weights.append(models[model].weights)
    options.progress("Backtest", len(splits), len(splits))

    cases = np.any([tested for _, tested in splits], axis=0)
    ranks = {name: best_ranks(table[cases], chosen[cases]) for name, table in scores.items()}
    figures = tabulate(ranks, folds.groups[cases])
    notes = [
        f"{len(splits)} folds of {'whole products' if folds.by_product else 'single parts'}. "
        "A hit is any of a part's materials; requirements screen nothing here.",
        *(f"'{name}' also sees the materials of the product's other parts." for name in helped),
        describe_weights(pd.DataFrame(weights).mean().to_dict()),
    ]
    return Backtest(
        figures[figures["metric"].isin(METRICS)].reset_index(drop=True),
        top_tens(parts.table["part"][cases], materials, scores[model][cases]),
        verdict(ranks, model, [BY_KIND, POPULARITY], folds.groups[cases]),
        notes,
    )
