"""One machine's likeliest failures, with the evidence for each. The plain case needs no model."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pandas as pd

from cypher import schema
from cypher.keys import key_of
from cypher.store import Reader
from jobs import runs
from jobs.errors import JobError
from jobs.published import find, whole_lists
from jobs.workspace import Workspace
from kg_ingest.catch_all import is_catch_all
from recommender.advice.failures.evidence import LATELY_DAYS, Dossier
from recommender.metrics import TOP

LOSSES = {"downtime": "downtime_hours", "cost": "cost"}
SIMILAR_ORDERS = 5
LONGEST_SYMPTOM = 5_000
EXPLANATION = ["basis", "evidence", "path", "work_orders", "causes", "remedies", "parts"]


@dataclass(frozen=True)
class _Ranking:
    rows: pd.DataFrame
    """`failure, probability`, the likeliest first."""
    as_of: datetime
    model: str
    notes: list[str] = field(default_factory=list)
    similar_orders: pd.DataFrame | None = None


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
        ranking = (plain and _written_back(graph, machine)) or _on_the_spot(
            workspace, graph, machine, symptom
        )
        rows = _with_losses(graph, ranking.rows.head(top) if plain else ranking.rows, ranking.as_of, by).head(
            top
        )
        rows, notes = _explained(graph, machine, rows, ranking)
    similar = (
        []
        if ranking.similar_orders is None
        else ranking.similar_orders.head(SIMILAR_ORDERS).to_dict("records")
    )
    rows.attrs = {
        "machine": machine,
        "name": about["name"] if pd.notna(about["name"]) else None,
        "as_of": ranking.as_of,
        "model": ranking.model,
        "notes": ranking.notes + notes,
        "similar_orders": similar,
    }
    return rows


def _written_back(graph: Reader, machine: str) -> _Ranking | None:
    rows = whole_lists(graph, "failures/top_ten", machine=key_of(machine))
    if rows.empty:  # the machine came after the last scoring
        return None
    run = graph.query("runs/one", run=rows["run"][0]).iloc[0]
    return _Ranking(rows[["failure", "probability"]], run["as_of"].to_pydatetime(), run["model"])


def _on_the_spot(workspace: Workspace, graph: Reader, machine: str, symptom: str) -> _Ranking:
    live = runs.require_live_run(graph, "failures")
    from jobs.failures.live import live_model  # torch is slow to import
    from recommender.failures.consultation import consult

    ranker, log = workspace.remembered(
        "failures", graph, lambda: live_model(workspace, graph, live["trained_by"])
    )
    answer = consult(ranker, log, machine, symptom)
    similar = answer.similar_orders if symptom else None
    return _Ranking(answer.ranking, log.records.as_of, ranker.model, answer.notes, similar)


def _with_losses(graph: Reader, rows: pd.DataFrame, as_of: datetime, by: str) -> pd.DataFrame:
    """Add each failure's mean downtime and cost and, if asked, order by the loss to expect."""
    losses = graph.query(
        "failures/losses", failures=[key_of(failure) for failure in rows["failure"]], as_of=as_of
    )
    rows = rows.merge(losses, how="left").round(dict.fromkeys(LOSSES.values(), 4))
    if by not in LOSSES:
        return rows
    if rows[LOSSES[by]].isna().all():
        raise JobError(f"No corrective work order has a {by}, so the failures cannot be ordered by it.")
    rows["expected_loss"] = rows["probability"] * rows[LOSSES[by]]
    return rows.sort_values("expected_loss", ascending=False, kind="stable", ignore_index=True)


def _explained(
    graph: Reader, machine: str, rows: pd.DataFrame, ranking: _Ranking
) -> tuple[pd.DataFrame, list[str]]:
    as_of, failures = ranking.as_of, rows["failure"].tolist()
    of_machine = {"machine": key_of(machine), "as_of": as_of}
    of_failures = {"failures": [key_of(failure) for failure in failures], "as_of": as_of}
    dossier = Dossier(
        machine,
        as_of,
        orders=graph.query("failures/machine_orders", **of_machine),
        readings=graph.query("failures/machine_readings", **of_machine),
        peers=graph.query("failures/peers", **of_machine),
        occurrences=graph.query("failures/occurrences", **of_failures, lately=as_of - timedelta(LATELY_DAYS)),
        findings=graph.query("failures/findings", **of_failures),
    )
    catalogue = rows[["failure"]].merge(graph.query("failures/catalogue", **of_failures), how="left")
    explained = pd.DataFrame([dossier.explain(failure) for failure in failures], columns=EXPLANATION)
    if ranking.similar_orders is not None:
        alike = ranking.similar_orders.groupby("failure").head(1).set_index("failure")
        for failure, evidence in zip(failures, explained["evidence"], strict=True):
            if failure in alike.index:
                order = alike.loc[failure]
                evidence.insert(0, f'Like the symptom: "{order["description"]}" ({order["work_order"]}).')
    table = pd.concat([rows, explained], axis=1).assign(
        standard_remedy=catalogue["remedy"],
        catch_all=is_catch_all(catalogue["failure"] + " " + catalogue["name"].fillna("")),
        derived=catalogue["derived"].ne(False),  # one that is not in the graph yet is derived too
    )
    table.insert(0, "rank", table.index + 1)
    table.insert(3, "name", catalogue["name"])
    notes = ["These are counts, not a trained model: `wrenchgraph status` says why."] * (
        ranking.model == "counts"
    )
    return table, notes + dossier.notes()
