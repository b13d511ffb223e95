"""A measured figure, its bar, and the options that every benchmark takes."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    bar: float | None = None
    goal: float | None = None
    lower_is_better: bool = False

    def reaches(self, target: float | None) -> bool:
        return target is None or (self.value <= target if self.lower_is_better else self.value >= target)

    def __str__(self) -> str:
        targets = [
            f"{label} {target:.4g} {'met' if self.reaches(target) else 'NOT MET'}"
            for label, target in (("bar", self.bar), ("goal", self.goal))
            if target is not None
        ]
        return f"{self.name:<72}{self.value:>10.4g}   {', '.join(targets)}".rstrip()


def report(figures: Iterable[Figure]) -> int:
    """Print figures as they are measured. The exit status is 1 where one misses its bar."""
    status = 0
    for figure in figures:
        print(figure, flush=True)
        status |= not figure.reaches(figure.bar)
    return status


def option_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks {name}")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the data sets; see docs/benchmarks.md")
    return parser


def data_folder(parser: argparse.ArgumentParser, data: Path | None, name: str) -> Path:
    """A set's folder under `--data`, or a usage error."""
    if data is None or not (data / name).is_dir():
        parser.error(f"--data must name a folder that holds {name}. docs/benchmarks.md says where to get it.")
    return data / name
