"""The evidence ranker, and a whole refresh, beside LightGBM."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.boosting import BoostedRanker
from benchmarks.figures import Figure
from cypher.stores.embedded import EmbeddedStore
from jobs.tasks.failures.records import export
from recommender.failures.log import Cases, Log
from recommender.failures.rankers.evidence import EvidenceRanker
from recommender.failures.rankers.lesson import FailureLesson, Inquiry
from recommender.metrics import case_metrics
from recommender.options import Options


def against_lightgbm(graph_folder: Path, refresh: float) -> Iterator[Figure]:
    """Each builds its features, fits, and scores every machine. Accuracy only shows that both did the job."""
    with closing(EmbeddedStore(graph_folder)) as store, store.reading() as graph:
        records = export(graph)
    seconds, quality = [], []
    for kind in (EvidenceRanker, BoostedRanker):
        start, log = time.perf_counter(), Log(records)
        past = log.before(log.day_after(0.98))
        held_out_from = past.day_after(0.9)
        held_out = Inquiry(past, past.since(held_out_from).spread(2_500))
        ranker = kind.fit(FailureLesson(past.before(held_out_from), held_out), Options())
        ranker.logits(Inquiry(log, Cases.on(log.today, np.arange(len(log.machines)))))
        seconds.append(time.perf_counter() - start)
        yield Figure(f"{kind.__name__} fits and scores (s)", seconds[-1])
        asked = Inquiry(log, log.since(log.day_after(0.98)))
        ranks = asked.ranks(ranker.logits(asked))
        quality.append(case_metrics(ranks)["ndcg@10"].mean())
    yield Figure("evidence ranker's speed against LightGBM", seconds[1] / seconds[0], 2)
    yield Figure("evidence ranker less LightGBM, ndcg@10", quality[0] - quality[1], 0)
    yield Figure("refresh against that LightGBM run", refresh / seconds[1], 2, lower_is_better=True)
