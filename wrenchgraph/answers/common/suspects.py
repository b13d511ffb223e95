"""The likeliest failures of the machines on a watch list, each with its usual fix and parts."""

import re
from datetime import datetime
from typing import Annotated

import numpy as np
import pandas as pd

from cypher.keys import key_of
from cypher.store import Reader
from jobs.tasks.failures.records import without_ignored
from jobs.workspace import Workspace
from recommender.errors import RecommenderError
from wrenchgraph.answers.common.declaring import Row, or_none
from wrenchgraph.answers.common.failure_facts import Facts

SHOWN, CONSIDERED = 3, 6


class Suspect(Row):
    machine: str
    failure: str
    name: str | None
    probability: Annotated[float, "That this is the machine's next failure, given that one occurs."]
    fix: str | None
    parts: Annotated[list[str], "Those that this machine needed for it, else the only one that any did."]


def suspects(
    workspace: Workspace, graph: Reader, machines: list[str], as_of: datetime, written_back: bool
) -> list[Suspect]:
    """A catch-all code tells nobody what to bring, so it gives way to the others."""
    keys = [key_of(machine) for machine in machines]
    if written_back:
        rows = graph.query("watch/likely_failures", machines=keys)
    else:
        rows = _on_the_spot(workspace, graph, machines, as_of)
    if rows.empty:
        return []
    basis = or_none(graph.query("failures/machine", machine=keys[0])["run"][0]), as_of
    facts = Facts(workspace, graph, *basis)
    if written_back:  # not for every day that may be asked, which would fill the memory
        facts = workspace.remembered(f"facts {basis}", graph, lambda: facts)
    rows = rows.groupby("machine").head(CONSIDERED)
    failures = rows["failure"].unique().tolist()
    rows = rows.join(facts.entries(graph, failures).set_axis(failures), on="failure")
    rows = rows[~rows["catch_all"]].groupby("machine").head(SHOWN)
    failures = rows["failure"].unique().tolist()
    profiles = dict(zip(failures, facts.profiles(graph, failures), strict=True))
    findings = [profiles[failure].findings for failure in rows["failure"]]
    own = _own_parts(graph, keys, as_of) if any(found["parts"] for found in findings) else {}
    return [
        Suspect(
            machine=row.machine,
            failure=row.failure,
            name=or_none(row.name),
            probability=row.probability,
            fix=_uncounted(found["remedies"][0]) if found["remedies"] else or_none(row.standard_remedy),
            parts=own.get((row.machine, row.failure))
            or ([_uncounted(found["parts"][0])] if len(found["parts"]) == 1 else []),
        )
        for row, found in zip(rows.itertuples(), findings, strict=True)
    ]


def _on_the_spot(workspace: Workspace, graph: Reader, machines: list[str], as_of: datetime) -> pd.DataFrame:
    from jobs.tasks.failures.answering import answering  # a written-back list needs no model
    from recommender.failures.log import Cases, days_of
    from recommender.failures.model import likeliest, top_tens
    from recommender.failures.rankers.lesson import Inquiry

    try:
        model, log = answering(workspace, graph)
    except RecommenderError:  # the orders have neither codes nor text, which a watch list can do without
        return pd.DataFrame()
    numbers = log.machines.get_indexer(machines)
    day = int(days_of(as_of))
    cases = Cases.on(day if day < log.today else log.next_day, numbers[numbers >= 0])
    if not len(cases) or not (log.first_day < cases.day[0]).any():
        return pd.DataFrame()
    chances = np.concatenate(model.map_chances(Inquiry(log, cases), lambda _, chances: chances))
    lists = top_tens(log, *likeliest(chances), pd.DataFrame({"machine": log.machines[cases.machine]}))
    return without_ignored(lists, log.records)


def _own_parts(graph: Reader, keys: list[str], as_of: datetime) -> dict[tuple[str, str], list[str]]:
    """The commonest first. An order that found several failures does not say which a part was for."""
    used = graph.query("watch/own_parts", machines=keys, as_of=as_of)
    used = used[used.groupby("work_order")["failure"].transform("nunique") == 1]
    used = used.assign(part=(used["part"] + " " + used["name"]).str.strip()).sort_values("part")
    parts: dict[tuple[str, str], list[str]] = {}
    for machine, failure, part in used.value_counts(["machine", "failure", "part"]).index:
        parts.setdefault((machine, failure), []).append(part)
    return {pair: names[:SHOWN] for pair, names in parts.items()}


def _uncounted(finding: str) -> str:
    return re.sub(r" \([\d,]+\)$", "", finding)
