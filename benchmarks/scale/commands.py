"""The command line. A job is too long to run twice, so its run also gives the time spent inside `Plant`."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure
from benchmarks.plants import SIZES, Size
from benchmarks.scale.features import QUESTIONS
from benchmarks.scale.memory import peak_memory
from benchmarks.scale.questions import numbers
from benchmarks.serving import COMMAND

TIMER = Path(__file__).with_name("timer.py")
RUNS = 5


def jobs(folder: Path, commands: Mapping[str, str]) -> Generator[Figure, None, dict[str, float]]:
    seconds = {}
    for job, command in commands.items():
        with peak_memory() as peak:
            seconds[job] = _seconds(
                [sys.executable, "-P", str(TIMER), "times.json", *shlex.split(command)], folder
            )
        inside = json.loads((folder / "times.json").read_text())
        yield Figure(f"command {job}, s", seconds[job])
        yield Figure(f"Python {job}, s", inside.pop("Plant"))
        if job == "refresh":
            yield from (Figure(f"refresh's {step}, s", taken) for step, taken in inside.items())
        yield Figure(f"command {job}, GB", peak(), 8, lower_is_better=True)
    return seconds


def questions(folder: Path, size: Size) -> Iterator[Figure]:
    """A question about the whole plant is asked once."""
    yield from _look_up(folder, size, "--help", "--help", 0.5)
    for name, question in QUESTIONS.items():
        if question.is_look_up:
            bar = 2 if name == "failures" else 8 if size == SIZES["large"] else 4
            yield from _look_up(folder, size, name, question.command, bar)
        else:
            yield Figure(f"command {name}, s", _seconds([*COMMAND, *shlex.split(question.command)], folder))


def _look_up(folder: Path, size: Size, name: str, command: str, bar: float) -> Iterator[Figure]:
    """Each run stands beside an import of pandas, so that a busy moment slows both."""
    pairs = [
        (
            _seconds([*COMMAND, *shlex.split(command.format(number))], folder),
            _seconds([sys.executable, "-c", "import pandas"], folder),
        )
        for number in numbers(size)[:RUNS]
    ]
    ours, pandas = map(median, zip(*pairs, strict=True))
    yield Figure(f"command {name}, s", ours)
    yield Figure(f"command {name} against importing pandas", ours / pandas, bar, lower_is_better=True)


def _seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return time.perf_counter() - start
