"""A chart is a list of marks, which one template draws. Positions run from 0 to 1, from the bottom left."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

Ticks = Iterable[tuple[float, str]]
IN_PIXELS = ("r", "dx", "dy")


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    text: str = ""
    tip: str = ""
    link: str = ""


@dataclass
class Chart:
    kind: str
    description: str
    height: int = 240
    marks: list[Mark] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    """What each style stands for."""

    def line(self, style: str, x1: float, y1: float, x2: float, y2: float) -> None:
        self._add("line", style, {"x1": x1, "y1": 1 - y1, "x2": x2, "y2": 1 - y2})

    def box(self, style: str, left: float, low: float, right: float, high: float, **told: str) -> None:
        self._add(
            "rect", style, {"x": left, "y": 1 - high, "width": right - left, "height": high - low}, **told
        )

    def oval(self, style: str, x: float, y: float, width: float, height: float) -> None:
        self._add("ellipse", style, {"cx": x, "cy": 1 - y, "rx": width / 2, "ry": height / 2})

    def dot(self, style: str, x: float, y: float, radius: float = 4, **told: str) -> None:
        self._add("circle", style, {"cx": x, "cy": 1 - y, "r": radius}, **told)

    def label(self, style: str, x: float, y: float, text: str, dx: int = 0, dy: int = 4, **told: str) -> None:
        self._add("text", style, {"x": x, "y": 1 - y, "dx": dx, "dy": dy}, text=text, **told)

    def left_axis(self, ticks: Ticks, title: str = "") -> None:
        for y, text in ticks:
            self.line("grid", 0, y, 1, y)
            self.label("end", 0, y, text, dx=-8)
        if title:
            self.label("title", 0, 1, title, dx=-40, dy=-16)

    def bottom_axis(self, ticks: Ticks, title: str = "") -> None:
        for x, text in ticks:
            self.line("grid", x, 0, x, 1)
            self.label("middle", x, 0, text, dy=18)
        self.line("axis", 0, 0, 1, 0)
        if title:
            self.label("title end", 1, 0, title, dy=38)

    def _add(self, tag: str, style: str, shares: dict[str, float], **told: str) -> None:
        """Places are shares of the chart, and the attributes in `IN_PIXELS` are sizes."""
        placed = {name: one if name in IN_PIXELS else f"{one:.2%}" for name, one in shares.items()}
        self.marks.append(Mark(tag, {"class": style, **placed}, **told))


def count_axis(most: float) -> tuple[int, Ticks]:
    """A round end at or above `most`, and the ticks of its quarters."""
    steps = np.outer(10 ** np.arange(10), [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8]).ravel()
    step = int(steps[(steps % 1 == 0) & (4 * steps >= most)][0])
    return 4 * step, [(quarter / 4, f"{quarter * step:,}") for quarter in range(5)]


def percent_ticks() -> Ticks:
    return [(quarter / 4, f"{quarter / 4:.0%}") for quarter in range(5)]
