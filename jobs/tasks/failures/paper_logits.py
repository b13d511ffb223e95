"""AKGP and AKCISR need PyTorch. Where a model blends them, scoring keeps their logits for the answers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cypher.store import Reader
from jobs.registry import models
from jobs.tasks.digests import Digest
from jobs.workspace import Workspace
from recommender.failures.log import Cases, Log
from recommender.failures.model import FailureModel
from recommender.failures.rankers.lesson import SCORED_PAIRS, Inquiry
from recommender.failures.rankers.papers import PaperRanker
from recommender.failures.records import FailureRecords


@dataclass(frozen=True)
class Kept:
    ranker: PaperRanker
    table: np.ndarray
    """[machines, failures] Of the log's last day."""

    def logits(self, asked: Inquiry) -> np.ndarray:
        is_today = (asked.cases.day == asked.log.next_day).all()
        return self.table[asked.cases.machine].astype(np.float32) if is_today else self.ranker.logits(asked)


def keep_logits(workspace: Workspace, graph: Reader, records: FailureRecords, scoring: str) -> None:
    trained_by = graph.query("runs/one", run=scoring)["trained_by"][0]
    if pd.isna(trained_by):
        return
    papers = _papers_of(FailureModel.from_state(models.load(workspace, graph, trained_by), "cpu"))
    if papers and len((log := Log(records)).events):
        blocks = Inquiry(log, Cases.on(log.next_day, np.arange(len(log.machines)))).blocks(SCORED_PAIRS)
        tables = {name: _column(ranker, blocks) for name, ranker in papers.items()}
        _digest(workspace, graph, log, trained_by).write(tables)


def with_kept_logits(
    workspace: Workspace, graph: Reader, model: FailureModel, log: Log, trained_by: str
) -> FailureModel:
    """Between a load and its scoring there are none, and the networks themselves answer."""
    rankers: dict[str, Any] = dict(model.rankers)
    for name, ranker in _papers_of(model).items():
        if (table := _digest(workspace, graph, log, trained_by).read(name)) is not None:
            rankers[name] = Kept(ranker, table["logit"].to_numpy().reshape(len(log.machines), -1))
    return replace(model, rankers=rankers)


def _papers_of(model: FailureModel) -> dict[str, PaperRanker]:
    return {name: one for name, one in model.rankers.items() if isinstance(one, PaperRanker)}


def _column(ranker: PaperRanker, blocks: list[Inquiry]) -> pd.DataFrame:
    logits = np.concatenate([ranker.logits(block).astype(np.float16).ravel() for block in blocks])
    return pd.DataFrame({"logit": logits}, copy=False)


def _digest(workspace: Workspace, graph: Reader, log: Log, trained_by: str) -> Digest:
    return Digest.of(workspace, graph, "paper logits", trained_by, log.today, len(log.events))
