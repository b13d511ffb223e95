"""SIGKILL at random moments, and a reader beside a writer."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd

from benchmarks.faults.rig import MODEL, Rig, batch, heard, require, wait_for, whole
from wrenchgraph import Plant

STAGES = ("ingest", "train", "score")
Tell = Callable[[Any], None]


def kill_at_random(rig: Rig, kills: int, seed: int = 0) -> Counter[str]:
    """Counts the kills that were survived, and among them those that left a write half done."""
    chance, tally = random.Random(seed), Counter[str]()
    next_batch = 0
    for stage in itertools.islice(itertools.cycle(STAGES), kills):
        with rig.worker(_repeat, stage, next_batch) as (process, hear):
            seconds = hear.recv()
            time.sleep(chance.uniform(0, seconds))
            require(process.is_alive(), f"The {stage} failed by itself.")
        if stage == "ingest":
            next_batch += 1 + len(list(heard(hear)))
        with rig.open() as plant:
            tally["half done"] += _check(plant, acknowledged=next_batch)
            if stage == "ingest":
                plant.ingest(batch(next_batch), "work_orders")  # as the scheduler would
                next_batch += 1
        tally["survived"] += 1
    with rig.open() as plant:
        plant.refresh(model=MODEL)
        require(not (problems := plant.status()["problems"]), problems)
    return tally


def _repeat(plant: Plant, tell: Tell, stage: str, first_batch: int) -> None:
    """The first round says how long one takes. There is no last, so a kill always meets work."""
    for number in itertools.count(first_batch):
        orders, began = batch(number), time.monotonic()
        if stage == "ingest":
            plant.ingest(orders, "work_orders")
        elif stage == "train":
            plant.train("failures", model=MODEL)
        else:
            plant.score("failures")
        tell(time.monotonic() - began)


def _check(plant: Plant, acknowledged: int) -> bool:
    lists = whole(plant.export("failures"))
    require(len(plant.failures(lists["machine"][0])) == 10, "A look-up is short.")
    held = set(plant.export("histories")["work_order"])
    require(
        all(set(batch(number)["work_order"]) <= held for number in range(acknowledged)), "Records are lost."
    )
    facts = wait_for(lambda: not (now := plant.status())["being_written"] and now, "the lease to run out")
    state = facts["tasks"]["failures"]
    require(not state["model_fault"], state["model_fault"])
    mixed = set(lists["run"]) != {state["published"]["run"]}
    half_done = mixed or not all(load["complete"] for load in facts["loads"])
    require(not (half_done and facts["ok"]), "Status hides an interrupted write.")
    return half_done


def read_through_refreshes(rig: Rig, refreshes: int) -> int:
    """Counts the reads. Each list that was read must be one that was published."""
    published = _as_set(lists := rig.lists())
    machines, seen, reads = itertools.cycle(lists["machine"].unique()), set(), 0
    with rig.worker(_refresh, refreshes) as (process, hear), rig.open() as plant:
        news = heard(hear)
        while process.is_alive():
            machine = next(machines)
            seen |= _as_set(plant.failures(machine).assign(machine=machine))
            for _ in range(5):  # far quicker than a look-up, so it meets more write-backs
                seen |= _as_set(whole(plant.export("failures")))
            reads += 6
            if hear.poll():
                published |= next(news, set())
        require(process.exitcode == 0, "A refresh failed.")
        published = published.union(*news)
    require(len(seen) > lists["machine"].nunique(), "The reader never met a new list.")
    require(seen <= published, f"A reader saw lists that were never published: {seen - published}")
    return reads


def _refresh(plant: Plant, tell: Tell, times: int) -> None:
    for number in range(times):
        plant.ingest(batch(1_000 + number), "work_orders")  # so that every list changes
        plant.refresh("failures", model=MODEL)
        tell(_as_set(plant.export("failures")))


def _as_set(lists: pd.DataFrame) -> set[tuple[Any, ...]]:
    return {(machine, *rows["failure"], *rows["probability"]) for machine, rows in lists.groupby("machine")}
