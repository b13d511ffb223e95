"""Small simulated logs whose pattern is known."""

import numpy as np
import pandas as pd

from recommender.failures.records import FailureRecords

START = pd.Timestamp("2023-01-01")
TRIPLE = ["head_type", "head", "relation", "tail_type", "tail"]
TEXTS = {
    "leak": ["hydraulic oil leaking at the ram", "oil leak under press", "Ölverlust am Zylinder"],
    "jam": ["strip jammed in the feeder", "feeder jam", "送料器卡住"],
    "bearing": ["spindle bearing noisy", "rumble from main bearing"],
    "tool": ["tool broken in the cut", "broken drill"],
    "power": ["breaker tripped", "no power at cabinet"],
    "coolant": ["coolant pump blocked", "no coolant flow"],
}
HABITS = {"press": ["leak", "jam", "power"], "lathe": ["bearing", "tool", "coolant"]}


def day(number):
    return (START + pd.Timedelta(days=int(number))).to_pydatetime()


def records_of(orders, kinds=None, readings=None):
    """`orders` are (machine, day number, failure, description); `kinds` gives each machine's attribute."""
    table = pd.DataFrame(orders, columns=["machine", "date", "failure", "description"])
    table = table.astype({"failure": "str", "description": "str"}).sort_values(
        "date", kind="stable", ignore_index=True
    )
    table = table.assign(date=table["date"].map(day), work_order=[f"W{number}" for number in table.index])
    kinds = kinds or {}
    triples = [("Machine", machine, "kind", "Attribute", kind) for machine, kind in kinds.items()]
    signals = pd.DataFrame(readings or [], columns=["machine", "signal", "date", "mean"])
    return FailureRecords(
        orders=table,
        machines=pd.DataFrame({"machine": sorted({*table["machine"], *kinds}), "retired": pd.NaT}),
        failures=pd.DataFrame(
            {"failure": table["failure"].dropna().unique(), "name": None, "ignored": False}
        ),
        triples=pd.DataFrame(triples, columns=TRIPLE, dtype="str").assign(since=pd.NaT),
        readings=signals.assign(date=pd.to_datetime(signals["date"].map(day))),
        as_of=day((table["date"].max() - START).days + 1),
    )


def fleet(machines=20):
    return {f"{kind}-{number}x": kind for kind in HABITS for number in range(machines // 2)}


def orders_with_habits(count=900, days=400, seed=0):
    """Each kind has its own failures, and a machine mostly repeats its last: counts miss that."""
    rng, kinds, last, orders = np.random.default_rng(seed), fleet(), {}, []
    for when in np.sort(rng.integers(days, size=count)):
        machine = str(rng.choice(list(kinds)))
        if machine not in last or rng.random() < 0.3:
            last[machine] = str(rng.choice(HABITS[kinds[machine]]))
        orders.append((machine, when, last[machine], str(rng.choice(TEXTS[last[machine]]))))
    return orders


def orders_and_readings(days=500, seed=0):
    """Vibration rises in the three days before a bearing fails; nothing else foretells it."""
    rng, orders, readings = np.random.default_rng(seed), [], []
    for number, machine in enumerate(fleet(16)):
        vibration = rng.normal(2 + 3 * number, 0.1, days)  # one machine's alarm is the next one's normal
        for when in range(30 + number, days, 12):
            failure = "bearing" if rng.random() < 0.25 else str(rng.choice(["leak", "jam"]))
            vibration[when - 3 : when] += failure == "bearing"
            orders.append((machine, when, failure, None))
        readings += [(machine, "vibration", when, value) for when, value in enumerate(vibration)]
    return orders, readings
