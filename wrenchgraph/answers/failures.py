"""One machine's likeliest failures, with the evidence for each. The plain case needs no model."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from cypher.store import Reader
from jobs.errors import JobError
from jobs.registry import runs
from jobs.tasks.failures.facts import Facts
from jobs.tasks.failures.records import export, without_ignored
from jobs.tasks.freshness import is_stale, stale_note
from jobs.tasks.lists import find, whole_lists
from jobs.workspace import Workspace
from recommender.failures.explain.dossier import Dossier
from recommender.metrics import TOP
from wrenchgraph.answers.common.plain import or_none

if TYPE_CHECKING:
    from recommender.failures.log import Log
    from recommender.failures.model import FailureModel

LOSSES = {"downtime": "downtime_hours", "cost": "cost"}
SIMILAR_ORDERS = 5
LONGEST_SYMPTOM = 5_000
BY_COUNTS = "These are counts, not a trained model: `wrenchgraph status` says why."


@dataclass(frozen=True)
class _Ranking:
    rows: pd.DataFrame
    """`failure, probability`, the likeliest first."""
    as_of: datetime
    model: str
    notes: list[str] = field(default_factory=list)
    similar_orders: list[dict[str, Any]] = field(default_factory=list)
    stale: bool = False


def look_up(workspace: Workspace, machine: str, symptom: str | None, by: str, top: int) -> pd.DataFrame:
    symptom = (symptom or "").strip()
    if by != "probability" and by not in LOSSES:
        raise JobError(f"Cannot order by {by!r}. Choose from probability, {', '.join(LOSSES)}.")
    if top < 1 or len(symptom) > LONGEST_SYMPTOM:
        raise JobError(f"Ask for at least one row, with a symptom of at most {LONGEST_SYMPTOM:,} characters.")
    with workspace.store.reading() as graph:
        machine = find(graph, schema.MACHINE, machine)
        about = graph.query("failures/machine", machine=key_of(machine)).iloc[0]
        if about["retired"] <= datetime.now():
            raise JobError(f"{machine} was retired on {about['retired']:%Y-%m-%d}, so it is not ranked.")
        plain = not symptom and by == "probability" and top <= TOP
        ranking = (plain and _written_back(workspace, graph, machine)) or _on_the_spot(
            workspace, graph, machine, symptom
        )
        basis = or_none(about["run"]), ranking.as_of
        facts = workspace.remembered(f"facts {basis}", graph, lambda: Facts(workspace, graph, *basis))
        if ranking.rows.empty:
            raise JobError("Every failure on record is marked as ignored, so there is none to rank.")
        rows = _listed(graph, facts, ranking, by, top)
        dossier = _dossier(graph, machine, ranking.as_of)
        profiles = facts.profiles(graph, [row["failure"] for row in rows])
    for row, profile in zip(rows, profiles, strict=True):
        row |= dossier.explain(row["failure"], profile)
        if alike := next(
            (order for order in ranking.similar_orders if order["failure"] == row["failure"]), None
        ):
            row["evidence"].insert(0, f'Like the symptom: "{alike["description"]}" ({alike["work_order"]}).')
    table = pd.DataFrame(rows)
    table.attrs = {
        "machine": machine,
        "name": or_none(about["name"]),
        "as_of": ranking.as_of,
        "model": ranking.model,
        "stale": ranking.stale,
        "notes": [*ranking.notes, *[BY_COUNTS] * (ranking.model == "counts"), *dossier.notes()],
        "similar_orders": ranking.similar_orders[:SIMILAR_ORDERS],
    }
    return table


def _written_back(workspace: Workspace, graph: Reader, machine: str) -> _Ranking | None:
    rows = whole_lists(graph, "failures/top_ten", machine=key_of(machine))
    broken, rows = rows["broken"].any(), rows[~rows["ignored"]].reset_index(drop=True)
    if rows.empty:  # the machine came after the last scoring
        return None
    run = graph.query("runs/one", run=rows["run"][0]).iloc[0]
    stale = bool(broken) or is_stale(workspace, graph, "failures", rows["run"][0], quick=True)
    notes, as_of = [stale_note("failures")] if stale else [], run["as_of"].to_pydatetime()
    return _Ranking(rows[["failure", "probability"]], as_of, run["model"], notes, stale=stale)


def _on_the_spot(workspace: Workspace, graph: Reader, machine: str, symptom: str) -> _Ranking:
    ranker, log = workspace.remembered("failures", graph, lambda: _live_model(workspace, graph))
    from recommender.failures.consultation import consult

    answer = consult(ranker, log, machine, symptom)
    similar = answer.similar_orders.to_dict("records")
    return _Ranking(
        without_ignored(answer.ranking, log.records), log.records.as_of, ranker.recipe, answer.notes, similar
    )


def _live_model(workspace: Workspace, graph: Reader) -> "tuple[FailureModel, Log]":
    """The live model and the newest records, on the CPU: one machine is too little work for a GPU."""
    live = runs.require_live_run(graph, "failures")
    from jobs.registry import models
    from recommender.failures.model import FailureModel, log_of  # only now, as it imports torch

    ranker = FailureModel.from_state(models.load(workspace, graph, live["trained_by"]), "cpu")
    records = export(graph)
    log = records and log_of(records, ranker.grouping)
    if not log or not len(log.events):
        raise JobError("The graph holds no failures to rank. Load work orders with `wrenchgraph ingest`.")
    return ranker, log


def _listed(graph: Reader, facts: Facts, ranking: _Ranking, by: str, top: int) -> list[dict[str, Any]]:
    """The rows to show. A loss to expect is the probability times the mean loss, over all failures."""
    failures, chances = (
        ranking.rows[name].tolist()[: None if by in LOSSES else top] for name in ranking.rows
    )
    entries = facts.entries(graph, failures)
    rows = [
        {"failure": failure, "probability": chance, **entry}
        for failure, chance, entry in zip(failures, chances, entries, strict=True)
    ]
    if by in LOSSES:
        rows = [row | {"expected_loss": row["probability"] * row[LOSSES[by]]} for row in rows]
        if all(pd.isna(row["expected_loss"]) for row in rows):
            raise JobError(f"No corrective work order has a {by}, so the failures cannot be ordered by it.")
        rows.sort(key=lambda row: math.inf if pd.isna(row["expected_loss"]) else -row["expected_loss"])
    return [{"rank": rank, **row} for rank, row in enumerate(rows[:top], start=1)]


def _dossier(graph: Reader, machine: str, as_of: datetime) -> Dossier:
    queries = ("machine_orders", "machine_readings", "peers")
    return Dossier(
        machine,
        as_of,
        *(graph.query(f"failures/{name}", machine=key_of(machine), as_of=as_of) for name in queries),
    )
