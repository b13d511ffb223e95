"""Breakdowns written up as a maintenance crew would: tersely, with typos, and not always coded."""

from typing import Any

import numpy as np
import pandas as pd

from wrenchgraph.demo.description import FAILURES, PLANT
from wrenchgraph.demo.design import spares_of

COLUMNS = [
    *("work_order", "machine", "date", "type", "status", "description"),
    *("failure", "cause", "remedy", "part", "downtime_hours", "cost"),
]
SERVICE_EVERY_DAYS = 91
CANCELLED_SHARE = 0.02
UNCODED_SHARE = 0.04


def work_order_table(
    breakdowns: pd.DataFrame, fleet: pd.DataFrame, parts: pd.DataFrame, random: np.random.Generator
) -> pd.DataFrame:
    """One order for each machine and day with a breakdown, one row for each failure, and the services.

    Its dates are still day numbers.
    """
    spares = {model: spares_of(parts, model)["part"].to_dict() for model in fleet["model"].unique()}
    models = fleet["model"].to_dict()
    found: dict[tuple[str, int], list[str]] = {}
    for machine, day, code in breakdowns[["machine", "day", "failure"]].itertuples(index=False):
        found.setdefault((machine, day), []).append(code)
    orders = [
        [{"machine": machine, "date": day, **row} for row in _repair(codes, spares[models[machine]], random)]
        for (machine, day), codes in found.items()
    ]
    orders += [
        [{"machine": machine, "date": day, **_service(random)}]
        for machine, first, end in fleet[["first_day", "end_day"]].itertuples()
        for day in range(first + random.integers(SERVICE_EVERY_DAYS), end, SERVICE_EVERY_DAYS)
    ]
    orders.sort(key=lambda rows: rows[0]["date"])
    return pd.DataFrame(
        {"work_order": f"WO-{number}", **row} for number, rows in enumerate(orders, 100001) for row in rows
    ).reindex(columns=COLUMNS)


def _repair(codes: list[str], spares: dict[str, str], random: np.random.Generator) -> list[dict[str, Any]]:
    failures = [FAILURES[code] for code in codes]
    symptoms = ", also ".join(_pick(failure["symptoms"], random) for failure in failures)
    order: dict[str, Any] = {"type": "corrective", "description": _as_typed(symptoms, random)}
    if random.random() < CANCELLED_SHARE:
        return [{**order, "status": "cancelled", "failure": codes[0]}]
    hours = max(0.1, sum(failure["hours"] for failure in failures) * random.lognormal(0, 0.4))
    parts_cost = sum(failure.get("parts_cost", 80) for failure in failures) * random.lognormal(0, 0.25)
    cost = hours * PLANT["labour_per_hour"] + parts_cost
    order |= {"status": "closed", "downtime_hours": round(hours, 1), "cost": round(cost, 2)}
    if random.random() < UNCODED_SHARE:
        return [order]
    return [{**order, **_finding(code, spares, random)} for code in codes]


def _finding(code: str, spares: dict[str, str], random: np.random.Generator) -> dict[str, Any]:
    failure = FAILURES[code]
    causes = list(failure["causes"].items())
    cause, remedy = causes[0] if random.random() < 0.5 else _pick(causes, random)
    replaced = "spare" in failure and remedy.startswith("replace")
    part = spares[failure["spare"]] if replaced else None
    return {"failure": code, "cause": cause, "remedy": remedy, "part": part}


def _service(random: np.random.Generator) -> dict[str, Any]:
    hours = round(random.uniform(1, 3), 1)
    return {
        "type": "preventive",
        "status": "closed",
        "description": _pick(PLANT["services"], random),
        "downtime_hours": hours,
        "cost": round(hours * PLANT["labour_per_hour"], 2),
    }


def _as_typed(text: str, random: np.random.Generator) -> str:
    wording = PLANT["wording"]
    words = [
        wording["abbreviations"].get(word, word) if random.random() < 0.5 else word for word in text.split()
    ]
    text = " ".join(_misspelt(word, random) if random.random() < 0.05 else word for word in words)
    if random.random() < 0.3:
        text += f" - {_pick(wording['remarks'], random)}"
    return text.upper() if random.random() < 0.15 else text


def _misspelt(word: str, random: np.random.Generator) -> str:
    """The word with two inner letters swapped."""
    if len(word) < 4:
        return word
    at = random.integers(1, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _pick(options: list[Any], random: np.random.Generator) -> Any:
    return options[random.integers(len(options))]
