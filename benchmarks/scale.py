"""Each feature's time and peak memory on SIMULATED plants of growing size, by command and from Python."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.boosting import BoostedRanker
from benchmarks.figures import Figure, option_parser
from benchmarks.plants import DAYS, SIZES, generate
from cypher.embedded import EmbeddedStore
from deploy.local_neo4j import LocalNeo4j
from jobs.failures.records import export
from recommender.failures.evidence import EvidenceRanker
from recommender.failures.log import Cases, Log
from recommender.failures.part import HeldOut
from recommender.metrics import case_metrics, ranks_of
from recommender.training import Options
from wrenchgraph import Neo4j, Plant

WRENCHGRAPH = [sys.executable, "-m", "wrenchgraph"]
JOBS = {
    "ingest": ["ingest", "files"],
    "train": ["train"],
    "score": ["score"],
    "ingest a day": ["ingest", "day.csv"],
    "score after a day": ["score", "--task", "failures"],
    "export": ["export", "failures", "--out", "failures.csv"],
    "backup": ["backup", "backup.zip"],
    "symptom": ["failures", "M7", "--symptom", "coolant pump leeking"],
    "new part": ["materials", "--name", "feed valve"],
}
LOOK_UPS = {"help": ["--help"], "failures": ["failures", "M7"], "materials": ["materials", "P7"]}
LOOK_UP_BARS = {"help": 0.5, "failures": 2}
QUESTIONS = {
    "failures": lambda plant, number: plant.failures(f"M{number}"),
    "symptom": lambda plant, number: plant.failures(f"M{number}", symptom=f"coolant pump leeking {number}"),
    "materials": lambda plant, number: plant.materials(f"P{number}"),
    "new part": lambda plant, number: plant.materials(name=f"feed valve {number}"),
}


def main(arguments: list[str]) -> Iterator[Figure]:
    parser = option_parser("scale")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--stores", nargs="+", choices=["embedded", "neo4j"], default=["embedded", "neo4j"])
    parser.add_argument("--seed", type=int, default=int(time.time()), help="default: a fresh one")
    options = parser.parse_args(arguments)
    for store in options.stores:
        seconds: dict[str, dict[str, float]] = {size: {} for size in options.sizes}
        for size in options.sizes:
            for figure in _one_plant(size, store, options.seed, seconds[size]):
                yield Figure(**vars(figure) | {"name": f"{size}, {store}: {figure.name}"})
        if {"usual", "large"} <= seconds.keys():
            for job in JOBS:
                bar = 40 if "score" in job else 12  # scoring grows with machines times failures
                growth = seconds["large"][job] / seconds["usual"][job]
                yield Figure(f"{store}: {job}, large against usual", growth, bar, lower_is_better=True)


def _one_plant(size: str, store: str, seed: int, seconds: dict[str, float]) -> Iterator[Figure]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        _write_files(generate(SIZES[size], seed), folder)
        server = stack.enter_context(LocalNeo4j(folder / "neo4j")) if store == "neo4j" else None
        address = server and Neo4j(server.uri, server.username, server.password)
        variables = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        variables |= {"WRENCHGRAPH_HOME": str(folder / "home")}
        if address:
            variables |= {"NEO4J_URI": address.uri, "NEO4J_PASSWORD": address.password}

        peaks = []
        for job, command in JOBS.items():
            seconds[job], peak = _run([*WRENCHGRAPH, *command], folder, variables)
            peaks.append(peak)
            yield Figure(f"command {job}, s", seconds[job])
        yield Figure("peak memory of any command, GB", max(peaks), 8, lower_is_better=True)
        refresh = seconds["train"] + seconds["score"]
        bar = 0.1 if size != "small" else None  # there, importing torch is most of it
        yield Figure(
            "score after a day against refresh", seconds["score after a day"] / refresh, bar, None, True
        )

        pandas = median(_run([sys.executable, "-c", "import pandas"], folder, variables)[0] for _ in range(5))
        for name, command in LOOK_UPS.items():
            taken = median(_run([*WRENCHGRAPH, *command], folder, variables)[0] for _ in range(5))
            yield Figure(
                f"command {name} against importing pandas", taken / pandas, LOOK_UP_BARS.get(name), None, True
            )

        plant = stack.enter_context(Plant.open(folder / "home", neo4j=address or False))
        for name, ask in QUESTIONS.items():
            times = [_timed(ask, plant, number)[0] for number in range(21)]
            yield Figure(f"Python {name}, median ms", 1000 * median(times))
        if (size, store) == ("usual", "embedded"):
            yield from _against_lightgbm(folder / "home/graph", refresh)


def _write_files(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    orders = tables["work_orders"]
    last_day = len(orders) - max(1, len(orders) // DAYS)
    orders[last_day:].to_csv(folder / "day.csv", index=False)
    (folder / "files").mkdir()
    for name, table in (tables | {"work_orders": orders[:last_day]}).items():
        table.to_csv(folder / f"files/{name}.csv", index=False)


def _run(command: list[str], folder: Path, variables: dict[str, str]) -> tuple[float, float]:
    """Seconds and peak GB."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(output.read())
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def _timed(work: Callable, *arguments: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def _against_lightgbm(graph_folder: Path, refresh: float) -> Iterator[Figure]:
    """Each builds its features, fits, and scores every machine. Accuracy only shows that both did the job."""
    with closing(EmbeddedStore(graph_folder)) as store, store.reading() as graph:
        records = export(graph)

    def fit_and_score(kind: type) -> tuple[Log, object]:
        log = Log(records)
        past = log.before(log.day_after(0.98))
        held_out_from = past.day_after(0.9)
        ranker = kind.fit(
            past.before(held_out_from), HeldOut(past, past.since(held_out_from).spread(2_500)), Options()
        )
        ranker.logits(log, Cases.on(log.today, np.arange(len(log.machines))))
        return log, ranker

    seconds, quality = {}, {}
    for kind in (EvidenceRanker, BoostedRanker):
        seconds[kind], (log, ranker) = _timed(fit_and_score, kind)
        cases = log.since(log.day_after(0.98))
        ranks = ranks_of(np.where(log.seen(cases), ranker.logits(log, cases), -np.inf), cases.failure)
        quality[kind] = case_metrics(ranks)["ndcg@10"].mean()
        yield Figure(f"{kind.__name__} fits and scores, s", seconds[kind])
    yield Figure(
        "evidence ranker's speed against LightGBM", seconds[BoostedRanker] / seconds[EvidenceRanker], 2
    )
    yield Figure(
        "evidence ranker less LightGBM, ndcg@10", quality[EvidenceRanker] - quality[BoostedRanker], 0
    )
    yield Figure(
        "refresh against that LightGBM run", refresh / seconds[BoostedRanker], 2, lower_is_better=True
    )
