"""Each feature's time and peak memory on SIMULATED plants of growing size, through every interface."""

import compileall
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from benchmarks.figures import Figure, option_parser
from benchmarks.plants import SIZES, generate, write_files
from benchmarks.scale import commands, plans, questions
from benchmarks.scale.features import BACKTESTS, CHANGES, JOBS
from benchmarks.scale.peer import against_lightgbm
from benchmarks.serving import own_workspace
from wrenchgraph import Plant

PACKAGES = ["cypher", "jobs", "kg_ingest", "recommender", "wrenchgraph"]
GROWTH = 12
"""The most that a step's time may grow from the usual plant to the large one."""
PAIRS = {
    ("machines", "failures"): ("score",),
    ("work_orders", "failures"): ("backtest failures", "backtest diagnosis"),
    ("parts", "materials"): ("backtest materials",),
}
"""The steps whose own work grows faster than that: with the product of these two counts."""


def main(arguments: list[str]) -> Iterator[Figure]:
    parser = option_parser("scale")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--stores", nargs="+", choices=["embedded", "neo4j"], default=["embedded", "neo4j"])
    parser.add_argument("--seed", type=int, default=int(time.time()), help="default: a fresh one")
    parser.add_argument("--no-backtests", action="store_true", help="leave out the slowest steps")
    options = parser.parse_args(arguments)
    for package in PACKAGES:  # as an installer does, and has done for pandas
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for store in options.stores:
        seconds: dict[str, dict[str, float]] = {size: {} for size in options.sizes}
        for size in options.sizes:
            for figure in _one_plant(size, store, options.seed, not options.no_backtests):
                seconds[size][figure.name] = figure.value
                yield replace(figure, name=f"{size}, {store}: {figure.name}")
        if {"usual", "large"} <= seconds.keys():
            for name in (name for name in seconds["large"] if name.endswith((", s", ", ms"))):
                step, growth = name.rpartition(", ")[0], seconds["large"][name] / seconds["usual"][name]
                yield Figure(f"growth, {store}: {step}", growth, _allowed_growth(step), lower_is_better=True)


def _one_plant(size: str, store: str, seed: int, backtests: bool) -> Iterator[Figure]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_files(generate(SIZES[size], seed), folder)
        stack.enter_context(own_workspace(folder, store))
        seconds = yield from commands.jobs(folder, JOBS | BACKTESTS if backtests else JOBS)
        yield from commands.questions(folder, SIZES[size])
        yield from questions.over_http(SIZES[size])
        with Plant.open() as plant:
            yield from questions.from_python(plant, SIZES[size])
        if store == "neo4j":
            with Plant.open() as plant:
                yield Figure("look-up queries that scan a label", len(plans.scans(plant)), 0, None, True)
        elif size == "usual":
            yield from against_lightgbm(folder / store / "graph", seconds["refresh"])
        for name, command in CHANGES.items():
            with Plant.open() as plant:
                newest = plant.loads().sort_values("started")["load"].iloc[-1]
            yield from commands.jobs(folder, {name: command.format(newest)})
        yield from questions.posts()


def _allowed_growth(step: str) -> float:
    large, usual = vars(SIZES["large"]), vars(SIZES["usual"])
    for (first, second), steps in PAIRS.items():
        if step.partition(" ")[2].startswith(steps):
            return large[first] * large[second] / (usual[first] * usual[second])
    return GROWTH
